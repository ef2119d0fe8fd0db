/** Reading the tokenizers that are dropped on the view, in the order in which they came. */

import { h, notice, Task } from "../../components/index.js";
import { addOwn, messageOf, tokenizerSources } from "../../runtime/index.js";
import { openCatalog, sayNotStored } from "../../shell/catalog.js";

export class Intake {
  #task = new Task();
  #refusals = h("div", { class: "stack" });
  #queue = Promise.resolve();
  #waiting = 0;
  /** What would have been checked when the refusals came. @type {string | undefined} */
  #refusedAt;
  #onChange;
  element = h("div", { class: "stack check-intake" }, this.#task.element, this.#refusals);

  /** @param {() => unknown} onChange Called when `withholds` may have another answer. */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /**
   * Whether a verdict would pass for that of files which are being read, or were refused.
   * @param {string} asked What would be checked. Asking for something else ends the refusals.
   */
  withholds(asked) {
    if (this.#waiting > 0) return true;
    if (this.#refusals.hasChildNodes()) this.#refusedAt ??= asked;
    if (this.#refusedAt !== asked) this.clear();
    return this.#refusals.hasChildNodes();
  }

  clear() {
    this.#refusals.replaceChildren();
    this.#refusedAt = undefined;
  }

  /**
   * @param {File[]} files
   * @param {(keys: string[]) => void} onRead
   */
  take(files, onRead) {
    if (this.#waiting++ === 0) this.clear();
    this.#onChange();
    this.#queue = this.#queue.then(async () => {
      /** @param {any} error */
      const onError = (error) => {
        // Only the dialog has the fields for a split pattern and an access token.
        const lacksField = error.remedy === "pattern" || error.kind === "gated";
        const fill = () => openCatalog({ files }, onRead);
        this.refuse(messageOf(error), lacksField ? { "Give it": fill } : {});
      };
      await this.#task.run(async (run) => onRead(await read(files, run)), {
        label: "Reading",
        onError,
      });
      this.#waiting--;
      this.#onChange();
    });
  }

  /**
   * @param {string} message
   * @param {Record<string, () => unknown>} [actions]
   */
  refuse(message, actions) {
    const dismiss = () => {
      this.clear();
      this.#onChange();
    };
    this.#refusals.append(notice(message, "error", { ...actions, Dismiss: dismiss }));
    this.#onChange();
  }
}

/**
 * @param {File[]} files
 * @param {import("../../components/task.js").Run} run
 */
async function read(files, { signal, onProgress }) {
  const keys = [];
  for (const from of await tokenizerSources(files)) {
    onProgress({ fraction: 0, label: `Reading ${from.source}` });
    const { key, remembered } = await addOwn(from, { name: from.source, signal });
    if (!remembered) sayNotStored(key);
    keys.push(key);
  }
  return keys;
}
