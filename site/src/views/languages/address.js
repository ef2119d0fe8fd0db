/** The view's choices as URL parameters: `languages=hindi,ja,coding&weights=hin_Deva:3`. */

import { state } from "../../shell/index.js";

/** @typedef {import("./sources.js").Offer} Offer */

/**
 * The keys of the chosen languages, and the names in the address that stand for none.
 * @param {Offer} offer
 */
export function readLanguages(offer) {
  const listed = state.get("languages");
  if (listed === undefined) return { keys: offer.opening, unknown: [] };
  const names = listed.split(",").map(unescaped).filter(Boolean);
  const found = names.map((name) => resolve(name, offer));
  const unknown = names.filter((_, index) => found[index].length === 0);
  return { keys: [...new Set(found.flat())], unknown };
}

/**
 * @param {string[]} keys
 * @param {Offer} offer
 */
export function writeLanguages(keys, offer) {
  const preset = Object.entries(presetsOf(offer)).find(([, own]) => String(own) === String(keys));
  state.set({ languages: preset?.[0] ?? keys.map(escaped).join(",") });
}

/**
 * @param {Offer} offer
 * @returns {Record<string, string[]>}
 */
export function presetsOf(offer) {
  return { ...offer.presets, all: offer.languages.map(({ key }) => key) };
}

/** @returns {Map<string, number>} */
export function readWeights() {
  const pairs = (state.get("weights") ?? "").split(",").map((item) => item.split(":"));
  const sound = pairs.filter(
    ([, weight]) => weight && Number(weight) >= 0 && Number(weight) <= 1e9,
  );
  return new Map(sound.map(([key, weight]) => [unescaped(key), Number(weight)]));
}

/** @param {Map<string, number>} weights */
export function writeWeights(weights) {
  const items = [...weights].filter(([, weight]) => weight !== 1);
  state.set({
    weights: items.map(([key, weight]) => `${escaped(key)}:${weight}`).join(",") || undefined,
  });
}

/**
 * @param {string} name
 * @param {Offer} offer
 */
function resolve(name, offer) {
  if (offer.languages.some(({ key }) => key === name)) return [name];
  const folded = name.trim().toLowerCase();
  const presets = presetsOf(offer);
  if (Object.hasOwn(presets, folded)) return presets[folded];
  const language = offer.languages.find((one) => namesOf(one).includes(folded));
  return language ? [language.key] : [];
}

/**
 * All that a language answers to, in lower case.
 * @param {import("./sources.js").Language} language
 */
export function namesOf({ key, name, aliases }) {
  return [name, key, ...aliases].map((one) => one.toLowerCase());
}

/**
 * A user's own label for a language may hold the characters that divide a list.
 * @param {string} key
 */
function escaped(key) {
  return key.replace(/[%,:]/g, encodeURIComponent);
}

/** @param {string} item */
function unescaped(item) {
  return item.replace(/%25|%2C|%3A/g, decodeURIComponent);
}
