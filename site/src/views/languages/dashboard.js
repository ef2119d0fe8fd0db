/** A survey's document, with the controls that change it. */

import { button, field, h } from "../../components/index.js";
import { ResultView } from "../../components/result.js";
import { call, tokenizers } from "../../runtime/index.js";
import { state } from "../../shell/index.js";

/**
 * @typedef {object} Choice What to draw, as `commands/survey/page.py` takes it.
 * @property {string[]} surveys
 * @property {string[]} languages
 * @property {unknown} weights
 * @property {unknown} price
 * @property {unknown} context
 *
 * @typedef {object} Offered What `survey.draw` says of the controls.
 * @property {Record<string, string>} chosen What each menu is set to.
 * @property {[string, string][]} metrics
 * @property {string[]} tokenizers
 * @property {{corpus: string, language: string, label: string}[]} places
 * @property {Record<string, number> | null} sizes
 * @property {string} unweighed Why the weights are not used, if they are not.
 * @property {string[]} uncounted The tokenizers whose used tokens are not known.
 *
 * @typedef {import("../../components/result.js").Drawing & Offered} Drawing
 * @typedef {{choice: Choice, drawing: Drawing}} Shown
 */

/** The bar charts that have a button of their own. The menu has every metric. */
const THEMES = {
  premium: "Premium",
  bytes_per_token: "Efficiency",
  vocab_used: "Coverage",
  fragmented_word_ratio: "Word splitting",
  subword_fertility: "Fertility",
};

/** What the address has for each menu. */
export function asked() {
  // The user's newest tokenizer is what they came for.
  const own = tokenizers.value.filter(({ kind }) => kind === "added").map(({ key }) => key);
  const versus = state.get("versus") ?? state.tokenizers.findLast((key) => own.includes(key));
  return { heatmap: state.get("heatmap"), bars: state.get("bars"), versus };
}

export class Dashboard {
  /** @type {Shown | undefined} */
  #shown;
  #menus = { heatmap: menu("heatmap"), bars: menu("bars"), versus: menu("versus") };
  #themes = new Map(
    Object.entries(THEMES).map(([bars, title]) => [bars, button(title, () => state.set({ bars }))]),
  );
  #result;

  /**
   * @param {Record<string, import("../../components/result.js").Additions>} additions By section.
   * @param {(shown: Shown, place: number, tokenizer: number) => void} onCell
   */
  constructor(additions, onCell) {
    /** @param {{place?: number, order?: number}} cell */
    const onClick = ({ place, order }) => {
      if (this.#shown && place !== undefined && order !== undefined)
        onCell(this.#shown, place, order);
    };
    const cellHint = h(
      "div",
      { class: "row" },
      h("span", { class: "hint" }, "Click a cell to see its tokens."),
      button("Browse the cells", () => onClick({ place: 0, order: 0 })),
    );
    const themes = h("div", { class: "row", role: "group", "aria-label": "Common metrics" });
    themes.append(...this.#themes.values());
    const { heatmap, bars, versus } = this.#menus;
    const sections = {
      ...additions,
      heatmap: { tools: field("Heat map metric", heatmap), controls: cellHint },
      bars: { tools: field("Bar metric", bars), controls: themes },
      versus: { tools: field("Challenger", versus) },
    };
    this.#result = new ResultView("Survey", { sections, onClick });
    this.element = this.#result.element;
    this.element.classList.add("language-dashboard");
  }

  get drawing() {
    return this.#shown?.drawing;
  }

  /** @param {Shown | undefined} shown Undefined shows nothing. */
  async show(shown) {
    this.#shown = shown;
    if (!shown) return this.#result.clear();
    const { choice, drawing } = shown;
    const { chosen, metrics } = drawing;
    const names = drawing.tokenizers.map((name) => [name, name]);
    for (const [name, select] of Object.entries(this.#menus)) {
      const options = name === "versus" ? names : metrics;
      select.replaceChildren(...options.map(([value, label]) => h("option", { value }, label)));
      select.value = chosen[name];
    }
    for (const [key, theme] of this.#themes) {
      theme.ariaPressed = String(key === chosen.bars);
      theme.hidden = !metrics.some(([offered]) => offered === key);
    }
    await this.#result.draw(drawing, (part) => call("survey.export", { choice, chosen, ...part }));
  }
}

/** @param {string} name Its URL parameter. */
function menu(name) {
  const select = h("select", { onchange: () => state.set({ [name]: select.value }) });
  return select;
}
