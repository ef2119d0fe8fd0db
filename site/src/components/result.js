/** A result of any kind, as Python's blocks: a card for each section, and its exports. */

import { wireChoices } from "../../../splitbench/document/controls.js";
import { call } from "../runtime/index.js";
import { Chart, picturesOf } from "./chart.js";
import { card } from "./controls.js";
import { arrange, fromHtml, h, spelled } from "./dom.js";
import { exportBar } from "./exports.js";
import { DataTable } from "./table.js";
import "../../../splitbench/document/document.css";
import "./result.css";

/**
 * @typedef {{html: string, charts: object[], answer: string}} Drawing As Python's `for_site` gives.
 * @typedef {(part: object) => Promise<string>} Exporter Takes the rest of a "results.export".
 *
 * @typedef {object} Additions A view's own parts of a section.
 * @property {HTMLElement} [tools] Beside its title.
 * @property {HTMLElement} [controls] Under its table, or with none under its title.
 * @property {HTMLElement} [after] Follows its card.
 */

const RESULT_FORMATS = ["json", "csv", "markdown", "latex", "html", "text"];
const TABLE_FORMATS = ["csv", "markdown", "latex"];

/**
 * The exports of a result that is not drawn on its own.
 * @param {string} name
 * @param {string} file
 */
export function exportsOf(name, file) {
  /** @param {string} form */
  async function exported(form) {
    /** @type {object[]} */
    const charts = form === "html" ? (await call("results.draw", { file })).charts : [];
    const pictures = await Promise.all(charts.map((spec) => picturesOf(spec)));
    return call("results.export", { file, form, pictures });
  }
  return exportBar(name, exported, RESULT_FORMATS);
}

export class ResultView {
  element = h("div", { class: "stack sb-document result" });
  /** The bar that exports all of it. */
  exports;
  /** Work that is about to change what is on show. An export waits for it. @type {unknown} */
  pending;
  #name;
  #options;
  /** @type {Exporter} */
  #exporter = async () => "";
  #answer = h("p", { class: "result-answer", role: "status" });
  /** By their names, else their titles. @type {Map<string, HTMLElement>} */
  #cards = new Map();
  /** @type {HTMLDetailsElement[]} */
  #folds = [];
  /** By their labels, so that a table stays sorted. @type {Map<string, DataTable>} */
  #tables = new Map();
  /** By their names. @type {Map<string, Chart>} */
  #charts = new Map();
  /** All of them, in the document's order. @type {Chart[]} */
  #figures = [];

