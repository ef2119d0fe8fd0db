/** The row of chosen tokenizers, and the repositories that their names stand for. */

import { button } from "../components/controls.js";
import { byId, h } from "../components/dom.js";
import { acceptDrops } from "../components/files.js";
import { tokenizers } from "../runtime/index.js";
import { parseLinked } from "../runtime/links.js";
import { openCatalog } from "./catalog.js";
import { state } from "./state.js";
import { dropTokenizers } from "./views.js";

export function mountPicker() {
  const chips = h("span", { class: "chips" });
  const add = button("Add tokenizer", () => openCatalog(), "add");
  byId("picker").append(chips, add);
  acceptDrops(byId("picker"), dropTokenizers);

  /** @param {string} key */
  const chip = (key) => {
    const onclick = () => {
      const place = state.tokenizers.indexOf(key);
      state.choose(state.tokenizers.filter((other) => other !== key));
      (chips.querySelectorAll("button")[place] ?? add).focus();
    };
    const name = parseLinked(key)?.name ?? key;
    const remove = h("button", { type: "button", "aria-label": `Remove ${name}`, onclick }, "×");
    return h("span", { class: "chip", "data-key": key }, h("span", { dir: "auto" }, name), remove);
  };

  const showStatus = () => {
    for (const element of chips.querySelectorAll("span[data-key]")) {
      if (!(element instanceof HTMLElement)) continue;
      const entry = tokenizers.value.find(({ key }) => key === element.dataset.key);
      element.title = entry?.title ?? "";
      element.dataset.status = entry?.status ?? "idle";
      element.style.setProperty("--loaded", `${100 * (entry?.fraction ?? 0)}%`);
    }
    const origins = state.tokenizers.flatMap((key) => {
      const repository = tokenizers.value.find((entry) => entry.key === key)?.repository;
      return repository && repository !== key ? `${key} is ${repository}` : [];
    });
    byId("origins").textContent = origins.join(" · ");
  };

  let drawn = "";
  state.watch(() => {
    if (String(state.tokenizers) === drawn) return;
    drawn = String(state.tokenizers);
    chips.replaceChildren(...state.tokenizers.map(chip));
    showStatus();
  });
  tokenizers.watch(showStatus);
}
