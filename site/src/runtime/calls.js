/** Calls to Python that survive a restart of the worker. */

import { Failure, isAbort } from "./errors.js";
import { hubSource } from "./hub.js";
import { Python } from "./python.js";
import {
  addedBytes,
  addName,
  builtEntry,
  fileOf,
  isTeaching,
  isUnlisted,
  restored,
  setStatus,
  setWarnings,
} from "./tokenizers.js";

/**
 * @typedef {object} CallOptions
 * @property {string[]} [tokenizers] Keys that the handler uses. They are loaded first.
 * @property {Uint8Array} [data] Reaches the handler as `data: bytes`.
 * @property {(progress: any) => void} [onProgress] Gets what a generator handler yields.
 * @property {AbortSignal} [signal] Cancels the call, which then rejects with an AbortError.
 * @property {string} [channel] A newer call on the same channel cancels this one.
 * @property {string} [keep] For a call that leaves state in Python: the last successful one of
 *   this name is repeated whenever the worker is restarted.
 *
 * @typedef {object} Source Files that may hold a tokenizer. Python decides which are read.
 * @property {string} source A Hub id, or the name of a folder or file.
 * @property {string[]} [listing] The files' names. The Hub gives none.
 * @property {string} [filename] The file that the user chose.
 * @property {(name: string, size: number | null) => Promise<Blob | undefined>} read The first `size`
 *   bytes of a file or all of it, or nothing if there is no such file.
 */

/** Parts the Hub id of an adapter's base model from its file, as in splitbench/web/loading.py. */
const IN_REPOSITORY = "//";
const PATIENCE_MS = 10_000;
/** A long text, or the first use of a big vocabulary, is slow but no hang. */
const PATIENCE_MS_PER_BYTE = { input: 0.01, tokenizer: 0.002 };

/** @type {Python | undefined} */
let python;
/** The tokenizers that this worker has or is getting. @type {Map<string, Promise<void>>} */
const loads = new Map();
/** Tokenizers that hung; each is refused until `retry`. @type {Map<string, Failure>} */
const hung = new Map();
/** @type {Map<string, AbortController>} */
const channels = new Map();
/** The calls that a new worker gets again, by their `keep`. @type {Map<string, {route: string, parameters: object, data?: Uint8Array}>} */
const replayed = new Map();

/** Start Python, unless it is started. Any call does so too. */
export function start() {
  python ??= restart();
  return python;
}

/** After a failed boot or a hang, give Python and every tokenizer another chance. */
export function retry() {
  for (const key of hung.keys()) setStatus(key, { status: "idle" });
  hung.clear();
  if (python?.failure) python = restart();
}

/**
 * Run the function that splitbench/web routes to. A call made during the boot waits for it.
 * @param {string} route "<view>.<function>"
 * @param {object} [parameters] The function's keyword arguments.
 * @param {CallOptions} [options]
 * @returns {Promise<any>} Rejects with a Failure, or with an error for which `isAbort` holds.
 */
export async function call(route, parameters = {}, options = {}) {
  const { tokenizers = [], data, onProgress, keep } = options;
  const signal = signalFor(options);
  for (;;) {
    const worker = start();
    try {
      await unlessAborted(Promise.all(tokenizers.map(load)), signal);
      const guard = guardFor(tokenizers, parameters, data);
      const result = await worker.send(route, parameters, { data, onProgress, signal, guard });
      if (keep) replayed.set(keep, { route, parameters, data });
      return result;
    } catch (error) {
      // A call that only shared the worker with a hanging tokenizer starts over in the new one.
      const hang = error instanceof Failure && error.kind === "hang";
      if (!hang || tokenizers.includes(error.tokenizer ?? "")) throw error;
    }
  }
}

/**
 * Download a tokenizer and hand it to Python, once. Its entry in `tokenizers` shows the progress.
 * @param {string} key
 * @returns {Promise<void>} Rejects with a Failure that names the key; loading again tries again.
 */
export function load(key) {
  if (isTeaching(key)) return Promise.resolve();
  if (hung.has(key)) return Promise.reject(hung.get(key));
  const loading = loads.get(key) ?? fetchAndInstall(key);
  loads.set(key, loading);
  return loading;
}

/**
 * Give Python whatever it asks of a source, until it has read a tokenizer or refused.
 * @param {string} key
 * @param {Source & {pattern?: string}} source
 * @param {import("./hub.js").HubOptions} options They serve for an adapter's base model too.
 * @returns {Promise<{source: string, base?: string, files: [string, Blob][], unfetched: string[]}>}
 *   The files used, the main one first, and those that could not be had and that no id depends on.
 */
