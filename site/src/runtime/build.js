/** What the build put beside this script. */

/**
 * @typedef {object} BuiltFile
 * @property {string} path From the site's root; it holds a hash of the content.
 * @property {number} bytes
 *
 * @typedef {object} BuiltTokenizer
 * @property {string} key
 * @property {string} title
 * @property {boolean} teaching
 * @property {string} [hubId]
 * @property {string} [filename]
 * @property {string} [licence]
 * @property {boolean} [gated]
 * @property {string} [pattern] The split pattern of a rank file.
 * @property {BuiltFile} [pack] Present when the site carries the tokenizer.
 *
 * @typedef {object} Build
 * @property {string} version
 * @property {string} hub The Hub's address.
 * @property {string[]} hubFilenames A repository's tokenizer file, in the order of looking.
 * @property {number} maxTokenizerBytes
 * @property {string} pyodide The runtime's folder.
 * @property {BuiltFile} wheel
 * @property {BuiltFile[]} boot Everything that starting Python fetches.
 * @property {BuiltTokenizer[]} tokenizers
 * @property {string[]} opening The keys of the tokenizers that the opening view shows.
 * @property {Record<string, BuiltFile>} data The views' build-time files, by name.
 */

/** @type {Build} */
// @ts-expect-error The bundler replaces this name.
export const build = SPLITBENCH_BUILD;

/**
 * The address of one of the site's files. Every script lies one folder below the site's root.
 * @param {string} path
 */
export function siteUrl(path) {
  return new URL(`../${path}`, import.meta.url).href;
}
