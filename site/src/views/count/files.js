/** The chosen files, as Python takes them. */

import { dropArea, fileButton, isGits, readWithin } from "../../components/index.js";
import { call, loadForWorkbooks, loadJinja } from "../../runtime/index.js";

const LIMIT_MIB = 128;
const NAMES_SHOWN = 4;
/** What may hold chats, or take a library that comes with Jinja. */
const NOT_PLAIN =
  /(^|\/)[^.]*$|\.(gitignore|(nd)?json|jsonl(ines)?|jl|[ct]sv|xls[xm]|[gx]z|bz2|zstd?)(-0.*)?$/i;

/** @param {File} file */
const pathOf = (file) => file.webkitRelativePath || file.name;

/**
 * Where to drop files and folders, or choose them.
 * @param {(files: File[]) => unknown} take
 */
export function fileArea(take) {
  return dropArea(
    take,
    "Or drop them here: text and code, JSON Lines, JSON, CSV, TSV or Excel. They stay in this browser.",
    fileButton("Choose files", take, { multiple: true }),
    fileButton("Choose a folder", take, { folder: true }),
  );
}

/**
 * The files and folders as the reader chose them.
 * @param {File[]} files
 */
export function namesOf(files) {
  const names = [...new Set(files.map((file) => pathOf(file).split("/")[0]))];
  const more = names.length > NAMES_SHOWN ? ` and ${names.length - NAMES_SHOWN} more` : "";
  return names.slice(0, NAMES_SHOWN).join(", ") + more;
}

/**
 * Every path, with the content of those that git's rules leave in.
 * @param {File[]} chosen
 * @param {AbortSignal} signal
 */
export async function contentsOf(chosen, signal) {
  /** @param {(path: string) => boolean} isNeeded */
  const read = async (isNeeded) => {
    const blobs = chosen.map((file) => (isNeeded(pathOf(file)) ? file : new Blob()));
    const files = chosen.map((file, at) => [pathOf(file), file.size, blobs[at].size]);
    return { files, data: await readWithin(blobs, LIMIT_MIB, "What you chose") };
  };
  if (chosen.some((file) => NOT_PLAIN.test(pathOf(file)))) await loadJinja();
  const { files, data } = await read(isGits);
  const wanted = new Set(await call("count.wanted", { files }, { data, signal }));
  await loadForWorkbooks([...wanted]);
  return read((path) => wanted.has(path) || isGits(path));
}
