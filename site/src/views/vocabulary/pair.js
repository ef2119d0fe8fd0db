/** Which two of the chosen tokenizers a diff takes: the parameters `a` and `b`. */

import { button, field, h } from "../../components/index.js";
import { isTeaching, keyOf, linkedName } from "../../runtime/tokenizers.js";
import { openCatalog } from "../../shell/catalog.js";
import { state } from "../../shell/index.js";

export class Pair {
  #menus = [0, 1].map((side) => h("select", { onchange: () => this.#pick(side) }));
  element = h(
    "div",
    { class: "vocabulary-pair" },
    field("Tokenizer A", this.#menus[0]),
    field("Tokenizer B", this.#menus[1]),
    h(
      "div",
      { class: "row" },
      button("Swap", () => this.#store(this.keys.toReversed())),
      button("Add your own", () => openCatalog()),
    ),
  );

  /**
   * Those that the link names, or else the last two pretrained ones: the files just dropped.
   * There are fewer only if fewer are chosen.
   */
  get keys() {
    const chosen = state.tokenizers;
    const named = ["a", "b"].map((side) => keyOf(state.get(side) ?? ""));
    const valid = named.map((key, side) =>
      chosen.includes(key) && named.indexOf(key) === side ? key : "",
    );
    const free = chosen.filter((key) => !valid.includes(key));
    const spare = [...free.filter(isTeaching), ...free.filter((key) => !isTeaching(key))];
    const b = valid[1] || spare.pop();
    return [valid[0] || spare.pop(), b].flatMap((key) => key ?? []);
  }

  update() {
    const [chosen, keys] = [state.tokenizers, this.keys];
    for (const [side, menu] of this.#menus.entries()) {
      if (menu.dataset.choices !== JSON.stringify(chosen)) {
        menu.dataset.choices = JSON.stringify(chosen);
        menu.replaceChildren(...chosen.map((value) => h("option", { value }, value)));
      }
      menu.value = keys[side] ?? "";
    }
  }

  /**
   * Choosing the other side's tokenizer swaps them.
   * @param {number} side
   */
  #pick(side) {
    const [keys, key] = [this.keys, this.#menus[side].value];
    this.#store(keys.includes(key) ? keys.toReversed() : keys.with(side, key));
  }

  /** @param {string[]} keys */
  #store(keys) {
    const [a, b] = keys.map(linkedName);
    state.set({ a, b });
  }
}
