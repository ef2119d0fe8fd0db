/** The tokenizers that this page can offer, and where each one's file is. */

import { build } from "./build.js";
import { downloadBuilt } from "./download.js";
import { Failure } from "./errors.js";
import { answerTo, description, parseLinked, whyAbsent } from "./links.js";
import { forget, identified, isOwn, MODEL_FILES, recall } from "./remembered.js";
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
 * @property {boolean} [own] Whether it came from the user's files.
 * @property {number} [bytes] The size of its download or file.
 * @property {string} [hubId]
 * @property {string} [repository] The Hub repository whose tokenizer it is.
 * @property {string} [licence]
 * @property {boolean} [gated]
 * @property {string[]} [warnings] What its files leave in doubt, known once it is loaded.
 *
 * @typedef {Description & Status} TokenizerEntry
 *
 * @typedef {object} TokenizerFile The arguments of Python's `loading.add`.
 * @property {Uint8Array} data
 * @property {string} source
 * @property {string} [pattern]
 * @property {string} [filename]
 * @property {string[]} [listing]
 * @property {unknown[][]} [held]
 * @property {string[]} [unfetched]
 *
 * @typedef {import("./remembered.js").Added} Added
 * @typedef {import("./build.js").BuiltTokenizer} Built
 */

/** The build's list, and the models' names that Python has explained since. */
const built = new Map(build.tokenizers.map((entry) => [entry.key, withPack(entry)]));
/** @type {Map<string, Added>} */
const added = new Map();
/** @type {Map<string, Status>} */
const statuses = new Map();
/** @type {Map<string, string[]>} */
const warnings = new Map();
/** @type {Promise<boolean> | undefined} */
let restoring;

/** Teaching tokenizers, then the catalog, then the user's own. */
export const tokenizers = new Watched(entries());

/** Resolves once the tokenizers added on earlier visits are in the list. */
export function restored() {
  return restoring ?? recallMore();
}

/** Take in what is stored and not yet listed, as from another tab. Gives whether there was any. */
export function recallMore() {
  restoring = Promise.resolve(restoring).then(async () => {
    const records = await recall();
    const fresh = records.filter(({ key }) => !added.has(key));
    // A file that can't be read now gets its message when it is loaded.
    for (const one of fresh) added.set(one.key, await identified(one).catch(() => one));
    tokenizers.value = entries();
    return fresh.length > 0;
  });
  return restoring;
}

/**
 * Take an added tokenizer off the list and out of the store. That takes its turn among the
 * readings of the store, since one that is under way would bring it back.
 * @param {string} key
 */
export function removeAdded(key) {
  const record = added.get(key);
  setAdded(key, undefined);
  restoring = Promise.resolve(restoring).then(async () => {
    if (added.has(key)) setAdded(key, undefined);
    // Where storage is refused there is nothing to forget.
    if (record) await forget(record).catch(() => {});
    return false;
  });
  return restoring;
}

/** The records of the user's own files. */
export function ownRecords() {
  return [...added.values()].filter(isOwn);
}

/**
 * A tokenizer's name in the page's state, where one from the user's files has their digest.
 * @param {string} key
 */
export function linkedName(key) {
  const digest = added.get(key)?.digest;
  return digest ? `${key}~${digest}` : key;
}

/**
 * That name for a link that leaves the page, with what tells which other files would do.
 * @param {string} key
 * @param {import("./links.js").Need} need
 */
export function sharedName(key, need) {
  const record = added.get(key);
  return linkedName(key) + (record?.digest ? description(record, need) : "");
}

/**
 * The key for a link's name. With a digest, only that content will do, whatever it is called
 * here; where it is missing the name stays as it is, and so is no tokenizer's key.
 * @param {string} name
 */
export function keyOf(name) {
  const wanted = parseLinked(name);
  return (wanted && answerTo(wanted, ownRecords())?.key) ?? name;
}

/** @param {string} key */
export function builtEntry(key) {
  return built.get(key);
}

/**
 * Whether it may be a model's name. With a digest, it is the name of a sender's own file.
 * @param {string} key
 */
export function isUnlisted(key) {
  return !built.has(key) && !added.has(key) && !parseLinked(key);
}

/**
 * List a model's name from now on.
 * @param {Built} entry
 */
export function addName(entry) {
  built.set(entry.key, withPack(entry));
  tokenizers.value = entries();
}

/**
 * A name that the site has no pack for may stand for one that it has.
 * @param {Built} entry
 */
function withPack(entry) {
  const serves = (/** @type {Built} */ other) =>
    other.pack && !other.encoding && entry.madeOf?.includes(other.hubId ?? "");
  return { ...entry, pack: entry.pack ?? build.tokenizers.find(serves)?.pack };
}

/** @param {string} key */
export function isTeaching(key) {
  return built.get(key)?.teaching === true;
}

/**
 * The size of a tokenizer's files if the user added it, else 0.
 * @param {string} key
 */
export function addedBytes(key) {
  const { file, companions = [] } = added.get(key) ?? {};
  return companions.reduce((sum, [, blob]) => sum + blob.size, file?.size ?? 0);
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
 * They reach the list with the change of status that follows every loading.
 * @param {string} key
 * @param {string[]} messages
 */
export function setWarnings(key, messages) {
  warnings.set(key, messages);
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
  if (record) {
    const { source, pattern, file, filename = source, companions = [] } = record;
    /** @type {[string, Blob][]} */
    const files = [[filename, file], ...companions];
    const data = new Uint8Array(await new Blob(files.map(([, blob]) => blob)).arrayBuffer());
    const held = files.map(([name, blob]) => [name, blob.size, true]);
    const listing = files.map(([name]) => name);
    const unfetched = record.unfetched ?? (companions.length > 0 ? MODEL_FILES : []);
    return { data, source, pattern, filename, held, listing, unfetched };
  }
  const entry = built.get(key);
  if (entry?.pack) {
    const data = await downloadBuilt(entry.pack, key, onProgress);
    return { data, source: entry.hubId ?? key, pattern: entry.pattern };
  }
  const wanted = parseLinked(key);
  if (wanted) throw new Failure("absent", whyAbsent(wanted, ownRecords()));
  const way =
    entry || key.includes("/") ? "Add it from the Hub" : "Add its file, or choose another";
  throw new Failure("absent", `This site does not carry the tokenizer “${key}”. ${way}.`);
}

/** @returns {TokenizerEntry[]} */
function entries() {
  const keys = [...new Set([...built.keys(), ...added.keys()])];
  return keys.map((key) => listing({ key, title: key, teaching: false }));
}

/**
 * How a tokenizer is listed, or would be.
 * @param {Built} described Counts only if the page doesn't know its key.
 * @returns {TokenizerEntry}
 */
export function listing(described) {
  const { key } = described;
  const { title, teaching, pack, hubId, encoding, licence, gated } =
    built.get(key) ?? withPack(described);
  const record = added.get(key);
  const kind = teaching ? "teaching" : record ? "added" : pack ? "carried" : "hub";
  const status = statuses.get(key) ?? { status: teaching ? "ready" : "idle" };
  const own = record && isOwn(record);
  const bytes = addedBytes(key) || pack?.bytes;
  // OpenAI's encodings are only made of a repository's vocabulary.
  const repository = own ? record.base : encoding ? undefined : (record?.source ?? hubId);
  const about = { hubId, repository, licence, gated, warnings: warnings.get(key) };
  return { key, title: own ? key : title, kind, own, bytes, ...about, ...status };
}
