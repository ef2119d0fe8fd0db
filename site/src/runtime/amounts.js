/**
 * The one reader of amounts that people write: in a field, a link or an attribute. The command
 * reads them alike, in splitbench/jobs/amounts.py.
 */

/**
 * Whether it counts things, whether 0 will do, and whether a percentage will.
 * @typedef {{whole?: boolean, zero?: boolean, percent?: boolean}} Rules
 */

/** Keeps a cost finite, whatever a link says. */
const LARGEST = 1e12;
const PLAIN = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const GROUPED = /^[1-9]\d{0,2}([, '’_]\d{3})+(\.\d*)?$/;
const PARTS = /^\p{Sc}?\s*(.*?)\s*([km]?)\s*(?:\p{Sc}|tokens)?$/isu;
/** In binary, 1.001 times a thousand would fall just short of 1001. @type {Record<string, string>} */
const EXPONENTS = { "": "", k: "e3", m: "e6" };

/**
 * A number, or the problem with what was typed; neither, if nothing was. A browser's own number
 * field will not do: it drops a comma, which turns 2,50 into 250.
 * @param {string} typed
 * @param {Rules} [rules]
 * @returns {{value?: number, problem?: string, isPercent?: boolean}}
 */
export function readAmount(typed, { whole = false, zero = false, percent = false } = {}) {
  if (!typed.trim()) return {};
  const spelling = typed.normalize("NFKC").trim().replace(/\s+/g, " ");
  const [, text = "", letter = ""] = PARTS.exec(spelling) ?? [];
  /** @param {string} advice */
  const refused = (advice) => ({ problem: `“${typed.slice(0, 30)}” is not used. ${advice}` });
  if (percent && /.%$/.test(text)) {
    const read = readAmount(text.slice(0, -1), { zero });
    if (read.problem) return refused("Write a percentage, such as 12.5%.");
    return Number(read.value) > 100 ? refused("It is over 100%.") : { ...read, isPercent: true };
  }
  // Half the world writes its decimals as the other half writes its thousands.
  if (whole && !letter && /^[1-9]\d{0,2}(\.\d{3})+$/.test(text))
    return refused("Write it without points.");
  if ((!whole || letter) && /^\d*,\d+$/.test(text))
    return refused("A comma can be read two ways: write 2.50 or 2500.");
  const plain = GROUPED.test(text) ? text.replace(/[^\d.]/g, "") : PLAIN.exec(text)?.[0];
  const value = Number(plain + EXPONENTS[letter.toLowerCase()]);
  if (Number.isNaN(value) || (whole && value % 1))
    return refused(
      `Write a ${whole ? "whole number, such as 8192 or 8k" : "number, such as 2.50"}.`,
    );
  if (value < 0 || (value === 0 && !zero))
    return refused(zero ? "It can't be below zero." : "It must be above zero.");
  if (value > LARGEST) return refused("It is too large.");
  return value > 0 && value < 1 / LARGEST ? refused("It is too small.") : { value };
}
