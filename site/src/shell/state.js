/**
 * The page's one state, from which the screen, links, embeds and exports are made. The URL
 * fragment mirrors it: `#view=explain&t=gpt2,char&text=...`.
 */

import { byId } from "../components/dom.js";
import { build } from "../runtime/index.js";
import { LEARNERS, TEACHING_PARAMETERS } from "../runtime/teaching.js";
import { keyOf, linkedName, recallMore, sharedName } from "../runtime/tokenizers.js";
import { linkTo } from "./link.js";
import { parametersOf } from "./migration.js";
import { handOver, knownView, settingsBehind } from "./parameters.js";
import { leaving } from "./request.js";

/** Browsers refuse an address that changes many times a second, so it waits out a burst. */
const PAUSE_MS = 350;
/** By their names in `show`. */
export const SWITCHES = {
  whitespace: "Whitespace",
  ids: "Ids",
  bytes: "Split bytes",
  special: "Special tokens",
  differences: "Differences",
};

/**
 * @typedef {object} OpenFile A text that Python holds.
 * @property {File} source
 * @property {string} title What a sentence calls it.
 * @property {number} reading Tells one reading of it from the next.
 */

const openingText = /** @type {HTMLTextAreaElement} */ (byId("text")).defaultValue;
/** @type {Set<() => void>} */
const listeners = new Set();
let parameters = new URLSearchParams();
/** @type {OpenFile | undefined} */
let file;
/** The tokenizers as a link named them, until the reader chooses. @type {string[]} */
let arrived = [];
let arrival = new URLSearchParams();
/** Marks the steps in the browser's history that follow from one link. */
let visit = Math.random();
let writeTimer = 0;
let lastChange = -Infinity;

