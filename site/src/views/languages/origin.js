/**
 * The choice of what to show: the site's texts, published results, or the user's own files.
 *
 * What the user opened lasts for this visit. The address has only a random id for it, by which a
 * reload or another reader knows that something is missing.
 */

import { replacement, topOf } from "../../components/chosen-files.js";
import { spelled } from "../../components/dom.js";
import {
  Decoding,
  dropArea,
  field,
  fileButton,
  h,
  NoticeArea,
  resultKind,
  toggle,
} from "../../components/index.js";
import { messageOf } from "../../runtime/index.js";
import { state } from "../../shell/index.js";
import { savedParameters } from "./address.js";
import { hasTables, labelsOfSet, PLAINLY } from "./own-texts.js";
import {
  BUILT_IN_TITLE,
  builtInTexts,
  mergedResults,
  openResults,
  openTexts,
  publishedNames,
  publishedResults,
  Results,
} from "./sources.js";

/**
 * @typedef {import("./sources.js").Source} Source
 * @typedef {import("./own-texts.js").Options} Options
 */

/** These are about one source's figures. It remembers them, and no other takes them over. */
const OF_SOURCE = ["languages", "weights", "versus"];
/** A source remembers these too, but the user's own go with them to a new one. */
const AMOUNTS = ["price", "context"];
const CHOICES = [...OF_SOURCE, ...AMOUNTS];

export class Origin {
  /** The source on show. @type {Source | undefined} */
  shown;
  /** By id, which starts with a slash as no published name can. @type {Map<string, Source>} */
  #own = new Map();
  /** The choices that each source was left with. @type {Map<string, Record<string, string>>} */
  #left = new Map();
  /** The files that the reading controls belong to. @type {{id: string, files: File[]} | undefined} */
  #texts;
  /** The id that the controls were last set for. */
  #drawn = "";
  /** The last reading that was asked for. They take turns, since Python keeps the one that ends last. @type {Promise<unknown>} */
  #latest = Promise.resolve();
  #notices = new NoticeArea();
  #absence = new NoticeArea();
  #menu = h("select", { onchange: () => this.#open(async () => this.#menu.value) });
  #parallel = toggle("The files are translations, line by line", () => this.#readTexts());
  #decoding = new Decoding(() => this.#readTexts());
  #column = h("input", { type: "text", placeholder: "text", onchange: () => this.#readTexts() });
  #languageColumn = h("input", { type: "text", onchange: () => this.#readTexts() });
  #columns = h(
    "div",
    { class: "row", hidden: true },
    field("Text column", this.#column),
    field("Language column", this.#languageColumn),
  );

  field = field("Texts", this.#menu);

  constructor() {
    /** @param {File[]} files */
    const texts = (files) => this.#openTexts(files);
    /** @param {File[]} files */
    const results = (files) => this.#openResults(files);
    const area = dropArea(
      (files) => this.drop(files),
      "Or drop your own: hindi.txt, de.jsonl, a table, a folder of code, or results of splitbench survey. They stay in this browser.",
      fileButton("Choose text files", texts, { multiple: true }),
      fileButton("Choose a folder", texts, { folder: true }),
      fileButton("Open results", results, { multiple: true, accept: ".json" }),
      this.#parallel.element,
    );
    this.#decoding.element.hidden = true;
    const parts = [this.#decoding, this.#notices, this.#absence].map((part) => part.element);
    this.element = h("div", { class: "stack" }, area, this.#columns, ...parts);
    this.#drawMenu();
  }

  /** The source that the address names, unless that is files which this page lacks. */
  source() {
    const id = currentId();
    const absent = isOwn(id) && !this.#own.has(id);
    const changed = this.#drawn !== id;
    this.#drawn = id;
    this.#drawMenu();
    if (changed && !absent) this.#absence.clear();
    if (changed && absent) {
      const what = id.startsWith("/results") ? "result files" : "text files";
      const message = `This ranking was made from ${what}, which no link or reload keeps. Open them again, or ask the sender for them.`;
      const instead = { [`Use the ${BUILT_IN_TITLE}`]: () => this.#open(async () => "") };
      this.#absence.show(message, "warning", instead);
    }
    if (changed) this.#showReading(id);
    return this.#sourceOf(id);
  }

  omitted() {
    const source = this.#own.get(currentId());
    if (!source) return [];
    return [
      `your ${source instanceof Results ? "results" : "files"} (${source.title}) and all figures from them`,
    ];
  }

  /** @param {File[]} files */
  async drop(files) {
    return (await resultKind(files)) ? this.#openResults(files) : this.#openTexts(files);
  }

  /** @param {string} id */
  async #sourceOf(id) {
    if (isOwn(id)) return this.#own.get(id);
    return id ? publishedResults(id) : builtInTexts();
  }

  /** @param {File[]} files They take the place of the user's texts on show, and say so. */
  async #openTexts(files) {
    const oldId = currentId();
    const shown = this.#own.get(oldId);
    const old = shown instanceof Results ? undefined : shown?.reading;
    // With no files there, the switch was set for those to come.
    const parallel = !this.#texts && this.#parallel.input.checked;
    await this.#start(files, { ...PLAINLY, parallel });
    if (!old || this.#texts?.files !== files || this.#texts.id !== currentId()) return;
    const { options } = old;
    const names = new Set(files.map(topOf));
    const others = old.files.filter((file) => !names.has(topOf(file)));
    this.#notices.show(spelled(replacement(old.files, files, labelsOfSet(options))), "info", {
      Undo: () => this.#open(async () => oldId),
      ...(others.length > 0 && { "Read both": () => this.#start([...others, ...files], options) }),
    });
  }

  /**
   * @param {File[]} files
   * @param {Options} options
   */
  #start(files, options) {
    this.#texts = { id: newId("texts"), files };
    this.#decoding.element.hidden = false;
    this.#columns.hidden = !hasTables(files);
    this.#options = options;
    return this.#readTexts();
  }

  /** @returns {Options} */
  get #options() {
    return {
      parallel: this.#parallel.input.checked,
      column: this.#column.value ? [this.#column.value] : [],
      language_column: this.#languageColumn.value,
      ...this.#decoding.options,
    };
  }

  set #options(options) {
    this.#column.value = options.column.join();
    this.#languageColumn.value = options.language_column;
    this.#parallel.input.checked = options.parallel;
    this.#decoding.options = options;
  }

  #readTexts() {
    if (!this.#texts) return;
    const [{ id, files }, options] = [this.#texts, this.#options];
    return this.#open(async () => {
      const texts = await openTexts(id, files, options);
      this.#own.set(id, texts);
      this.#decoding.show(texts.reading?.notes ?? []);
      return id;
    });
  }

