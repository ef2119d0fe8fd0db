/** The settings that the user's own texts are read with. */

/** @typedef {import("./sources.js").Reading["options"]} Options */

/** @type {Options} */
export const PLAINLY = {
  parallel: false,
  column: [],
  language_column: "",
  encoding: "utf-8",
  keep_line_ends: false,
};
/** @type {[keyof Options, string][]} */
const LABELS = [
  ["parallel", "Translations"],
  ["column", "Text column"],
  ["language_column", "Language column"],
  ["encoding", "Encoding"],
  ["keep_line_ends", "Keep line ends"],
];

/** @param {Options} options Gives the labels of those that are set. */
export function labelsOfSet(options) {
  const set = LABELS.filter(([name]) => String(options[name]) !== String(PLAINLY[name]));
  return set.map(([, label]) => label).join(", ");
}

/** @param {File[]} files */
export function hasTables(files) {
  return files.some(({ name }) =>
    /\.(jsonl?|jsonlines|ndjson|[ct]sv|xls[xm])(\.\w+)?$/i.test(name),
  );
}
