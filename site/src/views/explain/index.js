/**
 * The Explain view: each chosen tokenizer's way from the text to its tokens.
 *
 * @title Explain
 * @lede Follow a text step by step into its tokens.
 * @place 40
 * @editor
 * @opens explain
 */

import { fromHtml, h, NoticeArea, Task } from "../../components/index.js";
import { addSteppers } from "../../components/stepper.js";
import { call } from "../../runtime/index.js";
import { linkedName } from "../../runtime/tokenizers.js";
import { loadChosen, state } from "../../shell/index.js";
import "../../../../splitbench/document/document.css";
import "../../../../splitbench/document/walkthrough/walkthrough.css";
import "../../components/stepper.css";

/**
 * A text to offer for training, if naive-bpe learns from the one in the box and gets nothing.
 * @param {string[]} keys
 * @param {string | null} text
 * @param {AbortSignal} signal
 * @returns {Promise<string | null>}
 */
async function sampleFor(keys, text, signal) {
  if (!text || !keys.includes("naive-bpe") || state.get("train")) return null;
  return call("explain.stand_in", { text }, { signal });
}

/** @param {HTMLElement} root */
export function mount(root) {
  const notices = new NoticeArea();
  const task = new Task();
  const cards = h("div", { class: "stack" });
  root.append(task.element, notices.element, cards);

  async function update() {
    const keys = await loadChosen();
    const { text } = state;
    if (!task.setInputs([keys.map(linkedName), text ?? state.file, state.teaching])) return;
    const ending = await task.run(({ signal }) => draw(keys, text, signal), { again: update });
    if (ending === "failed") task.setInputs(null);
  }

  /**
   * @param {string[]} keys
   * @param {string | null} text
   * @param {AbortSignal} signal
   */
  async function draw(keys, text, signal) {
    const asked = text === "" ? [] : keys;
    const replies = await Promise.allSettled(
      asked.map((key) => call("explain.draw", { key, text }, { tokenizers: [key], signal })),
    );
    const sample = await sampleFor(asked, text, signal);
    if (signal.aborted) return;
    const done = replies.flatMap((reply) => (reply.status === "fulfilled" ? [reply.value] : []));
    cards.replaceChildren(
      ...done.map(({ html }) => h("div", { class: "card sb-document" }, fromHtml(html))),
    );
    addSteppers(cards);
    const failed = replies.find((reply) => reply.status === "rejected");
    if (failed) {
      notices.clear();
      throw failed.reason;
    }
    if (done.length === 0) {
      notices.show("Type a text and choose a tokenizer to see its steps.");
    } else if (sample) {
      notices.show("This text is too short for naive-bpe to learn a merge from.", "info", {
        "Learn from an English sample": () => state.set({ train: sample }),
      });
    } else if (done[0].notes.length > 0) {
      notices.show(done[0].notes.join(" "));
    } else {
      notices.clear();
    }
  }

  /** @param {File[]} files */
  async function openResults([file]) {
    const { showSaved } = await import("./saved.js");
    await showSaved(file);
  }

  return { update, openResults };
}
