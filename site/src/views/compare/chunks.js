/** The chunks of a text that is over the context size: how many, and on request each of them. */

import { card, h, NoticeArea, Task } from "../../components/index.js";
import { Pager } from "../../components/pager.js";
import { call, isAbort } from "../../runtime/index.js";

const PAGE = 5;
const HINT =
  "As splitbench fit cuts the text: at headings, paragraphs and sentences where it can. A " +
  "chunk's tokens include the special ones around it. Its offsets count characters from 0.";

/**
 * @typedef {{key: string, text: string | null, context: number}} Question
 * @typedef {{count: number, fewest: number, most: number, error: string | null}} Summary
 * @typedef {{start: number, end: number, tokens: number}} Place
 * @typedef {Place & {head: string, omitted: number, tail: string}} Chunk
 */

export class Chunks {
  /** @type {Map<string, ChunkList>} */
  #lists = new Map();
  #task = new Task({ againLabel: "Resume" });
  #body = h("div", { class: "chunks" });
  element = card("Chunks", null, this.#task.element, this.#body, h("p", { class: "hint" }, HINT));

  constructor() {
    this.element.hidden = true;
  }

  stop() {
    this.#task.stop();
  }

  clear() {
    this.show([], null, undefined);
  }

  /**
   * @param {string[]} keys The tokenizers for which the text is over.
   * @param {string | null} text
   * @param {number | undefined} context
   */
  show(keys, text, context) {
    this.stop();
    const lists = new Map(keys.map((key) => [key, this.#lists.get(key) ?? new ChunkList(key)]));
    // To put them in again would take the focus from them.
    if (String(keys) !== String([...this.#lists.keys()])) {
      this.#body.replaceChildren(...[...lists.values()].map((list) => list.element));
    }
    this.#lists = lists;
    this.element.hidden = keys.length === 0;
    if (!context) return;
    for (const [key, list] of lists) list.prepare({ key, text, context });
    this.#task.run(
      async (run) => {
        for (const [key, list] of lists) {
          const options = { tokenizers: [key], ...run };
          await list.show(await call("compare.chunks.summary", { key, text, context }, options));
        }
      },
      // Only an opened file takes long enough for a bar.
      { label: text === null ? "Making the chunks" : undefined },
    );
  }
}

/** One tokenizer's chunks, a few at a time. */
class ChunkList {
  /** @type {Question | undefined} */
  #question;
  /** @type {AbortController | undefined} */
  #listing;
  #count = 0;
  #facts = h("span", { class: "muted" });
  #error = h("span", { class: "muted" });
  #list = h("ol");
  #notices = new NoticeArea();
  #pager;
  #details;
  #failure;

  /** @param {string} key */
  constructor(key) {
    const name = () => h("bdi", { class: "name" }, key);
    const relist = () => this.#relist();
    this.#pager = new Pager(relist, {
      name: `Chunks of ${key} to list`,
      describe: (range) => `Chunks ${range}`,
    });
    const parts = [this.#pager.element, this.#notices.element, this.#list];
    const summary = h("summary", {}, name(), " ", this.#facts);
    this.#details = h("details", { ontoggle: relist }, summary, ...parts);
    this.#failure = h("p", { hidden: true }, name(), " ", this.#error);
    this.element = h("div", { "data-chunks": key }, this.#details, this.#failure);
  }

  /**
   * Take away the figures of another question, which would pass for this one's.
   * @param {Question} question
   */
  prepare(question) {
    if (JSON.stringify(question) === JSON.stringify(this.#question)) return;
    this.#question = question;
    this.#listing?.abort();
    this.#count = 0;
    this.#facts.textContent = this.#error.textContent = "…";
    this.#list.ariaBusy = "true";
  }

  /** @param {Summary} summary */
  show({ count, fewest, most, error }) {
    const sizes = fewest === most ? "" : `${fewest.toLocaleString("en")} to `;
    const of = count > 0 ? ` of ${sizes}${counted(most, "token")}` : "";
    this.#facts.textContent = counted(count, "chunk") + of;
    this.#error.textContent = `No chunks: ${error}`;
    this.#details.hidden = error !== null;
    this.#failure.hidden = error === null;
    this.#count = count;
    if (this.#pager.position >= count) this.#pager.position = 0;
    if (count === 0) this.#list.replaceChildren();
    this.#pager.show({ start: this.#pager.position, size: PAGE, length: count });
    return this.#relist();
  }

  async #relist() {
    const question = this.#question;
    this.#listing?.abort();
    if (!question || !this.#details.open || this.#count === 0) return;
    this.#listing = new AbortController();
    const first = this.#pager.position;
    const options = { tokenizers: [question.key], signal: this.#listing.signal };
    this.#pager.show({ start: first, size: PAGE, length: this.#count });
    this.#notices.clear();
    try {
      /** @type {Chunk[]} */
      const chunks = await call(
        "compare.chunks.listed",
        { ...question, first, size: PAGE },
        options,
      );
      this.#list.replaceChildren(...chunks.map((chunk, at) => item(chunk, first + at + 1)));
      this.#list.ariaBusy = "false";
    } catch (error) {
      if (!isAbort(error)) this.#notices.fail(error, () => this.#relist());
    }
  }
}

/**
 * @param {Chunk} chunk
 * @param {number} number
 */
function item({ start, end, tokens, head, omitted, tail }, number) {
  const [place, from, to] = [number, start, end].map((one) => one.toLocaleString("en"));
  const name = `Chunk ${place}`;
  const facts = h(
    "p",
    { class: "chunk-facts" },
    h("b", {}, name),
    " ",
    h("span", {}, counted(tokens, "token")),
    " ",
    h("span", { class: "muted" }, `characters ${from} to ${to}`),
  );
  const gap = omitted > 0 && h("p", { class: "hint" }, `… ${counted(omitted, "character")} more …`);
  const marks = { class: "chunk-text", translate: "no", tabindex: 0, role: "group" };
  const [before, after] = [head, tail].map((part) => part.replaceAll("\r\n", "\n"));
  return h("li", {}, facts, h("div", { ...marks, "aria-label": name }, before, gap, after));
}

/**
 * @param {number} count
 * @param {string} unit
 */
function counted(count, unit) {
  return `${count.toLocaleString("en")} ${unit}${count === 1 ? "" : "s"}`;
}
