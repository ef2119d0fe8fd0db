/**
 * Switching between views. A view is `views/<name>/index.js`, loaded when first shown. It exports
 * `mount(root)`, which fills `root` once and returns a View.
 *
 * @typedef {object} View
 * @property {() => unknown} update Called when the view is shown, whenever `state` changes while it
 *   shows, and when a tokenizer or Python itself deserves another try. Skip work that is done.
 *   If it returns a promise, the page counts as loading until that first settles.
 * @property {() => void} [hide] Called when another view takes its place.
 * @property {(files: File[]) => unknown} [drop] Takes files dropped anywhere else on the page.
 */

import { byId, h } from "../components/dom.js";
import { acceptDrops } from "../components/files.js";
import { notice, toast } from "../components/notice.js";
import { link, state } from "./state.js";

/** @type {Record<string, {title: string, lede: string, text?: boolean}>} */
const VIEWS = {
  compare: { title: "Compare", lede: "See how each tokenizer cuts the same text.", text: true },
  languages: { title: "Languages", lede: "Find the tokenizer that suits your languages and code." },
  speed: { title: "Speed", lede: "Time each tokenizer, here in your browser." },
  explain: { title: "Explain", lede: "Follow a text step by step into its tokens.", text: true },
  vocabulary: { title: "Vocabulary", lede: "Look inside a vocabulary, or set two side by side." },
};

/** @type {Map<string, View | undefined>} */
const mounted = new Map();
const roots = new Map([["compare", byId("view-compare")]]);
let shown = "";
/** The latest mount or update. @type {unknown} */
let pending;

export function currentView() {
  const name = state.get("view") ?? "";
  return Object.hasOwn(VIEWS, name) ? name : "compare";
}

export function updateView() {
  const view = mounted.get(shown);
  if (view) pending = view.update();
}

/** Resolves once the visible view has drawn the latest state. */
export async function viewSettled() {
  for (let awaited; awaited !== pending; ) {
    awaited = pending;
    await Promise.allSettled([awaited]);
  }
}

export function mountViews() {
  for (const tab of tabs()) {
    const view = tab.dataset.view ?? "";
    // Made only when needed, so that opening it in a new tab carries the text along.
    for (const type of ["pointerdown", "focus"]) {
      tab.addEventListener(type, () => tab.setAttribute("href", link({ view }).href));
    }
    tab.addEventListener("click", (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      if (view !== shown) state.open(view);
    });
  }
  // Left to the browser, a dropped file would replace the page and the typed text with it.
  acceptDrops(document.body, (files) => {
    const view = mounted.get(shown);
    if (view?.drop) view.drop(files);
    else toast("Drop a tokenizer's file or folder on the row of chosen tokenizers.");
  });
  state.watch(() => {
    if (currentView() !== shown) show(currentView());
    updateView();
  });
}

function tabs() {
  return byId("views").querySelectorAll("a");
}

/** @param {string} name */
function show(name) {
  const { title, lede, text } = VIEWS[name];
  mounted.get(shown)?.hide?.();
  shown = name;
  document.title = `${title} · splitbench`;
  byId("lede").textContent = lede;
  byId("editor").hidden = !text;
  for (const tab of tabs()) tab.ariaCurrent = tab.dataset.view === name ? "page" : null;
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
