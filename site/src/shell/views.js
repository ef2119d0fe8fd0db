/**
 * Switching between views. A view is `views/<name>/index.js`, loaded when first shown. It exports
 * `mount(root)`, which fills `root` once and returns a View. Its opening comment has the tags
 * that say what its tab shows, what its links hold and which results it opens: see
 * tools/site/tabs.py.
 *
 * @typedef {object} View
 * @property {() => unknown} update Called when the view is shown, whenever `state` changes while it
 *   shows, and when a tokenizer or Python itself deserves another try. Skip work that is done.
 *   If it returns a promise, the page counts as loading until that first settles.
 * @property {() => void} [hide] Called when another view takes its place.
 * @property {(files: File[]) => unknown} [drop] Takes dropped files that are no tokenizer.
 * @property {boolean} [takesFolders] Whether a dropped folder is for `drop`, whatever it holds.
 * @property {(files: File[]) => unknown} [dropTokenizers] Takes those in the place of the dialog.
 * @property {(keys: string[], replaced?: string) => void} [choosing] Hears of tokenizers that the
 *   reader has just picked, before they join the chosen ones or take the place of one.
 * @property {(files: File[]) => unknown} [openResults] Takes its saved results, if `drop` may not.
 * @property {() => string[]} [omitted] What the view shows now and a link to it lacks, each as a
 *   phrase that follows "This link leaves out": "your own files (a.txt, b.txt)".
 */

import { byId, h } from "../components/dom.js";
import { acceptDrops, resultKind } from "../components/files.js";
import { notice, toast } from "../components/notice.js";
import { holdsTokenizer, messageOf } from "../runtime/index.js";
import { openCatalog } from "./catalog.js";
import { knownView } from "./parameters.js";
import { declineResult, openText } from "./source.js";
import { link, state } from "./state.js";

const tabs = new Map(
  [...byId("views").querySelectorAll("a")].map((tab) => [tab.dataset.view ?? "", tab]),
);
/** @type {Map<string, View | undefined>} */
const mounted = new Map();
const roots = new Map([["compare", byId("view-compare")]]);
let shown = "";
/** The latest mount or update. @type {unknown} */
let pending;

export function currentView() {
  return knownView(state.get("view"));
}

export function updateView() {
  const view = mounted.get(shown);
  if (view) pending = view.update();
}

/** What the visible view shows that a link to it lacks. */
export function omittedByView() {
  return [...state.omittedOfChat, ...(mounted.get(shown)?.omitted?.() ?? [])];
}

/** What any view has open that a reload would close. */
export function heldByViews() {
  return [...mounted.values()].flatMap((view) => view?.omitted?.() ?? []);
}

/**
 * @param {string[]} keys Tokenizers that the reader has just picked.
 * @param {string} [replaced]
 */
export function tellView(keys, replaced) {
  mounted.get(shown)?.choosing?.(keys, replaced);
}

/** @param {File[]} files */
export function dropTokenizers(files) {
  const view = mounted.get(shown);
  if (view?.dropTokenizers) view.dropTokenizers(files);
  else openCatalog({ files });
}

/** Resolves once the visible view has drawn the latest state. */
export async function viewSettled() {
  for (let awaited; awaited !== pending; ) {
    awaited = pending;
    await Promise.allSettled([awaited]);
  }
}

export function mountViews() {
  for (const [view, tab] of tabs) leadTo(view, tab);
  mountGuide();
  // Left to the browser, a dropped file would replace the page and the typed text with it.
  acceptDrops(document.body, (files) => takeDrop(files).catch((error) => toast(messageOf(error))));
  state.watch(() => {
    if (currentView() !== shown) show(currentView());
    updateView();
  });
}

/**
 * @param {string} view
 * @param {HTMLElement} anchor
 */
function leadTo(view, anchor) {
  // Made only when needed, so that opening it in a new tab carries the text along.
  for (const type of ["pointerdown", "focus"]) {
    anchor.addEventListener(type, () => anchor.setAttribute("href", link({ view }).href));
  }
  anchor.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (!byId("guide").hidden) closeGuide(tabs.get(view));
    if (view !== shown) state.open(view);
  });
  return anchor;
}

/** Every view with what it is for, for a reader to whom the tabs' names say too little. */
function mountGuide() {
  const [guide, opener] = [byId("guide"), byId("guide-button")];
  for (const [view, { text, hash, dataset }] of tabs) {
    guide.append(leadTo(view, h("a", { href: hash }, h("b", {}, text), ` ${dataset.lede}`)));
  }
  opener.addEventListener("click", () => {
    if (!guide.hidden) return closeGuide(opener);
    guide.hidden = false;
    opener.ariaExpanded = "true";
    guide.querySelector("a")?.focus();
  });
  guide.parentElement?.addEventListener("keydown", ({ key }) => {
    if (key === "Escape" && !guide.hidden) closeGuide(opener);
  });
}

/** @param {HTMLElement} [next] Takes the focus. */
function closeGuide(next) {
  byId("guide").hidden = true;
  byId("guide-button").ariaExpanded = "false";
  next?.focus();
}

/** @param {File[]} files */
async function takeDrop(files) {
  const view = mounted.get(shown);
  const kind = await resultKind(files);
  const opener = [...tabs].find(([, tab]) => tab.dataset.opens?.split(" ").includes(kind))?.[0];
  if (opener && (shown === "compare" || !view?.drop)) return dropOn(opener, files);
  // To a view that takes folders, a tokenizer among their files is one more file.
  const isViews = view?.drop && view.takesFolders && files.some((file) => file.webkitRelativePath);
  if (!isViews && !kind && (await holdsTokenizer(files))) dropTokenizers(files);
  else if (view?.drop) view.drop(files);
  else if (byId("editor").hidden)
    toast("That is no tokenizer. To open a text, drop it on Compare.");
  else if (kind) declineResult(files[0], kind);
  else openText(files);
}

/**
 * @param {string} name
 * @param {File[]} files
 */
async function dropOn(name, files) {
  state.open(name);
  if (!mounted.get(name)) await pending;
  const view = mounted.get(name);
  (view?.openResults ?? view?.drop)?.call(view, files);
}

/** @param {string} name */
function show(name) {
  const { text: title, dataset } = /** @type {HTMLAnchorElement} */ (tabs.get(name));
  mounted.get(shown)?.hide?.();
  shown = name;
  document.title = `${title} · splitbench`;
  byId("lede").textContent = dataset.lede ?? "";
  byId("editor").hidden = !("editor" in dataset);
  for (const [view, tab] of tabs) tab.ariaCurrent = view === name ? "page" : null;
  const root = roots.get(name) ?? h("section", { id: `view-${name}`, class: "view" });
  root.ariaLabel = title;
  roots.set(name, root);
  // A hidden view leaves the page, so that every `data-tokenizer` in it is current.
  if (!root.isConnected) document.querySelector("section.view")?.replaceWith(root);
  if (!mounted.has(name)) pending = mount(name, root);
}

/**
 * @param {string} name
 * @param {HTMLElement} root
 */
async function mount(name, root) {
  mounted.set(name, undefined);
  const module = await import(`../views/${name}/index.js`).catch(() => {
    // A browser remembers a failed import until the page is loaded again.
    const message = "This view could not be downloaded. Check the connection and reload.";
    root.prepend(notice(message, "error", { Reload: () => location.reload() }));
  });
  if (shown !== name && module) {
    mounted.delete(name);
    return;
  }
  mounted.set(name, module?.mount(root));
  updateView();
}
