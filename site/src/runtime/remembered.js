/** Added tokenizers, kept in this browser from one visit to the next. */

import { siteUrl } from "./build.js";
import { Watched } from "./watched.js";

/**
 * Version 1 of the stored record. It holds files as they came, which every release can read, and
 * never a Hub token. The first release stored neither `filename` nor `companions`.
 * @typedef {object} Added
 * @property {string} key
 * @property {string} source The Hub id or the file's name.
 * @property {string} [base] For an adapter, the Hub id of the model whose tokenizer it has.
 * @property {Blob} file
 * @property {string} [filename]
 * @property {[string, Blob][]} [companions] The other files that Python read, with their names.
 * @property {string[]} [unfetched] Those of `MODEL_FILES` that could not be had. A record without
 *   this field was stored before they were read.
 * @property {string} [pattern] The split pattern that the user gave for a rank file.
 * @property {string} [digest] Tells the user's own files apart. Older records get it when read.
 * @property {string} [tokenizerDigest] The same without `MODEL_FILES`, as older links have it.
 * @property {string} [mainDigest] The same of the main file alone.
 * @property {import("./links.js").Fingerprint} [fingerprint] Older records get it when loaded.
 */

/** As in splitbench/formats/folder/settings.py: they tell of the model, and change no id. */
export const MODEL_FILES = ["generation_config.json", "sentence_bert_config.json"];

const VERSION = 1;
const STORE = "tokenizers";

/** Whether the browser has promised not to clear the store when it runs short of room. */
export const persistent = new Watched(false);

/** @returns {Promise<Added[]>} Nothing, in a browser that refuses storage. */
export async function recall() {
  // A page that embeds us has a storage of its own, which is not ours to use.
  if (!siteUrl("").startsWith(`${location.origin}/`)) return [];
  navigator.storage?.persisted?.().then(note, () => note(false));
  return transact("readonly", (store) => store.getAll()).catch(() => []);
}

/**
 * A Hub id means the same to every tab. A file's name does not, so its record is never replaced.
 * @param {Added} record
 */
export async function remember(record) {
  await transact("readwrite", (store) => (isOwn(record) ? store.add(record) : store.put(record)));
  // Firefox puts this question to the user, so nothing waits for the answer.
  navigator.storage?.persist?.().then(note, () => note(false));
}

/** @param {Added} record */
export function forget(record) {
  return ifStillStored(record, (store) => store.delete(record.key));
}

/** @param {Added} record It has more fields than when it was stored. */
export function amend(record) {
  return ifStillStored(record, (store) => store.put(record));
}

/**
 * Another tab may since have forgotten a record, or stored another file under its key.
 * @param {Added} record
 * @param {(store: IDBObjectStore) => unknown} act
 */
function ifStillStored({ key, digest }, act) {
  return transact("readwrite", (store) => {
    const stored = store.get(key);
    stored.onsuccess = () =>
      stored.result && (stored.result.digest ?? digest) === digest && act(store);
    return stored;
  });
}

/**
 * Whether it came from the user's files: only a Hub id has a slash.
 * @param {Added} record
 */
export function isOwn(record) {
  return !record.source.includes("/");
}

/**
 * The record with its digests. A page that is not served securely can compute none.
 * @param {Added} record
 * @returns {Promise<Added>}
 */
export async function identified(record) {
  if (record.mainDigest || !isOwn(record) || !isSecureContext) return record;
  const { file, companions = [], pattern = "" } = record;
  /** @param {[string, Blob][]} others */
  const along = (others) => digestOf([file, ...others.map(([, blob]) => blob), pattern]);
  const own = companions.filter(([name]) => !MODEL_FILES.includes(name.toLowerCase()));
  const digest = record.digest ?? (await along(companions));
  return {
    ...record,
    digest,
    tokenizerDigest: own.length < companions.length ? await along(own) : digest,
    mainDigest: companions.length > 0 ? await along([]) : digest,
  };
}

/** @param {BlobPart[]} parts */
async function digestOf(parts) {
  const content = new Blob(parts);
  const hash = new Uint8Array(await crypto.subtle.digest("SHA-256", await content.arrayBuffer()));
  const digits = [...hash.slice(0, 6)].map((byte) => byte.toString(16).padStart(2, "0"));
  return digits.join("");
}

/** @param {boolean} answer */
function note(answer) {
  persistent.value = answer;
}

/**
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest<T>} act
 * @returns {Promise<T>}
 */
async function transact(mode, act) {
  const database = await open();
  return new Promise((resolve, reject) => {
    const transaction = database.transaction(STORE, mode);
    const request = act(transaction.objectStore(STORE));
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
    database.close();
  });
}

/** @returns {Promise<IDBDatabase>} */
function open() {
  return new Promise((resolve, reject) => {
    // The name holds the site's address, since all of an account's Pages sites share an origin.
    const request = indexedDB.open(`splitbench ${siteUrl("")}`, VERSION);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE, { keyPath: "key" });
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}
