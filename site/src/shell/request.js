/**
 * What a request holds. The editor shows each field that Python reads, and all of every message.
 * The rest, such as `user` and `metadata`, is not counted and never leaves the page.
 */

import { build } from "../runtime/index.js";
import { isObject, parsed, written } from "./exact-json.js";

/** Batch files, preference files and Gemini's SDK keep a request, or some of it, under these. */
const NESTS = ["body", "params", "request", "input", "config"];
const LISTS = ["messages", "conversations", "contents", "input"];
const MOST_NAMED = 12;

/** A chat may be a megabyte, so each edit is worked out once. @type {{source: string, chat: string, omitted: string[]} | undefined} */
let latest;

/**
 * @typedef {Record<string, any>} Holder
 * @typedef {[Holder, string]} Field A key, with the object that has it.
 *
 * @typedef {object} Outline
 * @property {Holder} row All of it. A bare list of messages is put under a key.
 * @property {Field | undefined} list The messages. A data set's row may have none.
 * @property {Field[]} read The other fields that Python reads.
 * @property {Field[]} unread
 */

/**
 * Undefined unless the text is the JSON of one request or row.
 * @param {string} source
 * @returns {Outline | undefined}
 */
export function outline(source) {
  let row = parsed(source);
  if (Array.isArray(row) && row.length === 1 && !isMessage(row[0])) [row] = row;
  if (Array.isArray(row) && row.every(isMessage))
    row = { [row.some((message) => message.parts) ? "contents" : "messages"]: row };
  if (!isObject(row)) return undefined;
  const fields = fieldsOf(row);
  const known = fields.filter(([, key]) => build.chat.keys.includes(key.trim().toLowerCase()));
  const list = known.find(
    ([holder, key]) =>
      LISTS.includes(key) && Array.isArray(holder[key]) && holder[key].every(isMessage),
  );
  const read = known.filter((field) => field !== list);
  return { row, list, read, unread: fields.filter((field) => !known.includes(field)) };
}

/**
 * The chat as it may leave the page, and in words what that lacks. What can't be told apart
 * stays behind whole.
 * @param {string} source
 */
export function leaving(source) {
  if (source !== latest?.source) latest = { source, ...withoutUnread(source) };
  return latest;
}

/** @param {string} source */
function withoutUnread(source) {
  const found = outline(source);
  if (!found) return { chat: "", omitted: ["the chat, which is not the JSON of one request"] };
  const names = namesOf(found.unread);
  for (const [holder, key] of found.unread) delete holder[key];
  const omitted = names ? [`what the request has that is not counted (${names})`] : [];
  return { chat: written(found.row), omitted };
}

/** @param {Field[]} fields Those that hold nothing need no mention. */
export function namesOf(fields) {
  const names = fields.filter(([holder, key]) => !isEmpty(holder[key])).map(([, key]) => key);
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "";
  return names.slice(0, MOST_NAMED).join(", ") + more;
}

/** @param {unknown} value */
export function isEmpty(value) {
  return (value ?? "") === "" || (Array.isArray(value) && value.length === 0);
}

/** @param {unknown} value */
export function isMessage(value) {
  return (
    isObject(value) && ["role", "content", "from", "parts", "type"].some((key) => key in value)
  );
}

/**
 * @param {Holder} holder
 * @returns {Field[]}
 */
function fieldsOf(holder) {
  return Object.entries(holder).flatMap(([key, value]) =>
    NESTS.includes(key) && isObject(value) && !isMessage(value) ? fieldsOf(value) : [[holder, key]],
  );
}
