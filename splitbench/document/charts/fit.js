/** Fit chart specs, which are sized for paper, to their place in a report or on the site. */

const WIDEST_CELL = 240;
const CHARACTER_WIDTH = 7;
/** On a phone the bars keep the rest, however long their labels are. */
const LABEL_SHARE = 0.54;
/** The padding, and a figure that sticks out of the last panel. */
const EDGE = 44;

/**
 * @param {any} original
 * @param {number} width
 */
export function fitted(original, width) {
  const spec = structuredClone(original);
  if (spec.facet) fitPanels(spec, width);
  else if (spec.concat) fitCells(spec, width);
  else Object.assign(spec, { width, autosize: { type: "fit-x", contains: "padding" } });
  return spec;
}

/**
 * Panels of bars: as many in a row as fit, and as wide as that leaves room for.
 * @param {any} spec
 * @param {number} width
 */
function fitPanels(spec, width) {
  const { panelWidth, margin } = spec.usermeta;
  const { field, axis } = spec.spec.encoding.y;
  const labels = Math.min(margin, LABEL_SHARE * width, textWidth(distinct(spec, field)));
  const room = width - labels - EDGE;
  axis.labelLimit = labels;
  // A panel's title may be looked up later, and then its number is in the records.
  const titled = spec.facet.field in spec.datasets.records[0];
  const panels = distinct(spec, titled ? spec.facet.field : spec.facet.sort.field).length;
  spec.columns = Math.max(1, Math.min(spec.columns, panels, Math.floor(room / panelWidth)));
  spec.spec.width = Math.floor((room + spec.spacing) / spec.columns - spec.spacing);
  spec.facet.header.labelLimit = spec.spec.width;
}

/**
 * A heat map's blocks: side by side where they fit, with cells that grow into the rest.
 * @param {any} spec
 * @param {number} width
 */
function fitCells(spec, width) {
  const { panelWidth } = spec.usermeta;
  spec.columns = Math.max(1, Math.min(spec.concat.length, Math.floor(width / panelWidth)));
  const spare = Math.max(0, width / spec.columns - panelWidth);
  for (const block of spec.concat) {
    const names = distinct(spec, block.encoding.x.field);
    block.width.step = Math.min(WIDEST_CELL, Math.floor(block.width.step + spare / names.length));
    if (textWidth(names) < block.width.step) block.encoding.x.axis.labelAngle = 0;
  }
}

/**
 * @param {any} spec
 * @param {string} field
 * @returns {string[]}
 */
function distinct(spec, field) {
  return [...new Set(spec.datasets.records.map((/** @type {any} */ one) => one[field]))];
}

/** @param {string[]} texts */
function textWidth(texts) {
  return CHARACTER_WIDTH * (1 + Math.max(...texts.map((text) => String(text).length)));
}
