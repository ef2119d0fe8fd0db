/** How tables sort and menus switch, in a page of its own and on the site. */

const collator = new Intl.Collator("en", { numeric: true });

/**
 * A cell that lacks its number comes last in both directions.
 * @param {HTMLElement} a
 * @param {HTMLElement} b
 * @param {number} sign 1 for ascending, -1 for descending.
 */
export function compareCells(a, b, sign) {
  const [x, y] = [Number(a.dataset.value), Number(b.dataset.value)];
  const missing = Number(Number.isNaN(x)) - Number(Number.isNaN(y));
  return missing || sign * (x - y || collator.compare(a.textContent, b.textContent));
}

/**
 * Have the menu of each Choice block show the view that it names.
 * @param {ParentNode} blocks
 */
export function wireChoices(blocks) {
  for (const choice of blocks.querySelectorAll(".sb-choice")) {
    const menu = choice.querySelector("select");
    const views = /** @type {NodeListOf<HTMLElement>} */ (choice.querySelectorAll("[data-option]"));
    menu?.addEventListener("change", () => {
      for (const view of views) view.hidden = view.dataset.option !== menu.value;
    });
  }
}
