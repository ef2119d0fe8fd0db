/** Count's settings: three fields in sight, and the rest behind More. */

import { field, h, spelled } from "../../components/index.js";
import { switchInUrl } from "../../components/reading-settings.js";
import { call } from "../../runtime/index.js";
import { amount, amountBox, amountField, readAmount, state } from "../../shell/index.js";
import { templateField } from "./template.js";

/** By their names in the parameter `with`. */
const SWITCHES = { "by-file": "A row for each file", "special-tokens": "Add special tokens" };
/** This one says what certain files are, and so goes when they do. */
export const FILE_SWITCHES = { "match-special": "Match special tokens in the text" };
const WHOLE = { whole: true };
/** The remedies that a control behind More carries out. Those of a column come with such a one. */
const REMEDIES = [
  "encoding",
  "utf16",
  "column",
  "whole_files",
  "skip_files",
  "skip_bad",
  "chat_template",
];

export class Settings {
  #lengths = h("input", {
    class: "amount",
    autocomplete: "off",
    spellcheck: "false",
    placeholder: "e.g. 1k, 4096, model",
  });
  #lengthsProblem = h("p", { class: "problem", role: "status" });
  #batch = amountBox((typed) => state.set({ batch: typed || undefined }), WHOLE);
  #more = h("details", { class: "count-more" }, h("summary", {}, "More"));
  /** What the URL last set behind More. */
  #setInMore = "";

  constructor() {
    this.#batch.input.placeholder = "e.g. 8";
    this.#lengths.ariaDescribedByElements = [this.#lengthsProblem];
    this.#lengths.addEventListener("input", () =>
      state.set({ lengths: this.#lengths.value || undefined, max: undefined }),
    );
  }

  /**
   * Lay them out, together with those of the file picker.
   * @param {HTMLElement} column
   * @param {HTMLElement[]} others
   */
  around(column, others) {
    const box = h("div", { class: "amount-box" }, this.#lengths, this.#lengthsProblem);
    const lengths = field("Maximum lengths in tokens", this.#lengths, box);
    const batch = field("Batch size", this.#batch.input, this.#batch.element);
    const switches = Object.entries(SWITCHES).map(switchInUrl);
    const more = [
      h("div", { class: "file-fields" }, batch),
      h("div", { class: "row file-switches" }, ...switches),
      ...others,
      templateField(),
    ];
    this.#more.append(h("div", { class: "stack" }, ...more));
    return [h("div", { class: "file-fields" }, lengths, amountField("price"), column), this.#more];
  }

  update() {
    if (this.#lengths.value !== typedLengths()) this.#lengths.value = typedLengths();
    if (!typedLengths()) this.#showProblem("");
    this.#batch.show(state.get("batch") ?? "");
    const setInMore = ["batch", "with", "template"].map(state.get).join("");
    if (setInMore && setInMore !== this.#setInMore) this.#more.open = true;
    this.#setInMore = setInMore;
  }

  /** @param {{remedy?: string}} error If it asks for a control behind More, that comes in sight. */
  revealRemedy({ remedy = "" }) {
    if (REMEDIES.includes(remedy)) this.#more.open = true;
  }

  /**
   * The maximum lengths, which Python reads as the command does.
   * @param {AbortSignal} signal
   * @returns {Promise<(number | "model")[] | undefined>}
   */
  async lengths(signal) {
    const { value, problem } = await call("count.lengths", { typed: typedLengths() }, { signal });
    this.#showProblem(problem ?? "");
    return value;
  }

  /** @param {string} problem */
  #showProblem(problem) {
    this.#lengths.ariaInvalid = String(problem !== "");
    this.#lengthsProblem.textContent = spelled(problem);
  }
}

/** The fields of Python's `CountOptions` that change the tallies. */
export function countOptions() {
  const on = state.list("with");
  return {
    by: on.includes("by-file") ? "file" : "total",
    special_tokens: on.includes("special-tokens"),
    match_special: on.includes("match-special"),
  };
}

/** Those that don't. */
export function batchAndPrice() {
  return { batch_size: readAmount(state.get("batch") ?? "", WHOLE).value, price: amount("price") };
}

/** Older links have one length as `max`, spelled as any amount on the page may be. */
export function typedLengths() {
  return state.get("lengths") ?? String(readAmount(state.get("max") ?? "", WHOLE).value ?? "");
}
