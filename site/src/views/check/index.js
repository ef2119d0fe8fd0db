/**
 * The Check view: audit tokenizers, or diff two of them.
 *
 * @title Check
 * @lede Find a tokenizer's faults before it ships, or where two disagree.
 * @place 55
 * @opens audit diff
 * @parameters check a b audited tried
 * @own column with
 */

import { button, h } from "../../components/index.js";
import { state } from "../../shell/index.js";
import { Checks } from "./checks.js";
import { kindOnShow } from "./subjects.js";
import "./check.css";

/** By their values of the parameter `check`: a name, and what it is for. */
const KINDS = {
  audit: ["Audit", "Find faults in a tokenizer, its chat template and its stop tokens."],
  diff: ["Diff", "Set a fine-tune against its base, or a GGUF against its model."],
};

/**
 * @param {HTMLElement} root
 * @returns {import("../../shell/views.js").View}
 */
export function mount(root) {
  const checks = new Checks();
  const about = h("p", { class: "hint" });
  const buttons = Object.entries(KINDS).map(([check, [name]]) => {
    const choose = () => check !== kindOnShow() && state.open("check", { check });
    return { check, element: button(name, choose, "quiet") };
  });
  const kinds = h(
    "div",
    { class: "check-kinds", role: "group", "aria-label": "Kind of check" },
    ...buttons.map(({ element }) => element),
  );
  root.append(h("div", { class: "row" }, kinds, about), checks.element);

  return {
    update() {
      for (const { check, element } of buttons)
        element.ariaPressed = String(check === kindOnShow());
      about.textContent = KINDS[kindOnShow()][1];
      return checks.update();
    },
    hide: () => checks.hide(),
    omitted: () => checks.omitted(),
    drop: (files) => checks.drop(files),
    dropTokenizers: (files) => checks.drop(files),
    choosing: (keys, replaced) => checks.choosing(keys, replaced),
  };
}
