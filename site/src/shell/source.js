/** Opening a text file: into the text box or, if the box can't hold it, in Python in its place. */

import { button } from "../components/controls.js";
import { Decoding } from "../components/decoding.js";
import { byId, h } from "../components/dom.js";
import { fileButton, fileSize, readWithin } from "../components/files.js";
import { NoticeArea, toast } from "../components/notice.js";
import { call } from "../runtime/index.js";
import { state } from "./state.js";

const LIMIT_MIB = 16;
/** A text box that holds more than this makes every keystroke slow. */
const MOST_PASTED_CHARACTERS = 100_000;
const OTHER_ENCODINGS = { "Read as UTF-16": "utf-16", "Read as Windows-1252": "cp1252" };

const box = /** @type {HTMLTextAreaElement} */ (byId("text"));
const notices = new NoticeArea();
const decoding = new Decoding(() => latest && read(latest.file));
const about = h("p");
const banner = h("div", { class: "row open-file" }, about, button("Close the file", close));
/** The file that `decoding` is about, and the text on show since. @type {{file: File, text: string | null} | undefined} */
let latest;
/** How many readings were begun, to tell one from the next. */
let readings = 0;
let pythonHoldsFile = false;
/** How each file that Python held was read. @type {WeakMap<File, Decoding["options"]>} */
const readWith = new WeakMap();
/** @type {WeakSet<File>} */
const pastes = new WeakSet();

export function mountSource() {
  byId("examples").after(fileButton("Open a file", openText));
  box.after(banner, notices.element, decoding.element);
  box.addEventListener("paste", paste);
  state.watch(draw);
  // A file is still on its disk after a reload, but a paste may be the only copy.
  addEventListener("beforeunload", (event) => {
    if (state.file && pastes.has(state.file.source)) event.preventDefault();
  });
}

/** @param {File} file One that was open earlier. */
export function reopen(file) {
  decoding.options = readWith.get(file) ?? decoding.options;
  return read(file);
}

/** @param {File[]} files */
export function openText([file, ...others]) {
  if (others.length > 0) toast(`Only ${file.name} is opened. Languages takes many files.`);
  // An encoding such as Windows-1252 reads any bytes, and would garble the next file unasked.
  decoding.options = { ...decoding.options, encoding: "utf-8" };
  return read(file);
}

/**
 * @param {File} file
 * @param {string} kind The command that saved it.
 */
export function declineResult(file, kind) {
  const ways = "This page has no view for it, and “splitbench report” draws it.";
  const actions = { "Open it as text": () => openText([file]), Dismiss: () => notices.clear() };
  notices.show(`${file.name} is a result of “splitbench ${kind}”. ${ways}`, "warning", actions);
}

function draw() {
  if (latest?.text !== state.text) latest = undefined;
  decoding.element.hidden = !latest;
  box.hidden = state.text === null;
  banner.hidden = !box.hidden;
  if (!pythonHoldsFile || box.hidden) return;
  pythonHoldsFile = false;
  call("session.close_file", {}, { keep: "file" }).catch((error) => notices.fail(error));
}

/** @param {File} file */
async function read(file) {
  const reading = ++readings;
  notices.show(`Reading ${file.name}…`);
  decoding.show([]);
  try {
    const data = await readWithin([file], LIMIT_MIB, file.name);
    if (reading !== readings) return;
    const parameters = { name: file.name, ...decoding.options };
    take(file, reading, await call("session.open_file", parameters, { data, keep: "file" }));
  } catch (error) {
    refuse(file, error);
  }
}

/**
 * @param {File} file
 * @param {number} reading
 * @param {{characters: number, text: string | null, notes: string[]}} opened
 */
function take(file, reading, { characters, text, notes }) {
  notices.clear();
  decoding.show(notes);
  latest = { file, text };
  pythonHoldsFile = text === null;
  if (text !== null) return state.replaceText(text);
  const facts = ` ${fileSize(file.size)}, ${characters.toLocaleString("en")} characters`;
  about.replaceChildren(h("bdi", {}, file.name), h("span", { class: "muted" }, facts));
  readWith.set(file, decoding.options);
  const title = pastes.has(file) ? "the long pasted text" : `the open file, ${file.name}`;
  state.cover({ source: file, title, reading });
}

/**
 * @param {File} file
 * @param {any} error
 */
function refuse(file, error) {
  notices.clear();
  if (!["encoding", "utf16"].includes(error.remedy)) return notices.fail(error);
  latest = { file, text: state.text };
  draw();
  const ways = Object.entries(OTHER_ENCODINGS).map(([label, encoding]) => {
    const again = () => {
      decoding.options = { ...decoding.options, encoding };
      read(file);
    };
    return [label, again];
  });
  const dismiss = () => {
    latest = undefined;
    notices.clear();
    draw();
  };
  notices.show(error.message, "error", { ...Object.fromEntries(ways), Dismiss: dismiss });
}

/** @param {ClipboardEvent} event */
function paste(event) {
  const pasted = event.clipboardData?.getData("text/plain") ?? "";
  if (pasted.length <= MOST_PASTED_CHARACTERS) return;
  event.preventDefault();
  const { value, selectionStart, selectionEnd } = box;
  const parts = [value.slice(0, selectionStart), pasted, value.slice(selectionEnd)];
  const file = new File(parts, "The pasted text");
  pastes.add(file);
  openText([file]);
}

function close() {
  state.cover(undefined);
  box.focus();
}
