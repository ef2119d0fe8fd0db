/** What an element says below its view. Its reader can at most edit the text and try again. */

import { build } from "../runtime/build.js";
import { Failure, messageOf } from "../runtime/errors.js";
import { LEARNERS } from "../runtime/teaching.js";
import { tokenizers } from "../runtime/tokenizers.js";

const TO_AUTHOR = "This example can't be shown. For the page's author:";
const POLICY = "If it never starts, the page's author can check its Content-Security-Policy.";

/** @param {string[]} keys */
export function standInNote(keys) {
  const learners = keys.filter((key) => LEARNERS.includes(key)).join(" and ");
  return `This page gives no training text, so ${learners} learned from a short English one.`;
}

/**
 * @param {unknown} error
 * @param {boolean} typed Whether the reader's own text was refused.
 */
export function failureMessage(error, typed) {
  if (!(error instanceof Failure)) return messageOf(error);
  if (error.kind === "boot") return `${error.message} ${POLICY}`;
  if (error.kind === "absent") return `${TO_AUTHOR} ${notCarried(error.tokenizer)}`;
  return error.kind === "input" && !typed ? `${TO_AUTHOR} ${error.message}` : error.message;
}

/** @param {string | undefined} key */
function notCarried(key) {
  const listed = new Set(build.tokenizers.map((entry) => entry.key));
  const names = tokenizers.value
    .filter((entry) => listed.has(entry.key) && ["teaching", "carried"].includes(entry.kind))
    .map((entry) => entry.key);
  const lack = `The splitbench site that it loads does not carry the tokenizer “${key}”.`;
  return `${lack} Build that site with it, or choose from ${names.join(", ")}.`;
}
