/** The way around a chart of many languages or tokenizers, in a report and on the site. */

/** So few are found at a glance. */
const UNFILTERED = 12;

/**
 * As Python's `with_index` puts it in a spec's `usermeta`.
 * @typedef {{noun: string, field: string, names: [number, string][], blocks: number[][]}} Index
 */

/** A filter to set above a chart, and for below it the button that shows a long one whole. */
export class Finder {
  filter = Object.assign(document.createElement("div"), { className: "sb-filter", hidden: true });
  more = Object.assign(document.createElement("button"), { type: "button", className: "sb-more" });
  #input = Object.assign(document.createElement("input"), { type: "search" });
  #count = Object.assign(document.createElement("span"), { role: "status" });
  #box;
  #all = "";

  /**
   * @param {HTMLElement} box Holds the chart, and follows `cueScrolling`.
   * @param {() => unknown} onChange Should draw the chart again.
   */
  constructor(box, onChange) {
    this.#box = box;
    this.filter.append(this.#input, this.#count);
    this.#input.addEventListener("input", () => onChange());
    this.more.addEventListener("click", () => {
      const isWhole = box.toggleAttribute("data-whole");
      this.#nameButton();
      if (!isWhole) this.more.scrollIntoView({ block: "nearest" });
    });
  }

  get query() {
    return this.#input.value;
  }

  /** @param {any} spec The whole chart, which is about to be drawn. */
  follow(spec) {
    /** @type {Index | undefined} */
    const index = spec.usermeta?.index;
    this.filter.hidden = !index || index.names.length <= UNFILTERED;
    if (this.filter.hidden) this.#input.value = "";
    this.#box.classList.toggle("sb-long", Boolean(index));
    if (!index) return;
    const [found, all] = [matches(index, this.query).size, index.names.length];
    this.#input.placeholder = `Filter ${index.noun}`;
    this.#input.ariaLabel = `Filter ${index.noun}: ${spec.title.text}`;
    this.#count.textContent = `${found < all ? `${found} of ` : ""}${all} ${index.noun}`;
    this.#box.hidden = found === 0;
    this.#all = `Show all ${found} ${index.noun}`;
    this.#nameButton();
  }

  /**
   * The chart with only what the filter finds, if that is anything. Its subtitle then says so.
   * @param {any} spec
   */
  filtered(spec) {
    /** @type {Index | undefined} */
    const index = spec.usermeta?.index;
    const found = index && matches(index, this.query);
    if (!index || !found?.size || found.size === index.names.length) return spec;
    /** @type {Record<string, number>[]} */
    const records = spec.datasets.records;
    const note = `Filtered to ${found.size} of ${index.names.length} ${index.noun}.`;
    /** @type {(block: unknown, at: number) => boolean} */
    const hasSome = (_, at) => index.blocks[at].some((number) => found.has(number));
    return {
      ...spec,
      ...(spec.concat && { concat: spec.concat.filter(hasSome) }),
      title: { ...spec.title, subtitle: [...spec.title.subtitle, note] },
      datasets: { records: records.filter((record) => found.has(record[index.field])) },
    };
  }

  #nameButton() {
    this.more.textContent = this.#box.hasAttribute("data-whole") ? "Show fewer" : this.#all;
  }
}

/**
 * The numbers of the names that hold any part of a query such as "hindi, japan".
 * @param {Index} index
 * @param {string} query
 */
function matches({ names }, query) {
  const parts = query.split(",").map((part) => folded(part.trim()));
  const wanted = parts.some(Boolean) ? parts.filter(Boolean) : [""];
  const found = names.filter(([, name]) => wanted.some((part) => folded(name).includes(part)));
  return new Set(found.map(([number]) => number));
}

/**
 * Lower case and without accents, so that "maori" finds Māori.
 * @param {string} text
 */
export function folded(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}
