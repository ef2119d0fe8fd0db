/** The files that a user chose, as sources for Python to pick from. */

import { call } from "./calls.js";
import { checkSize } from "./hub.js";

/** As in splitbench/formats/files.py. */
const HEAD_BYTES = 4096;
/** A file's place in its model's folder. */
const INSIDE = /\/((additional_chat_templates\/)?[^/]*)$/;

/**
 * Whether Python takes one of some loose files, or of a folder's own, for a tokenizer.
 * @param {File[]} files
 * @param {{settings?: boolean}} [options] Whether a model's template or config counts by itself.
 * @returns {Promise<boolean>}
 */
export async function holdsTokenizer(files, options) {
  const near = files.filter((file) => file.webkitRelativePath.split("/").length <= 2);
  const heads = near.map((file) => file.slice(0, HEAD_BYTES));
  const held = near.map(({ name }, place) => [name, heads[place].size, true]);
  const data = new Uint8Array(await new Blob(heads).arrayBuffer());
  return call("loading.recognize", { held, ...options }, { data });
}

/**
 * A folder stands for one tokenizer. Python says which loose files stand for one each.
 * @param {File[]} files
 * @returns {Promise<import("./calls.js").Source[]>}
 */
export async function tokenizerSources(files) {
  const sources = [];
  for (const folder of new Set(files.map((file) => file.webkitRelativePath.split("/")[0]))) {
    const own = files.filter((file) => file.webkitRelativePath.replace(INSIDE, "") === folder);
    if (folder) {
      sources.push(sourceOf(folder, own));
      continue;
    }
    const chosen = await call("loading.choose", { names: own.map(({ name }) => name) });
    for (const file of own.filter(({ name }) => chosen.includes(name))) {
      // Loose files may come from several places, and so share a name.
      const others = own.filter(({ name }) => name !== file.name);
      sources.push({ ...sourceOf(file.name, [file, ...others]), filename: file.name });
    }
  }
  return sources;
}

/**
 * @param {string} source
 * @param {File[]} files
 * @returns {import("./calls.js").Source}
 */
function sourceOf(source, files) {
  const listing = files.map((file) => INSIDE.exec(file.webkitRelativePath)?.[1] ?? file.name);
  return {
    source,
    listing,
    async read(name, size) {
      const part = files[listing.indexOf(name)].slice(0, size ?? undefined);
      checkSize(name, part.size);
      // A copy, since a File can no longer be read once it has changed on disk.
      return new Blob([await part.arrayBuffer()]);
    },
  };
}
