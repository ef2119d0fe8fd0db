/** Running an audit or a diff, showing it, and opening a saved one. */

import { FilePicker, namesOf, pathOf, readResult } from "../../components/file-picker.js";
import {
  button,
  card,
  fileButton,
  focusIn,
  h,
  resultKind,
  spelled,
  Task,
  toast,
} from "../../components/index.js";
import { ResultView } from "../../components/result.js";
import { unlessAborted } from "../../runtime/calls.js";
import { call, holdsTokenizer, loadJinja, messageOf } from "../../runtime/index.js";
import { linkedName } from "../../runtime/tokenizers.js";
import { loadChosen, state } from "../../shell/index.js";
import { Boxes } from "./boxes.js";
import { Intake } from "./intake.js";
import { areNamesakes, handOver, isAwaited, kindOnShow, pointAt, subjects } from "./subjects.js";

/** A column's name is typed a letter at a time. */
const PAUSE_MS = 300;
const CORPUS_USES = new Map([
  ["audit", "They show which tokens are never used."],
  ["diff", "They are tried on both sides."],
]);
const DROP = "Drop text, JSON Lines or CSV files here. They stay in this browser.";
/** By the value of the parameter `tried`. */
const LEFT_BEHIND = new Map([
  ["corpus", "No link or reload keeps your texts, so this is without them. Choose them again."],
  ["saved", "No link or reload keeps a saved result, so this one is made anew."],
]);

