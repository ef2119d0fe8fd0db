/** Texts, and each tokenizer's survey of them: from the build, or measured here. */

import { unlessAborted } from "../../runtime/calls.js";
import {
  build,
  call,
  dataBytes,
  dataNames,
  loadPygments,
  tokenizers,
} from "../../runtime/index.js";
import { once } from "../../runtime/once.js";
import { loadSiteTexts } from "../../runtime/site-texts.js";
import { isTeaching } from "../../runtime/tokenizers.js";
import { loadChosen, state } from "../../shell/index.js";

/**
 * @typedef {import("../../runtime/site-texts.js").Offer} Offer
 * @typedef {{of: string, surveys: string[], done: Set<string>}} Progress
 */

let runs = 0;
let instances = 0;

/**
 * Give Python a survey. It gets it again by itself if the worker is restarted.
 * @param {string} key
 * @param {Uint8Array} data
 * @param {string} [name] For messages.
 */
export function hold(key, data, name = key) {
  return call("survey.hold_survey", { key, name }, { data, keep: `languages survey ${key}` });
}

/** The site opens with a teaching tokenizer for the sake of its stripes. Nobody chose it for this. */
export function unrankedTeaching() {
  const chosen = state.tokenizers;
  const unasked = !state.get("teaching") && build.opening.every((key) => chosen.includes(key));
  return unasked && !chosen.every(isTeaching) ? build.opening.filter(isTeaching) : [];
}

function ranked() {
  const unranked = unrankedTeaching();
  return state.tokenizers.filter((key) => !unranked.includes(key));
}

/** Texts that any chosen tokenizer can be surveyed on. */
export class Texts {
  /** Files that are read again with other settings get another. */
  id = ++instances;
  /** What each tokenizer has been through. @type {Map<string, Progress>} */
  #measured = new Map();
  /** The same with the morphemes, which may change or go while the rest holds. @type {Map<string, Progress>} */
  #withMorphemes = new Map();
  /** Which tokens are used is known only from one run over just the chosen languages. @type {Map<string, Progress>} */
  #inOneRun = new Map();
  /** The tokenizers for which such a run was asked, and on which languages. */
  #wanted = { keys: /** @type {string[]} */ ([]), languages: "" };
  /** @type {import("./morphemes.js").Held} */
  morphemes = { id: "", languages: [], notes: [] };

