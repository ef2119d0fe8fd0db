/** Where the dashboard's figures come from: the site's texts, the user's, or saved results. */

import { namesOf, pathOf, RESULT_LIMIT_MIB, readFiles } from "../../components/file-picker.js";
import { isGitFile, readWithin } from "../../components/index.js";
import {
  call,
  dataBytes,
  dataNames,
  isWorkbook,
  loadForWorkbooks,
  loadJinja,
} from "../../runtime/index.js";
import { once } from "../../runtime/once.js";
import { siteLanguages } from "../../runtime/site-texts.js";
import { hold, Texts } from "./texts.js";

/**
 * @typedef {import("../../runtime/site-texts.js").Offer} Offer
 * @typedef {Texts | Results} Source
 *
 * @typedef {object} Reading The user's files, and how they were read.
 * @property {string} corpus Their key in Python.
 * @property {File[]} files
 * @property {{parallel: boolean, column: string[], language_column: string, encoding: string, keep_line_ends: boolean}} options
 * @property {string[]} notes
 * @property {string[]} code The languages that Pygments lexes.
 */

const NAMES_SHOWN = 3;
const PUBLISHED = "results/survey/";

/** Saved surveys, which bring their own tokenizers and no text. */
export class Results {
  /**
   * @param {string} title
   * @param {Offer} offer
   * @param {string[]} surveys
   */
  constructor(title, offer, surveys) {
    this.title = title;
    this.offer = offer;
    this.surveys = surveys;
  }

  async gather() {
    return { surveys: this.surveys, waiting: /** @type {string[]} */ ([]) };
  }
}

export const BUILT_IN_TITLE = "UDHR and code samples";

export function builtInTexts() {
  return once("built-in", async () => new Texts(BUILT_IN_TITLE, await siteLanguages()));
}

/** The names of the result files that the site was built with. */
export function publishedNames() {
  return dataNames(PUBLISHED).map((name) => name.slice(PUBLISHED.length));
}

/** @param {string} name */
export function publishedResults(name) {
  const surveys = [PUBLISHED + name];
  return once(surveys[0], async () => {
    await hold(surveys[0], await dataBytes(surveys[0]));
    return mergedResults(name, surveys);
  });
}

let opened = 0;

/** @param {File[]} files Result files, to be merged. */
export async function openResults(files) {
  const surveys = [];
  for (const file of files) {
    // An earlier file of this name stays on show if the new ones turn out not to merge.
    const key = `opened ${++opened}`;
    await hold(key, await readWithin([file], RESULT_LIMIT_MIB, file.name), file.name);
    surveys.push(key);
  }
  return mergedResults(
    namesOf(
      files.map((file) => file.name),
      NAMES_SHOWN,
    ),
    surveys,
  );
}

/**
 * @param {string} title
 * @param {string[]} surveys
 */
export async function mergedResults(title, surveys) {
  return new Results(title, await call("survey.offer", { surveys }), surveys);
}

/**
 * @param {string} corpus
 * @param {File[]} files Texts or source files, perhaps a whole folder's.
 * @param {Reading["options"]} options
 */
export async function openTexts(corpus, files, options) {
  const whole = files.map(pathOf);
  // One folder's own name may be the language of all that it holds. Of several, each is a language.
  const [first] = whole[0].split("/");
  const root = whole.every((path) => path.startsWith(`${first}/`)) ? first : "";
  const paths = root ? whole.map((path) => path.slice(root.length + 1)) : whole;
  /** @param {(path: string, size: number) => number} lengthOf */
  const read = async (lengthOf) => {
    const subject = "What a survey reads of these files";
    const { files: listing, data } = await readFiles(files, paths, lengthOf, subject);
    return { data, parameters: { files: listing, root, ...options } };
  };
  // The library that reads git's rules comes with Jinja.
  if (paths.some(isGitFile)) await loadJinja();
  const rules = await read((path, size) => (isGitFile(path) ? size : 0));
  /** @type {Record<string, number>} */
  const wanted = await call("survey.wanted_bytes", rules.parameters, { data: rules.data });
  // A workbook's table of contents is at its end, so its start alone is of no use.
  const workbooks = new Set(paths.filter((path) => wanted[path] && isWorkbook(path)));
  await loadForWorkbooks([...workbooks]);
  const held = await read((path, size) =>
    isGitFile(path) || workbooks.has(path) ? size : (wanted[path] ?? 0),
  );
  const [parameters, data] = [{ key: corpus, ...held.parameters }, held.data];
  const keep = `languages files ${corpus}`;
  const { offer, notes, code } = await call("survey.hold_files", parameters, { data, keep });
  const title = root || namesOf(paths, NAMES_SHOWN);
  return new Texts(title, offer, { corpus, files, options, notes, code });
}
