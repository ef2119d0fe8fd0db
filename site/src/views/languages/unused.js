/** The parts of the address that the figures don't follow, such as a weight with no language. */

import { unescaped } from "../../components/language-picker.js";
import { state } from "../../shell/index.js";

/**
 * @typedef {import("./terms.js").Chosen} Chosen
 * @typedef {import("./dashboard.js").Drawing} Drawing
 *
 * @typedef {object} Part
 * @property {string} name Its parameter.
 * @property {string[]} items Those of the parameter's items that are not used.
 * @property {(listed: string) => string} say
 */

const PARAMETERS = ["languages", "weights", "heatmap", "bars", "versus"];
const LISTS = ["languages", "weights"];

export class Unused {
  /** As `name=item`, what has been in use since the last link was followed. @type {Set<string>} */
  #followed = new Set();

  constructor() {
    addEventListener("popstate", () => this.#followed.clear());
  }

  /**
   * What to tell the reader, and the button that takes those parts out of the address.
   * A part that goes with a language or a tokenizer that the user has removed needs no word.
   * @param {Chosen} chosen
   * @param {Drawing | undefined} drawing
   * @param {string[]} waiting Tokenizers that are still to be drawn.
   */
  in(chosen, drawing, waiting) {
    const parts = unusedParts(chosen, drawing, waiting).filter(({ items }) => items.length > 0);
    /** @param {Part} part */
    const wasFollowed = ({ name, items }) =>
      items.every((item) => this.#followed.has(`${name}=${item}`));
    const [stale, told] = [parts.filter(wasFollowed), parts.filter((one) => !wasFollowed(one))];
    for (const name of drawing && waiting.length === 0 ? PARAMETERS : []) {
      for (const item of rest(name, parts)) this.#followed.add(`${name}=${item}`);
    }
    if (stale.length > 0) remove(stale);
    const sentences = told.map(({ items, say }) => say(items.map(unescaped).join(", ")));
    if (drawing?.unweighed) sentences.push(drawing.unweighed);
    /** @type {Record<string, () => void>} */
    const actions = told.length > 0 ? { Dismiss: () => remove(told) } : {};
    return { sentences, actions };
  }
}

/**
 * @param {Chosen} chosen
 * @param {Drawing | undefined} drawing
 * @param {string[]} waiting
 * @returns {Part[]}
 */
function unusedParts({ unknown, unweighed, bySize }, drawing, waiting) {
  /** @type {Part} */
  const languages = {
    name: "languages",
    items: itemsOf("languages").filter((item) => unknown.includes(unescaped(item))),
    say: (names) => `Not in these texts, so left out: ${names}.`,
  };
  if (!drawing) return [languages];
  const challengers = [...drawing.tokenizers, ...waiting];
  return [
    languages,
    {
      name: "weights",
      items: unweighed,
      say: (items) => `Not a weight of a chosen language, so not used: ${items}.`,
    },
    {
      name: "weights",
      items: bySize && !drawing.sizes ? itemsOf("weights") : [],
      say: () => "Only your own texts have a size to weigh by, and translations have none.",
    },
    ...["heatmap", "bars"].map((name) => ({
      name,
      items: itemsOf(name).filter((key) => key !== drawing.chosen[name] && waiting.length === 0),
      say: (/** @type {string} */ metric) => `These figures have no “${metric}” to chart.`,
    })),
    {
      name: "versus",
      items: itemsOf("versus").filter((key) => !challengers.includes(key)),
      say: (key) => `${key} is not surveyed, so it can't be the challenger.`,
    },
  ];
}

/** @param {string} name */
function itemsOf(name) {
  const value = state.get(name) ?? "";
  return (LISTS.includes(name) ? value.split(",") : [value]).filter(Boolean);
}

/**
 * A parameter's items that none of the parts has.
 * @param {string} name
 * @param {Part[]} parts
 */
function rest(name, parts) {
  const gone = parts.flatMap((part) => (part.name === name ? part.items : []));
  return itemsOf(name).filter((item) => !gone.includes(item));
}

/** @param {Part[]} parts */
function remove(parts) {
  // Empty weights are none, where absent ones would be those that a result was saved with.
  const values = parts.map(({ name }) => [
    name,
    rest(name, parts).join(",") || (name === "weights" ? "" : undefined),
  ]);
  state.set(Object.fromEntries(values));
}