export class Checks {
  /** How many of the tokenizers that were asked for did not load. */
  #lacking = 0;
  /** Each kind's latest result file, and what was asked. @type {Map<string, [string, string]>} */
  #latest = new Map();
  /** @type {{name: string, kind: string, file: string} | undefined} */
  #saved;
  #openings = 0;
  #boxes = new Boxes({
    onFiles: (files, slot) => this.#takeTokenizers(files, slot),
    onPick: (keys, slot) => this.#pick(keys, slot),
  });
  #intake = new Intake(() => state.set({}));
  #corpus = new FilePicker({
    onFiles: (files) => this.drop(files, true),
    onChange: () => {
      this.#intake.clear();
      state.set({ tried: this.#tried });
    },
  });
  #texts = h(
    "div",
    { class: "stack", role: "group", "aria-label": "Your texts" },
    h("h3", {}, "Your texts (optional)"),
    this.#corpus.element,
    this.#corpus.settings,
  );
  #inputs = h("div", { class: "stack" }, this.#boxes.element, this.#texts);
  #source = h("div", { class: "row" });
  /** @type {Record<string, ResultView>} */
  #views = { audit: new ResultView("Audit"), diff: new ResultView("Diff") };
  #results = h("div");
  #task = new Task({
    againLabel: "Run again",
    results: this.#results,
    clear: () => this.#results.replaceChildren(),
  });
  element = h(
    "div",
    { class: "stack" },
    card(
      "What to check",
      fileButton("Open a saved result", (files) => this.open(files), { accept: ".json" }),
      this.#inputs,
      this.#source,
    ),
    this.#intake.element,
    this.#task.element,
    this.#results,
  );

  async update() {
    const kind = kindOnShow();
    if (state.get("tried") !== "saved") this.#saved = undefined;
    const saved = this.#saved;
    if (saved && saved.kind !== kind) return this.#close();
    const { version, files, reading } = this.#corpus;
    this.#boxes.update();
    this.#corpus.hint = `${CORPUS_USES.get(kind)} ${DROP}`;
    this.#corpus.settings.hidden = files.length === 0;
    this.#inputs.hidden = Boolean(saved);
    this.#source.hidden = !saved;
    const wanted = subjects();
    // A linked name tells a file from an earlier one of the same name. It is also all that
    // is known of the file until the store is read, and the check must start again with its key.
    const names = [wanted, wanted.map(linkedName)];
    const inputs = [names, state.teaching, files.length > 0 && [version, reading]];
    const asked = JSON.stringify([kind, saved ? this.#openings : inputs]);
    if (this.#intake.withholds(asked)) return this.#task.reset();
    if (this.#task.setInputs(asked)) return this.#start(kind, wanted, asked);
    // One that failed to load may since have been tried again.
    const lacking = this.#lacking && wanted.length - (await loadChosen(wanted)).length;
    if (lacking < this.#lacking && this.#task.hasInputs(asked)) this.#start(kind, wanted, asked);
  }

  /** Work that nobody looks at is given up, and begun again on return. */
  hide() {
    if (this.#task.running) this.#task.reset();
  }

  omitted() {
    const saved = this.#saved;
    if (saved) return [`the saved ${saved.kind} on show (${saved.name})`];
    const { names } = this.#corpus;
    return names ? [`your texts (${names}) and what was found in them`] : [];
  }

  /**
   * Take files that came to no tokenizer's box. A tokenizer is never read as text.
   * @param {File[]} files
   * @param {boolean} [asTexts] Whether they came to the box for texts.
   */
  async drop(files, asTexts = false) {
    if ((await resultKind(files)) || (await holdsTokenizer(files, { settings: true })))
      return this.#takeTokenizers(files);
    if (asTexts) return this.#corpus.set(files);
    this.#intake.clear();
    this.#intake.refuse(`No tokenizer was found in ${spelled(namesOf(files.map(pathOf), 4))}.`, {
      "Use as texts": () => this.#corpus.set(files),
    });
  }

  /**
   * @param {string[]} keys What the reader picked outside the view.
   * @param {string} [replaced]
   */
  choosing(keys, replaced) {
    this.#intake.clear();
    if (replaced) state.set(handOver(replaced, keys[0]));
    else if (!keys.some(isAwaited)) this.#check(keys, undefined, false);
  }

  /**
   * @param {File[]} files Tokenizers, unless they are a saved result.
   * @param {import("./subjects.js").Slot} [slot]
   */
  async #takeTokenizers(files, slot) {
    if (await resultKind(files)) return this.open(files);
    this.#intake.take(files, (keys) => {
      // Those that a link was waiting for have their places already.
      const unplaced = keys.filter(
        (key) => slot || !(state.tokenizers.includes(key) || isAwaited(key)),
      );
      if (unplaced.length > 0) this.#check(unplaced, slot, true);
    });
  }

  /**
   * @param {string[]} keys
   * @param {import("./subjects.js").Slot} [slot]
   */
  #pick(keys, slot) {
    this.#intake.clear();
    this.#check(keys, slot, false);
  }

  /**
   * @param {string[]} keys
   * @param {import("./subjects.js").Slot | undefined} slot
   * @param {boolean} areNew Whether they were just read, and so may be mended files.
   */
  #check(keys, slot, areNew) {
    const [before, changes] = [subjects(), pointAt(keys, slot)];
    // Without a digest, a key may have come to mean another file.
    if (areNew) this.#latest.clear();
    state.choose([...state.tokenizers, ...keys]);
    state.set({ ...changes, ...(this.#saved && { tried: this.#tried }) });
    const outdated = before.filter(
      (old) => areNew && !subjects().includes(old) && keys.some((key) => areNamesakes(key, old)),
    );
    if (outdated.length !== 1) return;
    // The other kind of check is to have the mended file too.
    const mended = keys.filter((key) => areNamesakes(key, outdated[0]));
    state.set(handOver(outdated[0], mended[0]));
    state.choose(state.tokenizers.filter((key) => key !== outdated[0]));
  }

  get #tried() {
    return this.#corpus.files.length > 0 ? "corpus" : undefined;
  }

  /** Put away the saved result, or the notice of what a link left behind. */
  #close() {
    if (this.element.contains(document.activeElement)) focusIn(this.element);
    this.#task.notices.clear();
    state.set({ tried: this.#tried });
  }

  /**
   * @param {string} kind
   * @param {string[]} wanted
   * @param {string} asked
   */
  #start(kind, wanted, asked) {
    this.#lacking = 0;
    const saved = this.#saved;
    const [before, latest] = this.#latest.get(kind) ?? [];
    const known = saved?.file ?? (before === asked ? latest : undefined);
    const pauseMs = !known && this.#corpus.files.length > 0 ? PAUSE_MS : 0;
    this.#task.run(
      async (run) => {
        const file = known ?? (await this.#measure(kind, wanted, run));
        if (!file) return;
        if (!saved && !this.#lacking) this.#latest.set(kind, [asked, file]);
        await this.#show(kind, file, run.signal);
      },
      { label: "Reading", pauseMs },
    );
  }

  /**
   * @param {string} kind
   * @param {string[]} wanted
   * @param {import("../../components/task.js").Run} run
   * @returns {Promise<string | undefined>} The result file, unless there is nothing to check.
   */
  async #measure(kind, wanted, run) {
    const { signal } = run;
    const { files, reading } = this.#corpus;
    const keys = await unlessAborted(loadChosen(wanted), signal);
    this.#lacking = wanted.length - keys.length;
    const fewest = kind === "diff" ? "two tokenizers" : "a tokenizer";
    if (keys.length < (kind === "diff" ? 2 : 1)) {
      return void this.#task.notices.show(`Choose ${fewest} above, or drop your own there.`);
    }
    const options = { ...run, tokenizers: keys };
    if (await call("session.has_templates", { keys }, options))
      await unlessAborted(loadJinja(), signal);
    const corpus = files.length > 0 ? await this.#corpus.read(signal) : undefined;
    const parameters = { keys, ...reading, files: corpus?.files };
    return call(`${kind}.run`, parameters, { ...options, data: corpus?.data });
  }

  /**
   * @param {string} kind
   * @param {string} file
   * @param {AbortSignal} signal
   */
  async #show(kind, file, signal) {
    await this.#views[kind].show(file, signal);
    this.#results.replaceChildren(this.#views[kind].element);
    const isHere = this.#saved || this.#corpus.files.length > 0;
    const leftBehind = !isHere && LEFT_BEHIND.get(state.get("tried") ?? "");
    if (leftBehind) this.#task.notices.show(leftBehind, "info", { Dismiss: () => this.#close() });
  }

  /** @param {File[]} files Saved results, of which it shows the first. */
  async open([chosen, ...others]) {
    if (others.length > 0) toast(`This view shows one result at a time: ${chosen.name}.`);
    const { name } = chosen;
    try {
      const { kind, file } = await readResult(chosen, Object.keys(this.#views));
      this.#saved = { name, kind, file };
      this.#openings++;
      const close = button("Close", () => this.#close(), "quiet");
      this.#source.replaceChildren(h("p", { class: "file-names" }, spelled(name)), close);
      this.#intake.clear();
      state.set({ check: kind, tried: "saved" });
    } catch (error) {
      this.#intake.clear();
      this.#intake.refuse(messageOf(error));
    }
  }
}
