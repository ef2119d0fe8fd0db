/** The address of a state. It holds only what its view shows, and says what it lacks of that. */

import { fragmentOf } from "../runtime/fragment.js";
import { TEACHING_PARAMETERS } from "../runtime/teaching.js";
import { inputOf, knownView, settingsOf } from "./parameters.js";
import { leaving } from "./request.js";

/** A longer value stays in memory only: browsers and chat programs cut long addresses. */
const MAX_LINKED_CHARACTERS = 20_000;

/**
 * `omitted` says in words what it lacks, and `unlinked` has the parameters that stay behind.
 * @param {Record<string, string>} all The parameters.
 * @param {{file?: {title: string}, lacking: string[], learning: boolean}} state
 */
export function linkTo(all, { file, lacking, learning }) {
  const view = knownView(all.view);
  const teaching = learning ? TEACHING_PARAMETERS : [];
  const seen = ["view", "t", ...teaching, ...inputOf(view, "chat" in all), ...settingsOf(view)];
  const unseen = Object.keys(all).filter((name) => !seen.includes(name));
  /** @type {Record<string, string>} */
  const sent = "chat" in all ? { ...all, chat: leaving(all.chat).chat } : all;
  const isLong = (/** @type {string} */ name) => sent[name]?.length > MAX_LINKED_CHARACTERS;
  const cut = [...Object.keys(sent).filter(isLong), ...(sent.chat === "" ? ["chat"] : [])];
  const without = [...new Set([...cut, ...(file ? ["text"] : []), ...lacking])].filter((name) =>
    seen.includes(name),
  );
  const behind = [...unseen, ...without];
  const linked = new URLSearchParams(
    Object.entries(sent).filter(([name]) => !behind.includes(name)),
  );
  // With no text at all, the opening example would pass for the sender's.
  if (without.includes("text") || without.includes("chat")) linked.set("text", "");
  if (without.length > 0) linked.set("without", without.join(","));
  const url = new URL(location.href);
  url.hash = fragmentOf(linked);
  const omitted = without.flatMap((name) => {
    if (name === "text" && file) return file.title;
    // `omittedOfChat` tells of a chat that has a typo.
    return name === "chat" && sent.chat === "" ? [] : `${inWords(name)}, which is too long`;
  });
  const unlinked = [...new Set([...behind, "text", "chat"])].map((name) => [name, all[name]]);
  return { href: url.href, omitted, unlinked };
}

/** @param {string} parameter */
export function inWords(parameter) {
  if (parameter === "text" || parameter === "chat") return `the ${parameter}`;
  return parameter === "train" ? "the training text" : `the setting “${parameter}”`;
}
