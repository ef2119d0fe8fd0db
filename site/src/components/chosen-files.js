/**
 * The files that a view reads, in a list. New ones join them, or replace them with a word and a way
 * back. Settings that were made for some files go when those do.
 */

import { button, focusIn } from "./controls.js";
import { h, spelled } from "./dom.js";
import { NoticeArea } from "./notice.js";

const NAMES_SAID = 4;

/**
 * @typedef {import("./reading-settings.js").Settings} Settings
 * @typedef {"current" | "fresh" | "defaults" | "differences" | "useLink"} Needed
 * @typedef {Pick<import("./reading-settings.js").ReadingSettings, Needed>} FileSettings
 *
 * @typedef {object} Choice
 * @property {File[]} files
 * @property {string} [saved] The text of the one file, if that is a saved result.
 * @property {boolean} [isExample] Whether it is the site's own, and so no loss.
 *
 * @typedef {object} ListOptions
 * @property {(files: File[]) => unknown} onChange Called whenever the files change.
 * @property {boolean} [adds] Whether new files join the chosen ones, or else replace them. It is
 *   read at each choice.
 * @property {string} [removeLabel] Of the button that removes them all.
 */

export class ChosenFiles {
  /** Counts the changes of the files, to tell one choice from the next. */
  version = 0;
  /** @type {Choice} */
  #choice = { files: [] };
  /** What it took the place of. @type {{choice: Choice, settings?: Settings}} */
  #before = { choice: this.#choice };
  #options;
  #settings;
  #names = h("ul", { class: "row file-list", "aria-label": "Chosen files" });
  #notices = new NoticeArea();
  /** It belongs in one element with the buttons that choose files, which get the focus from it. */
  list = h("div", { class: "stack", hidden: true });

  /**
   * @param {ListOptions} options
   * @param {FileSettings} [settings] Those of these files.
   */
  constructor(options, settings) {
    this.#options = options;
    this.#settings = settings;
    const remove = button(options.removeLabel ?? "Remove", () => this.set([]), "quiet");
    this.list.append(h("div", { class: "row" }, this.#names, remove), this.#notices.element);
  }

  get files() {
    return this.#choice.files;
  }

  get saved() {
    return this.#choice.saved ?? "";
  }

  get hasExample() {
    return Boolean(this.#choice.isExample);
  }

  get names() {
    return said(this.files);
  }

  /**
   * Take what the reader has just given. No files at all remove the chosen ones.
   * @param {File[]} files
   * @param {Omit<Choice, "files">} [kind]
   */
  set(files, kind) {
    const [old, choice] = [this.#choice, { files, ...kind }];
    const names = new Set(files.map(topOf));
    const canJoin = files.length > 0 && isPlain(old) && isPlain(choice);
    const others = canJoin ? old.files.filter((file) => !names.has(topOf(file))) : [];
    this.#before = { choice: old, settings: this.#settings?.current };
    if (this.#options.adds && !this.list.hidden && others.length > 0) this.#join(others, files);
    else this.#replace(choice, others);
    if (files.length > 0 && !choice.saved) this.#settings?.useLink();
  }

  /** Bring back the files that the latest ones replaced, for a URL that has their settings. */
  putBack() {
    const [now, then] = [this.#settings?.current, this.#before.settings];
    this.#undo(now && then && { ...now, decoding: then.decoding });
  }

  /** @param {boolean} shown False while the view makes no use of the files. */
  showNames(shown) {
    this.list.hidden = !shown || this.files.length === 0;
  }

  /**
   * @param {Choice} choice
   * @param {File[]} others The old files that could stay beside it.
   */
  #replace(choice, others) {
    const { choice: old, settings } = this.#before;
    const { files } = choice;
    // With no files there, whatever is set is meant for those to come.
    const fresh = old.files.length > 0 || choice.isExample ? this.#settings?.fresh : undefined;
    this.#hold(choice, fresh);
    if (files.length === 0 || old.files.length === 0 || old.isExample) return;
    const reset = isPlain(choice) ? this.#differences(settings, fresh) : "";
    this.#say(replacement(old.files, files, reset), {
      ...(others.length > 0 && { "Read both": () => this.#join(others, files) }),
      ...(reset && { "Keep the settings": () => this.#hold(choice, settings) }),
    });
  }

  /**
   * @param {File[]} others
   * @param {File[]} files
   */
  #join(others, files) {
    const { choice: old, settings } = this.#before;
    this.#hold({ files: [...others, ...files] }, settings);
    const stayed = new Set(others);
    const gone = said(old.files.filter((file) => !stayed.has(file)));
    const shared = this.#differences(settings, this.#settings?.defaults);
    const sentences = [
      gone && `The new ${gone} replaced what had that name.`,
      shared && `These settings hold for ${said(files)} too: ${shared}.`,
    ].filter(Boolean);
    if (sentences.length > 0) this.#say(sentences.join(" "));
  }

  /** @param {Settings} [settings] */
  #undo(settings) {
    const { choice } = this.#before;
    this.#before = { choice: { files: [] } };
    this.#hold(choice, settings);
  }

  /** @param {string} name */
  #remove(name) {
    this.#hold({ files: this.files.filter((file) => topOf(file) !== name) });
  }

  /**
   * @param {Choice} choice
   * @param {Settings} [settings] By default they stay.
   */
  #hold(choice, settings) {
    const hadFocus = this.list.contains(document.activeElement);
    this.#choice = choice;
    this.version++;
    const names = [...new Set(this.files.map(topOf))];
    this.#names.replaceChildren(...names.map((name) => this.#item(name, names.length > 1)));
    this.#notices.clear();
    this.showNames(true);
    if (hadFocus && this.list.parentElement) focusIn(this.list.parentElement);
    this.#options.onChange(this.files);
    if (settings && this.#settings) this.#settings.current = settings;
  }

  /**
   * @param {string} name
   * @param {boolean} hasCompany
   */
  #item(name, hasCompany) {
    const label = h("bdi", { class: "file-names" }, spelled(name));
    if (!hasCompany) return h("li", {}, label);
    const remove = button("×", () => this.#remove(name));
    remove.ariaLabel = `Remove ${spelled(name)}`;
    return h("li", { class: "chip" }, label, remove);
  }

  /**
   * @param {Settings} [one]
   * @param {Settings} [other]
   */
  #differences(one, other) {
    return (one && other && this.#settings?.differences(one, other).join(", ")) ?? "";
  }

  /**
   * @param {string} message
   * @param {Record<string, () => unknown>} [actions] Beside Undo.
   */
  #say(message, actions) {
    const undo = () => this.#undo(this.#before.settings);
    this.#notices.show(spelled(message), "info", { Undo: undo, ...actions });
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
 * The words for new files that take the place of the old.
 * @param {File[]} old
 * @param {File[]} files
 * @param {string} reset The labels of the settings that went with the old.
 */
export function replacement(old, files, reset) {
  const [now, then] = [said(files), said(old)];
  const what = `${now} replaced ${now === then ? "what had that name" : then}.`;
  return reset ? `${what} Settings that were reset: ${reset}.` : what;
}

/** @param {File[]} files */
function said(files) {
  return namesOf(files.map(pathOf), NAMES_SAID);
}

/** @param {File} file Gives the name of what was chosen: the file's own, or its folder's. */
export function topOf(file) {
  return pathOf(file).split("/")[0];
}

/** @param {Choice} choice */
function isPlain({ saved, isExample }) {
  return !saved && !isExample;
}
