/** The table under the stripes. Timing takes a while, so it waits for a pause in the typing. */

import { card, DataTable, h, Task } from "../../components/index.js";
import { call } from "../../runtime/index.js";
import { amount, amountField } from "../../shell/index.js";

const PAUSE_MS = 400;
const HINTS = {
  text:
    "A word is fragmented if it takes two or more tokens; in scripts without spaces, each " +
    "character counts as a word. The rates are rough: the Speed view measures with care. " +
    "Without a training text, naive-bpe and toy-unigram learn from this very text, which " +
    "flatters their counts.",
  chat:
    "Content is every token that holds some of a message's text, reasoning or calls. The " +
    "overhead is all the rest: roles, markers, tools, and whatever else the template writes. " +
    "Trained tokens are those that the model itself would have written, through the one that " +
    "ends its turn, so a chat has none until the assistant has spoken.",
};
const FORMATS = ["csv", "markdown", "latex", "json", "text"];

/** @typedef {{keys: string[], text?: string | null, chat?: string, show?: string[]}} Question */

export class Figures {
  /** Resolves when the last `measure` has ended, in whichever way. @type {Promise<unknown>} */
  settled = Promise.resolve();
  /** @type {Question | undefined} */
  #question;
  #table = new DataTable("Figures", (form, order) => this.#ask(form, { order }), FORMATS);
  #task = new Task();
  #hint = h("p", { class: "hint" }, HINTS.text);

  element = card(
    "Figures",
    h("div", { class: "row amounts" }, amountField("price"), amountField("context")),
    this.#task.element,
    this.#table.element,
    this.#hint,
  );

  stop() {
    this.#task.stop();
  }

  clear() {
    this.stop();
    this.#table.show("");
  }

  /**
   * @param {Question} question
   * @param {boolean} typing
   * @param {() => void} onPause
   */
  measure(question, typing, onPause) {
    this.#question = question;
    this.#hint.textContent = "chat" in question ? HINTS.chat : HINTS.text;
    this.#table.element.ariaBusy = "true";
    this.settled = this.#task.run(
      async (run) => {
        onPause();
        const html = await this.#ask("html", run);
        this.#table.show(html);
        this.#table.element.ariaBusy = "false";
      },
      // Only an opened file takes long enough for a bar.
      { label: question.text === null ? "Measuring" : undefined, pauseMs: typing ? PAUSE_MS : 0 },
    );
  }

  /**
   * @param {string} form
   * @param {{order?: number[]} & Partial<import("../../components/task.js").Run>} how
   */
  #ask(form, { order, signal, onProgress }) {
    const amounts = { price: amount("price"), context: amount("context") };
    const options = { tokenizers: this.#question?.keys, signal, onProgress };
    const isChat = this.#question?.chat !== undefined;
    const route = isChat ? "compare.chat.figures" : "compare.text.figures";
    return call(route, { ...this.#question, ...amounts, form, order }, options);
  }
}
