/** An Undo button, and all of the reader's that something other than typing took away. */

import { button } from "../components/controls.js";

/** @template Item */
export class Undo {
  /** The latest is last. @type {Item[]} */
  #replaced = [];
  /** @type {Item | undefined} */
  #shown;
  #isOurs;

  /**
   * @param {string} what Names it in the button's title.
   * @param {(item: Item) => unknown} restore Should lead to a call of `replace`.
   * @param {(item: Item) => boolean} isOurs Whether it is an example, which needs no keeping.
   */
  constructor(what, restore, isOurs) {
    this.#isOurs = isOurs;
    const bringBack = () => {
      const item = /** @type {Item} */ (this.#replaced.pop());
      // What gives way goes to the far end, so that pressing on comes round to it.
      this.#replaced.unshift(...this.#toKeep());
      this.element.hidden = this.#replaced.length === 0;
      restore(item);
    };
    this.element = button("Undo", bringBack, "quiet undo");
    this.element.title = `Bring back the ${what} that was replaced`;
    this.element.hidden = true;
  }

  /** @param {Item} item What the reader has typed the one on show into. */
  edit(item) {
    this.#shown = item;
  }

  /** @param {Item} item It takes the place of the one on show. */
  replace(item) {
    this.#replaced = [...this.#replaced, ...this.#toKeep()].filter((other) => other !== item);
    this.#shown = item;
    this.element.hidden = this.#replaced.length === 0;
  }

  #toKeep() {
    const shown = this.#shown;
    const isSafe = shown === undefined || this.#isOurs(shown) || this.#replaced.includes(shown);
    return isSafe ? [] : [shown];
  }
}
