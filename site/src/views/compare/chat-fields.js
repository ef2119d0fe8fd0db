/** Boxes that edit a request's values in place: text as text, and anything else as JSON. */

import { button, h } from "../../components/index.js";
import { call } from "../../runtime/index.js";
import { isText, parsed, verbatim, written } from "../../shell/exact-json.js";
import { isEmpty } from "../../shell/request.js";

/** JSON up to this long reads well on one line. */
const ONE_LINE = 80;
const MOST_ROWS = 10;

/**
 * @typedef {import("../../shell/request.js").Field} Field
 *
 * @typedef {object} Changes Each is called once the request has been changed.
 * @property {() => void} edited
 * @property {() => void} removed
 */

/** A box for JSON, which says beneath itself where a typo is. */
export class JsonBox {
  box = h("textarea", { class: "chat-code", rows: 8, spellcheck: "false", autocapitalize: "off" });
  #message = h("span", { role: "status" });
  #position = 0;
  #go = button("Go there", () => this.#select(), "quiet");
  #problem = h("p", { class: "problem", hidden: true }, this.#message, this.#go);
  element = h("div", {}, this.box, this.#problem);
  #whole;

  /** @param {boolean} whole Whether it holds the whole chat. A part may be empty. */
  constructor(whole) {
    this.#whole = whole;
    this.box.ariaDescribedByElements = [this.#message];
    this.box.addEventListener("input", () => this.check());
  }

  async check() {
    const text = this.box.value;
    const isFaulty = parsed(text) === undefined && (this.#whole || text.trim() !== "");
    this.box.ariaInvalid = String(isFaulty);
    if (!isFaulty) return this.clear();
    const question = { text, whole: this.#whole };
    const fault = await call("compare.chat.fault", question).catch(() => ({}));
    if (text !== this.box.value) return;
    this.#message.textContent = fault.message ?? "This is not valid JSON.";
    this.#position = fault.position;
    this.#go.hidden = typeof fault.position !== "number";
    this.#problem.hidden = false;
  }

  clear() {
    this.box.ariaInvalid = "false";
    this.#problem.hidden = true;
  }

  #select() {
    // Python counts code points, where the caret counts UTF-16 units.
    const at = [...this.box.value].slice(0, this.#position).join("").length;
    // Only a bare caret is scrolled to when the box gets the focus.
    this.box.setSelectionRange(at, at);
    this.box.focus();
    this.box.setSelectionRange(at, at + 1);
  }
}

/**
 * @param {Field} field
 * @param {string} label
 * @param {Changes} changes
 */
export function valueBox([holder, key], label, changes) {
  const value = holder[key] ?? "";
  const json = isText(value) ? undefined : new JsonBox(false);
  const box = json?.box ?? h("textarea", { dir: "auto", spellcheck: "false" });
  box.setAttribute("aria-label", label);
  box.value = json ? readable(value) : value;
  // For browsers that don't fit a box to its content.
  box.rows = box.value.split("\n", MOST_ROWS).length;
  box.addEventListener("input", () => {
    holder[key] = json ? valueIn(box.value) : box.value;
    changes.edited();
  });
  json?.check();
  return json?.element ?? box;
}

/**
 * @param {Field} field Its holder may be a list.
 * @param {string} label
 * @param {Changes} changes
 * @param {string} [text]
 */
export function removeButton([holder, key], label, changes, text = "Remove") {
  const takeOut = () => {
    if (Array.isArray(holder)) holder.splice(Number(key), 1);
    else delete holder[key];
    changes.removed();
  };
  const remove = button(text, takeOut, "quiet");
  remove.ariaLabel = `Remove ${label}`;
  remove.title = remove.ariaLabel;
  return remove;
}

/**
 * @param {string} name
 * @param {HTMLElement} content
 * @param {HTMLElement} remove
 */
export function namedRow(name, content, remove) {
  return h("div", { class: "chat-field" }, h("code", {}, name), content, remove);
}

/**
 * A named box for something within a message.
 * @param {Field} field
 * @param {string} name
 * @param {string} owner Such as "message 2".
 * @param {Changes} changes
 */
export function innerBox(field, name, owner, changes) {
  const label = `${name} of ${owner}`;
  return namedRow(name, valueBox(field, label, changes), removeButton(field, label, changes, "×"));
}

/**
 * A named box for each field of a message or a part that has no other control.
 * @param {import("../../shell/request.js").Holder} holder
 * @param {string[]} controlled
 * @param {string} owner
 * @param {Changes} changes
 */
export function otherBoxes(holder, controlled, owner, changes) {
  return Object.keys(holder)
    .filter((key) => !controlled.includes(key) && !isEmpty(holder[key]))
    .map((key) => innerBox([holder, key], key, owner, changes));
}

/**
 * Indented JSON in which each short list or object has one line, so that a schema fits its box.
 * @param {unknown} value
 * @returns {string}
 */
function readable(value, indent = "") {
  if (typeof value !== "object" || value === null) return written(value ?? null);
  const line = written(value, 1).replace(/\n */g, " ");
  if (line.length <= ONE_LINE) return line;
  const [isList, inner] = [Array.isArray(value), `${indent}  `];
  const items = Object.entries(value).map(
    ([key, item]) => `${inner}${isList ? "" : `${written(key)}: `}${readable(item, inner)}`,
  );
  return `${isList ? "[" : "{"}\n${items.join(",\n")}\n${indent}${isList ? "]" : "}"}`;
}

/**
 * A typo goes into the request as it stands, so that Back and a reload keep it and nothing is
 * counted meanwhile.
 * @param {string} text
 */
function valueIn(text) {
  if (!text.trim()) return undefined;
  return parsed(text) ?? verbatim(text);
}
