/** Which of the chosen tokenizers are checked: the parameters `a` and `b`, or `audited`. */

import { parseLinked, sameIds } from "../../runtime/links.js";
import { isTeaching, keyOf, linkedName, ownRecords } from "../../runtime/tokenizers.js";
import { state } from "../../shell/index.js";

/** @typedef {"a" | "b" | "audited"} Slot */

export function kindOnShow() {
  return state.get("check") === "diff" ? "diff" : "audit";
}

/** The keys that the check on show is of. */
export function subjects() {
  if (kindOnShow() === "diff") return pair();
  return audited().length > 0 ? audited() : state.tokenizers;
}

/** Those that are singled out for an audit. Without any, it takes all. */
export function audited() {
  return state.list("audited").flatMap((name) => chosenFor(name) ?? []);
}

/**
 * Those that the link names, or else the last two pretrained ones: the files just dropped.
 * There are fewer only if fewer are chosen.
 */
export function pair() {
  const named = ["a", "b"].map((side) => chosenFor(state.get(side) ?? ""));
  if (named[0] === named[1]) named[1] = undefined;
  const free = state.tokenizers.filter((key) => !named.includes(key));
  const spare = [...free.filter(isTeaching), ...free.filter((key) => !isTeaching(key))];
  const b = named[1] ?? spare.pop();
  return [named[0] ?? spare.pop(), b].flatMap((key) => key ?? []);
}

/**
 * The parameters that make some tokenizers the subject of the check on show.
 * @param {string[]} keys
 * @param {Slot} [slot] Without it, a file goes where its namesake is, and anything else to B.
 * @returns {Record<string, string | undefined>}
 */
export function pointAt(keys, slot) {
  if (kindOnShow() === "audit") return { audited: keys.map(linkedName).join(",") || undefined };
  if (keys.length > 1) return sides(keys.slice(-2));
  const [[key], [a, b]] = [keys, pair()];
  const isMendedA = areNamesakes(key, a) && !areNamesakes(key, b);
  // Choosing the other side's tokenizer swaps them.
  if (slot === "a" || (!slot && isMendedA)) return sides([key, b === key ? a : (b ?? a)]);
  if (a === key) return sides([b, key]);
  // While A is only the default, it moves on, so that two files dropped in turn are compared.
  const staysPut = slot || state.get("a") || areNamesakes(key, b) || isOwn(a);
  return sides([staysPut ? a : undefined, key]);
}

/**
 * The parameters that put a tokenizer wherever another is now.
 * @param {string} replaced
 * @param {string} key
 */
export function handOver(replaced, key) {
  /** @param {string} name */
  const renamed = (name) => (chosenFor(name) === replaced ? linkedName(key) : name);
  const slots = ["a", "b", "audited"].filter(state.get);
  return Object.fromEntries(slots.map((slot) => [slot, state.list(slot).map(renamed).join(",")]));
}

/** @param {(string | undefined)[]} keys */
export function sides([a, b]) {
  return { a: a && linkedName(a), b: b && linkedName(b) };
}

/**
 * Whether two keys come from files or folders of one name.
 * @param {string} key
 * @param {string} [other]
 */
export function areNamesakes(key, other = "") {
  const [one, two] = [key, other].map((each) => nameOf(each).replace(/ \(\d+\)$/, ""));
  return key !== other && one === two;
}

/** @param {string} key It may be a link's name for a file that is not here. */
export function nameOf(key) {
  return parseLinked(key)?.name ?? key;
}

/**
 * Whether a file is meant for a link that waits for one, which then says what else it lacks.
 * @param {string} key
 */
export function isAwaited(key) {
  const record = ownRecords().filter((one) => one.key === key);
  return subjects()
    .map(parseLinked)
    .some((wanted) => wanted && sameIds(wanted, record));
}

/** @param {string} [key] */
function isOwn(key) {
  return ownRecords().some((record) => record.key === key);
}

/** @param {string} name */
function chosenFor(name) {
  const chosen = state.tokenizers;
  // For a file that is not here, the list of tokenizers has the longer name.
  const awaited = parseLinked(name) && chosen.find((key) => key.startsWith(name));
  return awaited ?? chosen.find((key) => key === keyOf(name));
}
