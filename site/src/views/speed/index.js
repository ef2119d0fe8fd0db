/** The Speed view: run the scenarios in this browser, and draw saved results beside them. */

import {
  button,
  card,
  dropArea,
  exportBar,
  fileButton,
  h,
  NoticeArea,
  Progress,
  readWithin,
} from "../../components/index.js";
import { call, dataBytes, dataNames, isAbort } from "../../runtime/index.js";
import { fileOf, isTeaching } from "../../runtime/tokenizers.js";
import { loadChosen } from "../../shell/index.js";
import { Results } from "./results.js";
import { Settings } from "./settings.js";
import "./speed.css";

const LIVE = "this browser";
const PUBLISHED = "results/speed/";
const RESULT_LIMIT_MB = 16;

class SpeedView {
  /** The text of each result file on show, by name. @type {Map<string, string>} */
  #files = new Map();
  #notices = new NoticeArea();
  #fileNotices = new NoticeArea();
  #progress = new Progress();
  #settings = new Settings(this.#notices);
  #results = new Results((name) => this.#remove(name));
  #start = button("Run", () => this.#run(), "primary");
  #exports = h(
    "div",
    { hidden: true },
    exportBar("Speed", (format) => call("speed.export", { file: this.#files.get(LIVE), format }), [
      "json",
      "csv",
      "markdown",
    ]),
  );

  /** @param {HTMLElement} root */
  constructor(root) {
    const hint =
      "Or drop them here. To set tokenizers, tiktoken and sentencepiece beside splitbench, run “splitbench speed -t gpt2 --engines -o speed.json”.";
    /** @param {File[]} files */
    const open = (files) => this.drop(files);
    const chooser = fileButton("Open saved results", open, { multiple: true, accept: ".json" });
    const actions = h("div", { class: "row speed-actions" }, this.#start, this.#exports);
    const parts = [this.#settings.element, actions, this.#progress.element, this.#notices.element];
    root.append(
      card("What to time", null, ...parts),
      dropArea(open, hint, chooser),
      this.#fileNotices.element,
      this.#results.element,
    );
    for (const path of dataNames(PUBLISHED)) {
      this.#open(path.slice(PUBLISHED.length), () => dataBytes(path));
    }
  }

  update() {
    this.#settings.update();
  }

  /** Another view's work would share the worker, and spoil the timings. */
  hide() {
    this.#progress.cancel();
  }

  /** @param {File[]} files */
  async drop(files) {
    this.#fileNotices.clear();
    for (const file of files) {
      await this.#open(file.name, () => readWithin([file], RESULT_LIMIT_MB, file.name));
    }
  }

  /**
   * @param {string} name
   * @param {() => Promise<Uint8Array>} read
   */
  async #open(name, read) {
    try {
      const text = await call("speed.read", { name }, { data: await read() });
      // Two folders may each have a speed.json.
      let free = name;
      for (let copy = 2; free === LIVE || (this.#files.get(free) ?? text) !== text; copy++) {
        free = `${name} (${copy})`;
      }
      this.#files.set(free, text);
    } catch (error) {
      return this.#fileNotices.fail(error);
    }
    await this.#draw();
  }

  /** @param {string} name */
  #remove(name) {
    this.#files.delete(name);
    this.#start.focus();
    return this.#draw();
  }

  async #run() {
    if (this.#start.ariaDisabled) return;
    this.#notices.clear();
    // Not `disabled`, which would take the keyboard's focus away.
    this.#start.ariaDisabled = "true";
    /** The result as far as it has come. @type {{file?: string}} */
    const latest = {};
    try {
      await this.#progress.run("Loading", (signal, report) => this.#time(latest, signal, report));
    } catch (error) {
      const kept = latest.file ? " The cases that were finished are below." : "";
      if (isAbort(error)) this.#notices.show(`Cancelled.${kept}`);
      else this.#notices.fail(error, () => this.#run());
    }
    this.#start.ariaDisabled = null;
    if (!latest.file) return;
    // Drawn only now: drawing would compete with the timing.
    this.#files.delete(LIVE);
    this.#files = new Map([[LIVE, latest.file], ...this.#files]);
    await this.#draw();
  }

  /**
   * @param {{file?: string}} latest
   * @param {AbortSignal} signal
   * @param {import("../../components/progress.js").Report} report
   */
  async #time(latest, signal, report) {
    const { parameters, data } = this.#settings.chosen();
    const keys = await loadChosen();
    if (parameters.scenarios.length === 0 || (keys.length === 0 && !parameters.synthetic)) {
      return this.#notices.show("Choose at least one tokenizer and one scenario.", "warning");
    }
    if (parameters.scenarios.includes("cold-start")) await offerFiles(keys, signal);
    /** @param {{fraction: number, label: string, file?: string} | null} progress */
    const onProgress = (progress) => {
      if (!progress) return;
      latest.file = progress.file;
      report(progress.fraction, progress.label);
    };
    const all = { ...parameters, keys, browser: browserName() };
    latest.file = await call("speed.run", all, { tokenizers: keys, data, signal, onProgress });
  }

  async #draw() {
    this.#exports.hidden = !this.#files.has(LIVE);
    const files = [...this.#files];
    try {
      const drawn = await call("speed.draw", { files }, { channel: "speed.draw" });
      await this.#results.show([...this.#files.keys()], drawn);
    } catch (error) {
      this.#fileNotices.fail(error, () => this.#draw());
    }
  }
}

/**
 * A cold start loads a tokenizer's file again, and Python has kept none.
 * @param {string[]} keys
 * @param {AbortSignal} signal
 */
async function offerFiles(keys, signal) {
  for (const key of keys.filter((one) => !isTeaching(one))) {
    const { data, pattern } = await fileOf(key, () => {});
    await call("speed.offer", { key, pattern }, { data, signal });
  }
}

function browserName() {
  const found = navigator.userAgent.match(/(Firefox|Chrome|Safari)\/(\d+)/);
  return found ? `${found[1]} ${found[2]}` : "a browser";
}

/** @param {HTMLElement} root */
export function mount(root) {
  return new SpeedView(root);
}
