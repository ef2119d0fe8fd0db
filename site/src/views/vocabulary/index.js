/**
 * The Vocabulary view: browse the chosen tokenizers, audit them, or diff two of them.
 *
 * @title Vocabulary
 * @lede Look inside a vocabulary, find its faults, or find where two disagree.
 * @place 50
 * @opens audit diff
 */

import { button, h } from "../../components/index.js";
import { state } from "../../shell/index.js";
import { Checks } from "./checks.js";
import { browsing } from "./overview.js";
import "./vocabulary.css";

/** By their values of the parameter `task`: a name, and what it is for. */
const TASKS = new Map([
  ["", ["Browse", "Search the tokens, decode ids, and see what vocabularies share."]],
  ["audit", ["Audit", "Find faults in a tokenizer, its chat template and its stop tokens."]],
  ["diff", ["Diff", "Find the shortest texts on which two tokenizers disagree, and why."]],
]);

class VocabularyView {
  takesFolders = true;
  #browsing = browsing();
  #checks = new Checks();
  #about = h("p", { class: "hint" });
  #panel = h("div");
  #buttons = [...TASKS].map(([task, [name]]) => {
    const choose = () =>
      task !== this.#task && state.open("vocabulary", { task: task || undefined });
    return { task, element: button(name, choose, "quiet") };
  });

  /** @param {HTMLElement} root */
  constructor(root) {
    const buttons = this.#buttons.map(({ element }) => element);
    const tasks = h(
      "div",
      { class: "vocabulary-tasks", role: "group", "aria-label": "Task" },
      ...buttons,
    );
    root.append(h("div", { class: "row" }, tasks, this.#about), this.#panel);
  }

  get #task() {
    const task = state.get("task") ?? "";
    return TASKS.has(task) ? task : "";
  }

  update() {
    const task = this.#task;
    for (const one of this.#buttons)
      one.element.setAttribute("aria-pressed", String(one.task === task));
    this.#about.textContent = TASKS.get(task)?.[1] ?? "";
    const { element } = task ? this.#checks : this.#browsing;
    if (element.parentNode !== this.#panel) this.#panel.replaceChildren(element);
    if (task) return this.#checks.update(task);
    this.hide();
    return this.#browsing.update();
  }

  hide() {
    this.#checks.hide();
  }

  omitted() {
    return this.#task ? this.#checks.omitted() : [];
  }

  /** @param {File[]} files */
  openResults(files) {
    return this.#checks.open(files);
  }

  /** Browsing has no use for a text. */
  get drop() {
    return this.#task ? (/** @type {File[]} */ files) => this.#checks.drop(files) : undefined;
  }
}

/** @param {HTMLElement} root */
export function mount(root) {
  return new VocabularyView(root);
}
