/**
 * The Train view: learn a byte-level BPE from the site's texts or the reader's files.
 *
 * @title Train
 * @lede Train a tokenizer of your own, and see what each vocabulary size buys.
 * @place 60
 * @opens train
 * @editor
 * @parameters languages corpus by size at split special weigh held
 * @own column with
 */

import { FilePicker } from "../../components/file-picker.js";
import { card, fileButton, h, Task } from "../../components/index.js";
import { LanguagePicker, readLanguages } from "../../components/language-picker.js";
import { parameterField } from "../../components/reading-settings.js";
import { call } from "../../runtime/index.js";
import { loadSiteTexts, siteLanguages } from "../../runtime/site-texts.js";
import { state } from "../../shell/index.js";
import { OtherText } from "./other-text.js";
import { Outcome } from "./outcome.js";
import { Settings } from "./settings.js";
import "./train.css";

const PAUSE_MS = 400;
const OPENING = ["eng_Latn", "spa_Latn", "deu_Latn"];
const SHORT =
  "The site has a few pages in each language: enough for a lesson. For a real tokenizer, bring " +
  "megabytes of your own.";
const NO_TEXTS = "The site's texts could not be downloaded, so nothing is measured on the UDHR.";

class TrainView {
  takesFolders = true;
  /** Numbers the trainings, for Python to tell one from the next. */
  #trainings = 0;
  /** The first training waits for no typing. */
  #pauseMs = 0;
  /** @type {import("../../runtime/site-texts.js").Offer | undefined} */
  #offer;
  #settings = new Settings();
  #outcome = new Outcome(() => this.#start(0));
  #task = new Task({ againLabel: "Train again", clear: () => this.#outcome.clear() });
  #filePicker = new FilePicker({
    results: { kind: "train", notices: this.#task.notices },
    onChange: (files) => state.set({ corpus: files.length > 0 ? "own" : undefined, at: undefined }),
    adds: true,
    own: { parameters: { by: "Column of languages" } },
    fields: [parameterField("by", "Column of languages", "none: go by the files' names")],
  });
  #otherText = new OtherText((files) => {
    if (files.length === 0 && !state.get("corpus")) this.#filePicker.resetSettings();
    else this.update();
  });
  #languagePicker = new LanguagePicker();
  #languages = h(
    "div",
    { class: "stack" },
    h(
      "div",
      { class: "train-languages" },
      ...this.#languagePicker.fields,
      h("p", { class: "hint" }, SHORT),
    ),
    this.#languagePicker.element,
  );

  /** @param {HTMLElement} root */
  constructor(root) {
    const opener = fileButton("Open a saved training", ([file]) => this.#filePicker.open(file), {
      accept: ".json",
    });
    const files = this.#filePicker;
    const sources = [this.#languages, files.element, this.#otherText.element];
    const parts = [...sources, this.#settings.element, files.settings];
    root.append(
      card("What to learn from", opener, ...parts),
      this.#task.element,
      this.#outcome.element,
    );
  }

  update() {
    const picker = this.#filePicker;
    // Back, or a link, may lead to an address that is about the site's texts.
    const own = Boolean(state.get("corpus"));
    const saved = own && Boolean(picker.saved);
    picker.showNames(own);
    const readsFiles = own || Boolean(this.#otherText.names);
    picker.settings.hidden = !readsFiles || saved;
    this.#languages.hidden = own;
    this.#settings.element.hidden = this.#otherText.element.hidden = saved;
    this.#settings.update(own);
    const source = own ? [picker.version] : state.get("languages");
    const reading = readsFiles && [this.#reading, this.#otherText.version];
    const inputs = saved ? picker.version : [source, reading, this.#settings.typed];
    if (!this.#task.setInputs(inputs)) return this.#outcome.update();
    if (own && picker.files.length === 0) {
      const message = "No link or reload keeps the files that this view had. Choose them again.";
      this.#task.stop();
      this.#task.notices.show(message, "info", { "Use the site's texts": () => picker.set([]) });
    } else this.#start(this.#pauseMs);
    this.#pauseMs = PAUSE_MS;
  }

  omitted() {
    const { names, saved } = this.#filePicker;
    const own = state.get("corpus") && names;
    if (own && saved) return [`the saved training on show (${names})`];
    const others = this.#otherText.names;
    return [
      ...(own ? [`your files (${names}) and the tokenizer that was trained on them`] : []),
      ...(others ? [`the files that you measure on (${others})`] : []),
    ];
  }

  /** @param {File[]} files */
  drop(files) {
    return this.#filePicker.take(files);
  }

  get #reading() {
    return { ...this.#filePicker.reading, language_column: state.get("by")?.trim() || null };
  }

  /** @param {number} pauseMs */
  #start(pauseMs) {
    this.#task.run((run) => this.#train(run), { label: "Reading", pauseMs });
  }

  /** @param {import("../../components/task.js").Run} run */
  async #train(run) {
    const { signal } = run;
    const own = state.get("corpus");
    const { saved } = this.#filePicker;
    if (own && saved) return this.#outcome.showSaved(saved, signal);
    const question = String(++this.#trainings);
    const { data, ...corpus } = await (own ? this.#ownFiles(signal) : this.#siteTexts(signal));
    if ("languages" in corpus && corpus.languages.length === 0) {
      return this.#task.notices.show("Add a language that the site has, or choose your own files.");
    }
    const { data: all, ...others } = await this.#otherText.after(
      data,
      this.#filePicker.reading,
      signal,
    );
    const reading = own || this.#otherText.names ? this.#reading : {};
    const parameters = { question, ...this.#settings.options, ...reading, ...corpus, ...others };
    this.#outcome.show(question, await call("train.run", parameters, { ...run, data: all }));
  }

  /** @param {AbortSignal} signal */
  async #ownFiles(signal) {
    await loadSiteTexts().catch(() => {
      if (!signal.aborted) this.#task.notices.show(NO_TEXTS, "warning");
    });
    return this.#filePicker.read(signal);
  }

  /** @param {AbortSignal} signal */
  async #siteTexts(signal) {
    this.#offer ??= { ...(await siteLanguages()), opening: OPENING };
    const [{ keys, unknown }] = await Promise.all([readLanguages(this.#offer), loadSiteTexts()]);
    signal.throwIfAborted();
    this.#languagePicker.show(this.#offer, keys);
    if (unknown.length > 0) {
      this.#task.notices.show(`Not among the site's texts: ${unknown.join(", ")}.`, "warning");
    }
    return { languages: keys, data: undefined };
  }
}

/** @param {HTMLElement} root */
export function mount(root) {
  return new TrainView(root);
}
