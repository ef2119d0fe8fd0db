/**
 * The Speed view: run the scenarios in this browser, and draw saved results beside them.
 *
 * @title Speed
 * @lede Time each tokenizer, here in your browser.
 * @place 30
 * @opens speed
 * @parameters scenarios thorough synthetic had
 */

import {
  button,
  card,
  dropArea,
  fileButton,
  h,
  NoticeArea,
  readWithin,
  Task,
} from "../../components/index.js";
import { unlessAborted } from "../../runtime/calls.js";
import { call, dataBytes, dataNames } from "../../runtime/index.js";
import { fileOf, isTeaching } from "../../runtime/tokenizers.js";
import { loadChosen, state } from "../../shell/index.js";
import { Results } from "./results.js";
import { Settings, unusedSettings } from "./settings.js";
import "./speed.css";

const LIVE = "this browser";
const PUBLISHED = "results/speed/";
const RESULT_LIMIT_MIB = 16;
/** What no address holds. Its parameter `had` lists these, so that a reader is told of them. */
const UNLINKED = {
  text: "a text file, without which a run is timed on pseudo-English",
  run: "timings from a browser",
  file: "result files",
};

class SpeedView {
  /** The results on show, by name. @type {Map<string, import("./results.js").Run>} */
  #files = new Map();
  #linkNotices = new NoticeArea();
  #fileNotices = new NoticeArea();
  #task = new Task();
  #settings = new Settings(this.#task.notices, () => this.#record());
  #results = new Results((name) => this.#remove(name));
  #start = button("Run", () => this.#run(), "primary");

  /** @param {HTMLElement} root */
  constructor(root) {
    const hint =
      "Or drop them here. To set other engines, such as tiktoken and gigatoken, beside splitbench, run “splitbench speed -t smollm3 --engines -o speed.json”.";
    /** @param {File[]} files */
    const open = (files) => this.drop(files);
    const chooser = fileButton("Open saved results", open, { multiple: true, accept: ".json" });
    const actions = h("div", { class: "row speed-actions" }, this.#start);
    const parts = [this.#settings.element, actions, this.#task.element];
    root.append(
      this.#linkNotices.element,
      card("What to time", null, ...parts),
      dropArea(open, hint, chooser),
      this.#fileNotices.element,
      this.#results.element,
    );
    for (const path of dataNames(PUBLISHED)) {
      this.#open(path.slice(PUBLISHED.length), "site", () => dataBytes(path));
    }
  }

  update() {
    this.#settings.update();
    const [had, has] = [state.get("had")?.split(",") ?? [], this.#unlinked()];
    const lost = Object.entries(UNLINKED).filter(
      ([key]) => had.includes(key) && !has.includes(key),
    );
    const unused = unusedSettings();
    const said = [
      lost.length > 0 &&
        `No link or reload keeps what this view had: ${lost.map(([, what]) => what).join("; ")}.`,
      unused.length > 0 && `Not a setting of this view, so not used: ${unused.join(", ")}.`,
    ].filter(Boolean);
    if (said.length > 0) this.#linkNotices.show(said.join(" "), "warning");
    else this.#linkNotices.clear();
    if (!has.every((key) => had.includes(key))) this.#record(had);
  }

  omitted() {
    const { text } = this.#settings;
    const own = [...this.#files].filter(([, { from }]) => from !== "site").map(([name]) => name);
    return [
      ...(text ? [`your text (${text.filename})`] : []),
      ...(own.length > 0 ? [`the results on show (${own.join(", ")})`] : []),
    ];
  }

  /** The keys of UNLINKED that the view has now. */
  #unlinked() {
    /** @type {string[]} */
    const from = [...this.#files.values()].map((run) => run.from);
    return Object.keys(UNLINKED).filter((key) =>
      key === "text" ? this.#settings.text : from.includes(key),
    );
  }

  /** @param {string[]} [earlier] What the address is to go on naming. */
  #record(earlier = []) {
    state.set({ had: [...new Set([...earlier, ...this.#unlinked()])].join(",") || undefined });
  }

  /** Another view's work would share the worker, and spoil the timings. */
  hide() {
    this.#task.cancel();
  }

  /** @param {File[]} files */
  async drop(files) {
    this.#fileNotices.clear();
    for (const file of files) {
      await this.#open(file.name, "file", () => readWithin([file], RESULT_LIMIT_MIB, file.name));
    }
  }

  /**
   * @param {string} name
   * @param {"file" | "site"} from
   * @param {() => Promise<Uint8Array>} read
   */
  async #open(name, from, read) {
    try {
      const options = { data: await read() };
      const { file: text } = await call("results.read", { name, kinds: ["speed"] }, options);
      this.#files.set(this.#freeName(name, text), { text, from });
      if (from === "file") this.#record();
    } catch (error) {
      return this.#fileNotices.fail(error);
    }
    await this.#draw();
  }

  /**
   * No result takes another's place: two folders may each have a speed.json.
   * @param {string} name
   * @param {string} text
   */
  #freeName(name, text) {
    let free = name;
    for (let copy = 2; (this.#files.get(free)?.text ?? text) !== text; copy++) {
      free = `${name} (${copy})`;
    }
    return free;
  }

  /** @param {string} name */
  #remove(name) {
    this.#files.delete(name);
    this.#record();
    this.#start.focus();
    return this.#draw();
  }

  async #run() {
    if (this.#start.ariaDisabled) return;
    // Not `disabled`, which would take the keyboard's focus away.
    this.#start.ariaDisabled = "true";
    const task = this.#task;
    const onCancel = () =>
      task.notices.show(
        task.partial ? "Cancelled. The cases that were finished are below." : "Cancelled.",
      );
    let whole = "";
    await task.run(
      async (run) => {
        whole = await this.#time(run);
      },
      { label: "Loading", again: () => this.#run(), onCancel },
    );
    this.#start.ariaDisabled = null;
    const text = whole || task.partial;
    if (!text) return;
    // Drawn only now: drawing would compete with the timing.
    this.#files = new Map([[this.#freeName(LIVE, text), { text, from: "run" }], ...this.#files]);
    this.#record();
    await this.#draw();
  }

  /** @param {import("../../components/task.js").Run} run */
  async #time({ signal, onProgress }) {
    const { parameters, data } = this.#settings.chosen();
    const keys = await unlessAborted(loadChosen(), signal);
    if (parameters.scenarios.length === 0 || (keys.length === 0 && !parameters.synthetic)) {
      return this.#task.notices.show("Choose at least one tokenizer and one scenario.", "warning");
    }
    if (parameters.scenarios.includes("cold-start")) await offerFiles(keys, signal);
    const all = { ...parameters, keys, browser: browserName() };
    return call("speed.run", all, { tokenizers: keys, data, signal, onProgress });
  }

  async #draw() {
    try {
      await this.#results.show([...this.#files]);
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
    const { data, pattern, listing = [] } = await fileOf(key, () => {});
    if (listing.length > 1) continue; // as in the command, a cold start is timed on one file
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
