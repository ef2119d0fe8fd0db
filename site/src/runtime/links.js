/**
 * How a link names a tokenizer from the sender's files, and which of the reader's answers to it.
 *
 * The name is `name~digest-ids-files[-also]`. `digest` is of the very files, `ids` of what decides
 * the ids, and `files` has a bit for each of `FILES` that was read. `also` is the digest of the
 * chat template, or `all` if only the very files will do. Release 0.2.0 wrote `name~digest`.
 */

/**
 * @typedef {object} Fingerprint What Python's `loading.fingerprint` says of a loaded tokenizer.
 * @property {string} ids
 * @property {string} chat Empty if it has no template.
 * @property {boolean} mainDecides Whether its main file gives the same ids without the others.
 *
 * @typedef {"ids" | "chat" | "all"} Need What the answer that a link shows depends on.
 * @typedef {{name: string, digest: string, ids?: string, files?: string, also?: string}} Wanted
 * @typedef {import("./remembered.js").Added} Added
 */

const LINKED =
  /^(?<name>.+)~(?<digest>[0-9a-f]{12})(?:-(?<ids>[0-9a-f]{12})-(?<files>[0-9a-f]{1,7})(?:-(?<also>[0-9a-f]{8}|all))?)?$/;
/** A place here is a bit in links, so a new name goes last. The first stands for any other name. */
const FILES = [
  "",
  "tokenizer.json",
  "tokenizer.model",
  "spiece.model",
  "tekken.json",
  "vocab.json",
  "merges.txt",
  "vocab.txt",
  "tokenizer_config.json",
  "special_tokens_map.json",
  "added_tokens.json",
  "chat_template.jinja",
  "chat_template.json",
  "additional_chat_templates",
  "config.json",
  "generation_config.json",
  "sentence_bert_config.json",
];
const LIST = new Intl.ListFormat("en-GB");

/** @param {string} name */
export function parseLinked(name) {
  return /** @type {Wanted | undefined} */ (LINKED.exec(name)?.groups);
}

/**
 * What follows a record's digest in a link.
 * @param {Added} record
 * @param {Need} need
 */
export function description(record, need) {
  if (!record.fingerprint) return "";
  const { ids, chat } = record.fingerprint;
  const also = { ids: "", chat, all: "all" }[need];
  return `-${ids}-${filesOf(record).toString(16)}${also && `-${also}`}`;
}

/**
 * The record that can stand for the sender's: of the very files, or else of as good ones.
 * @param {Wanted} wanted
 * @param {Added[]} records
 */
export function answerTo(wanted, records) {
  const { digest, ids, also } = wanted;
  /** @type {((record: Added) => unknown)[]} */
  const tests = [
    (one) => one.digest === digest,
    ids
      ? ({ fingerprint: own }) => own?.ids === ids && (!also || own.chat === also)
      : (one) => one.tokenizerDigest === digest,
    (one) => !ids && one.mainDigest === digest && one.fingerprint?.mainDecides,
  ];
  return tests.map((test) => nearest(wanted, records.filter(test))).find(Boolean);
}

/**
 * A record that gives the sender's ids, whatever else it lacks.
 * @param {Wanted} wanted
 * @param {Added[]} records
 */
export function sameIds(wanted, records) {
  const same = records.filter((one) => wanted.ids && one.fingerprint?.ids === wanted.ids);
  return nearest(wanted, same);
}

/**
 * Why no record answers to a link's name, and which files would.
 * @param {Wanted} wanted
 * @param {Added[]} records
 */
export function whyAbsent(wanted, records) {
  const { name, files, also } = wanted;
  const mine = sameIds(wanted, records);
  let why = "";
  if (mine) {
    const template = mine.fingerprint?.chat ? "another chat template" : "no chat template";
    const lack = also === "all" ? "other files, and a check reads them all" : template;
    why = `Your “${mine.key}” gives the same ids, but has ${lack}. `;
  } else if (records.some(({ key }) => key === name)) {
    why = `Your “${name}” ${files ? "gives other ids" : "was read from other files"}. `;
  }
  const way = files
    ? `Add the sender's ${namesIn(Number.parseInt(files, 16), name)}`
    : "Add the sender's file, or the whole folder if they added that";
  return `The link's tokenizer “${name}” is not in this browser. ${why}${way}.`;
}

/**
 * @param {Wanted} wanted
 * @param {Added[]} records
 * @returns {Added | undefined}
 */
function nearest({ name }, records) {
  return records.find(({ key }) => key === name) ?? records.at(-1);
}

/** @param {Added} record */
function filesOf({ source, filename = source, companions = [] }) {
  const names = [filename, ...companions.map(([name]) => name)];
  const places = names.map((name) => FILES.indexOf(name.toLowerCase().split("/")[0]));
  return places.reduce((bits, place) => bits | (1 << Math.max(place, 0)), 0);
}

/**
 * @param {number} bits
 * @param {string} name A loose file lends the tokenizer its name.
 */
function namesIn(bits, name) {
  const other = /^.+\.[a-z]+(?=( \(\d+\))?$)/i.exec(name)?.[0] ?? "tokenizer file";
  const names = FILES.filter((_, place) => bits & (1 << place)).map((file) => file || other);
  return names.length > 1 ? `${LIST.format(names)} together` : (names[0] ?? other);
}
