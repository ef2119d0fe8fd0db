/** Opening a file of chats: one request, or a data set whose rows are shown one at a time. */

import { h, readWithin } from "../../components/index.js";
import { Failure } from "../../runtime/index.js";
import { parsed, written } from "../../shell/exact-json.js";
import { isMessage } from "../../shell/request.js";

const LIMIT_MIB = 16;
/** As in splitbench/commands/compare/page/chat.py. */
const MOST_CHARACTERS = 2 ** 20;

/**
 * The JSON of each chat in a file. Undefined if neither its name nor its content is JSON's.
 * @param {File} file
 */
export async function chatsIn(file) {
  const isNamed = /\.(jsonl?|ndjson)$/i.test(file.name);
  const text = decoded(await readWithin([file], LIMIT_MIB, file.name));
  if (text === undefined) {
    if (!isNamed) return undefined;
    throw new Failure(
      "input",
      `${file.name} is not UTF-8 text. A request is JSON, saved as UTF-8.`,
    );
  }
  const whole = parsed(text);
  if (Array.isArray(whole) && !whole.some(isMessage) && whole.length > 1)
    return whole.map((row) => written(row));
  if (typeof whole === "object") return [text];
  const lines = text.split(/\r\n?|\n/).filter((line) => line.trim());
  if (typeof parsed(lines[0] ?? "") === "object") return lines;
  return isNamed ? [text] : undefined;
}

export class RowPicker {
  /** @type {string[]} */
  #rows = [];
  #at = 0;
  #name = "";
  #number = h("input", { type: "number", min: 1, "aria-label": "Row" });
  #rest = h("span");
  element = h("p", { class: "row chat-rows", hidden: true }, "Row", this.#number, this.#rest);
  #onRow;

  /**
   * @param {(chat: string) => void} onRow
   * @param {(error: Failure) => void} onError
   */
  constructor(onRow, onError) {
    this.#onRow = onRow;
    this.#number.addEventListener("input", () => {
      const at = this.#number.valueAsNumber - 1;
      if (at === this.#at || this.#rows[at] === undefined) return;
      if (this.#rows[at].length > MOST_CHARACTERS) return onError(tooLong(`Row ${at + 1}`));
      this.#at = at;
      onRow(this.#rows[at]);
    });
    this.#number.addEventListener("change", () => this.#showNumber());
  }

  /** The row on show, as the file has it. */
  get row() {
    return this.#rows[this.#at];
  }

  /** @param {string} [chat] */
  has(chat = "") {
    return this.#rows.includes(chat);
  }

  /** What is open here that a link lacks. */
  get omitted() {
    return this.element.hidden ? [] : [`the other rows of ${this.#name}`];
  }

  /**
   * @param {string} name
   * @param {string[]} rows
   */
  open(name, rows) {
    if (rows[0].length > MOST_CHARACTERS) throw tooLong(`The chat in ${name}`);
    [this.#name, this.#rows, this.#at] = [name, rows, 0];
    this.#number.max = String(rows.length);
    this.#showNumber();
    this.#rest.replaceChildren(`of ${rows.length.toLocaleString("en")} in `, h("bdi", {}, name));
    this.#onRow(this.row);
    this.follow(this.row);
  }

  /** @param {string} chat It has taken the editor's place, and may be no row of the file. */
  follow(chat) {
    const at = chat === this.row ? this.#at : this.#rows.indexOf(chat);
    this.element.hidden = at < 0 || this.#rows.length === 1;
    if (at < 0 || at === this.#at) return;
    this.#at = at;
    this.#showNumber();
  }

  #showNumber() {
    this.#number.valueAsNumber = this.#at + 1;
  }
}

/** @param {string} subject */
function tooLong(subject) {
  const limit = `${MOST_CHARACTERS.toLocaleString("en")} characters`;
  return new Failure("input", `${subject} has over ${limit}. The splitbench command takes more.`);
}

/** @param {Uint8Array} bytes */
function decoded(bytes) {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}
