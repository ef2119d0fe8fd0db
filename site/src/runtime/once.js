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