export const state = {
  /** The keys of the chosen tokenizers, in order. */
  get tokenizers() {
    return parameters.has("t") ? [...new Set(state.list("t").map(keyOf))] : build.opening;
  },

  /** Those that a link gave by name alone, which says nothing of a file's content. */
  get namedOnly() {
    return arrived.filter((name) => keyOf(name) === name);
  },

  /** The parameters of the latest link that was opened, as they came. Back opens none. */
  get arrival() {
    return arrival;
  },

  /** The text on show. Null stands for the open file, as it does in calls to Python. */
  get text() {
    return file ? null : state.typed;
  },

  /** What the text box holds, even behind an open file. A line always ends in LF. */
  get typed() {
    return (parameters.get("text") ?? openingText).replace(/\r\n?/g, "\n");
  },

  /** A request's JSON, while Compare shows a chat in the place of the text. */
  get request() {
    return knownView(state.get("view")) === "compare" ? state.get("chat") : undefined;
  },

  /** As much of that as may leave the page, which is nothing while it has a typo. */
  get chat() {
    return state.request === undefined ? undefined : leaving(state.request).chat;
  },

  /** What that lacks of the request, in words. */
  get omittedOfChat() {
    return state.request === undefined ? [] : leaving(state.request).omitted;
  },

  get file() {
    return file;
  },

  /** The switches of the stripes that are on. */
  get switches() {
    return state.list("show").filter((name) => Object.hasOwn(SWITCHES, name));
  },

  /** Whether a chosen tokenizer heeds the teaching settings. */
  get learning() {
    return state.tokenizers.some((key) => LEARNERS.includes(key));
  },

  /** Changes when the teaching tokenizers' settings do, and so their results. */
  get teaching() {
    return JSON.stringify(TEACHING_PARAMETERS.map(state.get));
  },

  /** The parameters that the link which led here had no room for, until they are given. */
  get lacking() {
    return state
      .list("without")
      .filter((name) => !parameters.get(name) && !(name === "text" && file));
  },

  /**
   * Anyone can write a link, so check what this gives.
   * @param {string} name
   */
  get(name) {
    return parameters.get(name) ?? undefined;
  },

  /**
   * The items of a parameter that has commas between them, each once.
   * @param {string} name
   */
  list(name) {
    const items = parameters.getAll(name).flatMap((list) => list.split(","));
    return [...new Set(items.map((item) => item.trim()).filter(Boolean))];
  },

  /**
   * Add an item to such a parameter, or take it out.
   * @param {string} name
   * @param {string} item
   * @param {boolean} included
   */
  setInList(name, item, included) {
    const items = state.list(name).filter((other) => other !== item);
    if (included) items.push(item);
    state.set({ [name]: items.join(",") || undefined });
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
    apply(parameters, changes);
    if ("text" in changes) file = undefined;
    parameters.set("without", state.lacking.join(","));
    const inBurst = performance.now() - lastChange < PAUSE_MS;
    lastChange = performance.now();
    clearTimeout(writeTimer);
    writeTimer = setTimeout(writeAddress, inBurst ? PAUSE_MS : 0);
    notify();
  },

  /** @param {string[]} keys */
  choose(keys) {
    arrived = [];
    state.set({ t: [...new Set(keys)].map(linkedName).join(",") });
  },

  /**
   * Show a file in the place of the typed text, or that text again.
   * @param {OpenFile | undefined} opened
   */
  cover(opened) {
    file = opened;
    state.set({});
    writeAddress();
  },

  /**
   * Put in a text that was not typed, as a step that Back undoes.
   * @param {string} text
   */
  replaceText(text) {
    state.open(state.get("view") ?? "compare", { text });
  },

  /**
   * Go to Compare's text. A chat is put aside, not lost.
   * @param {{text?: string}} [changes]
   */
  showText(changes) {
    const draft = state.get("chat") ?? state.get("draft");
    state.open("compare", { ...changes, chat: undefined, draft });
  },

  /**
   * Go to another view as a new step in the browser's history.
   * @param {string} view
   * @param {Record<string, string | undefined>} [changes]
   */
  open(view, changes = {}) {
    writeAddress();
    history.pushState(null, "");
    state.set({
      ...handOver(parameters, view),
      ...changes,
      view: view === "compare" ? undefined : view,
    });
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
 * The link to what the screen shows, or would show after these changes.
 * @param {Record<string, string>} [changes]
 */
export function link(changes = {}) {
  const view = knownView(changes.view ?? state.get("view"));
  const need =
    view === "check" ? "all" : view === "compare" && parameters.has("chat") ? "chat" : "ids";
  const t = state.tokenizers.map((key) => sharedName(key, need)).join(",");
  const all = new URLSearchParams(parameters);
  apply(all, { ...handOver(parameters, view), t, ...changes, without: undefined });
  return linkTo(Object.fromEntries(all), state);
}

/**
 * @param {URLSearchParams} target
 * @param {import("./parameters.js").Changes} changes
 */
function apply(target, changes) {
  for (const [name, value] of Object.entries(changes)) {
    if (value === undefined) target.delete(name);
    else target.set(name, value);
  }
}

function writeAddress() {
  clearTimeout(writeTimer);
  const { href, unlinked } = link();
  // The history entry keeps what the address does not, for Back and for a reload.
  history.replaceState({ unlinked, without: state.get("without"), visit }, "", href);
}

function readAddress() {
  clearTimeout(writeTimer);
  const before = state.typed;
  const { unlinked = [], without } = history.state ?? {};
  const left = parameters;
  parameters = parametersOf(location.hash.slice(1));
  if (history.state) apply(parameters, { ...Object.fromEntries(unlinked), without });
  // Back restores the view that it leads to, and leaves the others as they were last set.
  const isSameVisit = history.state?.visit === visit;
  if (isSameVisit) apply(parameters, settingsBehind(left, knownView(state.get("view"))));
  visit = history.state?.visit ?? Math.random();
  if (!history.state || state.typed !== before) file = undefined;
  arrived = state.list("t");
  if (!history.state) arrival = new URLSearchParams(parameters);
  // An older link may hold more of a request than is shown, or end in a mark that gets lost.
  // After Back, a reload must find the other views' settings too.
  if (isSameVisit || state.omittedOfChat.length > 0 || /[^a-z\d]$/i.test(location.hash))
    writeTimer = setTimeout(writeAddress, PAUSE_MS);
  notify();
  // Another tab may have added the file that this link names.
  recallMore().then((found) => found && notify());
}

function notify() {
  for (const listener of listeners) listener();
}

readAddress();
addEventListener("popstate", readAddress);
