/**
 * A row's boxes, grouped into blocks of a few lines. A browser lays out and paints a block as a
 * whole, so with one block for a row a keystroke would cost as much as all of the text.
 */

import { h } from "../../components/index.js";

/** A block ends at a line's end. Past these lengths it may end at a sentence, a word, anywhere. */
const [SENTENCE, WORD, ANYWHERE] = [200, 400, 480];
/** How many lines a row shows before it scrolls, and the most characters that one holds. */
const [LINES_IN_SIGHT, LONGEST_LINE] = [8, 100];

export class Blocks {
  /** In the text's order. @type {Element[]} */
  boxes = [];

  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
  }

  /**
   * Keep the first `head` and the last `tail` boxes, and put `fresh` between them.
   * @param {number} head
   * @param {number} tail
   * @param {DocumentFragment} fresh
   */
  splice(head, tail, fresh) {
    const added = [...fresh.children];
    const end = this.boxes.length - tail;
    if (added.length === 0 && head === end) return;
    const [before, after] = [this.boxes[head - 1], this.boxes[end]];
    const block = before?.parentElement ?? this.element.firstElementChild ?? this.#first();
    const last = after?.parentElement;
    while (block !== last && block.nextSibling && block.nextSibling !== last) {
      block.nextSibling.remove();
    }
    for (const box of this.boxes.slice(head, end)) box.remove();
    if (before) before.after(fresh);
    else block.prepend(fresh);
    if (last && last !== block) {
      block.append(...last.children);
      last.remove();
    }
    this.boxes = this.boxes.slice(0, head).concat(added, this.boxes.slice(end));
    divide(block);
    this.#markBelow();
  }

  /** Lay out every block, until the next edit. Guessed heights would move what is scrolled to. */
  settle() {
    for (const block of this.element.children) block.classList.remove("below");
  }

  /** The top of a row is always drawn, so that a picture of the whole page has it. */
  #markBelow() {
    let lines = 0;
    for (const block of this.element.children) {
      const below = block.classList.toggle("below", lines >= LINES_IN_SIGHT);
      if (!below) lines += Math.ceil(block.textContent.length / LONGEST_LINE);
    }
  }

  #first() {
    return this.element.appendChild(h("div"));
  }
}

/** @param {Element} block */
function divide(block) {
  let current = block;
  let length = 0;
  let previous = "";
  for (const box of [...block.children]) {
    const text = box.textContent;
    if (text && breaksBetween(previous, text, length)) {
      const next = h("div");
      current.after(next);
      [current, length] = [next, 0];
    }
    if (current !== block) current.append(box);
    length += text.length;
    previous = text || previous;
  }
}

/**
 * @param {string} left
 * @param {string} right
 * @param {number} length The block's characters so far.
 */
function breaksBetween(left, right, length) {
  if (left.endsWith("\n")) return true;
  if (length < SENTENCE || right.startsWith("\n")) return false;
  const space = right.startsWith(" ");
  if (/[。！？]$/.test(left) || (space && /[.!?।؟]$/.test(left))) return true;
  return length >= (space ? WORD : ANYWHERE);
}
