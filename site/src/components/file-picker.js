/**
 * Choosing the files and folders that a view reads, and how they are read. The URL has all the
 * settings but the encoding and the line ends, and never the files.
 *
 * It is not in index.js, since the first view would then have to download it.
 */

import { call, loadForWorkbooks, loadJinja } from "../runtime/index.js";
import { state } from "../shell/state.js";
import { button, field, focusIn, toggle } from "./controls.js";
import { Decoding } from "./decoding.js";
import { h, spelled } from "./dom.js";
import { dropArea, fileButton, isGitFile, readWithin, resultKind } from "./files.js";

const DATA_LIMIT_MIB = 128;
/** The most that a saved result may have, as for the command. */
export const RESULT_LIMIT_MIB = 64;
const HINT =
  "Or drop them here: text and code, JSON Lines, JSON, CSV, TSV or Excel. They stay in this browser.";
/** By their names in the parameter `with`. */
const SWITCHES = {
  "skip-bad": "Skip broken rows and unreadable files",
  "whole-files": "Read no file as a table",
};
/** What may hold chats, or take a library that comes with Jinja. */
const NEEDS_JINJA =
  /(^|\/)[^.]*$|\.(gitignore|(nd)?json|jsonl(ines)?|jl|[ct]sv|xls[xm]|[gx]z|bz2|zstd?)(-0.*)?$/i;

/**
 * @typedef {object} SavedResults
 * @property {string} kind The command that saves them.
 * @property {import("./notice.js").NoticeArea} notices For the refusal of a wrong one.
 */

export class FilePicker {
  /** @type {File[]} */
  files = [];
  /** Counts the calls of `set`, to tell one choice of files from the next. */
  version = 0;
  /** The text of the chosen file, if that is a saved result. */
  saved = "";
  #onChange;
  #results;
  #area;
  #names = h("p", { class: "file-names" });
  #namesRow = h(
    "div",
    { class: "row", hidden: true },
    this.#names,
    button("Remove", () => this.#remove(), "quiet"),
  );
  // The URL lacks these settings, but the view hears of them as it does of the others.
  #decoding = new Decoding(() => state.set({}));

  /**
   * @param {object} options
   * @param {(files: File[]) => unknown} options.onChange Called by `set`, and so by Remove.
   * @param {SavedResults} [options.results] One of these is opened in the place of the files.
   * @param {(files: File[]) => unknown} [options.onFiles] Takes the place of `take`, for a view that
   *   decides for itself what the chosen files are.
   * @param {HTMLElement[]} [options.fields] The view's own, to stand beside Columns.
   * @param {Record<string, string>} [options.switches] The view's own, by their names in `with`.
   * @param {(column: HTMLElement, others: HTMLElement[]) => HTMLElement[]} [options.layout] Of the
   *   settings, for a view that has its own.
   */
  constructor({
    onChange,
    results,
    onFiles = (files) => this.take(files),
    fields = [],
    switches = {},
    layout = (column, others) => [h("div", { class: "file-fields" }, column, ...fields), ...others],
  }) {
    this.#onChange = onChange;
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
      this.#namesRow,
    );
    const column = parameterField("column", "Columns, with commas between", "automatic");
    const toggles = Object.entries({ ...switches, ...SWITCHES }).map(switchInUrl);
    const others = [h("div", { class: "row file-switches" }, ...toggles), this.#decoding.element];
    /** The reading settings, for the view to place and to hide. */
    this.settings = h("div", { class: "stack" }, ...layout(column, others));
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
      this.set([file], (await readResult(file, [this.#results.kind])).file);
    } catch (error) {
      this.#results.notices.fail(error);
    }
  }

  /** @param {File[]} files */
  set(files, saved = "") {
    this.files = files;
    this.saved = saved;
    this.version++;
    this.#names.textContent = spelled(this.names);
    this.showNames(true);
    this.#onChange(files);
  }

  /** @param {boolean} shown False while the view makes no use of the files. */
  showNames(shown) {
    this.#namesRow.hidden = !shown || this.files.length === 0;
  }

  /** @param {string} text What the drop area says. */
  set hint(text) {
    this.#area.lastElementChild?.replaceChildren(text);
  }

  get names() {
    return namesOf(this.files.map(pathOf), 4);
  }

  /** The fields of Python's `DatasetOptions`. */
  get reading() {
    const on = state.list("with");
    return {
      column: state.get("column")?.trim() || null,
      skip_bad: on.includes("skip-bad"),
      whole_files: on.includes("whole-files"),
      ...this.#decoding.options,
    };
  }

  /**
   * Every path, with the content of those that git's rules leave in.
   * @param {AbortSignal} signal
   */
  async read(signal) {
    const chosen = this.files;
    const paths = chosen.map(pathOf);
    /** @param {(path: string) => boolean} isNeeded */
    const read = (isNeeded) =>
      readFiles(chosen, paths, (path, size) => (isNeeded(path) ? size : 0), "What you chose");
    if (paths.some((path) => NEEDS_JINJA.test(path))) await loadJinja();
    const { files, data } = await read(isGitFile);
    const wanted = new Set(await call("files.wanted", { files }, { data, signal }));
    await loadForWorkbooks([...wanted]);
    return read((path) => wanted.has(path) || isGitFile(path));
  }

  #remove() {
    focusIn(this.#area);
    this.set([]);
  }
}

/** @param {File} file */
export function pathOf(file) {
  return file.webkitRelativePath || file.name;
}

/**
 * The files and folders as the reader chose them: "a.txt, docs and 2 more".
 * @param {string[]} paths
 * @param {number} most
 */
export function namesOf(paths, most) {
  const names = [...new Set(paths.map((path) => path.split("/")[0]))];
  const more = names.length > most ? ` and ${names.length - most} more` : "";
  return names.slice(0, most).join(", ") + more;
}

/**
 * Files as Python takes them: `files` has each one's path, size and number of bytes in `data`.
 * @param {File[]} chosen
 * @param {string[]} paths
 * @param {(path: string, size: number) => number} lengthOf How much to read of a file's start.
 * @param {string} subject Names the files, if they are too large.
 */
export async function readFiles(chosen, paths, lengthOf, subject) {
  const starts = chosen.map((file, at) => file.slice(0, lengthOf(paths[at], file.size)));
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

/**
 * A labelled box for a parameter of the URL.
 * @param {string} name
 * @param {string} label
 * @param {string} placeholder
 */
export function parameterField(name, label, placeholder) {
  const oninput = () => state.set({ [name]: input.value || undefined });
  const input = h("input", { placeholder, autocomplete: "off", spellcheck: "false", oninput });
  state.watch(() => {
    if (input.value !== (state.get(name) ?? "")) input.value = state.get(name) ?? "";
  });
  return field(label, input);
}

/** @param {[string, string]} entry Its name in the parameter `with`, and its label. */
function switchInUrl([name, label]) {
  const { element, input } = toggle(label, (on) => state.setInList("with", name, on));
  state.watch(() => {
    input.checked = state.list("with").includes(name);
  });
  return element;
}
