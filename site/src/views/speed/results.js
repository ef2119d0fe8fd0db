/** The runs on show, each with its own export, and their figures side by side. */

import { button, card, h } from "../../components/index.js";
import { exportsOf, ResultView } from "../../components/result.js";
import { call } from "../../runtime/index.js";

/** @typedef {{text: string, from: "run" | "file" | "site"}} Run `text` is its result file. */

const BEFORE_ANY_RUN =
  "Press Run, and leave this tab in front. A first pass starts with an empty cache; a repeat " +
  "pass has seen its text before. Python is slower in a browser than in a terminal, so compare " +
  "the tokenizers with each other.";

export class Results {
  #hint = h("p", { class: "hint" }, BEFORE_ANY_RUN);
  #runs = h("div", {}, this.#hint);
  #figures = new ResultView("Timings");
  /** @type {AbortController | undefined} */
  #drawing;
  #onRemove;
  element = h("div", { class: "stack speed-results" }, this.#runs, this.#figures.element);

  /** @param {(name: string) => unknown} onRemove */
  constructor(onRemove) {
    this.#onRemove = onRemove;
  }

  /** @param {[string, Run][]} named */
  async show(named) {
    this.#drawing?.abort();
    this.#drawing = new AbortController();
    const { signal } = this.#drawing;
    if (named.length === 0) {
      this.#runs.replaceChildren(this.#hint);
      return this.#figures.clear();
    }
    const items = named.map(([name, run], index) => this.#item(name, run, index));
    this.#runs.replaceChildren(card("Runs", null, h("ul", { class: "speed-runs" }, ...items)));
    // With one run, this bar would repeat that run's own.
    this.#figures.exports.hidden = named.length === 1;
    const files = named.map(([name, { text }]) => [name, text]);
    await this.#figures.show(await call("speed.combine", { files }, { signal }), signal);
  }

  /**
   * @param {string} name
   * @param {Run} run
   * @param {number} index
   */
  #item(name, { text, from }, index) {
    const exports = exportsOf(index === 0 && from === "run" ? "Speed" : `Speed ${name}`, text);
    const remove = button("Remove", () => this.#onRemove(name), "quiet");
    remove.ariaLabel = `Remove ${name}`;
    return h("li", { class: "row" }, h("b", {}, name), exports, remove);
  }
}
