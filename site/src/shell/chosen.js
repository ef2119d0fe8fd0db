/** Loading the chosen tokenizers. The shell reports those that fail, so a view need not. */

import { byId, h } from "../components/dom.js";
import { notice } from "../components/notice.js";
import {
  addFromHub,
  fingerprintStored,
  load,
  messageOf,
  restored,
  retry,
  tokenizers,
} from "../runtime/index.js";
import { parseLinked, sameIds, whyAbsent } from "../runtime/links.js";
import { ownRecords } from "../runtime/tokenizers.js";
import { openCatalog } from "./catalog.js";
import { state } from "./state.js";
import { tellView, updateView } from "./views.js";

/** Why each tokenizer is out of use. @type {Map<string, {message: string, absent?: boolean}>} */
const failures = new Map();
/** @type {Set<string>} */
const dismissed = new Set();
const notices = h("div", { class: "stack" });

/**
 * Load tokenizers and give the keys of those that work.
 * @param {string[]} [keys] By default, the chosen ones.
 */
export async function loadChosen(keys) {
  // Until then, a link's name for one of the user's own files has no key.
  await restored();
  // Any stored file may be the one that a link asks for.
  if (state.tokenizers.some(parseLinked) && (await fingerprintStored())) state.set({});
  keys ??= state.tokenizers;
  const loaded = await Promise.all(keys.map(tryLoad));
  await fingerprintStored(keys.filter((_, index) => loaded[index]));
  return keys.filter((_, index) => loaded[index]);
}

export function mountChosen() {
  byId("notices").append(notices);
  state.watch(report);
  tokenizers.watch((entries) => {
    for (const { key, status, message = "" } of entries) {
      if (status === "ready" && failures.delete(key)) queueMicrotask(updateView);
      // A hang comes to light in a call, long after the loading went well.
      if (status === "failed" && !failures.has(key)) failures.set(key, { message });
    }
    report();
  });
}

/** @param {string} key */
async function tryLoad(key) {
  if (failures.has(key)) return false;
  try {
    await load(key);
    return true;
  } catch (error) {
    const { kind } = Object(error);
    if (kind !== "boot")
      failures.set(key, { message: messageOf(error), absent: kind === "absent" });
    report();
    return false;
  }
}

let reported = "";

function report() {
  const failed = [...failures].filter(([key]) => state.tokenizers.includes(key));
  for (const [key, failure] of failed) {
    // What is still wanted depends on what has been added since.
    const wanted = parseLinked(key);
    if (wanted) failure.message = whyAbsent(wanted, ownRecords());
  }
  const own = tokenizers.value.filter((entry) => entry.own).map(({ key }) => key);
  const doubtful = state.namedOnly.filter((key) => own.includes(key));
  const warned = tokenizers.value
    .filter(({ key, status }) => status === "ready" && state.tokenizers.includes(key))
    .flatMap(({ key, warnings = [] }) => warnings.map((warning) => `${key}: ${warning}`))
    .filter((message) => !dismissed.has(message));
  // Unchanged notices stay in place, or a screen reader would repeat them at every keystroke.
  if (JSON.stringify([failed, doubtful, warned]) === reported) return;
  reported = JSON.stringify([failed, doubtful, warned]);
  notices.replaceChildren(
    ...failed.map(([key, { message, absent }]) => {
      const actions = { ...(absent ? waysToAdd(key) : { "Try again": () => again(key) }) };
      return notice(message, absent ? "warning" : "error", {
        ...actions,
        Remove: () => remove(key),
      });
    }),
    ...doubtful.map((key) => {
      const message = `The link gives only the name “${key}”. This is your own file of that name, which may not be the sender's.`;
      const keep = () => state.choose(state.tokenizers);
      return notice(message, "warning", { "Keep mine": keep, Remove: () => remove(key) });
    }),
    ...warned.map((message) => notice(message, "warning", { Dismiss: () => dismiss(message) })),
  );
}

/** @param {string} message */
function dismiss(message) {
  dismissed.add(message);
  report();
}

/**
 * @param {string} name As a link gave it.
 * @param {string} key
 */
function replace(name, key) {
  tellView([key], name);
  state.choose(state.tokenizers.map((one) => (one === name ? key : one)));
}

/** @param {string} key */
function remove(key) {
  state.choose(state.tokenizers.filter((other) => other !== key));
}

/**
 * @param {string} key
 * @returns {Record<string, () => unknown>}
 */
function waysToAdd(key) {
  const onHub = key.includes("/") || tokenizers.value.some((entry) => entry.key === key);
  const wanted = parseLinked(key);
  const mine = wanted && sameIds(wanted, ownRecords());
  const add = { "Add a tokenizer": () => openCatalog() };
  if (mine) return { ...add, "Use mine": () => replace(key, mine.key) };
  if (!onHub) return add;
  const fetchIt = () =>
    addFromHub(key).then(
      // A Hub id that is in the catalog goes by its catalog name.
      (added) => replace(key, added.key),
      (error) => openCatalog({ spec: key, error }),
    );
  return { "Get it from the Hub": fetchIt };
}

/** @param {string} key */
function again(key) {
  retry();
  load(key).catch(() => {});
  failures.delete(key);
  report();
  updateView();
}
