/** <split-bench>: its text, cut by tokenizers. All of a page's elements share one worker. */

// @ts-expect-error The bundler reads the file as text.
import oldBrowserCss from "../../../splitbench/document/old_browser.css" with { type: "text" };
import { cueScrolling } from "../../../splitbench/document/scrolling.js";
import { button } from "../components/controls.js";
import { h, spelled } from "../components/dom.js";
// @ts-expect-error The bundler reads the file as text.
import stepperCss from "../components/stepper.css" with { type: "text" };
import { addSteppers } from "../components/stepper.js";
import { readAmount } from "../runtime/amounts.js";
import { build } from "../runtime/build.js";
import { call, retry } from "../runtime/calls.js";
import { embedModule } from "../runtime/embeds.js";
import { Failure, isAbort } from "../runtime/errors.js";
import { loadJinja } from "../runtime/libraries.js";
import { LEARNERS, TEACHING_PARAMETERS, teachingSettings } from "../runtime/teaching.js";
// @ts-expect-error The bundler reads the file as text.
import elementCss from "./element.css" with { type: "text" };
import { failureMessage, standInNote } from "./messages.js";
import { themeAround } from "./theme.js";

const AMOUNTS = ["price", "context"];
const LOOKS = ["view", "editable", "theme", "show", "chat"];
export const ATTRIBUTES = ["tokenizers", ...LOOKS, ...AMOUNTS, ...TEACHING_PARAMETERS];

const ownCss = elementCss + oldBrowserCss;
/** @type {Map<string, CSSStyleSheet>} */
const sheets = new Map();

class SplitBench extends HTMLElement {
  static observedAttributes = ATTRIBUTES;

  #root = this.attachShadow({ mode: "open" });
  #slot = h("slot");
  #source = h("div", { class: "source" }, this.#slot);
  #editor = h("textarea", {
    class: "editor",
    dir: "auto",
    spellcheck: "false",
    placeholder: "Type a text",
    "aria-label": "Text",
  });
  #output = cueScrolling(h("div", { class: "output", tabindex: 0 }));
  #message = h("span", { role: "status" });
  #again = button("Try again", () => {
    retry();
    this.#draw();
  });
  #notice = h("p", { class: "notice" }, this.#message, this.#again);
  #box = h("div", { class: "box" }, this.#editor, this.#output, this.#notice);
  /** Undefined until the reader types. @type {string | undefined} */
  #typed;
  /** Undefined until the element has been in view. @type {AbortController | undefined} */
  #drawing;

  constructor() {
    super();
    this.#root.adoptedStyleSheets = [sheetOf(ownCss)];
    this.#root.append(this.#source, this.#box);
    this.#editor.addEventListener("input", () => {
      this.#typed = this.#editor.value;
      this.#draw();
    });
    // To the host, a key in here is a key on a plain element, which sets off its shortcuts.
    this.#box.addEventListener("keydown", (event) => event.stopPropagation());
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
    const chat = this.hasAttribute("chat");
    const text = this.#typed ?? (this.getAttribute("chat") || this.textContent) ?? "";
    const keys = this.#keys();
    const view = this.getAttribute("view") ?? "stripes";
    this.#applyTheme();
    this.#editor.hidden = !this.hasAttribute("editable");
    if (this.#typed === undefined) this.#editor.value = text;
    if (this.dataset.state !== "ready") this.#show("loading", "Loading the tokenizers…");
    let typed = false;
    try {
      const route = `${embedModule(view, chat)}.embed`;
      const amounts = this.#amounts();
      // The attributes are sound, so what is refused from here on is the text.
      typed = this.#typed !== undefined;
      const teaching = teachingSettings((name) => this.getAttribute(name));
      const standIn = teaching.training_text || chat ? null : await this.#standIn(keys, signal);
      // What it has learned must outlast the reader's edits, or one word would leave no merges.
      teaching.training_text ||= standIn ?? this.textContent ?? "";
      const show = (this.getAttribute("show") ?? "").split(",").map((name) => name.trim());
      if (chat) await loadJinja();
      const drawn = await call(
        route,
        { view, keys, text, teaching, chat, show, ...amounts },
        { tokenizers: keys, signal },
      );
      this.#root.adoptedStyleSheets = [ownCss, stepperCss, drawn.css].map(sheetOf);
      // Python's writer escapes the text.
      this.#output.innerHTML = drawn.html;
      for (const box of this.#output.querySelectorAll(".sb-scroll")) {
        cueScrolling(/** @type {HTMLElement} */ (box));
      }
      addSteppers(this.#output);
      this.#show("ready", standIn ? standInNote(keys) : "");
    } catch (error) {
      if (isAbort(error)) return;
      this.#output.replaceChildren();
      const passing = error instanceof Failure && ["boot", "download"].includes(error.kind);
      this.#show("failed", failureMessage(error, typed), passing);
    }
  }

  /**
   * A text to learn from, if the element's own would leave its readers no merge to try.
   * @param {string[]} keys
   * @param {AbortSignal} signal
   * @returns {Promise<string | null>}
   */
  async #standIn(keys, signal) {
    if (!this.hasAttribute("editable") || !keys.some((key) => LEARNERS.includes(key))) return null;
    return call("explain.stand_in", { text: this.textContent ?? "" }, { signal });
  }

  #amounts() {
    const read = AMOUNTS.map((name) => {
      const { value, problem } = readAmount(this.getAttribute(name) ?? "", {
        whole: name === "context",
      });
      if (problem) throw new Failure("input", `The ${name} ${problem}`);
      return [name, value];
    });
    return Object.fromEntries(read);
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
    this.#message.textContent = spelled(message);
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

if (!customElements.get("split-bench")) customElements.define("split-bench", SplitBench);
