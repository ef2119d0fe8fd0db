/** A chart's SVG as a PNG or a PDF, in a report and on the site. */

const PNG_SCALE = 2;
export const PDF_HINT = "In the print dialog, choose Save as PDF.";

/**
 * @param {string} svg
 * @returns {Promise<Blob>}
 */
export async function pngOf(svg) {
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const [width, height] = [image.width * PNG_SCALE, image.height * PNG_SCALE];
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d")?.drawImage(image, 0, 0, width, height);
  const png = await new Promise((resolve) => canvas.toBlob(resolve));
  if (!png) throw new Error("This chart is too large for a PNG. Download it as SVG.");
  return png;
}

/** Puts the page back as it was before `printAlone`. */
let restore = () => {};

/**
 * Open the print dialog on the chart alone, on a page of its own size. The browser's PDF has real
 * text in every script, for which a library would have to download fonts.
 * A browser that keeps its own paper size leaves a margin to crop.
 * @param {string} svg
 * @param {string} name Browsers name the file after the page's title.
 */
export function printAlone(svg, name) {
  restore();
  const picture = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  const [width, height] = ["width", "height"].map((side) => picture.getAttribute(side));
  picture.id = "sb-printed";
  // A sheet made this way passes a Content-Security-Policy that allows no style element.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`
    @page { size: ${width}px ${height}px; margin: 0 }
    @media screen { #sb-printed { display: none } }
    @media print {
      html, body { all: unset !important; display: block !important }
      body > :not(#sb-printed) { display: none !important }
      #sb-printed { position: fixed; inset: 0; max-width: 100%; max-height: 100% }
    }`);
  const { title } = document;
  restore = () => {
    picture.remove();
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter((one) => one !== sheet);
    if (document.title === name) document.title = title;
  };
  document.body.prepend(picture);
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  document.title = name;
  addEventListener("afterprint", restore, { once: true });
  print();
}
