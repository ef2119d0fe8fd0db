/** The user's words with their morphemes. They last for this visit, and go with any texts. */

import { ChosenFiles } from "../../components/chosen-files.js";
import { namesOf, readChosen } from "../../components/file-picker.js";
import { dropArea, fileButton, h, NoticeArea } from "../../components/index.js";
import { escaped } from "../../components/language-picker.js";
import { call } from "../../runtime/index.js";
import { state } from "../../shell/index.js";
import { WordSettings } from "./word-settings.js";

/**
 * @typedef {import("../../runtime/site-texts.js").Offer} Offer
 *
 * @typedef {object} Held The morphemes that Python has.
 * @property {string} id Changes with the words.
 * @property {string[]} languages
 * @property {string[]} notes
 */

const NAMES_SHOWN = 3;
const METRIC = "morpheme_recall";
/** @type {Held} */
const NONE = { id: "", languages: [], notes: [] };

export class Morphemes {
  /** What the files were last read for, and what came of it. @type {{offer: Offer, settings: string, read: Promise<Held>} | undefined} */
  #last;
  #notices = new NoticeArea();
  #settings = new WordSettings();
  #list = wordFiles(this.#settings, (files) => this.#changed(files));
  #chosen = h(
    "div",
    { class: "stack", hidden: true },
    this.#settings.element,
    this.#notices.element,
  );
  #area = dropArea(
    (files) => this.#list.set(files),
    "To see whether words are cut between their morphemes: MorphScore's files, or lines such as un|happi|ness. They stay in this browser.",
    fileButton("Add morphemes", (files) => this.#list.set(files), { multiple: true }),
  );

  element = h("div", { class: "stack" }, this.#area, this.#list.list, this.#chosen);

  omitted() {
    return this.#list.names ? [`your morphemes (${this.#list.names})`] : [];
  }

  /**
   * Have Python hold the words, and say what became of them. A bad file leaves none.
   * @param {Offer} offer
   * @param {string[]} keys The chosen languages.
   * @returns {Promise<Held>}
   */
  async held(offer, keys) {
    if (this.#list.files.length === 0) return NONE;
    this.#settings.drawMenu(offer, keys);
    const { options } = this.#settings;
    const settings = JSON.stringify(options);
    if (this.#last?.offer !== offer || this.#last.settings !== settings)
      this.#last = { offer, settings, read: this.#read(offer, keys, options) };
    const last = this.#last;
    try {
      const held = await last.read;
      if (last === this.#last) this.#tell(offer, keys, held);
      return held;
    } catch (error) {
      if (last !== this.#last) return NONE;
      this.#last = undefined;
      this.#notices.fail(error);
      return NONE;
    }
  }

  /** @param {File[]} files */
  #changed(files) {
    this.#last = undefined;
    this.#chosen.hidden = files.length === 0;
    this.#notices.show("Reading the words…");
    if (files.length > 0) return state.set({ heatmap: METRIC });
    const charts = ["heatmap", "bars"].filter((name) => state.get(name)?.startsWith("morpheme"));
    state.set(Object.fromEntries(charts.map((name) => [name, undefined])));
  }

  /**
   * @param {Offer} offer
   * @param {string[]} chosen
   * @param {{language: string, encoding: string}} options
   */
  async #read(offer, chosen, options) {
    const { files, data } = await readChosen(this.#list.files, { encoding: options.encoding });
    const parameters = {
      files,
      offered: offer.languages.map(({ key }) => key),
      chosen,
      ...options,
    };
    return call("survey.hold_morphemes", parameters, { data, keep: "languages morphemes" });
  }

  /**
   * @param {Offer} offer
   * @param {string[]} keys
   * @param {Held} held
   */
  #tell(offer, keys, { languages, notes }) {
    const rest = offer.languages.filter(
      ({ key }) => languages.includes(key) && !keys.includes(key),
    );
    if (rest.length === 0) return this.#notices.show(notes.join(" "));
    const names = namesOf(
      rest.map(({ name }) => name),
      NAMES_SHOWN,
    );
    const all = [...keys, ...rest.map(({ key }) => key)];
    const add = { [`Add ${names}`]: () => state.set({ languages: all.map(escaped).join(",") }) };
    const unused = `Not among your languages, so not measured: ${names}.`;
    this.#notices.show([...notes, unused].join(" "), "warning", add);
  }
}

/**
 * @param {WordSettings} settings
 * @param {(files: File[]) => unknown} onChange
 */
function wordFiles(settings, onChange) {
  const options = {
    onChange,
    // A language or an encoding that was chosen for some files would misread the next.
    get adds() {
      return settings.areDefaults;
    },
  };
  return new ChosenFiles(options, settings);
}
