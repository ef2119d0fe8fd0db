/** The reader's text from another source, to measure on. It is read as the corpus is. */

import { focusIn } from "../../components/controls.js";
import { spelled } from "../../components/dom.js";
import { FilePicker } from "../../components/file-picker.js";
import { button, fileButton, h } from "../../components/index.js";

const BUILT_IN =
  "Held-out text flatters your tokenizer, so it is also measured on text from another source: " +
  "yours, or else the site's in the same language.";

export class OtherText {
  #picker;
  #names = h("span", { class: "file-names" });
  #choose = fileButton("Measure on other files", (files) => this.#picker.set(files), {
    multiple: true,
  });
  #remove = button("Remove these", () => this.#clear(), "quiet");
  element = h(
    "div",
    { class: "stack", role: "group", "aria-label": "Text to measure on" },
    h("div", { class: "row" }, this.#choose, this.#names, this.#remove),
    h("p", { class: "hint" }, BUILT_IN),
  );

  /** @param {() => unknown} onChange */
  constructor(onChange) {
    this.#remove.hidden = true;
    this.#picker = new FilePicker({
      onChange: () => {
        this.#names.textContent = spelled(this.names);
        this.#remove.hidden = !this.names;
        onChange();
      },
    });
  }

  get names() {
    return this.#picker.names;
  }

  /** Changes whenever the files do. */
  get version() {
    return this.#picker.version;
  }

  /**
   * Python's `eval_files`, with their bytes after those of the `corpus`.
   * @param {Uint8Array<ArrayBuffer> | undefined} corpus
   * @param {AbortSignal} signal
   */
  async after(corpus, signal) {
    if (!this.names) return { data: corpus };
    const { files, data } = await this.#picker.read(signal);
    const both = await new Blob([corpus ?? "", data]).arrayBuffer();
    return { eval_files: files, data: new Uint8Array(both) };
  }

  #clear() {
    focusIn(this.element);
    this.#picker.set([]);
  }
}
