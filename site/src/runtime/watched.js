/**
 * A value that tells its listeners when it is replaced.
 * @template T
 */
export class Watched {
  /** @type {Set<(value: T) => void>} */
  #listeners = new Set();
  #value;

  /** @param {T} value */
  constructor(value) {
    this.#value = value;
  }

  get value() {
    return this.#value;
  }

  set value(value) {
    this.#value = value;
    for (const listener of [...this.#listeners]) listener(value);
  }

  /**
   * Call `listener` now and after every change.
   * @param {(value: T) => void} listener
   * @returns {() => void} Stops the calls.
   */
  watch(listener) {
    this.#listeners.add(listener);
    listener(this.#value);
    return () => this.#listeners.delete(listener);
  }
}
