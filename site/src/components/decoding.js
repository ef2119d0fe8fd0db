/** How a text file is read: its encoding, its line ends, and what Python remarks on the reading. */

import { field, toggle } from "./controls.js";
import { h } from "./dom.js";

/** By Python's names for them. */
const ENCODINGS = {
  "utf-8": "UTF-8",
  "utf-16": "UTF-16",
  "utf-16-be": "UTF-16, big-endian",
  cp1252: "Windows-1252 (Western)",
  cp1250: "Windows-1250 (Central European)",
  cp1251: "Windows-1251 (Cyrillic)",
  cp1256: "Windows-1256 (Arabic)",
  gb18030: "GB18030 (Chinese)",
  big5: "Big5 (Chinese)",
  cp932: "Shift JIS (Japanese)",
  cp949: "EUC-KR (Korean)",
};

/** @param {() => unknown} onChange */
export function encodingMenu(onChange) {
  const names = Object.entries(ENCODINGS).map(([value, name]) => h("option", { value }, name));
  return h("select", { onchange: () => onChange() }, ...names);
}

export class Decoding {
  #encoding;
  #lineEnds;
  #notes = h("p", { class: "hint", role: "status" });

  /** @param {() => unknown} onChange Should read the files again. */
  constructor(onChange) {
    this.#encoding = encodingMenu(onChange);
    this.#lineEnds = toggle("Keep line ends", () => onChange());
    const controls = [field("Encoding", this.#encoding), this.#lineEnds.element];
    this.element = h("div", { class: "row decoding" }, ...controls, this.#notes);
  }

  /** The keyword arguments of Python's `decode_text`. */
  get options() {
    return { encoding: this.#encoding.value, keep_line_ends: this.#lineEnds.input.checked };
  }

  set options({ encoding, keep_line_ends }) {
    this.#encoding.value = encoding;
    this.#lineEnds.input.checked = keep_line_ends;
  }

  /** @param {string[]} notes Such as that CRLF was read as LF. */
  show(notes) {
    this.#notes.replaceChildren(h("span", {}, notes.join(" ")));
  }
}
