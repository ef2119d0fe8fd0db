/**
 * The Count view: the tokens of the reader's files, folders, data sets and chats.
 *
 * @title Count
 * @lede How many tokens are your files, do they fit, and what do they cost?
 * @place 15
 * @opens count
 */

import { FilePicker } from "../../components/file-picker.js";
import { card, field, fileButton, Task } from "../../components/index.js";
import { ResultView } from "../../components/result.js";
import { call } from "../../runtime/index.js";
import { linkedName } from "../../runtime/tokenizers.js";
import {
  amount,
  amountBox,
  amountField,
  loadChosen,
  readAmount,
  state,
} from "../../shell/index.js";

const PAUSE_MS = 300;
/** By their names in the parameter `with`. */
const SWITCHES = {
  "by-file": "A row for each file",
  "special-tokens": "Add special tokens",
  "match-special": "Match special tokens in the text",
};
const WHOLE = { whole: true };

class CountView {
  takesFolders = true;
  #results = new ResultView("Count");
  #task = new Task({
    againLabel: "Count again",
    clear: () => this.#results.clear(),
    results: this.#results.element,
  });
  #max = amountBox((typed) => state.set({ max: typed || undefined }), WHOLE);
  #picker = new FilePicker({
    results: { kind: "count", notices: this.#task.notices },
    onChange: (files) => state.set({ counted: files.length > 0 ? "1" : undefined }),
    fields: [
      field("Maximum length in tokens", this.#max.input, this.#max.element),
      amountField("price"),
    ],
    switches: SWITCHES,
  });

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#max.input.placeholder = "e.g. 2048";
    const opener = fileButton("Open a saved count", ([file]) => this.#picker.open(file), {
      accept: ".json",
    });
    root.append(
      card("What to count", opener, this.#picker.element, this.#picker.settings),
      this.#task.element,
      this.#results.element,
    );
  }

  update() {
    const [task, picker] = [this.#task, this.#picker];
    const { saved } = picker;
    this.#max.show(state.get("max") ?? "");
    picker.settings.hidden = Boolean(saved);
    if (!task.setInputs(saved ? picker.version : [this.#question(), lengthAndPrice()])) return;
    if (saved) {
      task.run(({ signal }) => this.#results.show(saved, signal), { label: "Opening" });
    } else if (picker.files.length > 0) {
      task.run((run) => this.#count(run), { label: "Reading", pauseMs: PAUSE_MS });
    } else {
      task.stop();
      if (state.get("counted"))
        task.notices.show(
          "No link or reload keeps the files that were counted. Choose them again.",
        );
    }
  }

  omitted() {
    const { names, saved } = this.#picker;
    if (saved) return [`the saved count on show (${names})`];
    return names ? [`your files (${names}) and their counts`] : [];
  }

  /** @param {File[]} files */
  drop(files) {
    return this.#picker.take(files);
  }

  /** All that the tallies depend on. A new price or maximum length needs no new count. */
  #question() {
    const { version, reading } = this.#picker;
    const tokenizers = state.tokenizers.map(linkedName);
    return JSON.stringify([version, tokenizers, state.teaching, reading, countOptions()]);
  }

  /** @param {import("../../components/task.js").Run} run */
  async #count(run) {
    const { signal } = run;
    const [reading, options, amounts] = [this.#picker.reading, countOptions(), lengthAndPrice()];
    const [asked, keys] = [this.#question(), await loadChosen()];
    if (keys.length === 0)
      return this.#task.notices.show("Choose at least one tokenizer.", "warning");
    const question = asked + keys;
    const result = () => call("count.result", { question, ...amounts }, { signal });
    let file = await result();
    if (!file) {
      const { files, data } = await this.#picker.read(signal);
      const parameters = { question, keys, files, ...reading, ...options };
      await call("count.run", parameters, { ...run, tokenizers: keys, data });
      file = await result();
    }
    await this.#results.show(file, signal);
  }
}

/** The fields of Python's `CountOptions` that change the tallies. */
function countOptions() {
  const on = state.list("with");
  return {
    by: on.includes("by-file") ? "file" : "total",
    special_tokens: on.includes("special-tokens"),
    match_special: on.includes("match-special"),
  };
}

/** Those that don't. */
function lengthAndPrice() {
  return { max_length: readAmount(state.get("max") ?? "", WHOLE).value, price: amount("price") };
}

/** @param {HTMLElement} root */
export function mount(root) {
  return new CountView(root);
}
