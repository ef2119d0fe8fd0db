/** The text box that Compare and Explain share, and its examples. */

import { button } from "../components/controls.js";
import { byId } from "../components/dom.js";
import { EXAMPLES } from "./examples.js";
import { state } from "./state.js";

export function mountEditor() {
  const box = /** @type {HTMLTextAreaElement} */ (byId("text"));
  const publish = () => state.set({ text: box.value });
  // The box works before this script has arrived, and what was typed then outranks the address.
  if (box.value !== box.defaultValue) publish();
  box.addEventListener("input", publish);
  state.watch(() => {
    if (box.value !== state.text) box.value = state.text;
  });
  for (const [name, text] of Object.entries(EXAMPLES)) {
    byId("examples").append(button(name, () => state.set({ text }), "quiet"));
  }
}
