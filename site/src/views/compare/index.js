/**
 * Compare: every chosen tokenizer's stripes for one text, and their figures.
 *
 * @title Compare
 * @lede Start here: see how tokenizers cut a text.
 * @place 10
 * @editor
 * @parameters show price context
 */

import { byId } from "../../components/dom.js";
import { exportBar, h, NoticeArea, Task, toggle } from "../../components/index.js";
import { Pager } from "../../components/pager.js";
import { build, call, loadJinja } from "../../runtime/index.js";
import { parsed } from "../../shell/exact-json.js";
import { amount, loadChosen, SWITCHES, state } from "../../shell/index.js";
import { ChatMode } from "./chat.js";
import { Chunks } from "./chunks.js";
import { Figures } from "./figures.js";
import { Inspector } from "./inspector.js";
import { Rows } from "./rows.js";
import "./compare.css";

/** A template writes its own special tokens, and each prompt is another text. */
const ONLY_FOR_TEXT = ["special", "differences"];

/**
 * @param {HTMLElement} root
 * @returns {import("../../shell/views.js").View}
 */
export function mount(root) {
  return new Compare(root);
}

class Compare {
  /** Where the text was last edited or opened, until that is drawn. @type {number | undefined} */
  #edited;
  #file = state.file;
  #rows = new Rows(byId("stripes"), (key, position) => this.#jumpTo(key, position));
  #inspector = new Inspector(this.#rows);
  #pager = new Pager(() => this.update());
  #figures = new Figures();
  #chunks = new Chunks();
  #chat = new ChatMode();
  #notices = new NoticeArea();
  #counting = new Task();
  #switches = Object.entries(SWITCHES).map(([name, label]) => {
    return { name, ...toggle(label, (on) => state.setInList("show", name, on)) };
  });
  #root;
  /** Whether Python has drawn yet. */
  #live = false;
  /** The tokenizers that have loaded and not failed since. @type {Set<string>} */
  #usable = new Set();
  /** @type {Promise<void> | undefined} */
  #drawing;
  #outdated = false;
  /** The context size whose cuts the rows were last scrolled to. @type {number | undefined} */
  #revealed;
  /** The row whose cut was asked for, until that is drawn. @type {string | undefined} */
  #jumping;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
    const switches = this.#switches.map(({ element }) => element);
    byId("stripes-head").append(h("div", { class: "row switches" }, ...switches));
    const news = [this.#notices.element, this.#counting.element, this.#pager.element];
    byId("stripes").before(h("div", { class: "stack stripes-news" }, ...news));
    const hint = h("p", { class: "hint" }, "Point at a token, or use Tab and the arrow keys.");
    const exports = exportBar("Stripes", (form) => this.#export(form), ["svg", "html", "text"]);
    byId("stripes").after(h("div", { class: "row stripes-foot" }, hint, exports));
    root.append(this.#figures.element, this.#chunks.element);
    if (!isOpening()) this.#rows.showWaiting();
    const box = /** @type {HTMLTextAreaElement} */ (byId("text"));
    const noteEdit = () => {
      // Python counts code points, where the caret counts UTF-16 units.
      this.#edited = [...box.value.slice(0, box.selectionEnd)].length - 1;
    };
    // Before the editor's own listener, which starts the drawing.
    box.addEventListener("input", noteEdit, { capture: true });
  }

  /** Keystrokes that come while Python draws are answered by one further drawing. */
  update() {
    if (!this.#root.isConnected) return;
    if (this.#file !== state.file) this.#edited = 0;
    this.#file = state.file;
    for (const { name, input, element } of this.#switches) {
      input.checked = state.switches.includes(name);
      element.hidden = state.chat !== undefined && ONLY_FOR_TEXT.includes(name);
    }
    this.#rows.element.classList.toggle("prompts", state.chat !== undefined);
    const editing = this.#chat.update(true);
    if (!this.#live) this.#rows.setStale(!isOpening());
    this.#outdated = true;
    this.#drawing ??= this.#drawUntilCurrent();
    return Promise.all([this.#drawing, editing]).then(() => this.#figures.settled);
  }

  omitted() {
    return (state.chat !== undefined && this.#chat.editor?.omitted) || [];
  }

  /** Beside a chat, a dropped file may be a request. */
  get drop() {
    const { editor } = this.#chat;
    return state.chat === undefined ? undefined : editor?.open.bind(editor);
  }

  hide() {
    this.#chat.update(false);
    this.#inspector.clear();
    this.#figures.stop();
    this.#chunks.stop();
  }

  /**
   * @param {string} key
   * @param {number} position
   */
  #jumpTo(key, position) {
    this.#pager.position = position;
    this.#jumping = key;
    this.update();
  }

  /**
   * @param {number | undefined} context
   * @param {boolean} allFound Whether no row is still looking for its cut.
   */
  #revealCuts(context, allFound = true) {
    if (this.#jumping || context !== this.#revealed) this.#rows.revealCuts(this.#jumping);
    this.#jumping = undefined;
    if (allFound) this.#revealed = context;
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
    const context = amount("context");
    this.#chunks.stop();
    if (state.request !== undefined) return this.#drawChat({ keys, chat: state.request }, context);
    const question = { keys, text: state.text, show: state.switches };
    const edited = this.#edited;
    this.#edited = undefined;
    const typing = edited !== undefined;
    this.#pager.position = edited ?? this.#pager.position;
    const { position } = this.#pager;
    const parameters = { ...question, position, versions: this.#rows.versions(), typing, context };
    this.#figures.stop();
    const drawn = await call("compare.draw", parameters, { tokenizers: keys });
    this.#live = true;
    this.#rows.show(drawn.rows, drawn.legend);
    this.#inspector.refresh();
    if (this.#outdated) return;
    this.#pager.show(drawn.window);
    /** @type {import("./rows.js").Row[]} */
    const uncounted = drawn.rows.filter((/** @type {any} */ row) => !row.counted);
    this.#revealCuts(context, uncounted.length === 0);
    if (uncounted.length > 0) return void this.#count(uncounted, question.text, context);
    this.#counting.reset();
    this.#notices.clear();
    this.#figures.measure(question, typing, () => {
      if (typing) this.#rows.revealEdits();
      if (drawn.provisional) this.update();
      else this.#chunks.show(this.#rows.over(), question.text, context);
    });
  }

  /**
   * @param {{keys: string[], chat: string}} question
   * @param {number | undefined} context
   */
  async #drawChat(question, context) {
    this.#chunks.clear();
    this.#counting.reset();
    this.#figures.stop();
    if (parsed(question.chat) === undefined) {
      this.#rows.show([], "", true);
      this.#inspector.refresh();
      this.#figures.clear();
      this.#pager.show({ start: 0, size: 1, length: 0 });
      return this.#notices.show("There is no prompt until the JSON above is mended.", "warning");
    }
    await loadJinja().catch((error) => {
      this.#rows.show([], "", true);
      this.#figures.clear();
      throw error;
    });
    const { position } = this.#pager;
    const shown = { show: state.switches, position, versions: this.#rows.versions(), context };
    const drawn = await call(
      "compare.chat.draw",
      { ...question, ...shown },
      { tokenizers: question.keys },
    );
    this.#live = true;
    this.#rows.show(drawn.rows, drawn.legend, drawn.notes.length > 0);
    this.#inspector.refresh();
    if (!this.#outdated) {
      this.#pager.show(drawn.window);
      this.#revealCuts(context);
    }
    if (drawn.notes.length > 0) this.#notices.show(drawn.notes.join("\n"), "warning");
    else this.#notices.clear();
    if (drawn.rows.length > 0) this.#figures.measure(question, true, () => {});
    else this.#figures.clear();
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
   * @param {number | undefined} context
   */
  async #count(uncounted, text, context) {
    // One that must first learn from the whole text is slow, so it goes last.
    const { key } = uncounted.find((row) => row.edit) ?? uncounted[0];
    const task = this.#counting;
    if (!task.setInputs([key, text ?? state.file, state.teaching, context])) return;
    this.#chunks.clear();
    this.#figures.clear();
    this.#notices.clear();
    const again = () => {
      task.reset();
      this.update();
    };
    const ending = await task.run(
      (run) => call("compare.count", { key, text, context }, { tokenizers: [key], ...run }),
      {
        label: `Counting with ${key}`,
        onCancel: () => task.notices.show("Counting is stopped.", "info", { Resume: again }),
        onError: (error) => (error.tokenizer ? again() : task.notices.fail(error, again)),
      },
    );
    if (ending === "done") again();
  }

  /** @param {string} form */
  async #export(form) {
    const keys = await loadChosen();
    const { position } = this.#pager;
    const { request: chat, text } = state;
    const parameters = { keys, show: state.switches, form, position, context: amount("context") };
    const options = { tokenizers: keys };
    if (chat === undefined) return call("compare.text.export", { ...parameters, text }, options);
    await loadJinja();
    return call("compare.chat.export", { ...parameters, chat }, options);
  }
}

/** Whether the stripes that came with the page are the ones asked for. */
function isOpening() {
  const box = /** @type {HTMLTextAreaElement} */ (byId("text"));
  return (
    state.chat === undefined &&
    state.text === box.defaultValue &&
    String(state.tokenizers) === String(build.opening)
  );
}
