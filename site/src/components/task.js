/** A view's long work: one run at a time, shown with Cancel, and offered again if it stops short. */

import { isAbort } from "../runtime/index.js";
import { button, focusIn } from "./controls.js";
import { h, spelled } from "./dom.js";
import { NoticeArea } from "./notice.js";

/**
 * @typedef {{fraction: number, label?: string, partial?: any}} Progress What Python reports.
 *
 * @typedef {object} Run What the work is given. Spread it into the options of `call`.
 * @property {AbortSignal} signal
 * @property {(progress: Progress) => void} onProgress
 *
 * @typedef {object} RunOptions
 * @property {string} [label] Stands by the bar until a report has its own. Without it, no bar shows.
 * @property {number} [pauseMs] A wait before the start, in which more typing may come.
 * @property {() => unknown} [again] What the notices' buttons do. By default, the same work.
 * @property {() => void} [onCancel] Takes the place of the notice "Cancelled."
 * @property {(error: any) => void} [onError] Takes the place of the notice with "Try again".
 */

export class Task {
  notices = new NoticeArea();
  /** The latest `partial` that the latest run reported. @type {any} */
  partial;
  /** @type {AbortController | undefined} */
  #current;
  #inputs = "";
  #options;
  #meter = h("progress", { "aria-label": "Progress", value: 0 });
  #label = h("span", { class: "muted" });
  #bar = h(
    "div",
    { class: "progress", hidden: true },
    this.#label,
    this.#meter,
    button("Cancel", () => this.cancel()),
  );
  element = h("div", { class: "task" }, this.#bar, this.notices.element);

  /**
   * @param {object} [options]
   * @param {string} [options.againLabel] The button that undoes a Cancel, if not "Resume".
   * @param {() => void} [options.clear] Takes the last run's result off the page.
   * @param {HTMLElement} [options.results] Gets the focus that Cancel had when the work ended.
   */
  constructor(options = {}) {
    this.#options = options;
  }

  get running() {
    return Boolean(this.#current);
  }

  /**
   * Record all that the result depends on, so that work is neither repeated nor resumed unasked.
   * @param {unknown} inputs JSON data.
   * @returns {boolean} Whether they differ from the last ones.
   */
  setInputs(inputs) {
    const differ = !this.hasInputs(inputs);
    this.#inputs = JSON.stringify(inputs);
    return differ;
  }

  /** @param {unknown} inputs */
  hasInputs(inputs) {
    return this.#inputs === JSON.stringify(inputs);
  }

  /**
   * Stop the last run and start this one. It never rejects: the notices say what went wrong.
   * @param {(run: Run) => Promise<unknown>} work
   * @param {RunOptions} [options]
   * @returns {Promise<"done" | "cancelled" | "failed" | "superseded">}
   */
  async run(work, options = {}) {
    const hadFocus = this.element.contains(document.activeElement);
    this.stop();
    const current = new AbortController();
    const { signal } = current;
    this.#current = current;
    this.partial = undefined;
    /** @param {Progress} progress */
    const onProgress = ({ fraction, label = options.label ?? "", partial = this.partial }) => {
      if (signal.aborted) return;
      this.#meter.value = Number.isFinite(fraction) ? fraction : 0;
      this.#label.textContent = spelled(label);
      this.partial = partial;
    };
    try {
      if (options.pauseMs) await new Promise((wake) => setTimeout(wake, options.pauseMs));
      signal.throwIfAborted();
      onProgress({ fraction: 0 });
      this.#bar.hidden = !options.label;
      if (hadFocus && document.activeElement === document.body) focusIn(this.#bar);
      await work({ signal, onProgress });
      return current === this.#current ? "done" : "superseded";
    } catch (error) {
      if (current !== this.#current) return "superseded";
      const again = () => this.run(work, { ...options, pauseMs: 0 });
      this.#explain(error, { again, ...options });
      return isAbort(error) ? "cancelled" : "failed";
    } finally {
      if (current === this.#current) this.#end();
    }
  }

  /** Do as the Cancel button does. */
  cancel() {
    this.#current?.abort();
  }

  /** End the run without a word, and take its notices and its result off the page. */
  stop() {
    this.cancel();
    this.#current = undefined;
    this.#bar.hidden = true;
    this.notices.clear();
    this.#options.clear?.();
  }

  /** Stop, and let the same inputs count as new. */
  reset() {
    this.#inputs = "";
    this.stop();
  }

  /**
   * @param {unknown} error
   * @param {RunOptions & {again: () => unknown}} options
   */
  #explain(error, { label, again, onCancel, onError }) {
    // Work without a bar has no Cancel to undo.
    const { againLabel = label && "Resume" } = this.#options;
    if (!isAbort(error)) return onError ? onError(error) : this.notices.fail(error, again);
    if (onCancel) onCancel();
    else if (againLabel) this.notices.show("Cancelled.", "info", { [againLabel]: again });
  }

  #end() {
    const { results } = this.#options;
    // Cancel goes, and the focus would go with it.
    if (this.#bar.contains(document.activeElement))
      focusIn(results?.firstChild ? results : this.notices.element);
    this.#current = undefined;
    this.#bar.hidden = true;
  }
}
