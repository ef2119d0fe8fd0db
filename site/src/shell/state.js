/** The page's state, which the URL fragment mirrors: `#view=explain&t=gpt2,char&text=...`. */

import { byId } from "../components/dom.js";
import { build } from "../runtime/index.js";
import { TEACHING_PARAMETERS } from "../runtime/teaching.js";

/** A longer value stays in memory only: browsers and chat programs cut long addresses. */
const MAX_LINKED_CHARACTERS = 20_000;
/** Browsers refuse an address that changes many times a second, so it waits out a burst. */
const PAUSE_MS = 350;

const openingText = /** @type {HTMLTextAreaElement} */ (byId("text")).defaultValue;
/** @type {Set<() => void>} */
const listeners = new Set();
let parameters = new URLSearchParams(location.hash.slice(1));
let writeTimer = 0;
let lastChange = -Infinity;

export const state = {
  /** The keys of the chosen tokenizers, in order. */
  get tokenizers() {
    if (!parameters.has("t")) return build.opening;
    const keys = parameters.getAll("t").flatMap((list) => list.split(","));
    return [...new Set(keys.map((key) => key.trim()).filter(Boolean))];
  },

  /** What the text box holds, where a line always ends in LF. */
  get text() {
    return (parameters.get("text") ?? openingText).replace(/\r\n?/g, "\n");
  },

  /** Changes when the teaching tokenizers' settings do, and so their results. */
  get teaching() {
    return JSON.stringify(TEACHING_PARAMETERS.map(state.get));
  },

  /**
   * Anyone can write a link, so check what this gives.
   * @param {string} name
   */
  get(name) {
    return parameters.get(name) ?? undefined;
  },

  /**
   * A parameter that is a number above zero, else undefined.
   * @param {string} name
   */
  positive(name) {
    const value = Number(parameters.get(name));
    return Number.isFinite(value) && value > 0 ? value : undefined;
  },

  /**
   * Change parameters, then update the visible view. Undefined removes one.
   * @param {Record<string, string | undefined>} changes
   */
  set(changes) {
    for (const [name, value] of Object.entries(changes)) {
      if (value === undefined) parameters.delete(name);
      else parameters.set(name, value);
    }
    const inBurst = performance.now() - lastChange < PAUSE_MS;
    lastChange = performance.now();
    clearTimeout(writeTimer);
    writeTimer = setTimeout(writeAddress, inBurst ? PAUSE_MS : 0);
    notify();
  },

  /** @param {string[]} keys */
  choose(keys) {
    state.set({ t: [...new Set(keys)].join(",") });
  },

  /**
   * Go to another view as a new step in the browser's history.
   * @param {string} view
   * @param {Record<string, string | undefined>} [changes]
   */
  open(view, changes = {}) {
    writeAddress();
    history.pushState(null, "");
    state.set({ ...changes, view: view === "compare" ? undefined : view });
    writeAddress();
  },

  /**
   * Call `listener` now and after every change.
   * @param {() => void} listener
   */
  watch(listener) {
    listeners.add(listener);
    listener();
  },
};

/**
 * The address of the page as it stands, and whether that holds all of its state.
 * @param {Record<string, string>} [changes]
 */
export function link(changes = {}) {
  const all = Object.entries({ ...Object.fromEntries(parameters), ...changes });
  const short = all.filter(([, value]) => value.length <= MAX_LINKED_CHARACTERS);
  const url = new URL(location.href);
  url.hash = new URLSearchParams(short)
    .toString()
    .replaceAll("+", "%20")
    .replace(/%2C|%2F/g, decodeURIComponent);
  return { href: url.href, whole: short.length === all.length };
}

function writeAddress() {
  clearTimeout(writeTimer);
  const unlinked = [...parameters].filter(([, value]) => value.length > MAX_LINKED_CHARACTERS);
  // The history entry keeps what the address cannot, for Back and for a reload.
  history.replaceState({ unlinked }, "", link({ t: state.tokenizers.join(",") }).href);
}

function readAddress() {
  clearTimeout(writeTimer);
  parameters = new URLSearchParams(location.hash.slice(1));
  for (const [name, value] of history.state?.unlinked ?? []) parameters.set(name, value);
  notify();
}

function notify() {
  for (const listener of listeners) listener();
}

readAddress();
addEventListener("popstate", readAddress);
