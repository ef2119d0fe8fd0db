/** A table that Python rendered, made sortable, with Copy and Download. */

import { compareCells } from "../../../splitbench/document/controls.js";
import { button, scrollBox } from "./controls.js";
import { fromHtml, h } from "./dom.js";
import { exportBar } from "./exports.js";

/**
 * Gives Python's rendering. Where the reader has sorted, `order` numbers the rows as they stand.
 * @typedef {(format: string, order?: number[]) => Promise<string>} Exported
 */

export class DataTable {
  /** Kept from one `show` to the next. @type {{key?: string, sign: number} | undefined} */
  #order;
  #frame;
  #html = "";
  /** As Python ordered them. @type {HTMLTableRowElement[]} */
  #rows = [];

  /**
   * @param {string} name
   * @param {Exported} [exported] Without it the table has no Copy and Download.
   * @param {string[]} [formats] By default CSV, Markdown, LaTeX and JSON.
   */
  constructor(name, exported, formats) {
    this.#frame = scrollBox(name);
    const bar = exported && exportBar(name, (format) => exported(format, this.#places()), formats);
    this.element = h("div", { class: "data-table", hidden: true }, this.#frame, bar);
  }

  /** @param {string} html From Python's `table_html`; empty hides the table. */
  show(html) {
    if (html === this.#html) return;
    this.#html = html;
    const focused = this.#frame.querySelector("th:focus-within")?.getAttribute("data-key");
    this.#frame.replaceChildren(fromHtml(html));
    this.#rows = [...(this.#frame.querySelector("tbody")?.rows ?? [])];
    this.element.hidden = !html;
    for (const head of this.#heads()) {
      const sorter = button(head.textContent, () => this.#sortBy(head.dataset.key));
      head.replaceChildren(sorter);
      if (head.dataset.key === focused) sorter.focus();
    }
    this.#sort();
  }

  #heads() {
    return [...(this.#frame.querySelector("thead")?.rows[0].cells ?? [])];
  }

  /**
   * Ascending, then descending, then as Python ordered it.
   * @param {string | undefined} key
   */
  #sortBy(key) {
    const sign = this.#order && this.#order.key === key ? this.#order.sign : 0;
    this.#order = sign < 0 ? undefined : { key, sign: sign ? -1 : 1 };
    this.#sort();
  }

  #sort() {
    const { key, sign = 0 } = this.#order ?? {};
    const heads = this.#heads();
    const column = heads.findIndex((head) => head.dataset.key === key);
    const direction = sign > 0 ? "ascending" : "descending";
    for (const [at, head] of heads.entries()) head.ariaSort = at === column ? direction : null;
    const rows = [...this.#rows];
    if (column >= 0) rows.sort((a, b) => compareCells(a.cells[column], b.cells[column], sign));
    this.#frame.querySelector("tbody")?.append(...rows);
  }

  #places() {
    if (!this.#order) return undefined;
    const rows = [...(this.#frame.querySelector("tbody")?.rows ?? [])];
    return rows.map((row) => this.#rows.indexOf(row));
  }
}