  /**
   * @param {string} name Names its exports, and a first section that has no heading.
   * @param {{sections?: Record<string, Additions>, onClick?: import("./chart.js").OnClick}} [options]
   *   `sections` goes by the names of the headings, and `onClick` is for every chart.
   */
  constructor(name, options = {}) {
    this.#name = name;
    this.#options = options;
    this.exports = exportBar(name, (form) => this.#export(form), RESULT_FORMATS);
  }

  clear() {
    this.#folds = [];
    this.element.replaceChildren();
  }

  /**
   * @param {string} file
   * @param {AbortSignal} [signal]
   */
  async show(file, signal) {
    const drawing = await call("results.draw", { file }, { signal });
    await this.draw(drawing, (part) => call("results.export", { file, ...part }));
  }

  /**
   * For a result that Python holds. What was on show before and still is, stays as it is.
   * @param {Drawing} drawing
   * @param {Exporter} exporter
   */
  async draw({ html, charts, answer }, exporter) {
    this.#exporter = exporter;
    const root = h("div", {}, fromHtml(html));
    const parts = new Map([...this.#tablesFor(root), ...this.#chartsFor(root)]);
    // The others go straight into their cards, where they may stand already.
    for (const [place, part] of parts) if (place.parentNode !== root) place.replaceWith(part);
    this.#keepOpen([...root.querySelectorAll("details")]);
    wireChoices(root);
    const blocks = /** @type {HTMLElement[]} */ ([...root.children]);
    const cards = this.#cardsOf(blocks.map((block) => parts.get(block) ?? block));
    arrange(this.element, [...cards, this.#answer]);
    for (const cell of this.element.querySelectorAll("td.sb-link")) this.#link(cell);
    this.#answer.textContent = spelled(answer);
    await Promise.all(this.#figures.map((chart, number) => chart.show(charts[number])));
  }

  /** @param {string} name For a view that changes a chart on show. */
  chart(name) {
    return this.#charts.get(name);
  }

  /** @param {HTMLElement[]} blocks */
  #cardsOf(blocks) {
    /** @type {HTMLElement[][]} */
    const sections = [];
    for (const block of blocks) {
      if (block.matches("h2, [data-apart]") || sections.length === 0) sections.push([]);
      sections.at(-1)?.push(block);
    }
    const before = this.#cards;
    this.#cards = new Map();
    return sections.flatMap((section, number) => {
      if (section[0].matches("[data-apart]")) return section;
      const heading = section[0].matches("h2") ? section.shift() : undefined;
      const name = heading?.dataset.name ?? "";
      const key = name || (heading?.textContent ?? "");
      const made = before.get(key) ?? card("", null);
      before.delete(key);
      this.#cards.set(key, made);
      made.dataset.name = name;
      const { tools, controls, after } = this.#options.sections?.[name] ?? {};
      const head = made.children[0];
      arrange(head, [heading ?? h("h2", {}, this.#name), tools, number === 0 && this.exports]);
      const at = section.findIndex((block) => block.matches(".data-table")) + 1;
      arrange(made, [head, ...section.slice(0, at), controls, ...section.slice(at)]);
      return after ? [made, after] : made;
    });
  }

  /** @param {HTMLDetailsElement[]} folds */
  #keepOpen(folds) {
    for (const [at, fold] of folds.entries()) {
      const before = this.#folds[at];
      if (before?.children[0].isEqualNode(fold.children[0])) fold.open = before.open;
    }
    this.#folds = folds;
  }

  /**
   * @param {HTMLElement} root
   * @returns {[HTMLElement, HTMLElement][]} Each table of the markup, and what takes its place.
   */
  #tablesFor(root) {
    const boxes = /** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll(".sb-scroll"));
    const before = this.#tables;
    this.#tables = new Map();
    return Array.from(boxes, (box) => {
      const [label, name] = [box.getAttribute("aria-label") ?? "", box.dataset.name];
      /** @type {import("./table.js").Exported | undefined} */
      const exported = name ? (form, order) => this.#export(form, name, order) : undefined;
      const table = before.get(label) ?? new DataTable(label, exported, TABLE_FORMATS);
      before.delete(label);
      this.#tables.set(label, table);
      table.show(box.innerHTML);
      return [box, table.element];
    });
  }

  /**
   * @param {HTMLElement} root
   * @returns {[HTMLElement, HTMLElement][]} Each figure of the markup, and what takes its place.
   */
  #chartsFor(root) {
    const before = this.#charts;
    this.#charts = new Map();
    this.#figures = [];
    return Array.from(root.querySelectorAll("figure"), (figure) => {
      const { name = "", title, figure: number } = figure.dataset;
      const label = title ?? name.replace(/^./, (first) => first.toUpperCase());
      const chart = before.get(name) ?? new Chart(label, this.#options);
      before.delete(name);
      this.#charts.set(name, chart);
      this.#figures[Number(number)] = chart;
      return [figure, chart.element];
    });
  }

  /**
   * Let a cell lead to the section that it names.
   * @param {Element} cell
   */
  #link(cell) {
    const name = cell.textContent;
    const target = this.#cards.get(name);
    if (!target?.dataset.name) return;
    const onclick = () => {
      for (const fold of target.querySelectorAll("details")) fold.open = true;
      target.tabIndex = -1;
      target.focus({ preventScroll: true });
      target.scrollIntoView({ block: "nearest" });
    };
    cell.replaceChildren(h("button", { type: "button", onclick }, name));
  }

  /**
   * @param {string} form
   * @param {string} [table]
   * @param {number[]} [order]
   */
  async #export(form, table, order) {
    await this.pending;
    const exporter = this.#exporter;
    const charts = form === "html" && !table ? this.#figures : [];
    const pictures = await Promise.all(charts.map((chart) => chart.pictures()));
    return exporter({ form, table, order, pictures });
  }
}
