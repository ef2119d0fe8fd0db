/** The libraries that Python gets only when they are first needed. */

import { build } from "./build.js";
import { call } from "./calls.js";
import { downloadBuilt } from "./download.js";

/** @type {Map<string, Promise<unknown>>} */
const loading = new Map();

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

/**
 * After a failure, loading again tries again.
 * @param {"jinja" | "openpyxl"} name
 * @param {string} what Names it in a message.
 */
function load(name, what) {
  const loaded =
    loading.get(name) ??
    downloadBuilt(build[name], what)
      .then((data) => call("chat.install", {}, { data, keep: name }))
      .catch((error) => {
        loading.delete(name);
        throw error;
      });
  loading.set(name, loaded);
  return loaded;
}