  /** @param {string} id */
  #showReading(id) {
    // Controls that belong to these files hold what the user has typed since they were read.
    if (this.#texts?.id === id) return;
    if (this.#texts) this.#options = PLAINLY;
    const source = this.#own.get(id);
    const reading = source instanceof Results ? undefined : source?.reading;
    this.#texts = reading && { id, files: reading.files };
    this.#decoding.element.hidden = !reading;
    this.#columns.hidden = !hasTables(reading?.files ?? []);
    if (!reading) return;
    this.#options = reading.options;
    this.#decoding.show(reading.notes);
  }

  /** @param {File[]} files They join the opened results that are on show, if they can. */
  async #openResults(files) {
    const before = this.#own.get(currentId());
    let refusal = "";
    await this.#open(async () => {
      const opened = await openResults(files);
      const id = this.#add(opened);
      if (!(before instanceof Results)) return id;
      try {
        const title = `${before.title}, ${opened.title}`;
        return this.#add(await mergedResults(title, [...before.surveys, ...opened.surveys]));
      } catch (error) {
        refusal = `${messageOf(error)} The earlier results are still in the Texts menu.`;
        return id;
      }
    });
    if (refusal) this.#notices.show(refusal, "warning", { Dismiss: () => this.#notices.clear() });
  }

  /** @param {Results} results */
  #add(results) {
    const id = newId("results");
    this.#own.set(id, results);
    return id;
  }

  /** @param {() => Promise<string>} read Gives the id of the source to show. */
  async #open(read) {
    this.#notices.show("Reading the files…");
    const reading = this.#latest.then(read, read);
    this.#latest = reading;
    try {
      const id = await reading;
      const source = await this.#sourceOf(id);
      if (reading !== this.#latest) return;
      this.#notices.clear();
      const own = isOwn(id) ? id.slice(1) : undefined;
      const choices = id === currentId() ? {} : this.#switchTo(id, source);
      state.set({ own, results: own ? undefined : id || undefined, ...choices });
    } catch (error) {
      if (reading !== this.#latest) return;
      this.#notices.clear();
      this.#notices.fail(error);
      this.#drawMenu();
    }
  }

  /**
   * A source's choices: those it was left with, else those it was saved with.
   * @param {string} id
   * @param {Source | undefined} source
   */
  #switchTo(id, source) {
    const now = CHOICES.map((name) => [name, state.get(name)]).filter(([, v]) => v !== undefined);
    this.#left.set(currentId(), Object.fromEntries(now));
    const saved = savedParameters(this.shown?.offer);
    const users = now.filter(([name = "", v]) => v && v !== saved[name] && AMOUNTS.includes(name));
    // An address that names files which this page lacks was made for those that have now arrived.
    const isAwaited = isOwn(currentId()) && !this.#own.has(currentId());
    const opening = { ...Object.fromEntries(users), ...savedParameters(source?.offer) };
    const all = { ...(isAwaited ? Object.fromEntries(now) : opening), ...this.#left.get(id) };
    return Object.fromEntries(CHOICES.map((name) => [name, all[name]]));
  }

  #drawMenu() {
    const titles = [...this.#own.values()].map(({ title }) => title);
    const entries = [
      ["", BUILT_IN_TITLE],
      ...publishedNames().map((name) => [name, `Published: ${name}`]),
      ...[...this.#own.keys()].map((id, at) => {
        const later = titles.slice(at + 1).filter((title) => title === titles[at]).length;
        return [id, later > 0 ? `${titles[at]} (${later} before the latest)` : titles[at]];
      }),
    ];
    this.#menu.replaceChildren(...entries.map(([value, title]) => h("option", { value }, title)));
    this.#menu.value = currentId();
  }
}

/** Empty for the site's texts. */
function currentId() {
  return state.get("own") ? `/${state.get("own")}` : (state.get("results") ?? "");
}

/** @param {string} id */
function isOwn(id) {
  return id.startsWith("/");
}

/** @param {string} kind */
function newId(kind) {
  return `/${kind}-${Math.random().toString(36).slice(2, 8)}`;
}
