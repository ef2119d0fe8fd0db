/** The view's choices as URL parameters: `languages=hindi,ja,coding&weights=hin_Deva:3`. */

import {
  escaped,
  readLanguages,
  resolveLanguages,
  unescaped,
} from "../../components/language-picker.js";
import { readAmount } from "../../runtime/amounts.js";
import { state } from "../../shell/index.js";

/** @typedef {import("../../runtime/site-texts.js").Offer} Offer */

/** The value of `weights` that weighs each language by the full size of its text. */
export const BY_SIZE = "size";

export const WEIGHT = { zero: true, percent: true };

/**
 * What the address chooses.
 * @param {Offer} offer
 */
export async function readChoice(offer) {
  const bySize = state.get("weights") === BY_SIZE;
  const items = bySize ? [] : (state.get("weights") ?? "").split(",").filter(Boolean);
  const pairs = items.map((item) => (/^(.*)[:=](.*)$/s.exec(item) ?? []).slice(1).map(unescaped));
  const [{ keys, unknown }, found] = await Promise.all([
    readLanguages(offer),
    resolveLanguages(
      pairs.map(([name = ""]) => name),
      offer,
    ),
  ]);
  const weighed = found.map((own) => own.filter((key) => keys.includes(key)));
  return {
    keys,
    unknown,
    bySize,
    /** Each weight as it was typed, by key. */
    weights: new Map(
      weighed.flatMap((own, at) => own.map((key) => [key, divided(pairs[at][1], own.length)])),
    ),
    /** The items of the parameter that weigh no chosen language. */
    unweighed: items.filter((_, at) => weighed[at].length === 0),
  };
}

/**
 * A preset's languages each have its number, but share its percentage.
 * @param {string} typed
 * @param {number} languages
 */
function divided(typed, languages) {
  const { value = 0, isPercent } = readAmount(typed, WEIGHT);
  return isPercent && languages > 1 ? `${Number((value / languages).toFixed(9))}%` : typed;
}

/** @param {Iterable<[string, string | number]>} weights */
export function weightsParameter(weights) {
  const items = [...weights].map(([key, weight]) => [key, String(weight).trim()]);
  const given = items.filter(([, weight]) => weight !== "" && weight !== "1");
  return given.map((item) => item.map(escaped).join(":")).join(",");
}

/**
 * The terms that a result was saved with, as parameters. One for each tokenizer fits no parameter.
 * @param {Offer | undefined} offer
 * @returns {Record<string, string>}
 */
export function savedParameters(offer) {
  const { weights, ...amounts } = offer?.saved ?? {};
  const numbers = Object.entries(amounts).filter(([, value]) => typeof value === "number");
  const all = [...numbers, ["weights", weightsParameter(Object.entries(weights ?? {}))]];
  return Object.fromEntries(all.filter(([, v]) => v !== "").map(([name, v]) => [name, String(v)]));
}
