/** Adding the user's own tokenizers, and taking them away again. */

import { build } from "./build.js";
import { call, installFrom, load, lookUp, onHub, uninstall } from "./calls.js";
import { amend, identified, isOwn, remember } from "./remembered.js";
import {
  builtEntry,
  isTeaching,
  ownRecords,
  recallMore,
  removeAdded,
  restored,
  setAdded,
  setStatus,
  tokenizers,
} from "./tokenizers.js";

/**
 * @typedef {object} Addition
 * @property {string} key
 * @property {boolean} remembered False when the browser would not store it: it lasts for this visit.
 */

/**
 * Add a tokenizer by its name or its model's, by Hub id (`owner/model[@revision]`) or by its Hub address.
 * @param {string} spec
 * @param {import("./hub.js").HubOptions & {pattern?: string}} [options]
 * @returns {Promise<Addition>}
 */
export async function addFromHub(spec, options = {}) {
  await restored();
  const id = await call("names.spec", { text: spec }, { signal: options.signal });
  const entry = build.tokenizers.find(({ hubId }) => id === hubId) ?? (await lookUp(id));
  const key = entry?.key ?? id;
  if (builtEntry(key)?.pack || isTeaching(key))
    return load(key).then(() => ({ key, remembered: true }));
  /** @param {number} fraction */
  const onProgress = (fraction) => {
    setStatus(key, { status: "loading", fraction });
    options.onProgress?.(fraction);
  };
  try {
    const source = await onHub(entry?.hubId ?? id, { ...options, onProgress });
    return await add(key, source, options.pattern || entry?.pattern, options);
  } catch (error) {
    setStatus(key, { status: "idle" });
    throw error;
  }
}

/**
 * Add a tokenizer from the user's files, which never leave the browser.
 * @param {import("./calls.js").Source} source
 * @param {{name: string, pattern?: string} & import("./hub.js").HubOptions} options A rank file
 *   holds no split pattern of its own. An adapter's base model comes from the Hub.
 * @returns {Promise<Addition>}
 */
export async function addOwn(source, { name, pattern, ...options }) {
  await recallMore();
  return add(freeKey(name), source, pattern || undefined, options);
}

/**
 * Give their fingerprints to the user's files that were stored without one, which takes loading them.
 * @param {string[]} [keys] By default, all.
 * @returns {Promise<boolean>} Whether there were any.
 */
export async function fingerprintStored(keys) {
  const lacking = ownRecords().filter(
    (one) => !one.fingerprint && (keys?.includes(one.key) ?? true),
  );
  const done = await Promise.allSettled(
    lacking.map(async (record) => {
      await load(record.key);
      record.fingerprint = await call("loading.fingerprint", { key: record.key });
      // Where storage is refused, it is made again on the next visit.
      await amend(record).catch(() => {});
    }),
  );
  return done.some(({ status }) => status === "fulfilled");
}

/** @param {string} key */
export async function removeTokenizer(key) {
  await removeAdded(key);
  await uninstall(key);
}

/**
 * @param {string} key
 * @param {import("./calls.js").Source} from
 * @param {string | undefined} pattern
 * @param {import("./hub.js").HubOptions} options
 */
async function add(key, from, pattern, options) {
  const { files, ...about } = await installFrom(key, { ...from, pattern }, options);
  const [[filename, file], ...companions] = files;
  const record = await identified({ key, ...about, file, filename, companions, pattern });
  if (isOwn(record)) record.fingerprint = await call("loading.fingerprint", { key });
  const remembered = await remember(record).then(
    () => true,
    () => false,
  );
  setAdded(key, record);
  return { key, remembered };
}

/**
 * Most tokenizer files have the same name, and a comma would split the key in a URL.
 * @param {string} wanted
 */
function freeKey(wanted) {
  const taken = new Set(tokenizers.value.map((entry) => entry.key));
  const name = wanted.replace(/[,\p{Cc}\p{Bidi_Control}]/gu, "_").trim() || "_";
  let key = name;
  for (let copy = 2; taken.has(key); copy++) key = `${name} (${copy})`;
  return key;
}
