/**
 * Choosing the files and folders that a view reads, and reading them. The URL never has them.
 *
 * It is not in index.js, since the first view would then have to download it.
 */

import { call, loadForWorkbooks, loadJinja } from "../runtime/index.js";
import { ChosenFiles, pathOf } from "./chosen-files.js";
import { h } from "./dom.js";
import { dropArea, fileButton, isGitFile, readWithin, resultKind } from "./files.js";
import { ReadingSettings } from "./reading-settings.js";

export { namesOf, pathOf } from "./chosen-files.js";

const DATA_LIMIT_MIB = 128;
/** The most that a saved result may have, as for the command. */
export const RESULT_LIMIT_MIB = 64;
const WHAT_IS_READ = "The text in what you chose";
const HINT =
  "Or drop them here: text and code, JSON Lines, JSON, CSV, TSV or Excel. They stay in this browser.";
/** What may hold chats, or take a library that comes with Jinja. */
const NEEDS_JINJA =
  /(^|\/)[^.]*$|\.(gitignore|(nd)?json|jsonl(ines)?|jl|[ct]sv|xls[xm]|[gx]z|bz2|zstd?)(-0.*)?$/i;

/**
 * @typedef {object} SavedResults
 * @property {string} kind The command that saves them.
 * @property {import("./notice.js").NoticeArea} notices For the refusal of a wrong one.
 *
 * @typedef {object} PickerOptions
 * @property {SavedResults} [results] One of these is opened in the place of the files.
 * @property {(files: File[]) => unknown} [onFiles] Takes the place of `take`, for a view that
 *   decides for itself what the chosen files are.
 * @property {import("./reading-settings.js").OwnSettings} [own] They too go when the files do.
 * @property {HTMLElement[]} [fields] The view's own, to stand beside Columns.
 * @property {(column: HTMLElement, others: HTMLElement[]) => HTMLElement[]} [layout] Of the
 *   settings, for a view that has its own.
 */

export class FilePicker extends ChosenFiles {
  #results;
  #area;
  #settings;

  /** @param {PickerOptions & import("./chosen-files.js").ListOptions} options */
  constructor({
    results,
    onFiles = (files) => this.take(files),
    own = {},
    fields = [],
    layout = (column, others) => [h("div", { class: "file-fields" }, column, ...fields), ...others],
    ...options
  }) {
    const settings = new ReadingSettings(own);
    super(options, settings);
    this.#settings = settings;
    this.#results = results;
    this.#area = dropArea(
      onFiles,
      HINT,
      fileButton("Choose files", onFiles, { multiple: true }),
      fileButton("Choose a folder", onFiles, { folder: true }),
    );
    /** The drop area, and the names of what is chosen. */
    this.element = h(
      "div",
      { class: "stack", "data-takes-hidden-files": true },
      this.#area,
      this.list,
    );
    const { column, switches, decoding } = settings;
    /** The reading settings, for the view to place and to hide. */
    this.settings = h("div", { class: "stack" }, ...layout(column, [switches, decoding]));
  }

  /** @param {File[]} files A saved result, or else files to read. */
  async take(files) {
    const isResult = files.length === 1 && (await resultKind(files)) === this.#results?.kind;
    if (isResult) await this.open(files[0]);
    else this.set(files);
  }

  /** @param {File} file A saved result. A wrong one leaves all as it was. */
  async open(file) {
    if (!this.#results) return;
    try {
      this.set([file], { saved: (await readResult(file, [this.#results.kind])).file });
    } catch (error) {
      this.#results.notices.fail(error);
    }
  }

  /** @param {string} text What the drop area says. */
  set hint(text) {
    this.#area.lastElementChild?.replaceChildren(text);
  }

  /** The fields of Python's `DatasetOptions`. */
  get reading() {
    return this.#settings.options;
  }

  /** For a view whose other files were the only ones that the settings were for. */
  resetSettings() {
    this.#settings.current = this.#settings.fresh;
  }

  /** @param {AbortSignal} signal */
  read(signal) {
    return readChosen(this.files, this.reading, signal);
  }
}

/**
 * Every path, with the content of those that the command would read. Only these count towards the
 * limit. Python chooses them by git's rules first, and then by how each file begins.
 * @param {File[]} chosen
 * @param {object} reading The fields of Python's `DatasetOptions`.
 * @param {AbortSignal} [signal]
 */
export async function readChosen(chosen, reading, signal) {
  const paths = chosen.map(pathOf);
  if (paths.some((path) => NEEDS_JINJA.test(path))) await loadJinja();
  /** @param {number[]} lengths */
  const read = (lengths) =>
    readFiles(
      chosen,
      paths,
      (path, size, at) => (isGitFile(path) ? size : lengths[at]),
      WHAT_IS_READ,
    );
  const rules = await read(paths.map(() => 0));
  /** @type {number[]} */
  const lengths = await call("files.starts", { files: rules.files }, { data: rules.data, signal });
  await loadForWorkbooks(paths.filter((_, at) => lengths[at] > 0));
  const starts = await read(lengths);
  if (lengths.every((length, at) => [0, chosen[at].size].includes(length))) return starts;
  const { files, data } = starts;
  return read(await call("files.wanted", { files, ...reading }, { data, signal }));
}

/**
 * Files as Python takes them: `files` has each one's path, size and number of bytes in `data`.
 * @param {File[]} chosen
 * @param {string[]} paths
 * @param {(path: string, size: number, at: number) => number} lengthOf How much of its start to read.
 * @param {string} subject Names the files, if they are too large.
 */
export async function readFiles(chosen, paths, lengthOf, subject) {
  const starts = chosen.map((file, at) => file.slice(0, lengthOf(paths[at], file.size, at)));
  const files = paths.map((path, at) => [path, chosen[at].size, starts[at].size]);
  return { files, data: await readWithin(starts, DATA_LIMIT_MIB, subject) };
}

/**
 * Have Python check a saved result.
 * @param {File} file
 * @param {string[]} kinds Those that the view shows.
 * @returns {Promise<{kind: string, file: string}>} Its kind, and its text as this release writes it.
 */
export async function readResult(file, kinds) {
  const { name } = file;
  const data = await readWithin([file], RESULT_LIMIT_MIB, name);
  return call("results.read", { name, kinds }, { data });
}
