/** Added tokenizers, kept in this browser from one visit to the next. */

import { siteUrl } from "./build.js";

/**
 * Version 1 of the stored record. It holds the file as it came, which every release can read, and
 * never a Hub token.
 * @typedef {object} Added
 * @property {string} key
 * @property {string} source The Hub id or the file's name.
 * @property {Blob} file
 * @property {string} [pattern] The split pattern that the user gave for a rank file.
 */

const VERSION = 1;
const STORE = "tokenizers";

/** @returns {Promise<Added[]>} Nothing, in a browser that refuses storage. */
export async function recall() {
  // A page that embeds us has a storage of its own, which is not ours to use.
  if (!siteUrl("").startsWith(`${location.origin}/`)) return [];
  return transact("readonly", (store) => store.getAll()).catch(() => []);
}

/** @param {Added} record */
export function remember(record) {
  return transact("readwrite", (store) => store.put(record));
}

/** @param {string} key */
export function forget(key) {
  return transact("readwrite", (store) => store.delete(key));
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