  /**
   * @param {string} title
   * @param {Offer} offer
   * @param {import("./sources.js").Reading} [reading] The site's own texts have none.
   */
  constructor(title, offer, reading) {
    this.title = title;
    this.offer = offer;
    this.reading = reading;
    // A name that is removed may come back as another file.
    tokenizers.watch((entries) => {
      for (const records of [this.#measured, this.#withMorphemes, this.#inOneRun]) {
        for (const key of records.keys()) {
          const entry = entries.find((one) => one.key === key);
          if (!entry || entry.kind === "hub") records.delete(key);
        }
      }
    });
  }

  /** Have the texts themselves in Python. The figures from the build don't need them. */
  async open() {
    if (!this.reading) await loadSiteTexts();
  }

  /**
   * Have these tokenizers surveyed on these languages in one run, to count the tokens that they use.
   * @param {string[]} keys
   * @param {string[]} languages
   */
  countUsed(keys, languages) {
    const before = this.#wanted.languages === setOf(languages) ? this.#wanted.keys : [];
    this.#wanted = { keys: [...before, ...keys], languages: setOf(languages) };
  }

  /**
   * The surveys that are at hand for the chosen tokenizers, and the tokenizers that need measuring.
   * @param {string[]} languages
   */
  async gather(languages) {
    const chosen = ranked();
    const built = chosen.filter((key) => this.#fileFromBuild(key));
    await Promise.all(
      built.map((key) =>
        once(`built ${key}`, async () => hold(`built ${key}`, await dataBytes(builtName(key)))),
      ),
    );
    const waiting = this.waiting(languages, chosen);
    const live = chosen
      .filter((key) => !waiting.includes(key))
      .flatMap((key) => [
        ...[false, true].flatMap((cut) => this.#part(key, cut).surveys),
        ...(this.#whole(key, languages)?.surveys ?? []),
      ]);
    return { surveys: [...built.map((key) => `built ${key}`), ...live], waiting };
  }

  /**
   * The tokenizers that need measuring.
   * @param {string[]} languages
   */
  waiting(languages, keys = ranked()) {
    return keys.filter((key) => this.#missing(key, languages).length > 0);
  }

  /**
   * Survey tokenizers on the languages that they lack. Those that don't load are passed over.
   * @param {string[]} keys
   * @param {string[]} languages
   * @param {import("../../components/task.js").Run} run
   * @returns {Promise<number>} How many were surveyed.
   */
  async measure(keys, languages, { signal, onProgress }) {
    const hasCode = this.reading?.code.some((language) => languages.includes(language));
    const [loaded] = await unlessAborted(
      Promise.all([loadChosen(keys), this.open(), hasCode && loadPygments()]),
      signal,
    );
    const corpora = this.reading ? [this.reading.corpus] : ["udhr", "code"];
    for (const [index, key] of loaded.entries()) {
      for (const { record, ...work } of this.#missing(key, languages)) {
        const file = await call(
          "survey.measure",
          { tokenizer: key, corpora, ...work },
          {
            tokenizers: [key],
            signal,
            onProgress: ({ fraction, label }) =>
              onProgress({ fraction: (index + fraction) / loaded.length, label }),
          },
        );
        const name = `live ${++runs}`;
        await hold(name, new TextEncoder().encode(file));
        record.surveys.push(name);
        for (const language of work.languages) record.done.add(language);
      }
    }
    return loaded.length;
  }

  /** @param {string} key */
  #fileFromBuild(key) {
    const carried = tokenizers.value.some((one) => one.key === key && one.kind === "carried");
    return !this.reading && carried && dataNames(builtName(key)).includes(builtName(key));
  }

  /**
   * The surveys that a tokenizer lacks: one of the languages with morphemes, and one of the others.
   * @param {string} key
   * @param {string[]} chosen
   */
  #missing(key, chosen) {
    const surveys = (this.#fileFromBuild(key) ? [true] : [false, true]).map((morphemes) => {
      const record = this.#part(key, morphemes);
      const languages = chosen.filter(
        (one) => this.morphemes.languages.includes(one) === morphemes && !record.done.has(one),
      );
      return { record, languages, morphemes };
    });
    const record = this.#whole(key, chosen);
    if (record?.done.size === 0) surveys.push({ record, languages: chosen, morphemes: false });
    return surveys.filter(({ languages }) => languages.length > 0);
  }

  /**
   * @param {string} key
   * @param {boolean} withMorphemes
   */
  #part(key, withMorphemes) {
    if (withMorphemes) return this.#record(this.#withMorphemes, key, this.morphemes.id);
    return this.#record(this.#measured, key, "");
  }

  /**
   * @param {string} key
   * @param {string[]} chosen
   */
  #whole(key, chosen) {
    const { keys, languages } = this.#wanted;
    const isWanted = keys.includes(key) && languages === setOf(chosen);
    return isWanted ? this.#record(this.#inOneRun, key, languages) : undefined;
  }

  /**
   * A tokenizer's record, which starts afresh when its settings, its file or the `basis` change.
   * @param {Map<string, Progress>} records
   * @param {string} key
   * @param {string} basis
   */
  #record(records, key, basis) {
    const entry = tokenizers.value.find((one) => one.key === key);
    const of = `${entry?.kind === "teaching" ? state.teaching : entry?.bytes} ${basis}`;
    const known = records.get(key);
    const record =
      known?.of === of ? known : { of, surveys: /** @type {string[]} */ ([]), done: new Set() };
    records.set(key, record);
    return record;
  }
}

/** @param {string[]} languages */
function setOf(languages) {
  return String(languages.toSorted());
}

/** @param {string} key */
function builtName(key) {
  return `languages/surveys/${key}.json`;
}
