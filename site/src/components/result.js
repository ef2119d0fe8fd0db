/** A result of any kind, as Python's blocks: a card for each section, and its exports. */

import { wireChoices } from "../../../splitbench/document/controls.js";
import { call } from "../runtime/index.js";
import { Chart } from "./chart.js";
import { card } from "./controls.js";
import { fromHtml, h, spelled } from "./dom.js";
import { exportBar } from "./exports.js";
import { DataTable } from "./table.js";
import "../../../splitbench/document/document.css";
import "./result.css";

export const RESULT_FORMATS = ["json", "csv", "markdown", "html", "text"];

export class ResultView {
  element = h("div", { class: "stack sb-document result" });
  /** The text of the result's JSON file. */
  file = "";
  /** The bar that exports all of it. */
  exports;
  #name;
  #answer = h("p", { class: "result-answer", role: "status" });
  /** By their labels, so that a table stays sorted. @type {Map<string, DataTable>} */
  #tables = new Map();
  /** By their names. @type {Map<string, Chart>} */
  #charts = new Map();
  /** All of them, in the document's order. @type {Chart[]} */
  #figures = [];

  /** @param {string} name Names its exports, and a first section that has no heading. */
  constructor(name) {
    this.#name = name;
    this.exports = exportBar(name, (form) => this.#export(form), RESULT_FORMATS);
  }

  clear() {
    this.file = "";
    this.element.replaceChildren();
  }

  /**
   * @param {string} file
   * @param {AbortSignal} [signal]
   */
  async show(file, signal) {
    const { html, charts, answer } = await call("results.draw", { file }, { signal });
    this.file = file;
    const blocks = h("div", {}, fromHtml(html));
    this.#placeTables(blocks);
    const drawings = this.#placeCharts(blocks, charts);
    wireChoices(blocks);
    this.element.replaceChildren(...this.#cards(blocks), this.#answer);
    for (const cell of this.element.querySelectorAll("td.sb-link")) this.#link(cell);
    this.#answer.textContent = spelled(answer);
    await Promise.all(drawings.map((draw) => draw()));
  }

  /** @param {string} name For a view that changes a chart on show. */
  chart(name) {
    return this.#charts.get(name);
  }

  /** @param {HTMLElement} blocks */
  #cards(blocks) {
    /** @type {HTMLElement[]} */
    const cards = [];
    for (const block of /** @type {HTMLElement[]} */ ([...blocks.children])) {
      if (block.matches("[data-apart]")) {
        cards.push(block);
        continue;
      }
      const isHeading = block.matches("h2");
      if (isHeading || cards.length === 0) {
        const title = isHeading ? block.textContent : this.#name;
        const made = card(title, cards.length === 0 && this.exports);
        if (isHeading && block.dataset.name) made.dataset.name = block.dataset.name;
        cards.push(made);
      }
      if (!isHeading) cards.at(-1)?.append(block);
    }
    return cards;
  }

  /** @param {HTMLElement} blocks */
  #placeTables(blocks) {
    const before = this.#tables;
    this.#tables = new Map();
    for (const box of /** @type {NodeListOf<HTMLElement>} */ (
      blocks.querySelectorAll(".sb-scroll")
    )) {
      const [label, name] = [box.getAttribute("aria-label") ?? "", box.dataset.name];
      /** @type {import("./table.js").Exported | undefined} */
      const exported = name ? (form, order) => this.#export(form, name, order) : undefined;
      const table = before.get(label) ?? new DataTable(label, exported, ["csv", "markdown"]);
      before.delete(label);
      this.#tables.set(label, table);
      table.show(box.innerHTML);
      box.replaceWith(table.element);
    }
  }

  /**
   * @param {HTMLElement} blocks
   * @param {object[]} specs
   * @returns {(() => Promise<void>)[]} To call once the charts are on the page and have a width.
   */
  #placeCharts(blocks, specs) {
    const figures = /** @type {NodeListOf<HTMLElement>} */ (blocks.querySelectorAll("figure"));
    const before = this.#charts;
    this.#charts = new Map();
    this.#figures = [];
    return Array.from(figures, (figure) => {
      const { name = "", figure: number } = figure.dataset;
      const chart =
        before.get(name) ?? new Chart(name.replace(/^./, (first) => first.toUpperCase()));
      before.delete(name);
      this.#charts.set(name, chart);
      this.#figures[Number(number)] = chart;
      figure.replaceWith(chart.element);
      return () => chart.show(specs[Number(number)]);
    });
  }

  /**
   * Let a cell lead to the section that it names.
   * @param {Element} cell
   */
  #link(cell) {
    const name = cell.textContent;
    const cards = /** @type {HTMLElement[]} */ ([...this.element.children]);
    const target = cards.find((one) => one.dataset.name === name);
    if (!target) return;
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
    const { file } = this;
    const charts = form === "html" && !table ? this.#figures : [];
    const pictures = await Promise.all(charts.map((chart) => chart.pictures()));
    return call("results.export", { file, form, table, order, pictures });
  }
}
