/** The address of a state. It holds only what its view shows, and says what it lacks of that. */

import { byId } from "../components/dom.js";
import { fragmentOf } from "../runtime/fragment.js";
import { TEACHING_PARAMETERS } from "../runtime/teaching.js";
import { leaving } from "./request.js";

/** A longer value stays in memory only: browsers and chat programs cut long addresses. */
const MAX_LINKED_CHARACTERS = 20_000;
/** Other views' settings, such as the name of a column, stay out of Compare's and Explain's links. */
const BESIDE_A_TEXT = [
  "view",
  "t",
  "text",
  "chat",
  "show",
  "price",
  "context",
  "without",
  ...TEACHING_PARAMETERS,
];

/**
 * `omitted` says in words what it lacks, and `unlinked` has the parameters that stay behind.
 * @param {Record<string, string>} all The parameters.
 * @param {{file?: {title: string}, lacking: string[], learning: boolean}} state
 */
export function linkTo(all, { file, lacking, learning }) {
  const unseen = unseenIn(all, learning);
  /** @type {Record<string, string>} */
  const sent = "chat" in all ? { ...all, chat: leaving(all.chat).chat } : all;
  const isLong = (/** @type {string} */ name) => sent[name]?.length > MAX_LINKED_CHARACTERS;
  const cut = [...Object.keys(sent).filter(isLong), ...(sent.chat === "" ? ["chat"] : [])];
  const without = [...new Set([...cut, ...(file ? ["text"] : []), ...lacking])].filter(
    (name) => !unseen.includes(name),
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
  const unlinked = [...new Set([...behind, "chat"])].map((name) => [name, all[name]]);
  return { href: url.href, omitted, unlinked };
}

/** @param {string} parameter */
export function inWords(parameter) {
  if (parameter === "text" || parameter === "chat") return `the ${parameter}`;
  return parameter === "train" ? "the training text" : `the setting “${parameter}”`;
}

/**
 * The parameters with typed text that a view does not show. Nobody expects them in its link.
 * @param {Record<string, string>} all
 * @param {boolean} learning Whether a chosen tokenizer heeds the teaching settings.
 */
function unseenIn(all, learning) {
  const { view } = all;
  const tab = tabOf(view);
  const others = Object.keys(all).filter((name) => !BESIDE_A_TEXT.includes(name));
  return [
    ...(isCompare(view) && "chat" in all ? ["text"] : []),
    ...(isCompare(view) ? [] : ["chat"]),
    // A chat that is put aside for the text.
    "draft",
    ...(tab && !("editor" in tab.dataset) ? ["text"] : []),
    ...(isCompare(view) || view === "explain" ? others : []),
    ...(view === "count" ? [] : ["prefix"]),
    ...(learning ? [] : ["train"]),
    ...(view === "vocabulary" ? [] : ["find", "ids"]),
  ];
}

/** @param {string} [view] */
function tabOf(view) {
  return [...byId("views").querySelectorAll("a")].find(({ dataset }) => dataset.view === view);
}

/** @param {string} [view] */
export function isCompare(view) {
  return view === "compare" || !tabOf(view);
}
