/** A dialog with the tokens behind a cell. Its menus reach every other cell, by keyboard too. */

import { button, field, fromHtml, h, NoticeArea, openDialog } from "../../components/index.js";
import { call } from "../../runtime/index.js";
import { state } from "../../shell/index.js";
import { Texts } from "./texts.js";

/**
 * @param {import("./sources.js").Source} source
 * @param {import("./dashboard.js").Shown} shown
 * @param {number} placeIndex
 * @param {number} tokenizerIndex
 */
export function openCell(source, { choice, drawing }, placeIndex, tokenizerIndex) {
  const languageMenu = menu(
    drawing.places.map(({ label }) => label),
    placeIndex,
  );
  const tokenizerMenu = menu([...drawing.tokenizers, "All of them"], tokenizerIndex);
  const number = h("input", { type: "number", min: 1, value: 1 });
  const notices = new NoticeArea();
  const output = h("div", { class: "stack language-cell" });
  let drawings = 0;

  async function draw() {
    const mine = ++drawings;
    const { corpus, language } = drawing.places[languageMenu.selectedIndex];
    const one = drawing.tokenizers[tokenizerMenu.selectedIndex];
    const cell = { corpus, language, tokenizers: one === undefined ? drawing.tokenizers : [one] };
    notices.clear();
    output.replaceChildren(h("p", { class: "muted" }, "Loading…"));
    try {
      const parts = await (source instanceof Texts ? stripes(source, cell) : previews(cell));
      const examples = await cuts(cell);
      if (mine === drawings) output.replaceChildren(fromHtml(examples), ...parts);
    } catch (error) {
      if (mine !== drawings) return;
      output.replaceChildren();
      notices.fail(error, draw);
    }
  }

  /**
   * @param {Texts} texts
   * @param {{corpus: string, language: string, tokenizers: string[]}} cell
   */
  async function stripes(texts, cell) {
    await texts.open();
    const document = Math.max(0, Math.floor(number.valueAsNumber || 1) - 1);
    const options = { tokenizers: cell.tokenizers };
    const { html, text, cut, documents } = await call(
      "survey.stripes",
      { ...cell, corpus: texts.reading?.corpus ?? cell.corpus, document },
      options,
    );
    number.max = documents;
    const compare = () => {
      dialog.close();
      state.showText({ text });
    };
    const where = `Document ${Math.min(document + 1, documents)} of ${documents}${cut ? ", its start" : ""}.`;
    const foot = h(
      "div",
      { class: "row" },
      h("span", { class: "hint" }, where),
      button("Open in Compare", compare, "quiet"),
    );
    return [fromHtml(html), foot];
  }

  /** @param {{corpus: string, language: string, tokenizers: string[]}} cell */
  function cuts(cell) {
    const texts = source instanceof Texts ? (source.reading?.corpus ?? cell.corpus) : null;
    const options = texts ? { tokenizers: cell.tokenizers } : {};
    return call("survey.cuts", { choice, ...cell, texts }, options);
  }

  /** @param {object} cell */
  async function previews(cell) {
    const html = await call("survey.previews", { choice, ...cell });
    const hint = html
      ? "A result file keeps only a sample's first tokens, and of your own text none unless asked."
      : "This cell was not measured.";
    return [fromHtml(html), h("p", { class: "hint" }, hint)];
  }

  const controls = h(
    "div",
    { class: "language-controls", onchange: draw },
    field("Language", languageMenu),
    field("Tokenizer", tokenizerMenu),
    source instanceof Texts && field("Document", number),
  );
  const dialog = openDialog("The tokens of a cell", controls, notices.element, output);
  draw();
}

/**
 * @param {string[]} labels
 * @param {number} chosen
 */
function menu(labels, chosen) {
  return h(
    "select",
    {},
    ...labels.map((label, index) => h("option", { selected: index === chosen }, label)),
  );
}
