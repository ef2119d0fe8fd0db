/** Adding the user's own tokenizers, and taking them away again. */

import { build } from "./build.js";
import { install, load, uninstall } from "./calls.js";
import { checkSize, downloadFromHub } from "./hub.js";
import { forget, remember } from "./remembered.js";
import { isTeaching, restored, setAdded, setStatus, tokenizers } from "./tokenizers.js";

/**
 * @typedef {object} Addition
 * @property {string} key
 * @property {boolean} remembered False when the browser would not store it: it lasts for this visit.
 */

/**
 * Add a tokenizer by catalog name, by Hub id (`owner/model[@revision]`) or by its Hub address.
 * @param {string} spec
 * @param {import("./hub.js").HubOptions & {pattern?: string}} [options]
 * @returns {Promise<Addition>}
 */
export async function addFromHub(spec, options = {}) {
  await restored();
  const id = spec.trim().replace(/^https:\/\/huggingface\.co\/([^/]+\/[^/?#]+)\/?$/, "$1");
  const entry = build.tokenizers.find(({ key, hubId }) => id === key || id === hubId);
  const key = entry?.key ?? id;
  if (entry?.pack || isTeaching(key)) return load(key).then(() => ({ key, remembered: true }));
  const source = entry?.hubId ?? id;
  /** @param {number} fraction */
  const onProgress = (fraction) => {
    setStatus(key, { status: "loading", fraction });
    options.onProgress?.(fraction);
  };
  try {
    const filenames = entry?.filename ? [entry.filename] : build.hubFilenames;
    const file = await downloadFromHub(source, filenames, { ...options, onProgress });
    return await add({ key, source, file, pattern: options.pattern || entry?.pattern });
  } catch (error) {
    setStatus(key, { status: "idle" });
    throw error;
  }
}

/**
 * Add a tokenizer from a file, which never leaves the browser.
 * @param {File} file
 * @param {{name: string, pattern?: string}} options A rank file holds no split pattern of its own.
 * @returns {Promise<Addition>}
 */
export async function addFile(file, { name, pattern }) {
  checkSize(file.name, file.size);
  await restored();
  // A copy, since a File can no longer be read once it has changed on disk.
  const copy = new Blob([await file.arrayBuffer()]);
  return add({ key: freeKey(name), source: file.name, file: copy, pattern });
}

/** @param {string} key */
export async function removeTokenizer(key) {
  setAdded(key, undefined);
  // Where storage is refused there is nothing to forget.
  await forget(key).catch(() => {});
  await uninstall(key);
}

/** @param {import("./remembered.js").Added} record */
async function add(record) {
  const { key, source, file } = record;
  const pattern = record.pattern || undefined;
  await install(key, { data: new Uint8Array(await file.arrayBuffer()), source, pattern });
  const remembered = await remember({ key, source, file, pattern }).then(
    () => true,
    () => false,
  );
  setAdded(key, { key, source, file, pattern });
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
