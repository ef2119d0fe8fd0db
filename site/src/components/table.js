/** A table that Python rendered, made sortable, with Copy and Download. */

import { messageOf } from "../runtime/index.js";
import { button } from "./controls.js";
import { fromHtml, h } from "./dom.js";
import { copy, download } from "./files.js";
import { toast } from "./notice.js";

/** Each format's label and file extension. @type {Record<string, [string, string]>} */
const FORMATS = {
  csv: ["CSV", "csv"],
  markdown: ["Markdown", "md"],
  json: ["JSON", "json"],
  text: ["Plain", "txt"],
  svg: ["SVG", "svg"],
  html: ["HTML", "html"],
};

/** @typedef {(format: string) => string | Promise<string>} Exported Gives Python's rendering. */

/**
 * A choice of format with a Copy and a Download button.
 * @param {string} name Names the controls and the file.
 * @param {Exported} exported
 * @param {string[]} [formats]
 */
export function exportBar(name, exported, formats = ["csv", "markdown", "json"]) {
  const options = formats.map((format) => h("option", { value: format }, FORMATS[format][0]));
  const choice = h("select", { "aria-label": `${name} format` }, ...options);
  const stem = `splitbench-${name.toLowerCase().replaceAll(" ", "-")}`;
  /** @param {(text: string, format: string) => unknown} deliver */
  const action = (deliver) => async () => {
    const format = choice.value;
    try {
      await deliver(await exported(format), format);
    } catch (error) {
      toast(messageOf(error));
    }
  };
  const save = action((text, format) => download(`${stem}.${FORMATS[format][1]}`, text));
  return h(
    "div",
    { class: "exports row", role: "group", "aria-label": `Export ${name}` },
    choice,
    button("Copy", action(copy), "quiet"),
    button("Download", save, "quiet"),
  );
}

export class DataTable {
  /** Kept from one `show` to the next. @type {{key?: string, sign: number} | undefined} */
  #order;
  #frame;
  #html = "";

  /**
   * @param {string} name
   * @param {Exported} [exported] Without it the table has no Copy and Download.
   * @param {string[]} [formats] By default CSV, Markdown and JSON.
   */
  constructor(name, exported, formats) {
    this.#frame = h("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": name });
    const bar = exported && exportBar(name, exported, formats);
    this.element = h("div", { class: "data-table", hidden: true }, this.#frame, bar);
  }

  /** @param {string} html From `Table.to_html`; empty hides the table. */
  show(html) {
    const focused = this.#frame.querySelector("th:focus-within")?.getAttribute("data-key");
    this.#frame.replaceChildren(fromHtml(html));
    this.#html = html;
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
    if (this.#order) this.#sort();
    else this.show(this.#html);
  }

  #sort() {
    const heads = this.#heads();
    const body = this.#frame.querySelector("tbody");
    const column = heads.findIndex((head) => head.dataset.key === this.#order?.key);
    if (!this.#order || !body || column < 0) return;
    const { sign } = this.#order;
    for (const head of heads) head.removeAttribute("aria-sort");
    heads[column].setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const rows = [...body.rows].sort((a, b) => order(a.cells[column], b.cells[column], sign));
    for (const row of rows) body.append(row);
  }
}

const collator = new Intl.Collator("en", { numeric: true });

/**
 * A cell that lacks its number comes last in both directions.
 * @param {HTMLElement} a
 * @param {HTMLElement} b
 * @param {number} sign
 */
function order(a, b, sign) {
  const [x, y] = [Number(a.dataset.value), Number(b.dataset.value)];
  const missing = Number(Number.isNaN(x)) - Number(Number.isNaN(y));
  return missing || sign * (x - y || collator.compare(a.textContent, b.textContent));
}
