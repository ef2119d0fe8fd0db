/** Downloading the data split, dropped or truncated so that it fits, as `splitbench fit` writes it. */

import { download } from "../../components/exports.js";
import { button, card, field, fromHtml, h, spelled, Task } from "../../components/index.js";
import { parameterField } from "../../components/reading-settings.js";
import { call } from "../../runtime/index.js";
import { amountBox, readAmount, state } from "../../shell/index.js";

/** By their names in the parameter `over`: each one's label, and what it does. */
const WAYS = {
  split: [
    "Split into chunks",
    "Nothing is lost: a text is cut at headings, paragraphs or sentences.",
  ],
  drop: ["Drop", "The rows that fit are kept as they are, and the others are left out."],
  truncate: [
    "Truncate",
    "A text keeps its start, and a chat its first whole turns. Other rows that are too long are dropped.",
  ],
};
const CHOOSE = "Only a single text can be split, so choose to drop or to truncate.";
const FOR_ONE = "To fit one model alone, remove the other tokenizers above.";
const FORMATS = { jsonl: "JSON Lines", csv: "CSV" };
const OVERLAP = { whole: true, zero: true };

/**
 * @typedef {object} Counted What the count on show was made of.
 * @property {string[]} keys The tokenizers that it has figures for.
 * @property {string[]} names Theirs.
 * @property {boolean} onlyTexts Whether each document is a single text, and so can be split.
 * @property {(number | "model")[]} lengths
 * @property {object} reading The options of Python's `FitOptions` that a count has too.
 * @property {(signal: AbortSignal) => Promise<{files: unknown, data: Uint8Array}>} read
 */

export class Fitting {
  /** @type {Counted | undefined} */
  #counted;
  #length = menuInUrl("fit");
  #lengthField = field("Fit to", this.#length);
  #way = menuInUrl("over");
  #overlap = amountBox((typed) => state.set({ overlap: typed || undefined }), OVERLAP);
  #overlapField = field("Overlap in tokens", this.#overlap.input, this.#overlap.element);
  #prefixField = parameterField("prefix", "Prefix of each text", "e.g. passage: ");
  #format = menuInUrl("format");
  #explanation = h("p", { class: "hint" });
  #summary = h("div", { class: "stack fitting-summary", role: "status" });
  #task = new Task({ againLabel: "Fit again", clear: () => this.#summary.replaceChildren() });
  #button = button("Download fitted data", () => this.#start(), "primary");
  element = card(
    "Make it fit",
    null,
    h(
      "div",
      { class: "file-fields" },
      field("What is too long", this.#way),
      this.#lengthField,
      this.#overlapField,
      this.#prefixField,
      field("File format", this.#format),
    ),
    this.#explanation,
    h("div", { class: "row" }, this.#button),
    this.#task.element,
    this.#summary,
  );

  constructor() {
    this.element.classList.add("fitting");
    this.#overlap.input.placeholder = "0";
  }

  /** @param {Counted} counted */
  show(counted) {
    this.#counted = counted;
    this.#drawSettings(counted);
  }

  /** @param {unknown} source JSON data that changes with the files, tokenizers and lengths. */
  update(source) {
    const settings = ["fit", "over", "overlap", "prefix", "format"].map(state.get);
    // A download or a summary of something else would pass for that of what is on show.
    if (this.#task.setInputs([source, settings])) this.#task.stop();
    if (this.#counted) this.#drawSettings(this.#counted);
  }

  /** @param {Counted} counted */
  #drawSettings({ lengths, names, onlyTexts }) {
    const ways = Object.entries(WAYS).map(([name, [label]]) => [name, label]);
    const titles = lengths.map((length) => [String(length), lengthInWords(length)]);
    offer(this.#way, onlyTexts ? ways : [["", "Choose…"], ...ways.slice(1)]);
    offer(this.#length, titles);
    offer(this.#format, Object.entries(FORMATS));
    const way = /** @type {keyof typeof WAYS | ""} */ (this.#way.value);
    this.#overlap.show(state.get("overlap") ?? "");
    this.#lengthField.hidden = lengths.length < 2;
    this.#overlapField.hidden = way !== "split";
    this.#prefixField.hidden = way === "drop" || !onlyTexts;
    const tokenizers = new Intl.ListFormat("en-GB").format(names);
    const promise = `Every row will fit in ${titles[this.#length.selectedIndex][1]} with ${tokenizers}.`;
    const sentences = [way ? WAYS[way][1] : CHOOSE, promise, names.length > 1 ? FOR_ONE : ""];
    this.#explanation.textContent = spelled(sentences.join(" "));
  }

  #start() {
    const counted = this.#counted;
    const overlap = readAmount(this.#overlapField.hidden ? "" : this.#overlap.input.value, OVERLAP);
    if (!this.#way.value) return this.#refuse(CHOOSE, this.#way);
    if (overlap.problem) return this.#refuse(overlap.problem, this.#overlap.input);
    if (!counted) return;
    const { keys } = counted;
    const form = this.#format.value;
    const options = {
      ...counted.reading,
      max_length: counted.lengths[this.#length.selectedIndex],
      over: this.#way.value,
      overlap: overlap.value,
      prefix: this.#prefixField.hidden ? undefined : state.get("prefix"),
    };
    this.#task.run(
      async (run) => {
        const { files, data } = await counted.read(run.signal);
        const parameters = { keys, files, form, ...options };
        const fitted = await call("fit.run", parameters, { ...run, tokenizers: keys, data });
        const { html } = await call("results.draw", { file: fitted.summary }, run);
        download("fitted", form, bytesOf(fitted.file));
        this.#summary.replaceChildren(fromHtml(html));
        // The count's own provenance stands at the foot of the page.
        this.#summary.querySelector("[data-apart]")?.remove();
      },
      { label: "Reading" },
    );
  }

  /**
   * @param {string} reason
   * @param {HTMLElement} control
   */
  #refuse(reason, control) {
    this.#task.notices.show(reason, "warning");
    control.focus();
  }
}

/** @param {string} parameter */
function menuInUrl(parameter) {
  const menu = h("select", { name: parameter });
  menu.addEventListener("change", () => state.set({ [parameter]: menu.value || undefined }));
  return menu;
}

/**
 * Fill such a menu. It stands at the URL's value if it has that, or else at its first.
 * @param {HTMLSelectElement} menu
 * @param {string[][]} entries Each one's value and label.
 */
function offer(menu, entries) {
  const values = entries.map(([value]) => value);
  if (String(values) !== String([...menu.options].map(({ value }) => value)))
    menu.replaceChildren(...entries.map(([value, label]) => h("option", { value }, label)));
  menu.selectedIndex = Math.max(0, values.indexOf(state.get(menu.name) ?? ""));
}

/** @param {number | "model"} length */
function lengthInWords(length) {
  return length === "model" ? "the model's own length" : `${length.toLocaleString("en")} tokens`;
}

/** @param {string} base64 */
function bytesOf(base64) {
  const binary = atob(base64);
  return new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at));
}
