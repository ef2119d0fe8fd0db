/** Compare: every chosen tokenizer's stripes for one text, and their figures. */

import { byId } from "../../components/dom.js";
import { exportBar, h, NoticeArea, Progress, toggle } from "../../components/index.js";
import { build, call, isAbort } from "../../runtime/index.js";
import { loadChosen, state } from "../../shell/index.js";
import { Figures } from "./figures.js";
import { Inspector } from "./inspector.js";
import { Pager } from "./pager.js";
import { Rows } from "./rows.js";
import { Source } from "./source.js";
import "./compare.css";

/** By their names in the URL's `show`. */
const SWITCHES = {
  whitespace: "Whitespace",
  ids: "Ids",
  bytes: "Split bytes",
  special: "Special tokens",
  differences: "Differences",
};

/**
 * @param {HTMLElement} root
 * @returns {import("../../shell/views.js").View}
 */
export function mount(root) {
  return new Compare(root);
}

class Compare {
  #source = new Source(() => this.update());
  #rows = new Rows(byId("stripes"));
  #inspector = new Inspector(this.#rows);
  #pager = new Pager(() => this.update());
  #figures = new Figures();
  #notices = new NoticeArea();
  #progress = new Progress();
  #switches = Object.entries(SWITCHES).map(([name, label]) => {
    return { name, ...toggle(label, (on) => turn(name, on)) };
  });
  #root;
  /** Whether Python has drawn yet. */
  #live = false;
  /** The tokenizers that have loaded and not failed since. @type {Set<string>} */
  #usable = new Set();
  /** @type {Promise<void> | undefined} */
  #drawing;
  #outdated = false;
  /** The question that the running or cancelled count belongs to. */
  #counting = "";

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
    const switches = this.#switches.map(({ element }) => element);
    byId("stripes-head").append(h("div", { class: "row switches" }, ...switches));
    const news = [this.#notices.element, this.#progress.element, this.#pager.element];
    byId("stripes").before(h("div", { class: "stack stripes-news" }, ...news));
    const hint = h("p", { class: "hint" }, "Point at a token, or use Tab and the arrow keys.");
    const exports = exportBar("Stripes", (form) => this.#export(form), ["svg", "html", "text"]);
    byId("stripes").after(h("div", { class: "row stripes-foot" }, hint, exports));
    root.append(this.#figures.element);
    if (!isOpening()) this.#rows.showWaiting();
  }

  /** Keystrokes that come while Python draws are answered by one further drawing. */
  update() {
    if (!this.#root.isConnected) return;
    this.#source.show();
    for (const { name, input } of this.#switches) input.checked = shown().includes(name);
    if (!this.#live) this.#rows.setStale(!isOpening() || this.#source.text === null);
    this.#outdated = true;
    this.#drawing ??= this.#drawUntilCurrent();
    return this.#drawing.then(() => this.#figures.settled);
  }

  hide() {
    this.#source.hide();
    this.#inspector.clear();
    this.#figures.stop();
  }

  /** @param {File[]} files */
  drop([file]) {
    return this.#source.open(file);
  }

  async #drawUntilCurrent() {
    do {
      try {
        await this.#draw();
        this.#rows.setStale(false);
      } catch (error) {
        // The shell reports a tokenizer that hangs or fails to load. The others are drawn without it.
        if (this.#usable.delete(Object(error).tokenizer)) this.#outdated = true;
        else this.#notices.fail(error, () => this.update());
      }
    } while (this.#outdated);
    this.#drawing = undefined;
  }

  async #draw() {
    this.#outdated = false;
    const keys = await this.#usableKeys();
    const question = { keys, text: this.#source.text, show: shown() };
    const edited = this.#source.takePosition();
    const typing = edited !== undefined;
    this.#pager.position = edited ?? this.#pager.position;
    const { position } = this.#pager;
    const parameters = { ...question, position, versions: this.#rows.versions(), typing };
    this.#figures.stop();
    const drawn = await call("compare.draw", parameters, { tokenizers: keys });
    this.#live = true;
    this.#rows.show(drawn.rows, drawn.legend);
    this.#inspector.refresh();
    if (this.#outdated) return;
    this.#pager.show(drawn.window);
    /** @type {import("./rows.js").Row[]} */
    const uncounted = drawn.rows.filter((/** @type {any} */ row) => !row.counted);
    if (uncounted.length > 0) return this.#count(uncounted, question.text);
    this.#counting = "";
    this.#progress.cancel();
    this.#notices.clear();
    this.#figures.measure(question, typing, () => {
      if (typing) this.#rows.revealEdits();
      if (drawn.provisional) this.update();
    });
  }

  /** Once the page is live, typing does not wait for a tokenizer that is still downloading. */
  async #usableKeys() {
    const wanted = state.tokenizers;
    const missing = wanted.filter((key) => !this.#usable.has(key));
    const loads = missing.map(async (key) => {
      const [loaded] = await loadChosen([key]);
      if (!loaded || this.#usable.has(key)) return;
      this.#usable.add(key);
      if (this.#live) this.update();
    });
    if (!this.#live) await Promise.all(loads);
    return wanted.filter((key) => this.#usable.has(key));
  }

  /**
   * Count a long text with one more tokenizer, then draw, which leads to the next.
   * @param {import("./rows.js").Row[]} uncounted
   * @param {string | null} text
   */
  #count(uncounted, text) {
    // One that must first learn from the whole text is slow, so it goes last.
    const { key } = uncounted.find((row) => row.edit) ?? uncounted[0];
    const question = JSON.stringify([key, text ?? this.#source.opened, state.teaching]);
    if (question === this.#counting) return;
    this.#counting = question;
    this.#figures.clear();
    this.#notices.clear();
    const again = () => {
      this.#counting = "";
      this.update();
    };
    this.#progress
      .run(`Counting with ${key}`, (signal, onProgress) =>
        call("compare.count", { key, text }, { tokenizers: [key], signal, onProgress }),
      )
      .then(again, (error) => {
        if (question !== this.#counting) return;
        if (isAbort(error)) this.#notices.show("Counting is stopped.", "info", { Resume: again });
        else if (error.tokenizer) again();
        else this.#notices.fail(error, again);
      });
  }

  /** @param {string} form */
  async #export(form) {
    const keys = await loadChosen();
    const parameters = { keys, text: this.#source.text, form, position: this.#pager.position };
    return call("compare.export", parameters, { tokenizers: keys });
  }
}

function shown() {
  return (state.get("show") ?? "").split(",").filter((name) => Object.hasOwn(SWITCHES, name));
}

/**
 * @param {string} name
 * @param {boolean} on
 */
function turn(name, on) {
  const names = [...shown().filter((other) => other !== name), ...(on ? [name] : [])];
  state.set({ show: names.join(",") || undefined });
}

/** Whether the stripes that came with the page are the ones asked for. */
function isOpening() {
  const box = /** @type {HTMLTextAreaElement} */ (byId("text"));
  return state.text === box.defaultValue && String(state.tokenizers) === String(build.opening);
}
