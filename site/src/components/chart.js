/** A Vega-Lite chart that follows the theme and its container's width. Vega loads on first use. */

import { Finder } from "../../../splitbench/document/charts/finding.js";
import { fitted } from "../../../splitbench/document/charts/fit.js";
import { PDF_HINT, pngOf, printAlone } from "../../../splitbench/document/charts/saving.js";
import themes from "../../../splitbench/document/charts/themes.json";
import { pinRowNames } from "../../../splitbench/document/scrolling.js";
import { messageOf } from "../runtime/index.js";
import { theme } from "../shell/theme.js";
import { button, scrollBox } from "./controls.js";
import { h } from "./dom.js";
import { download, fileName } from "./exports.js";
import { NoticeArea, toast } from "./notice.js";

/** @typedef {(datum: any) => void} OnClick */

/** In pixels: what a page of results has room for. */
const PICTURE_WIDTH = 900;

export class Chart {
  /** @type {any} */
  #spec;
  /** @type {import("vega-embed").Result | undefined} */
  #drawn;
  /** @type {Record<string, unknown>} */
  #values = {};
  #drawings = 0;
  #width = 0;
  #notices = new NoticeArea();
  #frame;
  #finder;
  #name;
  #onClick;

  /**
   * @param {string} name Names the chart for screen readers, and its files.
   * @param {{onClick?: OnClick}} [options]
   */
  constructor(name, { onClick } = {}) {
    this.#name = name;
    this.#onClick = onClick;
    this.#frame = scrollBox(name);
    this.#finder = new Finder(this.#frame, () => this.#draw());
    const { filter, more } = this.#finder;
    const parts = [this.#notices.element, filter, this.#frame, more, this.#downloads()];
    this.element = h("figure", { class: "chart" }, ...parts);
    theme.watch(() => this.#draw());
    new ResizeObserver(() => {
      const width = this.element.clientWidth;
      if (width > 0 && width !== this.#width) this.#draw();
    }).observe(this.element);
  }

  /** @param {object} spec The same one is not drawn again. */
  async show(spec) {
    if (JSON.stringify(spec) === JSON.stringify(this.#spec)) return;
    this.#spec = spec;
    return this.#draw();
  }

  /**
   * Give some of the spec's parameters new values, which is quicker than showing it again.
   * @param {Record<string, unknown>} values
   */
  set(values) {
    this.#values = values;
    if (this.#drawn) withValues(this.#drawn.view, values);
  }

  pictures() {
    return picturesOf(this.#shown(), this.#values);
  }

  #shown() {
    return this.#finder.filtered(this.#spec);
  }

  async #draw() {
    const drawing = ++this.#drawings;
    this.#width = this.element.clientWidth;
    if (!this.#spec || this.#width === 0) return;
    try {
      this.#finder.follow(this.#spec);
      const holder = h("div");
      const drawn = await embed(holder, fitted(this.#shown(), this.#width), theme.value);
      if (drawing !== this.#drawings) return drawn.finalize();
      drawn.view.addEventListener("click", (_, item) => item?.datum && this.#onClick?.(item.datum));
      this.#drawn?.finalize();
      this.#drawn = drawn;
      if (Object.keys(this.#values).length > 0) this.set(this.#values);
      this.#frame.replaceChildren(holder);
      pinRowNames(this.#frame);
      this.#notices.clear();
    } catch (error) {
      this.#notices.fail(error, () => this.#draw());
    }
  }

  /** A download is the chart as the command draws it, in a theme of its own. */
  #downloads() {
    const name = this.#name;
    // A document is usually light, whatever this screen is.
    const shades = [new Option("Light", "light"), new Option("Dark", "dark")];
    const shade = h("select", { "aria-label": `${name} theme` }, ...shades);
    /** @type {(label: string, deliver: (svg: string) => unknown) => HTMLElement} */
    const action = (label, deliver) => {
      const draw = () => svgOf(structuredClone(this.#shown()), shade.value, this.#values);
      const failed = (/** @type {unknown} */ error) => toast(messageOf(error));
      return button(label, () => draw().then(deliver).catch(failed), "quiet");
    };
    const pdf = action("Print to PDF", (svg) => printAlone(svg, fileName(name)));
    pdf.title = PDF_HINT;
    return h(
      "div",
      { class: "exports row", role: "group", "aria-label": `Download ${name}` },
      shade,
      action("Download SVG", (svg) => download(name, "svg", svg)),
      action("Download PNG", async (svg) => download(name, "png", await pngOf(svg))),
      pdf,
    );
  }
}

/**
 * A chart as SVG in the light theme and in the dark, for a page that has no Vega.
 * @param {object} spec
 * @param {Record<string, unknown>} [values] Of its parameters.
 */
export function picturesOf(spec, values = {}) {
  const shades = ["light", "dark"];
  return Promise.all(shades.map((shade) => svgOf(fitted(spec, PICTURE_WIDTH), shade, values)));
}

/**
 * @param {object} spec
 * @param {string} shade
 * @param {Record<string, unknown>} values
 */
async function svgOf(spec, shade, values) {
  const { view, finalize } = await embed(h("div"), spec, shade);
  await withValues(view, values);
  return view.toSVG().finally(finalize);
}

/**
 * @param {import("vega-embed").Result["view"]} view
 * @param {Record<string, unknown>} values
 */
function withValues(view, values) {
  for (const [name, value] of Object.entries(values)) view.signal(name, value);
  return view.runAsync();
}

/**
 * @param {HTMLElement} holder
 * @param {any} spec
 * @param {string} shade
 */
async function embed(holder, spec, shade) {
  const [{ default: vegaEmbed }, { expressionInterpreter }] = await Promise.all([
    import("vega-embed"),
    import("vega-interpreter"),
  ]).catch(() => {
    throw new Error("The chart could not be downloaded. Check the connection and reload.");
  });
  // The Content-Security-Policy allows neither generated code nor injected style elements.
  return vegaEmbed(holder, spec, {
    ast: true,
    expr: expressionInterpreter,
    defaultStyle: false,
    tooltip: { disableDefaultStyle: true },
    actions: false,
    renderer: "svg",
    config: /** @type {any} */ (themes)[shade],
  });
}
