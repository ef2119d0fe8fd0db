/** How to train. All of it is in the URL. */

import { field, h } from "../../components/index.js";
import { parameterField } from "../../components/reading-settings.js";
import { Failure } from "../../runtime/index.js";
import { readAmount, state } from "../../shell/index.js";

/** Only presets: an expression from a link could keep Python busy beyond the reach of Cancel. */
const PATTERNS = {
  o200k: "o200k (GPT-4o)",
  cl100k: "cl100k (GPT-4)",
  llama3: "Llama 3",
  gpt2: "GPT-2",
};
/** The site's texts are short: they fill a small vocabulary, and need a large share held out. */
const DEFAULTS = { site: { size: 2000, held: 20 }, files: { size: 8000, held: 5 } };

export class Settings {
  #size = parameterField("size", "Largest size", "");
  #held = parameterField("held", "Held out, in %", "");
  #pattern = h(
    "select",
    { onchange: () => state.set({ split: this.#pattern.value }) },
    ...Object.entries(PATTERNS).map(([value, name]) => h("option", { value }, name)),
  );
  #defaults = DEFAULTS.site;
  element = h(
    "div",
    { class: "train-fields" },
    this.#size,
    field("Split pattern", this.#pattern),
    parameterField("special", "Special tokens", "e.g. <s>, </s>"),
    parameterField("weigh", "Weights", "e.g. hindi=3"),
    this.#held,
  );

  /** @param {boolean} ownFiles */
  update(ownFiles) {
    this.#defaults = ownFiles ? DEFAULTS.files : DEFAULTS.site;
    this.#pattern.value = state.get("split") ?? "o200k";
    this.#size.querySelector("input")?.setAttribute("placeholder", `${this.#defaults.size}`);
    this.#held.querySelector("input")?.setAttribute("placeholder", `${this.#defaults.held}`);
  }

  /** Changes whenever the options do. */
  get typed() {
    return ["size", "held", "split", "special", "weigh"].map(state.get);
  }

  /** The fields of Python's `TrainOptions`. Throws for what can't be read. */
  get options() {
    const pattern = state.get("split") ?? "o200k";
    if (!Object.hasOwn(PATTERNS, pattern))
      throw refusal("Split pattern", "Choose one in the list.");
    const size = number("Largest size", state.get("size"), { whole: true });
    const held = number("Held out", state.get("held")?.replace("%", ""), { zero: true });
    if (size && !Number.isInteger(size)) throw refusal("Largest size", "Write a whole number.");
    if (held && held >= 100) throw refusal("Held out", "It must be under 100%.");
    return {
      vocab_size: size ?? this.#defaults.size,
      pattern,
      special_tokens: state.list("special"),
      weights: Object.fromEntries(state.list("weigh").map(weight)),
      held_out: (held ?? this.#defaults.held) / 100,
    };
  }
}

/** @param {string} item */
function weight(item) {
  const [, name, typed] = /^(.+)[=:](.*)$/s.exec(item) ?? [];
  const { value, problem, isPercent } = readAmount(typed ?? "", { zero: true, percent: true });
  if (value !== undefined) return [name.trim(), isPercent ? `${value}%` : value];
  const advice = "Write a language or a folder and its weight, as in hindi=3 or thai=50%.";
  throw refusal("Weights", problem ?? advice);
}

/**
 * @param {string} label
 * @param {string | undefined} typed
 * @param {import("../../runtime/amounts.js").Rules} rules
 */
function number(label, typed, rules) {
  const { value, problem } = readAmount(typed ?? "", rules);
  if (problem) throw refusal(label, problem);
  return value;
}

/**
 * @param {string} label
 * @param {string} problem
 */
function refusal(label, problem) {
  return new Failure("input", `${label}: ${problem}`);
}
