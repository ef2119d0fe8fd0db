/**
 * JSON that is written again as it was read: to a template, 1.0 and 1 are different text, and so
 * are the same keys in another order.
 */

const LITERAL = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|-?\d[\d.eE+-]*|NaN/g;
/** What JavaScript would respell or move is held as a string that starts with this noncharacter. */
const MARK = "\ufdd0";
const MARKED = new RegExp(`"${MARK}([^"\\\\]*(?:\\\\.[^"\\\\]*)*)"`, "g");

/**
 * Undefined if it is not JSON. Python says where it goes wrong.
 * @param {string} text
 */
export function parsed(text) {
  try {
    // Python writes NaN for a missing value, and reads it.
    JSON.parse(text.replaceAll("NaN", "null"));
    return JSON.parse(text.replace(LITERAL, marked));
  } catch {
    return undefined;
  }
}

/**
 * @param {unknown} value
 * @param {number} [indent]
 */
export function written(value, indent) {
  return JSON.stringify(value, null, indent).replace(MARKED, (_, text) => JSON.parse(`"${text}"`));
}

/**
 * A value that `written` gives as this very text, even if it is no JSON.
 * @param {string} text
 */
export function verbatim(text) {
  return MARK + text;
}

/**
 * @param {unknown} value
 * @returns {value is string}
 */
export function isText(value) {
  return typeof value === "string" && !value.startsWith(MARK);
}

/**
 * @param {unknown} value
 * @returns {value is Record<string, any>}
 */
export function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/**
 * @param {string} match
 * @param {string | undefined} string
 * @param {string} [colon] Follows a key. An object would put one that is a number first.
 */
function marked(match, string, colon = "") {
  const isKept = string
    ? !/^"(\ufdd0|\\ufdd0)/i.test(string) && !(colon && /^"\d+"$/.test(string))
    : match !== "NaN" && String(Number(match)) === match;
  return isKept ? match : JSON.stringify(verbatim(string ?? match)) + colon;
}
