/** The stripes in the page. Python sends edits, so a keystroke replaces only a few boxes. */

import { button, fromHtml, h } from "../../components/index.js";
import { Blocks } from "./blocks.js";

/**
 * @typedef {{version: number, head: number, tail: number, html: string, next?: Edit}} Edit
 * @typedef {{key: string, counted: boolean, cutAt: number | null, frame: string, edit: Edit | null}} Row
 *
 * @typedef {object} Shown
 * @property {HTMLElement} element
 * @property {Blocks} blocks
 * @property {string} frame
 * @property {number} version
 * @property {number | null} [cutAt] The character at which the text is cut off.
 * @property {Element} [edited] The first box of the last edit.
 */

export class Rows {
  /** @type {Map<string, Shown>} */
  #shown = new Map();
  #list = h("div", { class: "sb-stripes" });
  #legend = h("div");
  #legendHtml = "";
  #empty = h("p", { class: "muted stripes-message" }, "Add a tokenizer to see its tokens.");

  #onJump;

  /**
   * @param {HTMLElement} element Holds the opening stripes until the first `show`.
   * @param {(key: string, position: number) => void} onJump The reader asks to see a row's cut.
   */
  constructor(element, onJump) {
    this.element = element;
    this.#onJump = onJump;
    this.#list.append(this.#legend);
    for (const row of element.querySelectorAll(".sb-row")) makeReachable(row);
  }

  showWaiting() {
    const message = "The tokens will be here as soon as Python has started.";
    this.element.replaceChildren(h("p", { class: "muted stripes-message" }, message));
  }

  /** @param {boolean} stale */
  setStale(stale) {
    if (this.element.ariaBusy !== String(stale)) this.element.ariaBusy = String(stale);
  }

  versions() {
    return [...this.#shown].map(([key, { version }]) => [key, version]);
  }

  /** The keys, from top to bottom. */
  keys() {
    return [...this.#shown.keys()];
  }

  /** @param {string} key */
  tokensOf(key) {
    return this.#shown.get(key)?.blocks.element;
  }

  /** @param {string} key */
  boxesOf(key) {
    return this.#shown.get(key)?.blocks.boxes ?? [];
  }

  /**
   * @param {Row[]} rows
   * @param {string} legend
   * @param {boolean} explained Whether the reader is told elsewhere why there may be no rows.
   */
  show(rows, legend, explained = false) {
    if (!this.#list.isConnected) this.element.replaceChildren(this.#list, this.#empty);
    const focused = this.#list.querySelector(".jump:focus")?.closest(".sb-row");
    const next = new Map(rows.map((row) => [row.key, redrawn(row, this.#shown.get(row.key))]));
    for (const [key, { element }] of this.#shown) if (!next.has(key)) element.remove();
    this.#shown = next;
    for (const [key, shown] of next) this.#offerJump(key, shown);
    [...next.values()].forEach(({ element, blocks }, place) => {
      if (this.#list.children[place] === element) return;
      const { scrollTop } = blocks.element;
      this.#list.children[place].before(element);
      blocks.element.scrollTop = scrollTop;
    });
    // Another row's count changes this one's head, and perhaps its place.
    focused?.querySelector("button")?.focus({ preventScroll: true });
    if (legend !== this.#legendHtml) this.#legend.replaceChildren(fromHtml(legend));
    this.#legendHtml = legend;
    this.#empty.hidden = rows.length > 0 || explained;
  }

  /** The keys of the rows that are cut off. */
  over() {
    return this.keys().filter((key) => this.#shown.get(key)?.cutAt != null);
  }

  /**
   * Scroll each row to its cut, if that is drawn, and the page to the cut that was asked for.
   * @param {string} [wanted]
   */
  revealCuts(wanted) {
    for (const [key, { blocks }] of this.#shown) {
      const mark = blocks.element.querySelector(".sb-limit");
      if (!mark) continue;
      blocks.settle();
      reveal(mark);
      if (key === wanted) mark.scrollIntoView({ block: "nearest" });
    }
  }

  /**
   * @param {string} key
   * @param {Shown} shown
   */
  #offerJump(key, shown) {
    const head = shown.element.children[0];
    if (shown.cutAt == null || head.querySelector(".jump")) return;
    const jump = button("Go to the cut", () => this.#onJump(key, shown.cutAt ?? 0), "quiet jump");
    jump.ariaLabel = `Go to the cut of ${key}`;
    head.append(jump);
  }

  /** Scroll each row to where it last changed. This needs a layout, so it waits for a pause. */
  revealEdits() {
    for (const shown of this.#shown.values()) {
      if (shown.edited?.isConnected) reveal(shown.edited);
      shown.edited = undefined;
    }
  }
}

/**
 * Scroll a box into its row's view, leaving the page where it is.
 * @param {Element} box
 */
export function reveal(box) {
  const tokens = /** @type {HTMLElement} */ (box.closest(".sb-tokens"));
  const [inner, outer] = [box.getBoundingClientRect(), tokens.getBoundingClientRect()];
  if (inner.top >= outer.top && inner.bottom <= outer.bottom) return;
  tokens.scrollTop += inner.top - outer.top - outer.height / 2;
}

/**
 * @param {Row} row
 * @param {Shown} [before]
 * @returns {Shown}
 */
function redrawn({ frame, edit, cutAt }, before) {
  const shown = before ?? created(frame);
  shown.cutAt = cutAt;
  if (shown.frame !== frame) {
    const fresh = /** @type {HTMLElement} */ (fromHtml(frame).firstElementChild);
    shown.element.firstElementChild?.replaceWith(fresh.children[0]);
    if (fresh.dataset.count) shown.element.dataset.count = fresh.dataset.count;
    else delete shown.element.dataset.count;
    shown.frame = frame;
  }
  apply(edit ?? { version: 0, head: 0, tail: 0, html: "" }, shown);
  return shown;
}

/**
 * @param {string} frame
 * @returns {Shown}
 */
function created(frame) {
  const element = /** @type {HTMLElement} */ (fromHtml(frame).firstElementChild);
  return { element, blocks: new Blocks(makeReachable(element)), frame, version: 0 };
}

/** @param {Element} row */
function makeReachable(row) {
  const tokens = /** @type {HTMLElement} */ (row.lastElementChild);
  tokens.tabIndex = 0;
  tokens.role = "group";
  tokens.ariaLabel = `Tokens of ${row.getAttribute("data-tokenizer")}`;
  return tokens;
}

/**
 * @param {Edit} edit
 * @param {Shown} shown
 */
function apply({ version, head, tail, html, next }, shown) {
  const boxes = fromHtml(html);
  if (html) shown.edited = (head + tail > 0 && boxes.firstElementChild) || undefined;
  shown.blocks.splice(head, tail, boxes);
  if (next) shown.blocks.splice(next.head, next.tail, fromHtml(next.html));
  shown.version = version;
}
