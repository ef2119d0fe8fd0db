/** The card that sets one tokenizer against each of the others. */

import { card, DataTable, field, h } from "../../components/index.js";
import { tokenizers } from "../../runtime/index.js";
import { state } from "../../shell/index.js";

/** @typedef {{of: string, table: string, notes: string[]}} Result */

/** The tokenizer that the address names, else the user's newest, which is what they came for. */
export function challenger() {
  const own = tokenizers.value.filter(({ kind }) => kind === "added").map(({ key }) => key);
  return state.get("versus") ?? state.tokenizers.findLast((key) => own.includes(key));
}

export class Duel {
  #menu = h("select", { onchange: () => state.set({ versus: this.#menu.value }) });
  #table = new DataTable("Head to head");
  #notes = h("ul", { class: "notes" });
  element = card("Head to head", field("Challenger", this.#menu), this.#table.element, this.#notes);

  /**
   * @param {Result | null} result Null where the heat map says it all at a glance.
   * @param {string[]} names
   */
  show(result, names) {
    this.element.hidden = !result;
    if (!result) return;
    this.#menu.replaceChildren(...names.map((value) => h("option", { value }, value)));
    this.#menu.value = result.of;
    this.#table.show(result.table);
    this.#notes.replaceChildren(...result.notes.map((note) => h("li", {}, note)));
  }
}
