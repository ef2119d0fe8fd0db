/** Which of the files that a user chose are tokenizers, and what to call each. */

import { build } from "./build.js";
import { Failure } from "./errors.js";

const SUFFIX = /\.(json|tiktoken|spm|model(\.v\w+)?)$/i;
/** What `save_pretrained` writes beside a tokenizer, and what systems hide there. */
const COMPANION = /^\.|(config|special_tokens_map|added_tokens|vocab|index)\.json$|merges\.txt$/i;

/**
 * A folder stands for one tokenizer and lends it its name. Loose files stand for one each.
 * @param {File[]} files
 * @returns {{file: File, name: string}[]}
 */
export function tokenizerFiles(files) {
  const folders = new Set(files.map(folderOf));
  return [...folders].flatMap((folder) => {
    const own = files.filter((file) => folderOf(file) === folder);
    return folder ? [{ file: inFolder(folder, own), name: folder }] : loose(own);
  });
}

/** @param {File} file */
function folderOf(file) {
  return file.webkitRelativePath.split("/")[0];
}

/** @param {File[]} files */
function loose(files) {
  const likely = files.filter(({ name }) => !COMPANION.test(name));
  // Given a companion alone, Python says which file to give instead.
  return (likely.length > 0 ? likely : files).map((file) => ({ file, name: file.name }));
}

/**
 * @param {string} folder
 * @param {File[]} all
 */
function inFolder(folder, all) {
  const files = all.filter((file) => file.webkitRelativePath.split("/").length === 2);
  for (const usual of build.hubFilenames) {
    const file = files.find(({ name }) => name.toLowerCase() === usual);
    if (file) return file;
  }
  const likely = files.filter(({ name }) => SUFFIX.test(name) && !COMPANION.test(name));
  if (likely.length === 1) return likely[0];
  const problem = likely.length
    ? `may hold several tokenizers: ${likely.map(({ name }) => name).join(", ")}. Choose one.`
    : "holds no tokenizer.json, tekken.json, SentencePiece model or rank file. " +
      'With tokenizers, write one with tokenizer.save("tokenizer.json").';
  throw new Failure("input", `${folder} ${problem}`);
}
