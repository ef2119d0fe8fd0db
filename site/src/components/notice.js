/** Messages: a notice stays until its cause is gone, a toast for a moment. */

import { isAbort, messageOf, retry } from "../runtime/index.js";
import { button } from "./controls.js";
import { byId, h, spelled } from "./dom.js";

const TOAST_MS = 3000;
let toastTimer = 0;

/**
 * @param {string} message
 * @param {"info" | "warning" | "error"} [kind]
 * @param {Record<string, () => unknown>} [actions] Buttons, by label.
 */
export function notice(message, kind = "info", actions = {}) {
  const buttons = Object.entries(actions).map(([label, action]) => button(label, action));
  const role = kind === "error" ? "alert" : "status";
  return h("div", { class: `notice ${kind}`, role }, h("p", {}, message), ...buttons);
}

/** A place for one notice at a time. */
export class NoticeArea {
  element = h("div", { class: "stack" });

  /** @param {Parameters<typeof notice>} content */
  show(...content) {
    this.element.replaceChildren(notice(...content));
  }

  /**
   * Show what a call threw. A cancelled call needs no message, and the shell reports a failed boot.
   * @param {unknown} error
   * @param {() => unknown} [again] Offered as "Try again".
   */
  fail(error, again) {
    if (isAbort(error) || Object(error).kind === "boot") return;
    const tryAgain = () => {
      this.clear();
      retry();
      again?.();
    };
    const dismiss = () => this.clear();
    this.show(messageOf(error), "error", again ? { "Try again": tryAgain } : { Dismiss: dismiss });
  }

  clear() {
    this.element.replaceChildren();
  }
}

/** @param {string} message */
export function toast(message) {
  const element = byId("toast");
  element.textContent = spelled(message);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element.replaceChildren(), TOAST_MS);
}
