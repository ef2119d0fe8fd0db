/** The Share dialog, and the parts that Embed has too. Both say what they leave out. */

import { button, openDialog } from "../components/controls.js";
import { byId, h } from "../components/dom.js";
import { copy } from "../components/exports.js";
import { notice, toast } from "../components/notice.js";
import { tokenizers } from "../runtime/index.js";
import { link, state } from "./state.js";
import { omittedByView } from "./views.js";

export function mountSharing() {
  byId("share").addEventListener("click", openShare);
  byId("embed").addEventListener("click", () =>
    import("./embed-dialog.js").then(
      ({ openEmbed }) => openEmbed(),
      () => toast("This could not be downloaded. Check the connection and reload."),
    ),
  );
}

function openShare() {
  const { href, omitted } = link();
  omitted.push(...omittedByView());
  const promise = omitted.length > 0 ? "" : "It restores this view. ";
  const about = `${promise}What it holds is in the part after #, which no server sees.`;
  const others = state.tokenizers.filter((key) => !isCarried(key));
  openDialog(
    "Share",
    warning("This link leaves out", omitted),
    snippet("Link", about, href),
    warning("Whoever opens the link is asked to add", others),
  );
}

/** @param {string} key */
export function isCarried(key) {
  const { kind } = tokenizers.value.find((entry) => entry.key === key) ?? {};
  return kind === "carried" || kind === "teaching";
}

/**
 * @param {string} lead The start of a sentence that ends in the things, if there are any.
 * @param {string[]} things
 */
export function warning(lead, things) {
  return things.length > 0 && notice(`${lead} ${things.join("; ")}.`, "warning");
}

/**
 * @param {string} title
 * @param {string} about
 */
export function heading(title, about) {
  return h("div", {}, h("h3", {}, title), h("p", { class: "hint" }, about));
}

/**
 * @param {string} title
 * @param {string} about
 * @param {string} text
 */
export function snippet(title, about, text) {
  const code = h("pre", { class: "snippet", tabindex: 0, role: "group", "aria-label": title });
  code.textContent = text;
  const copier = button(`Copy ${title.toLowerCase()}`, async () => {
    if (await copy(text)) copier.textContent = "Copied";
    else getSelection()?.selectAllChildren(code);
  });
  return h("div", {}, h("div", { class: "card-head" }, heading(title, about), copier), code);
}
