/** Pointing at a token, or reaching it by keyboard: its details, and the same text in every row. */

import { fromHtml, h } from "../../components/index.js";
import { call } from "../../runtime/index.js";
import { reveal } from "./rows.js";

const EDGE = 8;

/** @typedef {{key: string, index: number}} Place */

export class Inspector {
  #rows;
  #card = h("div", { class: "popup inspector", role: "status" });
  /** @type {Element[]} */
  #lit = [];
  /** @type {Place | undefined} */
  #place;
  /** Each row's key, with the range of its boxes that are lit. @type {[string, number, number][]} */
  #ranges = [];

  /** @param {import("./rows.js").Rows} rows */
  constructor(rows) {
    this.#rows = rows;
    const { element } = rows;
    element.after(this.#card);
    // Not pointerover, which also fires when the page moves under a resting mouse.
    element.addEventListener("pointermove", (event) => this.#point(event));
    element.addEventListener("click", (event) => this.#point(event));
    element.addEventListener("pointerleave", (event) => {
      if (event.pointerType === "mouse") this.clear();
    });
    element.addEventListener("focusin", ({ target }) => {
      const key = this.#keyOf(target);
      const byKeyboard = target instanceof Element && target.matches(":focus-visible");
      if (key !== undefined && byKeyboard && this.#place?.key !== key) this.#go(key, 0);
    });
    element.addEventListener("focusout", ({ relatedTarget }) => {
      if (this.#keyOf(relatedTarget) === undefined) this.clear();
    });
    element.addEventListener("keydown", (event) => this.#press(event));
    addEventListener("scroll", () => this.#position(), { passive: true, capture: true });
  }

  clear() {
    this.#place = undefined;
    this.#light([]);
    this.#card.replaceChildren();
  }

  /** After a redraw the boxes are others. Only the keyboard keeps its place. */
  refresh() {
    const place = this.#place;
    if (!place) return;
    this.clear();
    if (this.#keyOf(document.activeElement) === place.key) this.#go(place.key, place.index);
  }

  /** @param {EventTarget | null} target */
  #keyOf(target) {
    if (!(target instanceof Node)) return undefined;
    return this.#rows.keys().find((key) => this.#rows.tokensOf(key)?.contains(target));
  }

  /** @param {Place | undefined} place */
  #boxAt(place) {
    return place && this.#rows.boxesOf(place.key)[place.index];
  }

  /** @param {MouseEvent} event */
  #point({ target }) {
    const box = target instanceof Element ? target.closest(".sb-tokens span") : null;
    const key = this.#keyOf(target);
    if (!box || key === undefined) {
      // The gap between two boxes keeps the last one, or the card would flicker.
      if (this.#place && key !== this.#place.key) this.clear();
    } else if (box !== this.#boxAt(this.#place)) {
      this.#inspect({ key, index: this.#rows.boxesOf(key).indexOf(box) });
    }
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const key = this.#keyOf(event.target);
    if (key === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    const index = this.#place?.key === key ? this.#place.index : -1;
    /** @type {Record<string, () => void>} */
    const moves = {
      ArrowRight: () => this.#go(key, index + 1),
      ArrowLeft: () => this.#go(key, index - 1),
      Home: () => this.#go(key, 0),
      End: () => this.#go(key, Infinity),
      ArrowDown: () => this.#changeRow(key, 1),
      ArrowUp: () => this.#changeRow(key, -1),
      Escape: () => this.clear(),
    };
    if (!Object.hasOwn(moves, event.key)) return;
    event.preventDefault();
    moves[event.key]();
  }

  /**
   * @param {string} from
   * @param {number} step
   */
  #changeRow(from, step) {
    const keys = this.#rows.keys();
    const key = keys[keys.indexOf(from) + step];
    if (key === undefined) return;
    this.#go(key, this.#ranges.find(([other]) => other === key)?.[1] ?? 0);
    this.#rows.tokensOf(key)?.focus();
  }

  /**
   * @param {string} key
   * @param {number} wanted
   */
  #go(key, wanted) {
    const last = this.#rows.boxesOf(key).length - 1;
    const place = { key, index: Math.max(0, Math.min(last, wanted)) };
    this.#boxAt(place)?.scrollIntoView({ block: "nearest" });
    this.#inspect(place);
  }

  /** @param {Place} place */
  async #inspect(place) {
    this.#place = place;
    // A failure here would be one of Python as a whole, which the shell reports.
    const found = await call("compare.inspect", place, { channel: "inspect" }).catch(() => null);
    const box = this.#boxAt(place);
    if (!found || !box || place !== this.#place) return;
    this.#ranges = found.ranges;
    const others = this.#ranges.flatMap(([key, first, end]) => {
      const boxes = key === place.key ? [] : this.#rows.boxesOf(key).slice(first, end);
      if (boxes.length > 0) reveal(boxes[0]);
      return boxes;
    });
    this.#light([box, ...others]);
    this.#card.replaceChildren(fromHtml(found.html));
    this.#position();
  }

  /** @param {Element[]} boxes The first is the one pointed at. */
  #light(boxes) {
    for (const box of this.#lit) box.classList.remove("lit", "pointed");
    for (const box of boxes) box.classList.add("lit");
    boxes[0]?.classList.add("pointed");
    this.#lit = boxes;
  }

  /** Beside the box where there is room, since the lit text of other rows is above and below. */
  #position() {
    const box = this.#boxAt(this.#place)?.getClientRects()[0];
    if (!box) return;
    const { offsetWidth: width, offsetHeight: height, style } = this.#card;
    const { clientWidth, clientHeight } = document.documentElement;
    const reach = Math.min(box.right, box.left + 120) + 2 * EDGE;
    const beside = reach + width + EDGE < clientWidth ? reach : box.left - width - 2 * EDGE;
    const below = box.bottom + height + 2 * EDGE < clientHeight;
    style.left = `${Math.max(EDGE, beside)}px`;
    style.top = `${Math.max(EDGE, below ? box.bottom + EDGE : box.top - height - EDGE)}px`;
  }
}
