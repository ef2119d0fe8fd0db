/** The Embed dialog, which is made from the state. It is downloaded when first opened. */

import { field, openDialog, toggle } from "../components/controls.js";
import { h } from "../components/dom.js";
import { exportBar } from "../components/exports.js";
import { notice } from "../components/notice.js";
import { EMBEDS, embedModule, embedNames } from "../runtime/embeds.js";
import { call, loadJinja } from "../runtime/index.js";
import { embedSnippets } from "../runtime/snippets.js";
import { TEACHING_PARAMETERS } from "../runtime/teaching.js";
import { amount } from "./amounts.js";
import { loadChosen } from "./chosen.js";
import { heading, isCarried, snippet, warning } from "./share.js";
import { state } from "./state.js";
import { currentView, omittedByView } from "./views.js";

const NO_TRAINING_TEXT =
  "Readers' words are cut with what was learned from this text or, if no pair occurs twice in it, " +
  "from a short English one. To choose, give a training text under “Merges and vocabulary”.";

export async function openEmbed() {
  const first = EMBEDS.find(({ of }) => of === currentView())?.name;
  if (!first) {
    const way = "Only Compare and Explain can. Share gives a link to any view.";
    openDialog("Embed", notice(`This view can't be embedded. ${way}`));
    return;
  }
  const unable = await withoutPrompt();
  if (document.querySelector("dialog[open]")) return; // a second press while that was asked
  const ways = h("div", { class: "stack" });
  const draw = () => {
    const chosen = {
      view: view.selectedIndex > 0 ? view.value : undefined,
      theme: theme.selectedIndex > 0 ? theme.value : undefined,
      editable: editable.input.checked ? "" : undefined,
    };
    const settings = { ...chosen, ...settingsOf(view.value) };
    ways.replaceChildren(liveWays(settings, unable), staticWay(view.value, chosen.theme, unable));
    const untaught = state.learning && !state.get("train") && state.chat === undefined;
    if (untaught && editable.input.checked) ways.prepend(notice(NO_TRAINING_TEXT));
  };
  const view = choice(embedNames(state.chat !== undefined), draw);
  const theme = choice(["auto", "light", "dark"], draw);
  const editable = toggle("Readers can edit", draw);
  view.value = first;
  draw();
  const controls = [field("View", view), field("Theme", theme), editable.element];
  openDialog(
    "Embed",
    h("div", { class: "row hub-form" }, ...controls),
    warning("An embed leaves out", omittedByView()),
    warning("These make no prompt of the chat, and are left out:", unable),
    ways,
  );
}

/**
 * The chosen tokenizers of which an embedded chat would only show an error, unless that is all.
 * @returns {Promise<string[]>}
 */
async function withoutPrompt() {
  const { chat } = state;
  if (chat === undefined) return [];
  try {
    const [keys] = await Promise.all([loadChosen(), loadJinja()]);
    const unable = await call("compare.chat.unable", { keys, chat }, { tokenizers: keys });
    return unable.length < keys.length ? unable : [];
  } catch {
    return []; // The view itself shows what is wrong with the chat.
  }
}

/**
 * What of the state bears on one of the element's views, under the names of its attributes.
 * @param {string} view
 */
function settingsOf(view) {
  const taught = state.learning ? TEACHING_PARAMETERS : [];
  return {
    ...Object.fromEntries(taught.map((name) => [name, state.get(name)])),
    chat: state.chat === undefined ? undefined : "",
    show: (view !== "explain" && state.switches.join(",")) || undefined,
    price: view === "table" ? amount("price") : undefined,
    context: view === "explain" ? undefined : amount("context"),
  };
}

/**
 * @param {Record<string, string | number | undefined>} settings
 * @param {string[]} unable
 */
function liveWays(settings, unable) {
  const keys = state.tokenizers.filter((key) => !unable.includes(key));
  const others = keys.filter((key) => !isCarried(key));
  const embedding = {
    tokenizers: keys.filter(isCarried),
    text: state.chat ?? state.text,
    settings,
  };
  const { element, iframe, obstacle } = embedSnippets(embedding);
  return h(
    "div",
    { class: "stack" },
    warning("A live embed can use only what this site carries, so it leaves out", others),
    obstacle && notice(obstacle, "warning"),
    element && snippet("Script tag", "Live. All the elements on a page share one worker.", element),
    iframe && snippet("Iframe", "Live, for a page with a strict Content-Security-Policy.", iframe),
  );
}

/**
 * @param {string} view
 * @param {string | undefined} theme Without one, the file follows its reader's.
 * @param {string[]} unable
 */
function staticWay(view, theme, unable) {
  /** @param {string} form */
  const exported = async (form) => {
    const keys = (await loadChosen()).filter((key) => !unable.includes(key));
    const amounts = { price: amount("price"), context: amount("context") };
    const chat = state.chat !== undefined;
    if (chat) await loadJinja();
    const parameters = {
      view,
      keys,
      text: state.chat ?? state.text,
      chat,
      show: state.switches,
      form,
      theme,
      ...amounts,
    };
    return call(`${embedModule(view, chat)}.embed_file`, parameters, { tokenizers: keys });
  };
  const picture = view === "stripes";
  const about = `No script: HTML for a page${picture ? ", SVG for a README or a slide" : ""}.`;
  const name = view[0].toUpperCase() + view.slice(1);
  const exports = exportBar(name, exported, picture ? ["html", "svg"] : ["html"]);
  return h("div", { class: "card-head" }, heading("Static", about), exports);
}

/**
 * @param {string[]} values
 * @param {() => void} onchange
 */
function choice(values, onchange) {
  return h("select", { onchange }, ...values.map((value) => h("option", {}, value)));
}
