/** Results going out: copying and downloading. */

import { messageOf } from "../runtime/index.js";
import { button } from "./controls.js";
import { h } from "./dom.js";
import { toast } from "./notice.js";

/** Each format's label and file extension. @type {Record<string, [string, string]>} */
const FORMATS = {
  csv: ["CSV", "csv"],
  markdown: ["Markdown", "md"],
  latex: ["LaTeX", "tex"],
  json: ["JSON", "json"],
  text: ["Plain", "txt"],
  svg: ["SVG", "svg"],
  html: ["HTML", "html"],
};

/**
 * A choice of format with a Copy and a Download button.
 * @param {string} name Names the controls and the file.
 * @param {(format: string) => Promise<string>} exported Gives Python's rendering.
 * @param {string[]} [formats]
 */
export function exportBar(name, exported, formats = ["csv", "markdown", "latex", "json"]) {
  const options = formats.map((format) => h("option", { value: format }, FORMATS[format][0]));
  const choice = h("select", { "aria-label": `${name} format` }, ...options);
  /** @param {(text: string, format: string) => unknown} deliver */
  const action = (deliver) => async () => {
    const format = choice.value;
    try {
      await deliver(await exported(format), format);
    } catch (error) {
      toast(messageOf(error));
    }
  };
  const save = action((text, format) => download(name, FORMATS[format][1], text));
  return h(
    "div",
    { class: "exports row", role: "group", "aria-label": `Export ${name}` },
    choice,
    button("Copy", action(copy), "quiet"),
    button("Download", save, "quiet"),
  );
}

/** @param {string} name "Heat map" is saved as splitbench-heat-map. */
export function fileName(name) {
  return `splitbench-${name.toLowerCase().replaceAll(" ", "-")}`;
}

/**
 * @param {string} name
 * @param {string} extension
 * @param {BlobPart} content
 */
export function download(name, extension, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  h("a", { href, download: `${fileName(name)}.${extension}` }).click();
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
