/** Boxes for amounts, and the price and context size, which the URL keeps. */

import { field } from "../components/controls.js";
import { h, spelled } from "../components/dom.js";
import { readAmount } from "../runtime/amounts.js";
import { state } from "./state.js";

const FIELDS = {
  price: { label: "Price per million tokens", placeholder: "e.g. 2.50", whole: false },
  context: { label: "Context size", placeholder: "e.g. 128k", whole: true },
};

/**
 * A box for an amount, which says beneath itself what is wrong with it.
 * @param {(typed: string) => void} onInput
 * @param {import("../runtime/amounts.js").Rules} [rules]
 */
export function amountBox(onInput, rules) {
  const input = h("input", { class: "amount", autocomplete: "off", spellcheck: "false" });
  const message = h("p", { class: "problem", role: "status" });
  input.ariaDescribedByElements = [message];
  /** @param {string} typed */
  const show = (typed) => {
    const problem = spelled(readAmount(typed, rules).problem ?? "");
    if (input.value !== typed) input.value = typed;
    input.ariaInvalid = String(problem !== "");
    if (message.textContent !== problem) message.textContent = problem;
  };
  input.addEventListener("input", () => {
    show(input.value);
    onInput(input.value);
  });
  return { element: h("div", { class: "amount-box" }, input, message), input, show };
}

/** @param {keyof typeof FIELDS} name */
export function amount(name) {
  return readAmount(state.get(name) ?? "", FIELDS[name]).value;
}

/** @param {keyof typeof FIELDS} name */
export function amountField(name) {
  const box = amountBox((typed) => state.set({ [name]: typed || undefined }), FIELDS[name]);
  box.input.placeholder = FIELDS[name].placeholder;
  state.watch(() => box.show(state.get(name) ?? ""));
  return field(FIELDS[name].label, box.input, box.element);
}
