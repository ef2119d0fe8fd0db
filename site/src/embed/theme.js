/** Tell a dark page from a light one. */

/**
 * Documentation themes each switch in a way of their own, but all of them set the text's colour.
 * @param {Element} element
 * @returns {"light" | "dark"}
 */
export function themeAround(element) {
  // Painting a pixel reads a colour in whichever space the page has written it.
  const pen = new OffscreenCanvas(1, 1).getContext("2d");
  if (!pen) return "light";
  pen.fillStyle = getComputedStyle(element).color;
  pen.fillRect(0, 0, 1, 1);
  const [red, green, blue] = pen.getImageData(0, 0, 1, 1).data;
  return 0.3 * red + 0.59 * green + 0.11 * blue > 140 ? "dark" : "light";
}
