/** The views that can be embedded, and who draws each. splitbench/jobs/embedding.py says how. */

import { Failure } from "./errors.js";

/** `of` is the site's view, and `module` has the handlers `embed` and `embed_file`. */
export const EMBEDS = [
  { name: "stripes", of: "compare", module: "compare.embeds", chats: true },
  { name: "table", of: "compare", module: "compare.embeds", chats: true },
  { name: "explain", of: "explain", module: "explain", chats: false },
];

/** @param {boolean} chat Whether they are to show a chat. */
export function embedNames(chat) {
  return EMBEDS.filter(({ chats }) => chats || !chat).map(({ name }) => name);
}

/**
 * @param {string} view
 * @param {boolean} chat
 */
export function embedModule(view, chat) {
  const names = embedNames(chat);
  const found = EMBEDS.find(({ name }) => name === view);
  if (found && names.includes(view)) return found.module;
  const lack = `There is no view '${view}'${chat ? " of a chat" : ""}.`;
  throw new Failure("input", `${lack} Choose from ${names.join(", ")}.`);
}
