/** The price and the context size, which the user types and the URL keeps. */

import { field } from "../components/controls.js";
import { h } from "../components/dom.js";
import { state } from "./state.js";

/** Keeps a cost finite, whatever a link says. */
const LARGEST = 1e12;
const FIELDS = {
  price: { label: "Price per million tokens", placeholder: "e.g. 2.50" },
  context: { label: "Context size", placeholder: "e.g. 128000" },
};

/** @param {keyof typeof FIELDS} name */
export function amount(name) {
  const value = state.positive(name);
  return value && value >= 1 / LARGEST && value <= LARGEST ? value : undefined;
}

/** @param {keyof typeof FIELDS} name */
export function amountField(name) {
  const { label, placeholder } = FIELDS[name];
  const input = h("input", { type: "number", min: 0, step: "any", placeholder });
  input.addEventListener("input", () => state.set({ [name]: input.value || undefined }));
  state.watch(() => {
    if (input !== document.activeElement) input.value = String(amount(name) ?? "");
  });
  return field(label, input);
}
