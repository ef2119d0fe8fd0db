/** Buttons, labelled fields, switches, cards and dialogs. */

import { cueScrolling } from "../../../splitbench/document/scrolling.js";
import { h } from "./dom.js";

/** @typedef {import("./dom.js").Child} Child */

let fields = 0;

/**
 * @param {string} label
 * @param {() => unknown} onClick
 * @param {string} [kind] "primary" or "quiet".
 */
export function button(label, onClick, kind) {
  return h("button", { type: "button", class: kind, onclick: () => onClick() }, label);
}

/**
 * A control under its label.
 * @param {string} label
 * @param {HTMLElement} control
 * @param {Child} [content] What to show in the control's place, when it has company.
 */
export function field(label, control, content = control) {
  control.id ||= `field-${++fields}`;
  return h("div", { class: "field" }, h("label", { for: control.id }, label), content);
}

/**
 * @param {string} label
 * @param {(on: boolean) => void} onChange
 */
export function toggle(label, onChange) {
  const input = h("input", { type: "checkbox" });
  input.addEventListener("change", () => onChange(input.checked));
  return { element: h("label", { class: "switch" }, input, label), input };
}

/**
 * @param {string} title
 * @param {Child} tools Set beside the title.
 * @param {...Child} children
 */
export function card(title, tools, ...children) {
  const head = h("div", { class: "card-head" }, h("h2", {}, title), tools);
  return h("div", { class: "card stack" }, head, ...children);
}

/**
 * Open a modal dialog, which is thrown away when it closes.
 * @param {string} title
 * @param {...Child} children
 */
export function openDialog(title, ...children) {
  const done = button("Done", () => dialog.close());
  const head = h("div", { class: "card-head" }, h("h2", {}, title), done);
  const dialog = h(
    "dialog",
    { "aria-label": title, closedby: "any" },
    h("div", { class: "stack" }, head, ...children),
  );
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * A box that scrolls, by keyboard too, and says so when what it holds is too wide.
 * @param {string} name
 */
export function scrollBox(name) {
  return cueScrolling(
    h("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": name }),
  );
}

/** @param {HTMLElement} part Its first menu or button gets the focus. */
export function focusIn(part) {
  /** @type {HTMLElement | null} */ (part.querySelector("select, button"))?.focus();
}
