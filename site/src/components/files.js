/** Files coming in: choosing, dropping and reading them. A folder arrives as the files in it. */

import { Failure } from "../runtime/index.js";
import { button } from "./controls.js";
import { h } from "./dom.js";
import { toast } from "./notice.js";

/** @typedef {(files: File[]) => unknown} OnFiles */

const MB = 1e6;
const RESULT_START = /^\s*\{\s*"format":\s*\d+,\s*"kind":\s*"([a-z]+)"/;

/**
 * A button that opens the file chooser.
 * @param {string} label
 * @param {OnFiles} onFiles
 * @param {{multiple?: boolean, accept?: string, folder?: boolean}} [options]
 */
export function fileButton(label, onFiles, { multiple, accept, folder: webkitdirectory } = {}) {
  const input = h("input", { type: "file", hidden: true, multiple, accept, webkitdirectory });
  input.addEventListener("change", () => {
    const files = [...(input.files ?? [])];
    // Otherwise choosing the same file again would be no change.
    input.value = "";
    if (files.length > 0) onFiles(files);
  });
  const opener = button(label, () => input.click());
  return h("span", {}, opener, input);
}

/**
 * Let files and folders be dropped on `element`. Dragged text keeps its usual behaviour.
 * @param {HTMLElement} element
 * @param {OnFiles} onFiles
 */
export function acceptDrops(element, onFiles) {
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    element.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      element.classList.toggle("dropping", type === "dragover");
      if (type !== "drop") return;
      droppedFiles(event.dataTransfer).then(
        (files) => (files.length > 0 ? onFiles(files) : toast("That folder holds no files.")),
        () => toast("The browser could not read that folder."),
      );
    });
  }
}

/**
 * A dashed area that takes drops.
 * @param {OnFiles} onFiles
 * @param {string} hint
 * @param {...HTMLElement} controls The ways for those who don't drag.
 */
export function dropArea(onFiles, hint, ...controls) {
  const note = h("span", { class: "hint" }, hint);
  const area = h("div", { class: "drop-area row" }, ...controls, note);
  acceptDrops(area, onFiles);
  return area;
}

/**
 * Whether a file says what git ignores or tracks. Python needs these before it can choose the rest.
 * @param {string} path
 */
export function isGitFile(path) {
  return /(^|\/)\.git(ignore|\/(info\/exclude|index|sharedindex\.\w+))$/.test(path);
}

/**
 * The command that saved the first file, if all start as splitbench/jobs/result.py writes a result.
 * @param {File[]} files
 */
export async function resultKind(files) {
  let first = "";
  for (const file of files) {
    const kind = RESULT_START.exec(await file.slice(0, 200).text())?.[1];
    if (!kind) return "";
    first ||= kind;
  }
  return first;
}

/**
 * The bytes of some files, end to end. Past the limit they are refused before any is read.
 * @param {Blob[]} files
 * @param {number} limitMib
 * @param {string} subject Names the files in the message.
 */
export async function readWithin(files, limitMib, subject) {
  const whole = new Blob(files);
  if (whole.size <= limitMib * 2 ** 20) return new Uint8Array(await whole.arrayBuffer());
  const way = "Use a sample, or the splitbench command, which takes far more.";
  throw new Failure("input", `${subject} is larger than the limit of ${limitMib} MiB. ${way}`);
}

/** @param {number} bytes */
export function fileSize(bytes) {
  return bytes < MB ? `${Math.ceil(bytes / 1000)} kB` : `${(bytes / MB).toFixed(1)} MB`;
}

/** @param {DataTransfer} transfer It is emptied once its event is over, so it is read at once. */
async function droppedFiles(transfer) {
  const found = [...transfer.items].map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? filesIn(entry) : (item.getAsFile() ?? []);
  });
  return (await Promise.all(found)).flat();
}

/**
 * Each file gets the `webkitRelativePath` that the folder chooser would have given it.
 * @param {FileSystemEntry} entry
 * @returns {Promise<File[]>}
 */
async function filesIn(entry) {
  if (entry.isFile) {
    const source = /** @type {FileSystemFileEntry} */ (entry);
    const file = await new Promise((resolve, reject) => source.file(resolve, reject));
    return [Object.defineProperty(file, "webkitRelativePath", { value: entry.fullPath.slice(1) })];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const files = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return files.flat();
    files.push(...(await Promise.all(batch.filter(isUsed).map(filesIn))));
  }
}

/**
 * A hidden folder may hold thousands of files. Only a view that says so has a use for them.
 * @param {FileSystemEntry} entry
 */
function isUsed({ name, fullPath }) {
  if (isGitFile(fullPath) || /\/\.git(\/info)?$/.test(fullPath)) return true;
  if (fullPath.includes("/.git/")) return false;
  return name[0] !== "." || Boolean(document.querySelector("[data-takes-hidden-files]"));
}
