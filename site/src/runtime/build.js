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
 * @property {string[]} [madeOf] The Hub ids of which any one's pack will do for it.
 * @property {string} [encoding] Which of OpenAI's it is, if Python makes it of another's vocabulary.
 * @property {string} [licence]
 * @property {boolean} [gated]
 * @property {string} [pattern] The split pattern of a rank file.
 * @property {BuiltFile} [pack] Present when the site carries the tokenizer.
 *
 * @typedef {object} Build
 * @property {string} version
 * @property {string} hub The Hub's address.
 * @property {number} maxTokenizerBytes
 * @property {string} pyodide The runtime's folder.
 * @property {BuiltFile} wheel
 * @property {BuiltFile} jinja
 * @property {BuiltFile} openpyxl
 * @property {BuiltFile} pygments
 * @property {BuiltFile[]} boot Everything that starting Python fetches.
 * @property {BuiltTokenizer[]} tokenizers
 * @property {string[]} opening The keys of the tokenizers that the opening view shows.
 * @property {{keys: string[], roles: Record<string, string>}} chat What Python reads of a request,
 *   and the standard role for each that it knows, all in lower case.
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
