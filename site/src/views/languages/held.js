/** Handing things to Python, each of them once. */

import { call } from "../../runtime/index.js";

/**
 * Give Python a survey. It gets it again by itself if the worker is restarted.
 * @param {string} key
 * @param {Uint8Array} data
 * @param {string} [name] For messages.
 */
export function hold(key, data, name = key) {
  return call("languages.hold_survey", { key, name }, { data, keep: `languages survey ${key}` });
}

/** Work that is done or under way, by name. @type {Map<string, Promise<any>>} */
const started = new Map();

/**
 * Do some work once; after a failure it is tried again.
 * @template T
 * @param {string} name
 * @param {() => Promise<T>} work
 * @returns {Promise<T>}
 */
export function once(name, work) {
  const promise = started.get(name) ?? work();
  started.set(name, promise);
  promise.catch(() => started.delete(name));
  return promise;
}
