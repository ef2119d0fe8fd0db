/** The cards that show a survey. Python makes every table and spec in them. */

import { Chart } from "../../components/chart.js";
import { button, card, DataTable, field, h, notice } from "../../components/index.js";
import { call } from "../../runtime/index.js";
import { state } from "../../shell/index.js";
import { Duel } from "./duel.js";

/**
 * @typedef {{corpus: string, language: string, label: string}} Place
 *
 * @typedef {object} Choice What to draw, as `commands/survey/page.py` takes it.
 * @property {string[]} surveys
 * @property {string[]} languages
 * @property {unknown} weights
 * @property {unknown} price
 * @property {unknown} context
 *
 * @typedef {object} Drawing What `survey.dashboard` returns.
 * @property {string} answer
 * @property {Record<string, string>} tables
 * @property {number} rowsLeftOut
 * @property {number} panelsLeftOut
 * @property {Record<string, object>} charts
 * @property {[string, string][]} metrics
 * @property {Record<string, string>} drawn
 * @property {import("./duel.js").Result | null} duel
 * @property {string[]} failures
 * @property {string[]} notes
 * @property {string[]} credits
 * @property {string[]} tokenizers
 * @property {Place[]} places
 * @property {Record<string, number> | null} sizes
 *
 * @typedef {{choice: Choice, drawing: Drawing}} Shown
 */

/** The bar charts that have a button of their own. The menu has every metric. */
const THEMES = {
  Premium: "premium",
  Efficiency: "bytes_per_token",
  Coverage: "vocab_used",
  "Word splitting": "fragmented_word_ratio",
  Fertility: "subword_fertility",
};

export class Dashboard {
  /** @type {Shown | undefined} */
  #shown;
  #answer = h("p", { class: "answer", role: "status" });
  #notes = h("ul", { class: "notes" });
  #failures = h("div", { class: "stack" });
  #duel = new Duel();
  #leftOut = h("p", { class: "hint" });
  #panelsLeftOut = h("p", { class: "hint" });
  #credits = h("p", { class: "hint" });
  #themes = h("div", { class: "row", role: "group", "aria-label": "Common metrics" });
  #menus = { heatmap: metricMenu("heatmap"), bars: metricMenu("bars") };
  #tables = {
    ranking: this.#table("Ranking", "ranking"),
    vocabulary: this.#table("Vocabularies", "vocabulary"),
    rows: this.#table("All figures", "rows"),
  };
  #charts;
  #slide;
  #vocabularies;

  /**
   * @param {HTMLElement} rankingTool Set beside the ranking's title.
   * @param {HTMLElement} terms The controls that change the ranking.
   * @param {(shown: Shown, place: number, tokenizer: number) => void} onCell
   */
  constructor(rankingTool, terms, onCell) {
    /** @param {{place?: number, order?: number}} cell */
    const onClick = ({ place, order }) => {
      if (this.#shown && place !== undefined && order !== undefined)
        onCell(this.#shown, place, order);
    };
    const charts = {
      ranking: new Chart("Ranking chart"),
      heatmap: new Chart("Heat map", { onClick }),
      bars: new Chart("Bars by language", { onClick }),
      size: new Chart("Vocabulary size against efficiency"),
      scripts: new Chart("Vocabulary by script"),
      "scripts-used": new Chart("Tokens used by script"),
    };
    this.#charts = charts;
    const { ranking, vocabulary, rows } = this.#tables;
    const cellHint = h(
      "div",
      { class: "row" },
      h("span", { class: "hint" }, "Click a cell to see its tokens."),
      button("Browse the cells", () => onClick({ place: 0, order: 0 })),
    );
    const vocabularyParts = [charts.size, charts.scripts, charts["scripts-used"], vocabulary];
    this.#vocabularies = card("Vocabularies", null, ...vocabularyParts.map((part) => part.element));
    this.#slide = card("The ranking as a chart", null, charts.ranking.element);
    this.element = h(
      "div",
      { class: "stack language-dashboard", hidden: true },
      card(
        "Ranking",
        rankingTool,
        this.#answer,
        this.#failures,
        ranking.element,
        terms,
        this.#notes,
      ),
      this.#slide,
      this.#duel.element,
      card(
        "Heat map",
        field("Heat map metric", this.#menus.heatmap),
        cellHint,
        charts.heatmap.element,
      ),
      card(
        "Each language",
        field("Bar metric", this.#menus.bars),
        this.#themes,
        this.#panelsLeftOut,
        charts.bars.element,
      ),
      this.#vocabularies,
      card("All figures", null, rows.element, this.#leftOut, this.#credits),
    );
  }

  get drawing() {
    return this.#shown?.drawing;
  }

  /** @param {Shown | undefined} shown Undefined hides the dashboard. */
  async show(shown) {
    const before = this.#shown?.drawing;
    this.#shown = shown;
    this.element.hidden = !shown;
    if (!shown) return;
    const { drawing } = shown;
    this.#answer.textContent = drawing.answer;
    this.#notes.replaceChildren(...drawing.notes.map((note) => h("li", {}, note)));
    this.#failures.replaceChildren(...drawing.failures.map((text) => notice(text, "warning")));
    this.#duel.show(drawing.duel, drawing.tokenizers);
    this.#credits.textContent = drawing.credits.join(" ");
    this.#leftOut.hidden = drawing.rowsLeftOut === 0;
    this.#leftOut.textContent = `${drawing.rowsLeftOut} more rows follow these in the download.`;
    this.#panelsLeftOut.hidden = drawing.panelsLeftOut === 0;
    this.#panelsLeftOut.textContent = `The last ${drawing.panelsLeftOut} languages are in the heat map only.`;
    this.#slide.hidden = !drawing.charts.ranking;
    this.#vocabularies.hidden = !drawing.tables.vocabulary;
    this.#drawMenus(drawing);
    for (const [name, table] of Object.entries(this.#tables)) {
      if (drawing.tables[name] !== before?.tables[name]) table.show(drawing.tables[name]);
    }
    const changed = Object.entries(this.#charts).filter(
      ([name]) =>
        !before || JSON.stringify(drawing.charts[name]) !== JSON.stringify(before.charts[name]),
    );
    await Promise.all(changed.map(([name, chart]) => chart.show(drawing.charts[name])));
  }

  /** @param {Drawing} drawing */
  #drawMenus({ metrics, drawn }) {
    for (const [name, menu] of Object.entries(this.#menus)) {
      menu.replaceChildren(...metrics.map(([value, label]) => h("option", { value }, label)));
      menu.value = drawn[name];
    }
    if (this.#themes.childElementCount === 0) {
      const entries = Object.entries(THEMES);
      this.#themes.append(
        ...entries.map(([title, bars]) => button(title, () => state.set({ bars }))),
      );
    }
    for (const [index, key] of Object.values(THEMES).entries()) {
      const theme = this.#themes.children[index];
      theme.ariaPressed = String(key === drawn.bars);
      theme.toggleAttribute("hidden", !metrics.some(([offered]) => offered === key));
    }
  }

  /**
   * @param {string} title
   * @param {string} table
   */
  #table(title, table) {
    return new DataTable(title, (format, order) =>
      call("survey.export", { choice: this.#shown?.choice, table, format, order }),
    );
  }
}

/** @param {string} chart Also the name of its URL parameter. */
function metricMenu(chart) {
  const menu = h("select", { onchange: () => state.set({ [chart]: menu.value }) });
  return menu;
}
