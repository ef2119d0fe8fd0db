/** What an element says of a failure. Its reader can at most edit the text and try again. */

import { build } from "../runtime/build.js";
import { Failure, messageOf } from "../runtime/errors.js";
import { tokenizers } from "../runtime/tokenizers.js";

const TO_AUTHOR = "This example can't be shown. For the page's author:";

/**
 * @param {unknown} error
 * @param {boolean} typed Whether the reader's own text was refused.
 */
export function failureMessage(error, typed) {
  if (!(error instanceof Failure)) return messageOf(error);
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
