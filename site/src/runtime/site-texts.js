/** The texts that come with the site: the UDHR and the code samples. */

import { call } from "./calls.js";
import { dataBytes } from "./download.js";
import { once } from "./once.js";

/**
 * @typedef {{key: string, name: string, aliases: string[]}} Language
 * @typedef {Record<string, number>} Figures
 *
 * @typedef {object} Offer The languages that some texts or results have.
 * @property {Language[]} languages
 * @property {Record<string, string[]>} presets
 * @property {string[]} opening Those that are chosen at first.
 * @property {{weights?: Figures, price?: number | Figures, context?: number | Figures}} [saved]
 */

/** @returns {Promise<Offer>} */
export function siteLanguages() {
  return once("site languages", () => call("texts.built_in"));
}

/** Give Python the texts themselves. */
export function loadSiteTexts() {
  return once("udhr", async () => {
    const data = await dataBytes("languages/udhr.json");
    await call("texts.hold_udhr", {}, { data, keep: "languages udhr" });
  });
}
