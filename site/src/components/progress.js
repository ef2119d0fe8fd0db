/** A progress bar with a Cancel button, shown while a task runs. */

import { button } from "./controls.js";
import { h, spelled } from "./dom.js";

/** @typedef {(fraction: number, label?: string) => void} Report */

export class Progress {
  /** @type {AbortController | undefined} */
  #running;
  #bar = h("progress", { "aria-label": "Progress", value: 0 });
  #label = h("span", { class: "muted" });
  #cancel = button("Cancel", () => this.cancel());
  element = h("div", { class: "progress", hidden: true }, this.#label, this.#bar, this.#cancel);

  /**
   * Run `task`, cancelling the one before. Pass its signal on to `call`.
   * @template T
   * @param {string} label
   * @param {(signal: AbortSignal, report: Report) => Promise<T>} task
   */
  async run(label, task) {
    this.cancel();
    const running = new AbortController();
    this.#running = running;
    /** @type {Report} */
    const report = (fraction, detail = label) => {
      if (running.signal.aborted) return;
      this.#bar.value = Number.isFinite(fraction) ? fraction : 0;
      this.#label.textContent = spelled(detail);
    };
    report(0);
    this.element.hidden = false;
    try {
      return await task(running.signal, report);
    } finally {
      if (this.#running === running) this.element.hidden = true;
    }
  }

  cancel() {
    this.#running?.abort();
  }
}
