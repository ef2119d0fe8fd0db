/** Where the text comes from: the text box, or a file too long for it, which Python holds. */

import { byId } from "../../components/dom.js";
import { button, fileButton, fileSize, h, NoticeArea, readWithin } from "../../components/index.js";
import { call } from "../../runtime/index.js";
import { state } from "../../shell/index.js";

const LIMIT_MB = 16;
/** A text box that holds more than this makes every keystroke slow. */
const MOST_PASTED_CHARACTERS = 100_000;
const OTHER_ENCODINGS = { "Read as UTF-16": "utf-16", "Read as Windows-1252": "cp1252" };

export class Source {
  /** How many files were opened, to tell one from the next. */
  opened = 0;
  /** The text box's text when a long file took its place. @type {string | undefined} */
  #covered;
  /** @type {number | undefined} */
  #position;
  #onChange;
  #box = /** @type {HTMLTextAreaElement} */ (byId("text"));
  #notices = new NoticeArea();
  #about = h("p");
  #banner = h(
    "div",
    { class: "row open-file", hidden: true },
    this.#about,
    button("Close the file", () => this.#close()),
  );
  #opener = fileButton("Open a file", ([file]) => this.open(file));

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
    byId("examples").after(this.#opener);
    this.#box.after(this.#banner, this.#notices.element);
    this.#box.addEventListener("paste", (event) => this.#paste(event));
    this.#box.addEventListener("input", () => {
      // Python counts code points, where the caret counts UTF-16 units.
      this.#position = [...this.#box.value.slice(0, this.#box.selectionEnd)].length - 1;
    });
  }

  /** Null stands for the open file. */
  get text() {
    return this.#covered === undefined ? state.text : null;
  }

  /** Where the text was last edited or opened, once. */
  takePosition() {
    const position = this.#position;
    this.#position = undefined;
    return position;
  }

  show() {
    // An example or a link has brought another text.
    if (this.#covered !== undefined && this.#covered !== state.text) this.#release();
    this.#opener.hidden = false;
    this.#box.hidden = this.text === null;
    this.#banner.hidden = this.text !== null;
  }

  hide() {
    this.#opener.hidden = this.#banner.hidden = true;
    this.#box.hidden = false;
    this.#notices.clear();
  }

  /**
   * @param {File} file
   * @param {string} [encoding]
   */
  async open(file, encoding) {
    this.#notices.show(`Reading ${file.name}…`);
    try {
      const data = await readWithin([file], LIMIT_MB, file.name);
      const parameters = { name: file.name, encoding };
      this.#take(file, await call("compare.open_file", parameters, { data, keep: "file" }));
    } catch (error) {
      this.#refuse(file, error);
    }
  }

  /**
   * @param {File} file
   * @param {{characters: number, text: string | null}} read
   */
  #take(file, { characters, text }) {
    this.#notices.clear();
    this.opened += 1;
    this.#position = 0;
    this.#covered = text === null ? state.text : undefined;
    if (text !== null) return state.set({ text });
    const facts = ` ${fileSize(file.size)}, ${characters.toLocaleString("en")} characters`;
    this.#about.replaceChildren(h("bdi", {}, file.name), h("span", { class: "muted" }, facts));
    this.#onChange();
  }

  /**
   * @param {File} file
   * @param {any} error
   */
  #refuse(file, error) {
    this.#notices.clear();
    const wasDecoded = file.size > 0 && file.size <= LIMIT_MB * 2 ** 20;
    if (error.kind !== "input" || !wasDecoded) return this.#notices.fail(error);
    const ways = Object.entries(OTHER_ENCODINGS).map(([label, encoding]) => {
      return [label, () => this.open(file, encoding)];
    });
    const actions = { ...Object.fromEntries(ways), Dismiss: () => this.#notices.clear() };
    this.#notices.show(error.message, "error", actions);
  }

  /** @param {ClipboardEvent} event */
  #paste(event) {
    const pasted = event.clipboardData?.getData("text/plain") ?? "";
    if (pasted.length <= MOST_PASTED_CHARACTERS) return;
    event.preventDefault();
    const { value, selectionStart, selectionEnd } = this.#box;
    const parts = [value.slice(0, selectionStart), pasted, value.slice(selectionEnd)];
    this.open(new File(parts, "The pasted text"));
  }

  #release() {
    this.#covered = undefined;
    this.#position = 0;
    call("compare.close_file", {}, { keep: "file" }).catch((error) => this.#notices.fail(error));
  }

  #close() {
    this.#release();
    this.#onChange();
    this.#box.focus();
  }
}
