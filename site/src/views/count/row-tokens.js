/** One document's tokens, opened where the limit falls. A long input is drawn a window at a time. */

import { fromHtml, h, Pager, Task } from "../../components/index.js";
import { call } from "../../runtime/index.js";

/**
 * @typedef {{question: string, tokenizer: string, limit: number, position: number}} Which
 *
 * @typedef {object} Input A text or a chat of the document, as Python's `count.row` draws it.
 * @property {string} title
 * @property {string} summary
 * @property {string} boxes
 * @property {string} legend
 * @property {{start: number, size: number, length: number}} window
 */

export class RowTokens {
  #inputs = h("div", { class: "stack sb-stripes" });
  #resizing = new ResizeObserver((entries) => {
    for (const { target } of entries) scrollToLimit(target);
  });
  #task = new Task({
    againLabel: "Open it again",
    clear: () => {
      this.#resizing.disconnect();
      this.#inputs.replaceChildren();
    },
  });
  element = h("div", { class: "stack row-tokens" }, this.#task.element, this.#inputs);

  /**
   * @param {Which} which
   * @param {string[]} tokenizers
   */
  show(which, tokenizers) {
    const work = async (/** @type {import("../../components/task.js").Run} */ run) => {
      /** @type {Input[]} */
      const inputs = await call("count.row.inputs", which, { ...run, tokenizers });
      for (const [index, input] of inputs.entries()) this.#add(input, { ...which, index });
    };
    this.#task.run(work, { label: "Finding the limit" }).then((outcome) => {
      if (outcome === "done") this.element.parentElement?.scrollIntoView({ block: "nearest" });
    });
  }

  close() {
    this.#task.stop();
    this.element.remove();
  }

  /**
   * @param {Input} input
   * @param {Which & {index: number}} which
   */
  #add(input, which) {
    const name = `Tokens of ${input.title.toLowerCase()}`;
    const tokens = h("div", {
      class: "sb-tokens",
      translate: "no",
      tabindex: 0,
      role: "group",
      "aria-label": name,
    });
    // Other lines, or a spell off the page, would take the limit out of sight.
    this.#resizing.observe(tokens);
    const legend = h("div");
    /** @param {Input} drawn */
    const draw = (drawn) => {
      tokens.replaceChildren(fromHtml(drawn.boxes));
      tokens.hidden = !drawn.boxes;
      legend.replaceChildren(fromHtml(drawn.legend));
      pager.show(drawn.window);
      scrollToLimit(tokens);
    };
    const pager = new Pager(() =>
      call("count.row.window", { ...which, start: pager.position }, { channel: name }).then(
        draw,
        (error) => this.#task.notices.fail(error),
      ),
    );
    const heading = h("p", {}, h("b", {}, `${input.title}: `), input.summary);
    this.#inputs.append(h("div", { class: "row-input" }, heading, tokens, legend, pager.element));
    draw(input);
  }
}

/** @param {Element} tokens Without a mark in it, it shows its start. */
function scrollToLimit(tokens) {
  const mark = /** @type {HTMLElement | null} */ (tokens.querySelector(".sb-limit"));
  tokens.scrollTop = mark ? mark.offsetTop - tokens.clientHeight / 2 : 0;
}
