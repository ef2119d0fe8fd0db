/** <split-bench>: its text, cut by tokenizers. All of a page's elements share one worker. */

import { build } from "../runtime/build.js";
import { call, retry } from "../runtime/calls.js";
import { Failure, isAbort, messageOf } from "../runtime/errors.js";
// @ts-expect-error The bundler reads the file as text.
import ownCss from "./element.css" with { type: "text" };
import { themeAround } from "./theme.js";

/** @type {Map<string, CSSStyleSheet>} */
const sheets = new Map();

class SplitBench extends HTMLElement {
  static observedAttributes = ["tokenizers", "view", "editable", "theme"];

  #root = this.attachShadow({ mode: "open" });
  #source = create(this.#root, "div", { className: "source" });
  #slot = create(this.#source, "slot");
  #box = create(this.#root, "div", { className: "box" });
  #editor = create(this.#box, "textarea", { className: "editor", dir: "auto", spellcheck: false });
  #output = create(this.#box, "div", { className: "output", tabIndex: 0 });
  #notice = create(this.#box, "p", { className: "notice" });
  #message = create(this.#notice, "span");
  #again = create(this.#notice, "button", { textContent: "Try again", hidden: true });
  /** Undefined until the reader types. @type {string | undefined} */
  #typed;
  /** Undefined until the element has been in view. @type {AbortController | undefined} */
  #drawing;

  constructor() {
    super();
    this.#root.adoptedStyleSheets = [sheetOf(ownCss)];
    this.#editor.setAttribute("aria-label", "Text");
    this.#message.setAttribute("role", "status");
    this.#editor.addEventListener("input", () => {
      this.#typed = this.#editor.value;
      this.#draw();
    });
    // To the host, typing here is a key on a plain element, which sets off its shortcuts.
    this.#editor.addEventListener("keydown", (event) => event.stopPropagation());
    this.#again.addEventListener("click", () => {
      retry();
      this.#draw();
    });
    this.#source.addEventListener("transitionend", () => this.#applyTheme());
    new IntersectionObserver((entries) => this.#onVisibility(entries)).observe(this);
    new MutationObserver(() => {
      this.#typed = undefined;
      if (this.#drawing) this.#draw();
    }).observe(this, { childList: true, characterData: true, subtree: true });
  }

  attributeChangedCallback() {
    if (this.#drawing) this.#draw();
  }

  /** @param {IntersectionObserverEntry[]} entries */
  #onVisibility(entries) {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    this.#applyTheme();
    if (!this.#drawing) this.#draw();
  }

  #applyTheme() {
    const chosen = this.getAttribute("theme");
    this.#box.dataset.theme = chosen === "light" || chosen === "dark" ? chosen : themeAround(this);
  }

  async #draw() {
    this.#drawing?.abort();
    this.#drawing = new AbortController();
    const { signal } = this.#drawing;
    const text = this.#typed ?? this.textContent ?? "";
    const keys = this.#keys();
    const view = this.getAttribute("view") ?? "stripes";
    this.#applyTheme();
    this.#editor.hidden = !this.hasAttribute("editable");
    if (this.#typed === undefined) this.#editor.value = text;
    if (this.dataset.state !== "ready") this.#show("loading", "Loading the tokenizers…");
    try {
      const drawn = await call("embed.draw", { view, keys, text }, { tokenizers: keys, signal });
      this.#root.adoptedStyleSheets = [sheetOf(ownCss), sheetOf(drawn.css)];
      // Python's renderers escape the text.
      this.#output.innerHTML = drawn.html;
      this.#show("ready", "");
    } catch (error) {
      if (isAbort(error)) return;
      this.#output.replaceChildren();
      const passing = error instanceof Failure && ["boot", "download"].includes(error.kind);
      this.#show("failed", messageOf(error), passing);
    }
  }

  #keys() {
    const named = (this.getAttribute("tokenizers") ?? "").split(",").map((key) => key.trim());
    const keys = [...new Set(named.filter(Boolean))];
    return keys.length > 0 ? keys : build.opening;
  }

  /**
   * @param {"loading" | "ready" | "failed"} state
   * @param {string} message
   */
  #show(state, message, offerRetry = false) {
    this.dataset.state = state;
    this.#message.textContent = message;
    this.#again.hidden = !offerRetry;
    this.#slot.hidden = state === "ready" || !this.#editor.hidden;
  }
}

/**
 * A constructed sheet needs no leave from the host's Content-Security-Policy.
 * @param {string} css
 */
function sheetOf(css) {
  let sheet = sheets.get(css);
  if (!sheet) {
    sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    sheets.set(css, sheet);
  }
  return sheet;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {ParentNode} parent
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 */
function create(parent, tag, properties = {}) {
  const element = parent.appendChild(document.createElement(tag));
  Object.assign(element, properties);
  return element;
}

if (!customElements.get("split-bench")) customElements.define("split-bench", SplitBench);
