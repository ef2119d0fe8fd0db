/**
 * The Vocabulary view: search one vocabulary, decode ids, and set the chosen ones side by side.
 *
 * @title Vocabulary
 * @lede Search a vocabulary, turn ids into text, and see what vocabularies share.
 * @place 50
 * @parameters inside find script relation order page ids
 */

import { card, DataTable, h, Task } from "../../components/index.js";
import { call } from "../../runtime/index.js";
import { loadChosen } from "../../shell/index.js";
import { Browser } from "./browser.js";
import "./vocabulary.css";

const BY_BYTES =
  "Tokens are compared by the bytes that they stand for, so Ġthe and ▁the are the same. " +
  "Special tokens are left out.";
const FORMATS = ["markdown", "latex"];

/** @param {HTMLElement} root */
export function mount(root) {
  const task = new Task({ againLabel: "Go on" });
  const { notices } = task;
  const browser = new Browser(notices);
  /** The tokenizers that the tables are of. @type {string[]} */
  let shown = [];
  /** @type {(table: string) => import("../../components/table.js").Exported} */
  const exported = (table) => (form, order) =>
    call("vocab.export_overview", { keys: shown, table, form, order }, { tokenizers: shown });
  const makeup = new DataTable("Tokens by script", exported("makeup"), FORMATS);
  const overlap = new DataTable("Shared tokens", exported("overlap"), FORMATS);
  const shared = card("Shared tokens", false, overlap.element, h("p", { class: "hint" }, BY_BYTES));
  const tables = h(
    "div",
    { class: "vocabulary-tables" },
    card("Make-up by script", false, makeup.element),
    shared,
  );
  const content = h("div", { class: "stack", hidden: true }, browser.element, tables);
  root.append(h("div", { class: "stack" }, task.element, content));
  /** Each tokenizer's scripts, once they are read. @type {Record<string, string[]> | undefined} */
  let scripts;
  /** @type {ReturnType<Task["run"]> | undefined} */
  let reading;

  /**
   * @param {string[]} keys
   * @param {import("../../components/task.js").Run} run
   */
  async function read(keys, run) {
    scripts = undefined;
    const overview = await call("vocab.overview", { keys }, { ...run, tokenizers: keys });
    shown = keys;
    makeup.show(overview.makeup);
    shadeShares(makeup.element);
    overlap.show(overview.overlap);
    shared.hidden = !overview.overlap;
    content.hidden = !overview.makeup;
    if (overview.makeup) scripts = overview.scripts;
    else notices.show("Choose a pretrained tokenizer. The teaching ones have no fixed vocabulary.");
  }

  async function update() {
    const keys = await loadChosen();
    if (task.setInputs(keys))
      reading = task.run((run) => read(keys, run), { label: "Reading", again: update });
    const ending = await reading;
    if (ending === "cancelled" || ending === "failed") task.setInputs(null);
    if (ending === "done" && scripts) await browser.update(scripts);
  }

  return { update };
}

/**
 * Tint each share. The root lets a small one show beside Latin.
 * @param {HTMLElement} table
 */
function shadeShares(table) {
  for (const cell of table.querySelectorAll("td")) {
    if (cell.dataset.value)
      cell.style.setProperty("--shade", String(Math.sqrt(Number(cell.dataset.value))));
  }
}
