/** The table under the stripes. Timing takes a while, so it waits for a pause in the typing. */

import { card, DataTable, field, h, NoticeArea, Progress } from "../../components/index.js";
import { call } from "../../runtime/index.js";
import { state } from "../../shell/index.js";

const PAUSE_MS = 400;
/** Keeps a cost finite, whatever a link says. */
const LARGEST = 1e12;

/** @typedef {{keys: string[], text: string | null, show: string[]}} Question */

export class Figures {
  /** Resolves when the last `measure` has ended, in whichever way. @type {Promise<unknown>} */
  settled = Promise.resolve();
  /** @type {Question | undefined} */
  #question;
  #running = new AbortController();
  #table = new DataTable("Figures", (form) => this.#ask(form), ["csv", "markdown", "json", "text"]);
  #notices = new NoticeArea();
  #progress = new Progress();
  #inputs = { price: amount("price", "2.50"), context: amount("context", "128000") };

  element = card(
    "Figures",
    h(
      "div",
      { class: "row amounts" },
      field("Price per million tokens", this.#inputs.price),
      field("Context size", this.#inputs.context),
    ),
    this.#notices.element,
    this.#progress.element,
    this.#table.element,
    h(
      "p",
      { class: "hint" },
      "A word is fragmented if it takes two or more tokens; in scripts without spaces, each " +
        "character counts as a word. The rates are rough: the Speed view measures with care. " +
        "Without a training text, naive-bpe and toy-unigram learn from this very text, which " +
        "flatters their counts.",
    ),
  );

  readAddress() {
    for (const [name, input] of Object.entries(this.#inputs)) {
      if (input !== document.activeElement) input.value = String(bounded(name) ?? "");
    }
  }

  stop() {
    this.#running.abort();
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
    this.stop();
    this.#running = new AbortController();
    const { signal } = this.#running;
    this.#question = question;
    this.#table.element.ariaBusy = "true";
    const pause = new Promise((resolve) => setTimeout(resolve, typing ? PAUSE_MS : 0));
    this.settled = pause
      .then(() => {
        signal.throwIfAborted();
        onPause();
        return this.#fill(signal);
      })
      .catch((error) => this.#notices.fail(error, () => this.measure(question, false, onPause)));
  }

  /** @param {AbortSignal} signal */
  async #fill(signal) {
    /** @type {(cancel: AbortSignal, report: (fraction: number) => void) => Promise<string>} */
    const watched = (cancel, report) =>
      this.#ask("html", AbortSignal.any([signal, cancel]), (done) => done && report(done));
    const isFile = this.#question?.text === null;
    const html = isFile ? this.#progress.run("Measuring", watched) : this.#ask("html", signal);
    this.#table.show(await html);
    this.#table.element.ariaBusy = "false";
    this.#notices.clear();
  }

  /**
   * @param {string} form
   * @param {AbortSignal} [signal]
   * @param {(done: number | null) => void} [onProgress]
   */
  #ask(form, signal, onProgress) {
    const amounts = { price: bounded("price"), context: bounded("context") };
    const options = { tokenizers: this.#question?.keys, signal, onProgress };
    return call("compare.figures", { ...this.#question, ...amounts, form }, options);
  }
}

/** @param {string} name */
function bounded(name) {
  const value = state.positive(name);
  return value && value >= 1 / LARGEST && value <= LARGEST ? value : undefined;
}

/**
 * @param {string} name The URL parameter.
 * @param {string} example
 */
function amount(name, example) {
  const input = h("input", { type: "number", min: 0, step: "any", placeholder: `e.g. ${example}` });
  input.addEventListener("input", () => state.set({ [name]: input.value || undefined }));
  return input;
}
