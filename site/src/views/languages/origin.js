/** The choice of what to show: the site's texts, published results, or the user's own files. */

import { dropArea, field, fileButton, h, NoticeArea, toggle } from "../../components/index.js";
import { state } from "../../shell/index.js";
import {
  BUILT_IN_TITLE,
  builtInTexts,
  openResults,
  openTexts,
  publishedNames,
  publishedResults,
} from "./sources.js";

/** What the user opened lasts for this visit, so its menu entries are never in the address. */
const OWN = { texts: "/texts", results: "/results" };

export class Origin {
  /** @type {Map<string, import("./sources.js").Source>} */
  #own = new Map();
  #ownChosen = "";
  /** @type {File[]} */
  #texts = [];
  #notices = new NoticeArea();
  #menu = h("select", { onchange: () => this.#choose(this.#menu.value) });
  #parallel = toggle("The files are translations, line by line", () => {
    if (this.#texts.length > 0) this.#openTexts(this.#texts);
  });

  field = field("Texts", this.#menu);

  constructor() {
    /** @param {File[]} files */
    const texts = (files) => this.#openTexts(files);
    /** @param {File[]} files */
    const results = (files) => this.#openResults(files);
    const area = dropArea(
      (files) => this.drop(files),
      "Or drop your own: hindi.txt, de.jsonl, a folder of code, or results of splitbench survey. They stay in this browser.",
      fileButton("Choose text files", texts, { multiple: true }),
      fileButton("Choose a folder", texts, { folder: true }),
      fileButton("Open results", results, { multiple: true, accept: ".json" }),
      this.#parallel.element,
    );
    this.element = h("div", { class: "stack" }, area, this.#notices.element);
    this.#drawMenu();
  }

  /** @returns {Promise<import("./sources.js").Source>} */
  async source() {
    this.#drawMenu();
    const published = state.get("results");
    const own = this.#own.get(this.#ownChosen);
    if (published === undefined) return own ?? builtInTexts();
    return publishedResults(published);
  }

  /** @param {File[]} files */
  drop(files) {
    const results = files.every((file) => file.name.toLowerCase().endsWith(".json"));
    return results ? this.#openResults(files) : this.#openTexts(files);
  }

  /** @param {File[]} files */
  #openTexts(files) {
    this.#texts = files;
    return this.#open(OWN.texts, () => openTexts(files, this.#parallel.input.checked));
  }

  /** @param {File[]} files */
  #openResults(files) {
    return this.#open(OWN.results, () => openResults(files));
  }

  /**
   * @param {string} id
   * @param {() => Promise<import("./sources.js").Source>} read
   */
  async #open(id, read) {
    this.#notices.show("Reading the files…");
    try {
      this.#own.set(id, await read());
      this.#notices.clear();
      this.#choose(id);
    } catch (error) {
      this.#notices.clear();
      this.#notices.fail(error);
    }
  }

  /** @param {string} id Empty for the site's texts. */
  #choose(id) {
    this.#ownChosen = this.#own.has(id) ? id : "";
    const results = id && !this.#ownChosen ? id : undefined;
    state.set({ results, languages: undefined, weights: undefined });
  }

  #drawMenu() {
    const entries = [
      ["", BUILT_IN_TITLE],
      ...publishedNames().map((name) => [name, `Published: ${name}`]),
      ...[...this.#own].map(([id, source]) => [id, source.title]),
    ];
    this.#menu.replaceChildren(...entries.map(([value, title]) => h("option", { value }, title)));
    this.#menu.value = state.get("results") ?? this.#ownChosen;
  }
}
