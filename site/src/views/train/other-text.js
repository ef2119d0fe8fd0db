/** The reader's text from another source, to measure on. It is read as the corpus is. */

import { ChosenFiles } from "../../components/chosen-files.js";
import { readChosen } from "../../components/file-picker.js";
import { fileButton, h } from "../../components/index.js";

const BUILT_IN =
  "Held-out text flatters your tokenizer, so it is also measured on text from another source: " +
  "yours, or else the site's in the same language.";

export class OtherText extends ChosenFiles {
  #choose = fileButton("Measure on other files", (files) => this.set(files), { multiple: true });
  element = h(
    "div",
    { class: "stack", role: "group", "aria-label": "Text to measure on" },
    h("div", { class: "row" }, this.#choose),
    this.list,
    h("p", { class: "hint" }, BUILT_IN),
  );

  /** @param {(files: File[]) => unknown} onChange */
  constructor(onChange) {
    super({ onChange, adds: true, removeLabel: "Remove these" });
  }

  /**
   * Python's `eval_files`, with their bytes after those of the `corpus`.
   * @param {Uint8Array<ArrayBuffer> | undefined} corpus
   * @param {object} reading The corpus's settings.
   * @param {AbortSignal} signal
   */
  async after(corpus, reading, signal) {
    if (!this.names) return { data: corpus };
    // These files need not have the corpus's columns, and are then read without them.
    const { files, data } = await readChosen(this.files, { ...reading, column: null }, signal);
    const both = await new Blob([corpus ?? "", data]).arrayBuffer();
    return { eval_files: files, data: new Uint8Array(both) };
  }
}
