/** The libraries that Python gets only when they are first needed. */

import { build } from "./build.js";
import { call } from "./calls.js";
import { downloadBuilt } from "./download.js";
import { once } from "./once.js";

/** Jinja runs chat templates. The readers of git's rules and of compressed files come with it. */
export function loadJinja() {
  return load("jinja", "what reads chats and data files");
}

/** @param {string} path */
export function isWorkbook(path) {
  return /\.xls[xm](\.(gz|bz2|xz|zstd?))?$/i.test(path);
}

/**
 * Load openpyxl if any of these files takes it.
 * @param {string[]} paths
 */
export async function loadForWorkbooks(paths) {
  if (paths.some(isWorkbook)) await load("openpyxl", "what reads Excel workbooks");
}

/** Pygments lexes the user's own code. The lexemes of the site's code come with the package. */
export function loadPygments() {
  return load("pygments", "what finds the lexemes of code");
}

/**
 * @param {"jinja" | "openpyxl" | "pygments"} name
 * @param {string} what Names it in a message.
 */
function load(name, what) {
  return once(name, async () => {
    const data = await downloadBuilt(build[name], what);
    await call("session.install", {}, { data, keep: name });
  });
}
