/** The terms of the ranking: a price, a context size, and each language's weight. */

import { field, h, toggle } from "../../components/index.js";
import { amount, amountBox, amountField, readAmount, state } from "../../shell/index.js";
import { BY_SIZE, savedParameters, WEIGHT, weightsParameter } from "./address.js";

/**
 * @typedef {import("./sources.js").Offer} Offer
 * @typedef {Awaited<ReturnType<typeof import("./address.js").readChoice>>} Chosen
 */

const AMOUNTS = /** @type {const} */ (["price", "context"]);
const WEIGHTS_NAMED = 6;

export class Terms {
  /** As typed, by key. @type {Map<string, string>} */
  #weights = new Map();
  /** The name of each chosen language, by key. @type {Map<string, string>} */
  #names = new Map();
  #amounts = h("div", { class: "language-controls" }, ...AMOUNTS.map((one) => amountField(one)));
  #each = h("p", { class: "hint" });
  #given = h("span", { class: "hint" });
  #boxes = h("div", { class: "language-weights" });
  #bySize = toggle("Weigh by the full size of each language's files", (on) =>
    state.set({ weights: on ? BY_SIZE : "" }),
  );
  #details = h(
    "details",
    { ontoggle: () => this.#drawBoxes() },
    h("summary", {}, "Weights ", this.#given),
    h(
      "p",
      { class: "hint" },
      "Each language's share of your content, not of its tokens or requests. 50% is half of the whole, and 0 leaves it out of the ranking.",
    ),
    this.#boxes,
  );
  element = h(
    "div",
    { class: "stack" },
    this.#amounts,
    this.#each,
    this.#bySize.element,
    this.#details,
  );

  /**
   * Put the terms that a result was saved with into the address, where that has none.
   * @param {Offer} offer
   * @returns {boolean} Whether the address changed.
   */
  adopt(offer) {
    const lacking = Object.entries(savedParameters(offer)).filter(
      ([name]) => state.get(name) === undefined,
    );
    // A box that the user has just emptied is to stay empty.
    const boxes = [...this.#amounts.querySelectorAll("input")];
    const emptied = AMOUNTS[boxes.findIndex((box) => box.matches(":focus"))];
    const changes = lacking.map(([name, value]) => [name, name === emptied ? "" : value]);
    if (changes.length > 0) state.set(Object.fromEntries(changes));
    return changes.length > 0;
  }

  /**
   * @param {Offer} offer
   * @param {Chosen} chosen
   * @param {Record<string, number> | null} sizes Each language's, where it has one.
   */
  show(offer, { keys, weights, bySize }, sizes) {
    const names = new Map(offer.languages.map(({ key, name }) => [key, name]));
    this.#names = new Map(keys.map((key) => [key, names.get(key) ?? key]));
    const sized = Object.entries(sizes ?? {}).map(([key, size]) => [key, String(size)]);
    // What is being typed is newer than this, and a box drawn again would lose the focus.
    if (!this.#boxes.contains(document.activeElement)) {
      this.#weights = new Map(bySize ? /** @type {[string, string][]} */ (sized) : weights);
      this.#drawBoxes();
    }
    this.#bySize.element.hidden = !sizes;
    this.#bySize.input.checked = bySize;
    const given = [...this.#names].flatMap(([key, name]) => {
      const { value = 1, problem, isPercent } = readAmount(this.#weights.get(key) ?? "", WEIGHT);
      if (problem) return `${name}: ${problem}`;
      const figure = value.toLocaleString("en", { maximumSignificantDigits: 15 });
      if (isPercent) return `${name} ${figure}%`;
      return value === 1 ? [] : `${name} ${figure}`;
    });
    const more = given.length > WEIGHTS_NAMED ? ["…"] : [];
    this.#given.replaceChildren(
      h("span", {}, [...given.slice(0, WEIGHTS_NAMED), ...more].join(" · ")),
    );
    const each = AMOUNTS.flatMap((name) => {
      const figures = Object.entries(savedForEach(offer, name) ?? {}).map((pair) => pair.join(" "));
      return figures.length > 0 ? `The saved ${name}: ${figures.join(", ")}.` : [];
    });
    this.#each.hidden = each.length === 0;
    this.#each.replaceChildren(h("span", {}, `${each.join(" ")} A figure above holds for all.`));
  }

  #drawBoxes() {
    if (!this.#details.open) return;
    const fields = [...this.#names].map(([key, name]) => {
      /** @param {string} typed */
      const write = (typed) =>
        state.set({ weights: weightsParameter(this.#weights.set(key, typed)) });
      const box = amountBox(write, WEIGHT);
      box.show(this.#weights.get(key) ?? "1");
      return field(name, box.input, box.element);
    });
    this.#boxes.replaceChildren(...fields);
  }
}

/**
 * The terms as Python takes them. Null is none, whatever was saved.
 * @param {Offer} offer
 * @param {Chosen} chosen
 */
export function termsOf(offer, { weights, bySize }) {
  const read = [...weights].map(([key, typed]) => {
    const { value, isPercent } = readAmount(typed, WEIGHT);
    return [key, isPercent ? `${value}%` : value];
  });
  const [price, context] = AMOUNTS.map((name) => amount(name) ?? savedForEach(offer, name));
  return { weights: bySize ? BY_SIZE : Object.fromEntries(read), price, context };
}

/**
 * A saved figure for each tokenizer, which holds until the user gives one for all.
 * @param {Offer} offer
 * @param {"price" | "context"} name
 */
function savedForEach({ saved }, name) {
  return typeof saved?.[name] === "object" && !amount(name) ? saved[name] : null;
}
