/** Searching one vocabulary and decoding its ids. Every control is a parameter of the URL. */

import {
  button,
  card,
  exportBar,
  field,
  fromHtml,
  h,
  scrollBox,
  spelled,
} from "../../components/index.js";
import { call } from "../../runtime/index.js";
import { state } from "../../shell/index.js";

/** @param {string} name @param {string} placeholder */
function textBox(name, placeholder) {
  const oninput = () => state.set({ [name]: input.value || undefined, page: undefined });
  const input = h("input", { type: "text", placeholder, spellcheck: "false", oninput });
  return input;
}

/** @param {string} name */
function menu(name) {
  const onchange = () => state.set({ [name]: select.value || undefined, page: undefined });
  const select = h("select", { onchange });
  return select;
}

/**
 * Fill a menu and choose the URL's value, or else the first.
 * @param {HTMLSelectElement} select
 * @param {string} name
 * @param {string[][]} choices Each is a value and its label.
 */
function offer(select, name, choices) {
  if (select.dataset.choices !== JSON.stringify(choices)) {
    select.dataset.choices = JSON.stringify(choices);
    select.replaceChildren(...choices.map(([value, label]) => h("option", { value }, label)));
  }
  select.value = (choices.find(([value]) => value === state.get(name)) ?? choices[0])[0];
  return select.value;
}

export class Browser {
  #notices;
  #key = menu("inside");
  #query = textBox("find", "Text, token or ids");
  #script = menu("script");
  #relation = menu("relation");
  #order = menu("order");
  #ids = textBox("ids", "e.g. 15496, 995");
  #decoded = h("output", { class: "decoded", "aria-label": "Decoded text" });
  #count = h("span", { class: "muted", role: "status" });
  #page = 0;
  #previous = button("Previous", () => this.#turn(-1), "quiet");
  #next = button("Next", () => this.#turn(1), "quiet");
  /** @type {Record<string, string>} */
  #filters = {};
  // Not sortable by its headings, which would order this page alone.
  #table = scrollBox("Tokens");
  #exports = exportBar("Tokens", (form) => call("vocab.export", { ...this.#filters, form }));

  /** @param {import("../../components/notice.js").NoticeArea} notices */
  constructor(notices) {
    this.#notices = notices;
    const filters = h(
      "div",
      { class: "vocabulary-filters" },
      field("Vocabulary", this.#key),
      field("Search", this.#query),
      field("Script", this.#script),
      field("Compared with", this.#relation),
      field("Order", this.#order),
    );
    const pager = h("div", { class: "row" }, this.#count, this.#previous, this.#next);
    const decoder = h(
      "div",
      { class: "vocabulary-decoder" },
      field("Ids", this.#ids),
      this.#decoded,
    );
    this.element = h(
      "div",
      { class: "stack vocabulary" },
      card("Tokens", pager, filters, h("div", { class: "data-table" }, this.#table, this.#exports)),
      card("Ids to text", false, decoder),
    );
  }

  /** @param {Record<string, string[]>} scripts Each indexed tokenizer's scripts. */
  async update(scripts) {
    const keys = Object.keys(scripts);
    const key = offer(
      this.#key,
      "inside",
      keys.map((each) => [each, each]),
    );
    const others = keys.filter((other) => other !== key);
    const relations = others.flatMap((other) => [
      [`shared:${other}`, `Also in ${other}`],
      [`only:${other}`, `Not in ${other}`],
    ]);
    const relation = offer(this.#relation, "relation", [["", "Nothing"], ...relations]);
    const other = relation.slice(relation.indexOf(":") + 1);
    this.#query.value = state.get("find") ?? "";
    this.#ids.value = state.get("ids") ?? "";
    this.#filters = {
      key,
      query: this.#query.value,
      script: offer(this.#script, "script", [["", "Any"], ...scripts[key].map((s) => [s, s])]),
      order: offer(this.#order, "order", [
        ["", "Best match, then id"],
        ["longest", "Longest first"],
      ]),
      shared_with: relation.startsWith("shared:") ? other : "",
      absent_from: relation.startsWith("only:") ? other : "",
    };
    try {
      await Promise.all([this.#search(keys), this.#decode(key)]);
    } catch (error) {
      this.#notices.fail(error, () => this.update(scripts));
    }
  }

  /** @param {string[]} tokenizers */
  async #search(tokenizers) {
    const page = Math.floor(Math.min(state.positive("page") ?? 1, 1e6)) - 1;
    const options = { tokenizers, channel: "vocab.search" };
    const found = await call("vocab.search", { ...this.#filters, page }, options);
    const [first, last, total] = [found.first, found.last, found.total].map((n) =>
      n.toLocaleString("en"),
    );
    this.#page = found.page + 1;
    this.#table.replaceChildren(fromHtml(found.html));
    this.#table.scrollTop = 0;
    this.#exports.hidden = found.total === 0;
    this.#count.textContent = found.total ? `${first} to ${last} of ${total}` : "No token matches.";
    this.#previous.ariaDisabled = found.page === 0 ? "true" : null;
    this.#next.ariaDisabled = found.last === found.total ? "true" : null;
  }

  /** @param {string} key */
  async #decode(key) {
    const options = { tokenizers: [key], channel: "vocab.decode" };
    const decoded = await call("vocab.decode", { key, ids: this.#ids.value }, options);
    this.#decoded.textContent = spelled(decoded.problem ?? decoded.text);
    this.#decoded.classList.toggle("problem", "problem" in decoded);
  }

  /** @param {number} by */
  #turn(by) {
    if (!(by < 0 ? this.#previous : this.#next).ariaDisabled) {
      state.set({ page: String(this.#page + by) });
    }
  }
}
