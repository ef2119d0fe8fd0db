/** How files of morphemes are read, in the form that a list of chosen files keeps and resets. */

import { encodingMenu } from "../../components/decoding.js";
import { field, h } from "../../components/index.js";
import { state } from "../../shell/index.js";

/** @typedef {import("../../components/reading-settings.js").Settings} Settings */

const LANGUAGE = "Language of the words";
const ENCODING = "Their encoding";

export class WordSettings {
  /** The menu may lack it, until it is drawn again. */
  #language = "";
  #encoding = encodingMenu(() => state.set({}));
  #menu = h("select", {
    onchange: () => {
      this.#language = this.#menu.value;
      state.set({});
    },
  });

  element = h(
    "div",
    { class: "language-controls" },
    field(LANGUAGE, this.#menu),
    field(ENCODING, this.#encoding),
  );
  defaults = this.current;
  fresh = this.defaults;

  get options() {
    return { language: this.#language, encoding: this.#encoding.value };
  }

  get areDefaults() {
    return this.differences(this.current, this.defaults).length === 0;
  }

  /** @returns {Settings} */
  get current() {
    const { language, encoding } = this.options;
    return {
      parameters: { language },
      switches: [],
      decoding: { encoding, keep_line_ends: false },
    };
  }

  set current({ parameters, decoding }) {
    this.#language = parameters.language ?? "";
    this.#encoding.value = decoding.encoding;
    state.set({});
  }

  /** No link holds these settings. */
  useLink() {}

  /**
   * @param {Settings} one
   * @param {Settings} other
   */
  differences(one, other) {
    return [
      ...(one.parameters.language === other.parameters.language ? [] : [LANGUAGE]),
      ...(one.decoding.encoding === other.decoding.encoding ? [] : [ENCODING]),
    ];
  }

  /**
   * @param {import("../../runtime/site-texts.js").Offer} offer
   * @param {string[]} keys The chosen languages.
   */
  drawMenu(offer, keys) {
    const value = this.#language;
    const listed = offer.languages.filter(({ key }) => keys.includes(key) || key === value);
    this.#menu.replaceChildren(
      h("option", { value: "" }, "As the file says"),
      ...listed.map(({ key, name }) => h("option", { value: key, selected: key === value }, name)),
    );
    this.#language = this.#menu.value;
  }
}
