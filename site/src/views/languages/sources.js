/** Where the dashboard's figures come from: the site's texts, the user's, or saved results. */

import { readWithin } from "../../components/index.js";
import { call, dataBytes, dataNames } from "../../runtime/index.js";
import { hold, once } from "./held.js";
import { Texts } from "./texts.js";

/**
 * @typedef {{key: string, name: string, aliases: string[]}} Language
 * @typedef {{languages: Language[], presets: Record<string, string[]>, opening: string[]}} Offer
 * @typedef {Texts | Results} Source
 */

const TEXT_LIMIT_MB = 16;
const RESULT_LIMIT_MB = 64;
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
  return once(
    "built-in",
    async () => new Texts(BUILT_IN_TITLE, await call("languages.built_in"), true),
  );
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
    return new Results(name, await call("languages.offer", { surveys }), surveys);
  });
}

let opened = 0;

/** @param {File[]} files Result files, to be merged. */
export async function openResults(files) {
  const surveys = [];
  for (const file of files) {
    // An earlier file of this name stays on show if the new ones turn out not to merge.
    const key = `opened ${++opened}`;
    await hold(key, await readWithin([file], RESULT_LIMIT_MB, file.name), file.name);
    surveys.push(key);
  }
  const title = files.map((file) => file.name).join(", ");
  return new Results(title, await call("languages.offer", { surveys }), surveys);
}

/**
 * @param {File[]} files Texts or source files, perhaps a whole folder's.
 * @param {boolean} parallel
 */
export async function openTexts(files, parallel) {
  const whole = files.map((file) => file.webkitRelativePath || file.name);
  // One folder's own name may be the language of all that it holds. Of several, each is a language.
  const [first] = whole[0].split("/");
  const root = whole.every((path) => path.startsWith(`${first}/`)) ? first : "";
  const paths = root ? whole.map((path) => path.slice(root.length + 1)) : whole;
  /** @type {boolean[]} */
  const wanted = await call("languages.wanted_files", { paths, root });
  const contents = files.map((file, index) => (wanted[index] ? file : new Blob()));
  const sizes = contents.map((content, index) => [paths[index], content.size]);
  const data = await readWithin(contents, TEXT_LIMIT_MB, "The text of these files");
  const options = { data, keep: "languages files" };
  return new Texts(
    "Your files",
    await call("languages.hold_files", { sizes, root, parallel }, options),
    false,
  );
}
