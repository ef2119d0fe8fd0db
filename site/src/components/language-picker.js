/** Choosing languages by search or by preset. The URL has them: `languages=hindi,ja,coding`. */

import { folded } from "../../../splitbench/document/charts/finding.js";
import { call } from "../runtime/index.js";
import { state } from "../shell/state.js";
import { button, field } from "./controls.js";
import { h, spelled } from "./dom.js";

/** @typedef {import("../runtime/site-texts.js").Offer} Offer */

const MATCHES_SHOWN = 8;
const CHIPS_SHOWN = 36;

/** @type {Record<string, string>} */
const PRESET_TITLES = { top30: "Top 30", top100: "Top 100", "cjk-script": "CJK scripts" };

export class LanguagePicker {
  /** @type {Offer} */
  #offer = { languages: [], presets: {}, opening: [] };
  /** @type {string[]} */
  #keys = [];
  #allChips = false;
  #search = h("input", {
    type: "search",
    placeholder: "Hindi, ja, Python…",
    autocomplete: "off",
    oninput: () => this.#suggest(),
    onkeydown: (event) => event.key === "Enter" && this.#matches.querySelector("button")?.click(),
  });
  #matches = h("div", {
    class: "row",
    role: "group",
    "aria-label": "Matching languages",
    "aria-live": "polite",
  });
  #preset = h("select", {
    onchange: () => this.#choose(presetsOf(this.#offer)[this.#preset.value]),
  });
  #chips = h("div", { class: "row", role: "group", "aria-label": "Chosen languages" });

  fields = [field("Add a language", this.#search), field("Preset", this.#preset)];
  element = h("div", { class: "stack" }, this.#matches, this.#chips);

  /**
   * @param {Offer} offer
   * @param {string[]} keys
   */
  show(offer, keys) {
    if (offer !== this.#offer || String(keys) !== String(this.#keys)) {
      this.#offer = offer;
      this.#keys = keys;
      this.#drawPresets();
      this.#drawChips();
      this.#suggest();
    }
  }

  /** @param {string[]} keys */
  #choose(keys) {
    // At once, so that a second change builds on this one even while Python is busy.
    this.show(this.#offer, keys);
    writeLanguages(keys, this.#offer);
  }

  /** @param {string} key */
  #name(key) {
    return this.#offer.languages.find((language) => language.key === key)?.name ?? key;
  }

  #drawPresets() {
    const options = Object.entries(presetsOf(this.#offer)).map(([name, keys]) => {
      const title = PRESET_TITLES[name] ?? name[0].toUpperCase() + name.slice(1).replace("-", " ");
      const selected = String(keys) === String(this.#keys);
      return h("option", { value: name, selected }, `${title} (${keys.length})`);
    });
    const custom = !options.some((option) => option.selected);
    const own = h("option", { value: "", disabled: true, selected: custom }, "Your choice");
    this.#preset.replaceChildren(own, ...options);
  }

  #drawChips() {
    const shown = this.#allChips ? this.#keys : this.#keys.slice(0, CHIPS_SHOWN);
    this.#chips.replaceChildren(...shown.map((key, index) => this.#chip(key, index)));
    if (shown.length < this.#keys.length) {
      const more = () => {
        this.#allChips = true;
        this.#drawChips();
        this.#chips.querySelectorAll("button")[shown.length].focus();
      };
      this.#chips.append(button(`Show all ${this.#keys.length}`, more, "quiet"));
    }
    const clear = () => {
      this.#choose([]);
      this.#search.focus();
    };
    if (shown.length > 0) this.#chips.append(button("Clear", clear, "quiet"));
  }

  /**
   * @param {string} key
   * @param {number} index
   */
  #chip(key, index) {
    const onclick = () => {
      this.#choose(this.#keys.filter((other) => other !== key));
      (this.#chips.querySelectorAll("button")[index] ?? this.#search).focus();
    };
    const name = spelled(this.#name(key));
    const remove = h("button", { type: "button", "aria-label": `Remove ${name}`, onclick }, "×");
    return h("span", { class: "chip", title: key }, h("span", { dir: "auto" }, name), remove);
  }

  #suggest() {
    const query = folded(this.#search.value.trim());
    const matches = query ? this.#matching(query) : [];
    const buttons = matches.slice(0, MATCHES_SHOWN).map(({ key, name }) => {
      const add = button(`+ ${name}`, () => {
        this.#search.value = "";
        this.#search.focus();
        this.#suggest();
        this.#choose([...new Set([...this.#keys, key])]);
      });
      add.title = key;
      return add;
    });
    this.#matches.replaceChildren(...buttons);
    if (query && matches.length === 0) {
      this.#matches.append(h("span", { class: "hint" }, "No such language in these texts."));
    }
  }

  /**
   * Whole names first, then beginnings, then the rest.
   * @param {string} query
   */
  #matching(query) {
    const scored = this.#offer.languages.map((language) => {
      const names = [language.name, language.key, ...language.aliases].map(folded);
      const tests = [
        names.includes(query),
        names.some((name) => name.startsWith(query)),
        names.some((name) => name.includes(query)),
      ];
      return { language, score: tests.indexOf(true) };
    });
    const found = scored.filter(({ score }) => score >= 0);
    return found.sort((a, b) => a.score - b.score).map(({ language }) => language);
  }
}

/**
 * The keys of the languages that the URL chooses, and the names in it that match none.
 * @param {Offer} offer
 */
export async function readLanguages(offer) {
  const names = state.get("languages")?.split(",").map(unescaped).filter(Boolean);
  if (!names) return { keys: offer.opening, unknown: [] };
  const found = await resolveLanguages(names, offer);
  const unknown = names.filter((_, index) => found[index].length === 0);
  return { keys: [...new Set(found.flat())], unknown };
}

/**
 * The keys that each name stands for. Python reads them, as it does those given to the command.
 * @param {string[]} names
 * @param {Offer} offer
 * @returns {Promise<string[][]>}
 */
export async function resolveLanguages(names, offer) {
  if (names.length === 0) return [];
  return call("texts.resolve", { names, offered: offer.languages.map(({ key }) => key) });
}

/**
 * @param {string[]} keys
 * @param {Offer} offer
 */
function writeLanguages(keys, offer) {
  const preset = Object.entries(presetsOf(offer)).find(([, own]) => String(own) === String(keys));
  state.set({ languages: preset?.[0] ?? keys.map(escaped).join(",") });
}

/**
 * @param {Offer} offer
 * @returns {Record<string, string[]>}
 */
function presetsOf(offer) {
  return { ...offer.presets, all: offer.languages.map(({ key }) => key) };
}

/**
 * A user's own label for a language may hold the characters that divide a list.
 * @param {string} key
 */
export function escaped(key) {
  return key.replace(/[%,:=]/g, encodeURIComponent);
}

/** @param {string} item */
export function unescaped(item) {
  return item.replace(/%25|%2C|%3A|%3D/g, decodeURIComponent);
}
