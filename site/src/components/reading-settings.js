/** How the chosen files are read. The URL has all of it but the encoding and the line ends. */

import { state } from "../shell/state.js";
import { field, toggle } from "./controls.js";
import { Decoding } from "./decoding.js";
import { h } from "./dom.js";

/** By their names in the parameter `with`. */
const SWITCHES = {
  "skip-bad": "Skip broken rows and unreadable files",
  "whole-files": "Read no file as a table",
};
const PLAINLY = { encoding: "utf-8", keep_line_ends: false };

/**
 * @typedef {object} OwnSettings A view's own settings that are made for certain files.
 * @property {Record<string, string>} [parameters] Their labels, by their names in the URL.
 * @property {Record<string, string>} [switches] Their labels, by their names in `with`.
 *
 * @typedef {object} Settings What they all stand at.
 * @property {Record<string, string | undefined>} parameters
 * @property {string[]} switches Those that are on.
 * @property {typeof PLAINLY} decoding
 */

export class ReadingSettings {
  #parameters;
  #switches;
  // The URL lacks these settings, but the view hears of them as it does of the others.
  #decoding = new Decoding(() => state.set({}));
  /** The link whose settings some files have had. @type {URLSearchParams | undefined} */
  #usedLink;
  column = parameterField("column", "Columns, with commas between", "automatic");

  /** @param {OwnSettings} own */
  constructor({ parameters, switches }) {
    this.#parameters = { column: "Columns", ...parameters };
    this.#switches = { ...switches, ...SWITCHES };
    this.switches = h(
      "div",
      { class: "row file-switches" },
      ...Object.entries(this.#switches).map(switchInUrl),
    );
    this.decoding = this.#decoding.element;
  }

  /** The fields of Python's `DatasetOptions`. */
  get options() {
    const on = state.list("with");
    return {
      column: state.get("column")?.trim() || null,
      skip_bad: on.includes("skip-bad"),
      whole_files: on.includes("whole-files"),
      ...this.#decoding.options,
    };
  }

  /** @returns {Settings} */
  get current() {
    return { ...this.#found(state.get), decoding: this.#decoding.options };
  }

  set current({ parameters, switches, decoding }) {
    this.#decoding.options = decoding;
    const others = state.list("with").filter((name) => !Object.hasOwn(this.#switches, name));
    state.set({ ...parameters, with: [...others, ...switches].join(",") || undefined });
  }

  /** @returns {Settings} */
  get defaults() {
    return { ...this.#found(() => undefined), decoding: PLAINLY };
  }

  /**
   * Those for new files: the defaults, or a link's if no files have been given since it was opened.
   * @returns {Settings}
   */
  get fresh() {
    const link = state.arrival;
    if (link === this.#usedLink || link.get("view") !== state.get("view")) return this.defaults;
    return { ...this.#found((name) => link.get(name) ?? undefined), decoding: PLAINLY };
  }

  /** Files have been given, and the link's settings are now theirs. */
  useLink() {
    this.#usedLink = state.arrival;
  }

  /**
   * The labels of those that differ.
   * @param {Settings} one
   * @param {Settings} other
   */
  differences(one, other) {
    const parameters = Object.entries(this.#parameters).filter(
      ([name]) => one.parameters[name] !== other.parameters[name],
    );
    const switches = Object.entries(this.#switches).filter(
      ([name]) => one.switches.includes(name) !== other.switches.includes(name),
    );
    return [
      ...[...parameters, ...switches].map(([, label]) => label),
      ...(one.decoding.encoding === other.decoding.encoding ? [] : ["Encoding"]),
      ...(one.decoding.keep_line_ends === other.decoding.keep_line_ends ? [] : ["Keep line ends"]),
    ];
  }

  /** @param {(name: string) => string | undefined} lookUp */
  #found(lookUp) {
    const on = (lookUp("with") ?? "").split(",").map((name) => name.trim());
    return {
      parameters: Object.fromEntries(
        Object.keys(this.#parameters).map((name) => [name, lookUp(name) || undefined]),
      ),
      switches: Object.keys(this.#switches).filter((name) => on.includes(name)),
    };
  }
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

/** @param {[string, string]} entry Its name in the parameter `with`, and its label. */
export function switchInUrl([name, label]) {
  const { element, input } = toggle(label, (on) => state.setInList("with", name, on));
  state.watch(() => {
    input.checked = state.list("with").includes(name);
  });
  return element;
}
