/** Every document that is over a length, a page at a time. A row opens to show its tokens. */

import { button, card, exportBar, field, h, spelled, Task } from "../../components/index.js";
import { call } from "../../runtime/index.js";
import { RowTokens } from "./row-tokens.js";

/**
 * @typedef {{tokenizer: string, limit: number, documents: number}} Listed What a list is for.
 * @typedef {{position: number, place: string, length: number, excess: number}} Row
 * @typedef {{rows: Row[], number: number, pages: number, longest: number}} Page
 *
 * @typedef {object} Counted A count that Python holds.
 * @property {string} question
 * @property {string[]} keys Its tokenizers.
 * @property {Listed[]} lists
 */

export class OverList {
  /** @type {Counted} */
  #counted = { question: "", keys: [], lists: [] };
  /** The one that the reader chose, which holds for as long as it can. @type {Listed | undefined} */
  #wanted;
  /** The question, tokenizer and limit of the page on show. */
  #shown = "";
  #number = 1;
  #task = new Task();
  #tokens = new RowTokens();
  #menu = h("select", { onchange: () => this.#choose() });
  #menuField = field("List for", this.#menu);
  #summary = h("p", { role: "status" });
  #rows = h("ol", { class: "over-rows", "aria-label": "Documents that are over" });
  #previous = button("Previous", () => this.#turnTo(this.#number - 1));
  #next = button("Next", () => this.#turnTo(this.#number + 1));
  #pageBox = h("input", {
    type: "number",
    min: 1,
    onchange: () => this.#turnTo(Math.trunc(this.#pageBox.valueAsNumber) || 1),
  });
  #pages = h("span");
  #paging = h(
    "div",
    { class: "row over-paging", role: "group", "aria-label": "Pages of the list" },
    this.#previous,
    h("label", {}, "Page ", this.#pageBox, this.#pages),
    this.#next,
  );
  element = card(
    "Documents that are over",
    exportBar("Documents over", () => call("count.over.export", this.#which()), ["csv"]),
    this.#menuField,
    this.#summary,
    this.#task.element,
    this.#rows,
    this.#paging,
  );

  constructor() {
    this.element.classList.add("over-list");
  }

  /** @param {Counted} counted Some document of it is over. */
  async show(counted) {
    const { lists } = counted;
    this.#counted = counted;
    this.#menu.replaceChildren(...lists.map((one) => h("option", {}, titleOf(one))));
    this.#menuField.hidden = lists.length < 2;
    const { tokenizer, limit } = this.#wanted ?? {};
    const own = lists.filter((one) => one.tokenizer === tokenizer);
    const chosen = own.find((one) => one.limit === limit) ?? own[0] ?? lists[0];
    this.#menu.selectedIndex = lists.indexOf(chosen);
    if (JSON.stringify(this.#which()) !== this.#shown) await this.#turnTo(1);
  }

  /** Python is about to lose the count that the list is of. */
  forget() {
    this.#task.stop();
    this.#close();
    this.#shown = "";
  }

  get #listed() {
    return this.#counted.lists[this.#menu.selectedIndex];
  }

  #which() {
    const { tokenizer, limit } = this.#listed;
    return { question: this.#counted.question, tokenizer, limit };
  }

  #choose() {
    this.#wanted = this.#listed;
    this.#turnTo(1);
  }

  /** @param {number} number */
  #turnTo(number) {
    const [which, listed] = [this.#which(), this.#listed];
    this.#close();
    this.#shown = "";
    return this.#task.run(async ({ signal }) => {
      this.#draw(await call("count.over.page", { ...which, number }, { signal }), listed);
      this.#shown = JSON.stringify(which);
    });
  }

  /**
   * @param {Page} page
   * @param {Listed} listed
   */
  #draw({ rows, number, pages, longest }, { tokenizer, limit, documents }) {
    const subject = documents === 1 ? "1 document is" : `${figure(documents)} documents are`;
    const order = documents === 1 ? "Open it" : "The longest come first. Open one";
    const over = `${subject} over ${figure(limit)} tokens with ${tokenizer}.`;
    this.#summary.textContent = spelled(`${over} ${order} to see where the limit falls.`);
    this.#rows.replaceChildren(...rows.map((row) => this.#item(row, longest)));
    this.#number = this.#pageBox.valueAsNumber = number;
    this.#pageBox.max = String(pages);
    this.#pages.textContent = ` of ${figure(pages)}`;
    this.#paging.hidden = pages === 1;
    // A button that is disabled outright would lose the focus.
    this.#previous.ariaDisabled = number === 1 ? "true" : null;
    this.#next.ariaDisabled = number === pages ? "true" : null;
  }

  /**
   * @param {Row} row
   * @param {number} longest It fills the bar.
   */
  #item({ position, place, length, excess }, longest) {
    const bar = h("span", { class: "over-bar" });
    bar.style.width = `${(100 * length) / longest}%`;
    bar.style.setProperty("--kept", `${100 - (100 * excess) / length}%`);
    const opener = h(
      "button",
      { type: "button", "aria-expanded": "false", onclick: () => this.#toggle(opener, position) },
      h("bdi", { class: "over-place" }, place),
      h("span", { class: "over-track" }, bar),
      h("span", { class: "over-length" }, ` ${figure(length)} tokens`),
      h("span", { class: "over-excess" }, ` ${figure(excess)} over`),
    );
    return h("li", {}, opener);
  }

  /**
   * @param {HTMLElement} opener
   * @param {number} position
   */
  #toggle(opener, position) {
    const wasOpen = opener.ariaExpanded === "true";
    this.#close();
    if (wasOpen) return;
    opener.ariaExpanded = "true";
    opener.after(this.#tokens.element);
    this.#tokens.show({ ...this.#which(), position }, this.#counted.keys);
  }

  #close() {
    this.#tokens.close();
    for (const opener of this.#rows.querySelectorAll("[aria-expanded]"))
      opener.ariaExpanded = "false";
  }
}

/** @param {Listed} listed */
function titleOf({ tokenizer, limit, documents }) {
  return `${tokenizer}, over ${figure(limit)} (${figure(documents)})`;
}

/** @param {number} number */
function figure(number) {
  return number.toLocaleString("en");
}
