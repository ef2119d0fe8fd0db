/** The Share and Embed dialogs. */

import { button, field, openDialog, toggle } from "../components/controls.js";
import { byId, h } from "../components/dom.js";
import { copy, exportBar } from "../components/exports.js";
import { notice } from "../components/notice.js";
import { call, embedSnippets, tokenizers } from "../runtime/index.js";
import { TEACHING_PARAMETERS } from "../runtime/teaching.js";
import { loadChosen } from "./chosen.js";
import { link, state } from "./state.js";
import { currentView } from "./views.js";

export function mountSharing() {
  byId("share").addEventListener("click", openShare);
  byId("embed").addEventListener("click", openEmbed);
}

function openShare() {
  const { href, whole } = link({ t: state.tokenizers.join(",") });
  const about = "It restores this view. The text is in the part after #, which no server sees.";
  const address = snippet("Link", about);
  address.show(href);
  openDialog(
    "Share",
    address.element,
    !whole && notice("The text is too long for a link, so this one leaves it out.", "warning"),
    notCarried("Whoever opens the link is asked to add"),
  );
}

function openEmbed() {
  const script = snippet("Script tag", "Live. All the elements on a page share one worker.");
  const iframe = snippet("Iframe", "Live, for a page with a strict Content-Security-Policy.");
  const draw = () => {
    const chosen = {
      view: view.selectedIndex > 0 ? view.value : undefined,
      theme: theme.selectedIndex > 0 ? theme.value : undefined,
      editable: editable.input.checked ? "" : undefined,
      ...Object.fromEntries(TEACHING_PARAMETERS.map((name) => [name, state.get(name)])),
    };
    const settings = /** @type {[string, string][]} */ (
      Object.entries(chosen).filter(([, value]) => value !== undefined)
    );
    const snippets = embedSnippets({ tokenizers: state.tokenizers, text: state.text, settings });
    script.show(snippets.element);
    iframe.show(snippets.iframe);
  };
  const view = choice(["stripes", "table", "explain"], draw);
  const theme = choice(["auto", "light", "dark"], draw);
  const editable = toggle("Readers can edit", draw);
  if (currentView() === "explain") view.value = "explain";
  draw();
  const controls = [field("View", view), field("Theme", theme), editable.element];
  openDialog(
    "Embed",
    h("div", { class: "row hub-form" }, ...controls),
    notCarried("A live embed can use only what this site carries, and so not"),
    script.element,
    iframe.element,
    h(
      "div",
      { class: "card-head" },
      heading("Static", "No script: HTML for a page, SVG for a README or a slide."),
      exportBar("Stripes", staticStripes, ["html", "svg"]),
    ),
  );
}

/** @param {string} form */
async function staticStripes(form) {
  const keys = await loadChosen();
  return call("compare.export", { keys, text: state.text, form }, { tokenizers: keys });
}

/** @param {string} lead The start of a sentence that ends in the tokenizers' names. */
function notCarried(lead) {
  const ours = tokenizers.value.filter(({ kind }) => kind === "carried" || kind === "teaching");
  const others = state.tokenizers.filter((key) => !ours.some((entry) => entry.key === key));
  return others.length > 0 && notice(`${lead} ${others.join(", ")}.`, "warning");
}

/**
 * @param {string[]} values
 * @param {() => void} onchange
 */
function choice(values, onchange) {
  return h("select", { onchange }, ...values.map((value) => h("option", {}, value)));
}

/**
 * @param {string} title
 * @param {string} about
 */
function heading(title, about) {
  return h("div", {}, h("h3", {}, title), h("p", { class: "hint" }, about));
}

/**
 * @param {string} title
 * @param {string} about
 */
function snippet(title, about) {
  const code = h("pre", { class: "snippet", tabindex: 0, role: "group", "aria-label": title });
  const label = `Copy ${title.toLowerCase()}`;
  const copier = button(label, async () => {
    if (await copy(code.textContent)) copier.textContent = "Copied";
    else getSelection()?.selectAllChildren(code);
  });
  const head = h("div", { class: "card-head" }, heading(title, about), copier);
  /** @param {string} text */
  const show = (text) => {
    code.textContent = text;
    copier.textContent = label;
  };
  return { element: h("div", {}, head, code), show };
}
