/** Moving through a text, or a list, that is too long to draw at once. */

import { button } from "./controls.js";
import { h } from "./dom.js";

/** `describe` is given a range such as "1 to 10 of 25". */
const OF_A_TEXT = {
  name: "Part to draw",
  describe: (/** @type {string} */ range) => `Characters ${range}. Counts are for all of them.`,
};

export class Pager {
  /** A character or an item of the window to draw. */
  position = 0;
  #size = 1;
  #onMove;
  #describe;
  #slider = h("input", { type: "range", min: 0 });
  #label = h("span", { class: "hint" });
  #previous = button("Previous", () => this.#moveBy(-1));
  #next = button("Next", () => this.#moveBy(1));
  element = h("div", { class: "row pager", hidden: true });

  /** @param {() => void} onMove */
  constructor(onMove, { name, describe } = OF_A_TEXT) {
    this.#slider.ariaLabel = name;
    this.#describe = describe;
    this.#onMove = onMove;
    this.#slider.addEventListener("input", () => this.#moveBy(0));
    this.element.append(this.#previous, this.#slider, this.#next, this.#label);
  }

  /** @param {{start: number, size: number, length: number}} window */
  show({ start, size, length }) {
    this.#size = size;
    this.position = start;
    this.element.hidden = length <= size;
    if (this.element.hidden) return;
    this.#slider.max = String(Math.ceil(length / size) - 1);
    this.#slider.valueAsNumber = start / size;
    const numbers = [start + 1, Math.min(length, start + size), length];
    const [first, last, all] = numbers.map((number) => number.toLocaleString("en"));
    this.#label.textContent = this.#describe(`${first} to ${last} of ${all}`);
  }

  /** @param {number} windows */
  #moveBy(windows) {
    this.#slider.valueAsNumber += windows;
    this.position = this.#slider.valueAsNumber * this.#size;
    this.#onMove();
  }
}
