/** Where the dashboard's figures come from, and getting them to Python. */

import { call, dataBytes, dataNames, Failure, tokenizers } from "../../runtime/index.js";
import { loadChosen, state } from "../../shell/index.js";

/**
 * @typedef {{key: string, name: string, aliases: string[]}} Language
 * @typedef {{languages: Language[], presets: Record<string, string[]>, opening: string[]}} Offer
 * @typedef {import("../../components/progress.js").Report} Report
 * @typedef {Texts | Results} Source
 */

const MB = 2 ** 20;
const TEXT_LIMIT = 16 * MB;
const RESULT_LIMIT = 64 * MB;
const PUBLISHED = "results/survey/";

/**
 * Give Python a survey. It gets it again by itself if the worker is restarted.
 * @param {string} name
 * @param {Uint8Array} data
 */
function hold(name, data) {
  return call("languages.hold_survey", { name }, { data, keep: `languages survey ${name}` });
}

/** Work that is done or under way, by name. @type {Map<string, Promise<any>>} */
const started = new Map();

/**
 * Do some work once; after a failure it is tried again.
 * @template T
 * @param {string} name
 * @param {() => Promise<T>} work
 * @returns {Promise<T>}
 */
function once(name, work) {
  const promise = started.get(name) ?? work();
  started.set(name, promise);
  promise.catch(() => started.delete(name));
  return promise;
}

let runs = 0;

/** Texts that any chosen tokenizer can be surveyed on. */
export class Texts {
  /** What each tokenizer has been through. @type {Map<string, {of: string, surveys: string[], done: Set<string>}>} */
  #measured = new Map();

  /**
   * @param {string} title
   * @param {Offer} offer
   * @param {boolean} builtIn Whether these are the site's own texts, not the user's files.
   */
  constructor(title, offer, builtIn) {
    this.title = title;
    this.offer = offer;
    this.builtIn = builtIn;
    // A name that is removed may come back as another file.
    tokenizers.watch((entries) => {
      for (const key of this.#measured.keys()) {
        const entry = entries.find((one) => one.key === key);
        if (!entry || entry.kind === "hub") this.#measured.delete(key);
      }
    });
  }

  /** Have the texts themselves in Python. The figures from the build don't need them. */
  async open() {
    if (!this.builtIn) return;
    await once("udhr", async () => {
      const data = await dataBytes("languages/udhr.json");
      await call("languages.hold_udhr", {}, { data, keep: "languages udhr" });
    });
  }

  /**
   * The surveys that are at hand for the chosen tokenizers, and the tokenizers that need measuring.
   * @param {string[]} languages
   */
  async gather(languages) {
    const chosen = state.tokenizers;
    const built = chosen.filter((key) => this.#fileFromBuild(key));
    await Promise.all(
      built.map((key) =>
        once(`built ${key}`, async () => hold(`built ${key}`, await dataBytes(builtName(key)))),
      ),
    );
    const others = chosen.filter((key) => !built.includes(key));
    const waiting = others.filter((key) => this.#missing(key, languages).length > 0);
    const live = others
      .filter((key) => !waiting.includes(key))
      .flatMap((key) => this.#record(key).surveys);
    return { surveys: [...built.map((key) => `built ${key}`), ...live], waiting };
  }

  /**
   * Survey tokenizers on the languages that they lack. Those that don't load are passed over.
   * @param {string[]} keys
   * @param {string[]} languages
   * @param {AbortSignal} signal
   * @param {Report} report
   * @returns {Promise<number>} How many were surveyed.
   */
  async measure(keys, languages, signal, report) {
    const [loaded] = await Promise.all([loadChosen(keys), this.open()]);
    const corpora = this.builtIn ? ["udhr", "code"] : ["files"];
    for (const [index, key] of loaded.entries()) {
      const record = this.#record(key);
      const missing = this.#missing(key, languages);
      if (missing.length === 0) continue;
      /** @param {{fraction: number, label: string}} step */
      const onProgress = (step) => report((index + step.fraction) / loaded.length, step.label);
      const parameters = { tokenizer: key, corpora, languages: missing };
      const file = await call("languages.measure", parameters, {
        tokenizers: [key],
        signal,
        onProgress,
      });
      const name = `live ${++runs}`;
      await hold(name, new TextEncoder().encode(file));
      record.surveys.push(name);
      for (const language of missing) record.done.add(language);
    }
    return loaded.length;
  }

  /** @param {string} key */
  #fileFromBuild(key) {
    const carried = tokenizers.value.some((one) => one.key === key && one.kind === "carried");
    return this.builtIn && carried && dataNames(builtName(key)).includes(builtName(key));
  }

  /**
   * @param {string} key
   * @param {string[]} languages
   */
  #missing(key, languages) {
    const { done } = this.#record(key);
    return languages.filter((language) => !done.has(language));
  }

  /**
   * A tokenizer's record, which starts afresh when its settings or its file change.
   * @param {string} key
   */
  #record(key) {
    const entry = tokenizers.value.find((one) => one.key === key);
    const of = entry?.kind === "teaching" ? state.teaching : String(entry?.bytes);
    const known = this.#measured.get(key);
    const record =
      known?.of === of ? known : { of, surveys: /** @type {string[]} */ ([]), done: new Set() };
    this.#measured.set(key, record);
    return record;
  }
}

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

/** @param {string} key */
function builtName(key) {
  return `languages/surveys/${key}.json`;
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

/** @param {File[]} files Result files, to be merged. */
export async function openResults(files) {
  const surveys = [];
  for (const file of files) {
    refuseAbove(RESULT_LIMIT, file.size, `${file.name} is`);
    let name = file.name;
    // An earlier file of this name stays on show if the new ones turn out not to merge.
    for (let copy = 2; opened.has(name); copy++) name = `${file.name} (${copy})`;
    await hold(name, new Uint8Array(await file.arrayBuffer()));
    opened.add(name);
    surveys.push(name);
  }
  const title = files.map((file) => file.name).join(", ");
  return new Results(title, await call("languages.offer", { surveys }), surveys);
}

/** The names that Python holds opened files under. @type {Set<string>} */
const opened = new Set();

/**
 * @param {File[]} files Texts or source files, perhaps a whole folder's.
 * @param {boolean} parallel
 */
export async function openTexts(files, parallel) {
  const paths = files.map((file) => file.webkitRelativePath.replace(/^[^/]*\//, "") || file.name);
  // A folder's own name may be the language of all that it holds.
  const root = files[0].webkitRelativePath.split("/")[0];
  /** @type {boolean[]} */
  const wanted = await call("languages.wanted_files", { paths, root });
  const contents = files.map((file, index) => (wanted[index] ? file : new Blob()));
  const whole = new Blob(contents);
  refuseAbove(TEXT_LIMIT, whole.size, "These texts are");
  const sizes = contents.map((content, index) => [paths[index], content.size]);
  const options = { data: new Uint8Array(await whole.arrayBuffer()), keep: "languages files" };
  return new Texts(
    "Your files",
    await call("languages.hold_files", { sizes, root, parallel }, options),
    false,
  );
}

/**
 * @param {number} limit
 * @param {number} size
 * @param {string} subject
 */
function refuseAbove(limit, size, subject) {
  if (size <= limit) return;
  const message = `${subject} larger than the page's limit of ${limit / MB} MB.`;
  throw new Failure("input", `${message} Use a smaller sample, or the splitbench command.`);
}
