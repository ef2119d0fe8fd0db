/** The tokenizers that this page can offer, and where each one's file is. */

import { build } from "./build.js";
import { downloadBuilt } from "./download.js";
import { Failure } from "./errors.js";
import { recall } from "./remembered.js";
import { Watched } from "./watched.js";

/**
 * @typedef {object} Status
 * @property {"idle" | "loading" | "ready" | "failed"} status
 * @property {number} [fraction] How much is downloaded, from 0 to 1, while loading.
 * @property {string} [message] Why it failed.
 *
 * @typedef {object} Description
 * @property {string} key Its name in URLs, in calls and in Python. It holds no comma.
 * @property {string} title
 * @property {"teaching" | "carried" | "hub" | "added"} kind `hub` is a catalog entry that the site
 *   does not carry: `addFromHub(key)` turns it into `added`. Only `added` can be removed.
 * @property {number} [bytes] The size of its download or file.
 * @property {string} [hubId]
 * @property {string} [licence]
 * @property {boolean} [gated]
 *
 * @typedef {Description & Status} TokenizerEntry
 *
 * @typedef {{data: Uint8Array, source: string, pattern?: string}} TokenizerFile
 * @typedef {import("./remembered.js").Added} Added
 */

const built = new Map(build.tokenizers.map((entry) => [entry.key, entry]));
/** @type {Map<string, Added>} */
const added = new Map();
/** @type {Map<string, Status>} */
const statuses = new Map();
/** @type {Promise<void> | undefined} */
let restoring;

/** Teaching tokenizers, then the catalog, then the user's own. */
export const tokenizers = new Watched(entries());

/** Resolves once the tokenizers added on earlier visits are in the list. */
export function restored() {
  restoring ??= recall().then((records) => {
    for (const record of records) added.set(record.key, record);
    tokenizers.value = entries();
  });
  return restoring;
}

/** @param {string} key */
export function isTeaching(key) {
  return built.get(key)?.teaching === true;
}

/**
 * The size of a tokenizer's file if the user added it, else 0.
 * @param {string} key
 */
export function addedBytes(key) {
  return added.get(key)?.file.size ?? 0;
}

/**
 * @param {string} key
 * @param {Status} status
 */
export function setStatus(key, status) {
  statuses.set(key, status);
  tokenizers.value = entries();
}

/**
 * @param {string} key
 * @param {Added | undefined} record Undefined takes the tokenizer off the list.
 */
export function setAdded(key, record) {
  if (record) added.set(key, record);
  else added.delete(key);
  setStatus(key, { status: record ? "ready" : "idle" });
}

/**
 * Never asks the Hub: a link alone must not make the page contact another host.
 * @param {string} key
 * @param {(fraction: number) => void} onProgress
 * @returns {Promise<TokenizerFile>}
 */
export async function fileOf(key, onProgress) {
  const record = added.get(key);
  if (record) return { ...record, data: new Uint8Array(await record.file.arrayBuffer()) };
  const entry = built.get(key);
  if (entry?.pack) {
    const data = await downloadBuilt(entry.pack, key, onProgress);
    return { data, source: entry.hubId ?? key, pattern: entry.pattern };
  }
  const way =
    entry || key.includes("/") ? "Add it from the Hub" : "Add its file, or choose another";
  throw new Failure("absent", `This site does not carry the tokenizer “${key}”. ${way}.`);
}

/** @returns {TokenizerEntry[]} */
function entries() {
  return [...new Set([...built.keys(), ...added.keys()])].map((key) => {
    const { title = key, teaching, pack, hubId, licence, gated } = built.get(key) ?? {};
    const file = added.get(key)?.file;
    const kind = teaching ? "teaching" : file ? "added" : pack ? "carried" : "hub";
    const status = statuses.get(key) ?? { status: teaching ? "ready" : "idle" };
    return { key, title, kind, bytes: file?.size ?? pack?.bytes, hubId, licence, gated, ...status };
  });
}
