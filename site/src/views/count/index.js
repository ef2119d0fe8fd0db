/**
 * The Count view: the tokens of the reader's files, folders, data sets and chats.
 *
 * @title Count
 * @lede How many tokens are your files, do they fit, and what do they cost?
 * @place 15
 * @opens count
 */

import { h, spelled } from "../../components/dom.js";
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
  #lengths = h("input", {
    class: "amount",
    autocomplete: "off",
    spellcheck: "false",
    placeholder: "e.g. 1k, 4096, model",
  });
  #lengthsProblem = h("p", { class: "problem", role: "status" });
  #batch = amountBox((typed) => state.set({ batch: typed || undefined }), WHOLE);
  #picker = new FilePicker({
    results: { kind: "count", notices: this.#task.notices },
    onChange: (files) => state.set({ counted: files.length > 0 ? "1" : undefined }),
    fields: [
      field(
        "Maximum lengths in tokens",
        this.#lengths,
        h("div", { class: "amount-box" }, this.#lengths, this.#lengthsProblem),
      ),
      field("Batch size", this.#batch.input, this.#batch.element),
      amountField("price"),
    ],
    switches: SWITCHES,
  });

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#batch.input.placeholder = "e.g. 8";
    this.#lengths.ariaDescribedByElements = [this.#lengthsProblem];
    this.#lengths.addEventListener("input", () =>
      state.set({ lengths: this.#lengths.value || undefined, max: undefined }),
    );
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
    if (this.#lengths.value !== typedLengths()) this.#lengths.value = typedLengths();
    if (!typedLengths()) this.#showProblem("");
    this.#batch.show(state.get("batch") ?? "");
    picker.settings.hidden = Boolean(saved);
    const inputs = saved ? picker.version : [this.#question(), typedLengths(), batchAndPrice()];
    if (!task.setInputs(inputs)) return;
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

  /** All that the tallies depend on. A new price, length or batch size needs no new count. */
  #question() {
    const { version, reading } = this.#picker;
    const tokenizers = state.tokenizers.map(linkedName);
    return JSON.stringify([version, tokenizers, state.teaching, reading, countOptions()]);
  }

  /** @param {import("../../components/task.js").Run} run */
  async #count(run) {
    const { signal } = run;
    const [reading, options, amounts] = [this.#picker.reading, countOptions(), batchAndPrice()];
    const [asked, keys] = [this.#question(), await loadChosen()];
    if (keys.length === 0)
      return this.#task.notices.show("Choose at least one tokenizer.", "warning");
    const question = asked + keys;
    const lengths = await call("count.lengths", { typed: typedLengths() }, { signal });
    this.#showProblem(lengths.problem ?? "");
    const result = () =>
      call("count.result", { question, max_length: lengths.value, ...amounts }, { signal });
    let file = await result();
    if (!file) {
      const { files, data } = await this.#picker.read(signal);
      const parameters = { question, keys, files, ...reading, ...options };
      await call("count.run", parameters, { ...run, tokenizers: keys, data });
      file = await result();
    }
    await this.#results.show(file, signal);
  }

  /** @param {string} problem With the maximum lengths, which Python reads as the command does. */
  #showProblem(problem) {
    this.#lengths.ariaInvalid = String(problem !== "");
    this.#lengthsProblem.textContent = spelled(problem);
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
function batchAndPrice() {
  return { batch_size: readAmount(state.get("batch") ?? "", WHOLE).value, price: amount("price") };
}

/** Older links have one length as `max`, spelled as any amount on the page may be. */
function typedLengths() {
  return state.get("lengths") ?? String(readAmount(state.get("max") ?? "", WHOLE).value ?? "");
}

/** @param {HTMLElement} root */
export function mount(root) {
  return new CountView(root);
}
