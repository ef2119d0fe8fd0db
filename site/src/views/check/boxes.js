/** The boxes in which the tokenizers to check are picked, chosen from the disk or dropped. */

import { acceptDrops } from "../../components/files.js";
import { button, field, fileButton, h, spelled } from "../../components/index.js";
import { openCatalog } from "../../shell/catalog.js";
import { state } from "../../shell/index.js";
import { audited, kindOnShow, nameOf, pair } from "./subjects.js";

/**
 * @typedef {import("./subjects.js").Slot} Slot
 * @typedef {object} Actions
 * @property {(files: File[], slot: Slot) => unknown} onFiles
 * @property {(keys: string[], slot: Slot) => void} onPick
 */

const HINT =
  "A model's folder has its chat template and stop tokens too. A tokenizer.json or a GGUF works alone. They stay in this browser.";

export class Boxes {
  #boxes;
  #swap;

  /** @param {Actions} actions */
  constructor(actions) {
    this.#boxes = {
      a: box("a", "Tokenizer A", actions),
      b: box("b", "Tokenizer B", actions),
      audited: box("audited", "Tokenizer to audit", actions),
    };
    const { a, b, audited } = this.#boxes;
    this.#swap = button("Swap", () => actions.onPick(pair().toReversed(), "a"));
    this.element = h(
      "div",
      { class: "stack" },
      h("div", { class: "check-boxes" }, a.element, this.#swap, b.element, audited.element),
      h("p", { class: "hint" }, HINT),
    );
  }

  update() {
    const { a, b, audited: one } = this.#boxes;
    const isDiff = kindOnShow() === "diff";
    for (const element of [a.element, b.element, this.#swap]) element.hidden = !isDiff;
    one.element.hidden = isDiff;
    const each = state.tokenizers.map((key) => [key, nameOf(key)]);
    const [first = "", second = ""] = pair();
    this.#swap.disabled = !second;
    offer(a.menu, each, first);
    offer(b.menu, each, second);
    const keys = audited();
    const several = keys.length > 1 ? [[String(keys), keys.map(nameOf).join(", ")]] : [];
    offer(one.menu, [["", "All that are chosen above"], ...several, ...each], String(keys));
  }
}

/**
 * @param {Slot} slot
 * @param {string} label
 * @param {Actions} actions
 */
function box(slot, label, { onFiles, onPick }) {
  /** @param {File[]} files */
  const take = (files) => onFiles(files, slot);
  /** @param {string[]} keys */
  const pick = (keys) => onPick(keys, slot);
  const menu = h("select", { onchange: () => pick(menu.value.split(",").filter(Boolean)) });
  const ways = h(
    "div",
    { class: "row" },
    fileButton("Choose its folder", take, { folder: true }),
    fileButton("Choose its files", take, { multiple: true }),
    button("From the Hub", () => openCatalog({}, pick)),
    h("span", { class: "hint" }, "or drop it here"),
  );
  const attributes = { class: "drop-area stack", role: "group", "aria-label": `Box for ${label}` };
  const element = h("div", attributes, field(label, menu), ways);
  acceptDrops(element, take);
  return { element, menu };
}

/**
 * @param {HTMLSelectElement} menu
 * @param {string[][]} choices Each is a value and its label.
 * @param {string} chosen
 */
function offer(menu, choices, chosen) {
  if (menu.dataset.choices !== JSON.stringify(choices)) {
    menu.dataset.choices = JSON.stringify(choices);
    menu.replaceChildren(...choices.map(([value, name]) => h("option", { value }, spelled(name))));
  }
  menu.value = chosen;
}
