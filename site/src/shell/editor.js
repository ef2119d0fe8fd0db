/** The text box that Compare and Explain share, its examples, and the way back from them. */

import { button } from "../components/controls.js";
import { byId } from "../components/dom.js";
import { EXAMPLES } from "./examples.js";
import { reopen } from "./source.js";
import { state } from "./state.js";
import { Undo } from "./undo.js";

export function mountEditor() {
  const box = /** @type {HTMLTextAreaElement} */ (byId("text"));
  /** @type {unknown[]} */
  const ours = ["", box.defaultValue, ...Object.values(EXAMPLES)];
  const undo = new Undo("text", bringBack, (item) => ours.includes(item));

  /** @param {string | File} item */
  function bringBack(item) {
    if (item instanceof File) return reopen(item);
    state.set({ text: item });
    if (undo.element.hidden) box.focus();
  }

  function publish() {
    undo.edit(box.value);
    state.set({ text: box.value });
  }

  // The box works before this script has arrived, and what was typed then outranks the address.
  if (box.value !== box.defaultValue) publish();
  box.addEventListener("input", publish);
  state.watch(() => {
    if (box.value !== state.typed) box.value = state.typed;
    undo.replace(state.file?.source ?? state.typed);
  });
  byId("examples").before(undo.element);
  for (const [name, text] of Object.entries(EXAMPLES)) {
    byId("examples").append(button(name, () => state.replaceText(text), "quiet"));
  }
}
