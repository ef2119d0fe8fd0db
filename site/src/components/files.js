/** Files and text going in and out: choosing, dropping, downloading and copying. */

import { button } from "./controls.js";
import { h } from "./dom.js";
import { toast } from "./notice.js";

/**
 * @typedef {(files: File[]) => unknown} OnFiles
 * @typedef {{multiple?: boolean, accept?: string, kind?: string}} FileOptions
 */

/**
 * A button that opens the file chooser.
 * @param {string} label
 * @param {OnFiles} onFiles
 * @param {FileOptions} [options]
 */
export function fileButton(label, onFiles, { multiple, accept, kind } = {}) {
  const input = h("input", { type: "file", hidden: true, multiple, accept });
  input.addEventListener("change", () => {
    const files = [...(input.files ?? [])];
    // Otherwise choosing the same file again would be no change.
    input.value = "";
    if (files.length > 0) onFiles(files);
  });
  const opener = button(label, () => input.click(), kind);
  return h("span", {}, opener, input);
}

/**
 * Let files be dropped on `element`. Dragged text keeps its usual behaviour.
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
      if (type === "drop") onFiles([...event.dataTransfer.files]);
    });
  }
}

/**
 * A dashed area that takes dropped files, with a button for choosing them.
 * @param {string} label The button's.
 * @param {string} hint
 * @param {OnFiles} onFiles
 * @param {FileOptions} [options]
 */
export function dropArea(label, hint, onFiles, options) {
  const chooser = fileButton(label, onFiles, options);
  const area = h("div", { class: "drop-area row" }, chooser, h("span", { class: "hint" }, hint));
  acceptDrops(area, onFiles);
  return area;
}

/**
 * @param {string} filename
 * @param {BlobPart} content
 */
export function download(filename, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  h("a", { href, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {string} text
 * @returns {Promise<boolean>} Whether the browser allowed it; a toast says so too.
 */
export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    toast("Copied");
    return true;
  } catch {
    toast("The browser refused to copy. Select the text, or download it.");
    return false;
  }
}

/** @param {number} bytes */
export function fileSize(bytes) {
  return bytes < 2 ** 20 ? `${Math.ceil(bytes / 1024)} kB` : `${(bytes / 2 ** 20).toFixed(1)} MB`;
}
