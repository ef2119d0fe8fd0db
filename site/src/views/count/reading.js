/** How files are read, and a view's other switches. All of it but the encoding is in the URL. */

import { Decoding, field, h, toggle } from "../../components/index.js";
import { state } from "../../shell/index.js";

/** By their names in the parameter `with`. */
const SWITCHES = {
  "skip-bad": "Skip broken rows and unreadable files",
  "whole-files": "Read no file as a table",
};

/** @param {string} name */
export function listed(name) {
  const items = (state.get(name) ?? "").split(",");
  return [...new Set(items.map((item) => item.trim()).filter(Boolean))];
}

/**
 * A labelled box for a parameter of the URL.
 * @param {string} name
 * @param {string} label
 * @param {string} placeholder
 */
export function parameterField(name, label, placeholder) {
  const oninput = () => state.set({ [name]: input.value || undefined });
  const input = h("input", { placeholder, autocomplete: "off", spellcheck: "false", oninput });
  state.watch(() => {
    if (input.value !== (state.get(name) ?? "")) input.value = state.get(name) ?? "";
  });
  return field(label, input);
}

export class Reading {
  column = parameterField("column", "Columns, with commas between", "automatic");
  #decoding;

  /**
   * @param {() => unknown} onChange For the settings that the URL lacks.
   * @param {Record<string, string>} [more] Further switches.
   */
  constructor(onChange, more = {}) {
    this.#decoding = new Decoding(onChange);
    const switches = Object.entries({ ...more, ...SWITCHES }).map(([name, label]) => {
      const { element, input } = toggle(label, (on) => {
        const others = listed("with").filter((other) => other !== name);
        state.set({ with: [...others, ...(on ? [name] : [])].join(",") || undefined });
      });
      state.watch(() => {
        input.checked = listed("with").includes(name);
      });
      return element;
    });
    this.elements = [
      h("div", { class: "row count-switches" }, ...switches),
      this.#decoding.element,
    ];
  }

  /** The arguments of Python's `Reading.checked`. */
  get options() {
    const on = listed("with");
    const rules = { skip_bad: on.includes("skip-bad"), whole_files: on.includes("whole-files") };
    return { column: state.get("column")?.trim() || null, ...rules, ...this.#decoding.options };
  }
}