export async function installFrom(key, { read, ...about }, options) {
  /** @type {Map<string, {blob?: Blob, whole: boolean}>} */
  const fetched = new Map();
  /** @type {string[]} */
  const unfetched = [];
  for (;;) {
    const held = [...fetched].map(([name, { blob, whole }]) => [name, blob?.size, whole]);
    const blobs = [...fetched.values()].flatMap(({ blob }) => blob ?? []);
    const data = new Uint8Array(await new Blob(blobs).arrayBuffer());
    const {
      wants,
      optional,
      source,
      base,
      used,
      size: usedBytes,
    } = await install(key, { ...about, held, unfetched, data }, options.signal);
    if (!wants) {
      const files = used.map((/** @type {string} */ name) => [
        name.split(IN_REPOSITORY).at(-1),
        fetched.get(name)?.blob,
      ]);
      // What was read of a GGUF may reach into its weights.
      files[0][1] = files[0][1].slice(0, usedBytes);
      return { source, base, files, unfetched };
    }
    const [name, size] = wants;
    const [repository, file] = name.split(IN_REPOSITORY);
    try {
      const from = file ? (await onHub(repository, options)).read : read;
      const blob = await from(file ?? name, size);
      fetched.set(name, { blob, whole: blob?.size !== size });
    } catch (error) {
      if (!optional || isAbort(error)) throw error;
      unfetched.push((file ?? name).toLowerCase());
    }
  }
}

/**
 * @param {string} spec "owner/model", perhaps with a path in it and with "@revision".
 * @param {import("./hub.js").HubOptions} options
 */
export async function onHub(spec, options) {
  return hubSource(await call("names.place", { spec }), options);
}

/**
 * @param {string} key
 * @param {import("./tokenizers.js").TokenizerFile} file
 * @param {AbortSignal} [signal]
 */
async function install(key, { data, ...parameters }, signal) {
  const reply = await call("loading.add", { key, ...parameters }, { data, signal });
  if (!reply.wants) {
    setWarnings(key, reply.warnings ?? []);
    hung.delete(key);
    loads.set(key, Promise.resolve());
  }
  return reply;
}

/** @param {string} key */
export async function uninstall(key) {
  hung.delete(key);
  if (loads.delete(key)) await call("session.remove", { key });
}

/**
 * What the page knows of a name, once it has asked Python about one that is not listed.
 * @param {string} key
 * @param {boolean} [linked] Whether it was chosen earlier, and not typed just now.
 */
export async function lookUp(key, linked = false) {
  if (isUnlisted(key)) {
    const { entry, closed } = await call("names.find", { name: key, linked });
    if (closed) throw new Failure("absent", closed);
    if (entry) addName(entry);
  }
  return builtEntry(key);
}

/** @param {string} key */
async function fetchAndInstall(key) {
  start();
  try {
    await restored();
    await lookUp(key, true);
    setStatus(key, { status: "loading", fraction: 0 });
    const file = await fileOf(key, (fraction) => setStatus(key, { status: "loading", fraction }));
    await install(key, file);
    setStatus(key, { status: "ready" });
  } catch (error) {
    loads.delete(key);
    if (!(error instanceof Failure)) throw error;
    const blameless = error.kind === "boot" || error.kind === "absent";
    setStatus(key, blameless ? { status: "idle" } : { status: "failed", message: error.message });
    throw error.kind === "boot" ? error : new Failure(error.kind, error.message, key);
  }
}

/** @returns {Python} */
function restart() {
  const fresh = new Python(onStop);
  for (const { route, parameters, data } of replayed.values()) {
    // Each of these succeeded before, and a new failure also reaches the next call.
    fresh.send(route, parameters, { data }).catch(() => {});
  }
  return fresh;
}

/** @param {Failure} failure */
function onStop(failure) {
  loads.clear();
  if (failure.tokenizer) {
    hung.set(failure.tokenizer, failure);
    setStatus(failure.tokenizer, { status: "failed", message: failure.message });
  }
  if (failure.kind !== "boot") python = restart();
}

/**
 * Only the user's own tokenizers are watched: ours always finish, however long the text.
 * @param {string[]} keys
 * @param {object} parameters
 * @param {Uint8Array} [data]
 */
function guardFor(keys, parameters, data) {
  const suspects = keys.filter((key) => addedBytes(key) > 0);
  if (suspects.length === 0) return undefined;
  let patienceMs = PATIENCE_MS;
  for (const key of suspects) patienceMs += addedBytes(key) * PATIENCE_MS_PER_BYTE.tokenizer;
  for (const input of [{ parameters, data }, ...replayed.values()]) {
    const bytes = JSON.stringify(input.parameters).length + (input.data?.length ?? 0);
    patienceMs += bytes * PATIENCE_MS_PER_BYTE.input;
  }
  return { suspects, patienceMs };
}

/** @param {CallOptions} options */
function signalFor({ channel, signal }) {
  if (!channel) return signal;
  channels.get(channel)?.abort();
  const controller = new AbortController();
  channels.set(channel, controller);
  return signal ? AbortSignal.any([signal, controller.signal]) : controller.signal;
}

/**
 * @template T
 * @param {Promise<T>} promise
 * @param {AbortSignal} [signal]
 * @returns {Promise<T>}
 */
export function unlessAborted(promise, signal) {
  return new Promise((resolve, reject) => {
    promise.then(resolve, reject);
    signal?.throwIfAborted();
    signal?.addEventListener("abort", () => reject(signal.reason));
  });
}
