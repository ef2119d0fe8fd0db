/**
 * The Count view: the tokens of the reader's files, folders, data sets and chats.
 *
 * @title Count
 * @lede How many tokens are your files, do they fit, and what do they cost?
 * @place 15
 * @opens count
 * @parameters example counted lengths max price batch template fit over overlap prefix format
 * @own column with
 */

import { FilePicker, readFiles } from "../../components/file-picker.js";
import { button, card, fileButton, h, notice, Task } from "../../components/index.js";
import { ResultView } from "../../components/result.js";
import { call } from "../../runtime/index.js";
import { linkedName } from "../../runtime/tokenizers.js";
import { loadChosen, state } from "../../shell/index.js";
import { ABOUT_EXAMPLE, EXAMPLE_LENGTH, exampleFile } from "./example.js";
import { Fitting } from "./fitting.js";
import { OverList } from "./over-list.js";
import { batchAndPrice, countOptions, FILE_SWITCHES, Settings, typedLengths } from "./settings.js";
import { chosenTemplate } from "./template.js";
import "./count.css";

const PAUSE_MS = 300;
const NO_TEXTS =
  "A saved count holds no texts. Count the files themselves to list every document that is over, see its tokens, and download fitted data.";

class CountView {
  takesFolders = true;
  #example = exampleFile();
  #exampleButton = button("Try an example", () => this.#tryExample());
  #aboutExample = h("p", { class: "hint" }, ABOUT_EXAMPLE);
  #settings = new Settings();
  #list = new OverList();
  #fitting = new Fitting();
  /** What can be done about the documents that are over. */
  #whenOver = h("div", { class: "stack" });
  #results = new ResultView("Count", { sections: { over: { after: this.#whenOver } } });
  #task = new Task({
    againLabel: "Count again",
    clear: () => this.#results.clear(),
    results: this.#results.element,
  });
  #picker = new FilePicker({
    results: { kind: "count", notices: this.#task.notices },
    onChange: ([first]) => {
      const isExample = first === this.#example;
      state.set({
        counted: first && !isExample ? "1" : undefined,
        example: isExample ? "1" : undefined,
      });
    },
    own: { switches: FILE_SWITCHES },
    layout: (column, others) => this.#settings.around(column, others),
  });

  /** @param {HTMLElement} root */
  constructor(root) {
    const opener = fileButton("Open a saved count", ([file]) => this.#picker.open(file), {
      accept: ".json",
    });
    const tools = h("div", { class: "row" }, this.#exampleButton, opener);
    this.#picker.element.append(this.#aboutExample);
    root.append(
      card("What to count", tools, this.#picker.element, this.#picker.settings),
      this.#task.element,
      this.#results.element,
    );
  }

  update() {
    const [task, picker] = [this.#task, this.#picker];
    const { saved } = picker;
    // A change of files leads here again.
    if (state.get("example") && !picker.hasExample)
      return picker.set([this.#example], { isExample: true });
    if (!state.get("example") && picker.hasExample) return picker.putBack();
    this.#exampleButton.classList.toggle("primary", picker.files.length === 0);
    this.#aboutExample.hidden = !this.#picker.hasExample;
    this.#settings.update();
    this.#fitting.update([this.#question(), typedLengths()]);
    picker.settings.hidden = Boolean(saved);
    const inputs = saved ? picker.version : [this.#question(), typedLengths(), batchAndPrice()];
    if (!task.setInputs(inputs)) return;
    if (saved) {
      task.run(({ signal }) => this.#open(saved, signal), { label: "Opening" });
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
    return names && !this.#picker.hasExample ? [`your files (${names}) and their counts`] : [];
  }

  /** @param {File[]} files */
  drop(files) {
    return this.#picker.take(files);
  }

  /** Back restores the files and the settings that it takes the place of. */
  #tryExample() {
    state.open("count", { max: undefined, example: "1", lengths: EXAMPLE_LENGTH });
    this.#picker.resetSettings();
  }

  /** All that the tallies depend on. A new price, length or batch size needs no new count. */
  #question() {
    const tokenizers = state.tokenizers.map(linkedName);
    const { version } = this.#picker;
    return JSON.stringify([version, tokenizers, state.teaching, this.#reading(), countOptions()]);
  }

  /** The options that fitting shares with a count. */
  #reading() {
    return { ...this.#picker.reading, template: chosenTemplate() };
  }

  /**
   * The example needs none of the libraries that a user's data set may, and so works offline.
   * @param {AbortSignal} signal
   */
  #read(signal) {
    if (!this.#picker.hasExample) return this.#picker.read(signal);
    return readFiles([this.#example], [this.#example.name], (_, size) => size, "The example");
  }

  /**
   * @param {string} saved
   * @param {AbortSignal} signal
   */
  #open(saved, signal) {
    /** @type {{too_long: number}[]} */
    const limits = JSON.parse(saved).limits ?? [];
    const isOver = limits.some((limit) => limit.too_long > 0);
    this.#whenOver.replaceChildren(...(isOver ? [notice(NO_TEXTS)] : []));
    return this.#results.show(saved, signal);
  }

  /** @param {import("../../components/task.js").Run} run */
  async #count(run) {
    const { signal } = run;
    const [reading, options, amounts] = [this.#reading(), countOptions(), batchAndPrice()];
    const [asked, keys] = [this.#question(), await loadChosen()];
    if (keys.length === 0)
      return this.#task.notices.show("Choose at least one tokenizer.", "warning");
    const question = asked + keys;
    const lengths = { question, max_length: await this.#settings.lengths(signal) };
    const result = () => call("count.result", { ...lengths, ...amounts }, { signal });
    let file = await result();
    if (!file) {
      await this.#addUp({ question, keys, ...reading, ...options }, run);
      file = await result();
    }
    const over = await call("count.over.lists", lengths, { signal });
    this.#whenOver.replaceChildren();
    if (over.lists.length > 0) {
      this.#whenOver.append(this.#list.element, this.#fitting.element);
      this.#fitting.show({
        ...over,
        lengths: [...new Set(lengths.max_length)],
        reading: { ...reading, match_special: options.match_special },
        read: (signal) => this.#read(signal),
      });
      await this.#list.show({ question, ...over });
    }
    await this.#results.show(file, signal);
  }

  /**
   * @param {{question: string, keys: string[]}} parameters
   * @param {import("../../components/task.js").Run} run
   */
  async #addUp(parameters, run) {
    this.#list.forget();
    const { files, data } = await this.#read(run.signal);
    try {
      await call(
        "count.run",
        { ...parameters, files },
        { ...run, tokenizers: parameters.keys, data },
      );
    } catch (error) {
      this.#settings.revealRemedy(Object(error));
      throw error;
    }
  }
}

/** @param {HTMLElement} root */
export function mount(root) {
  return new CountView(root);
}
