/** For boxes that scroll, in a report and on the site. scrolling.css has their look. */

/**
 * Have a box say so whenever what it holds is too wide or too tall for it.
 * @param {HTMLElement} box
 */
export function cueScrolling(box) {
  box.classList.add("sb-scroll");
  // In the next frame, since the cue changes the size that is being observed.
  const sizes = new ResizeObserver(() =>
    requestAnimationFrame(() => {
      box.toggleAttribute("data-wide", box.scrollWidth > box.clientWidth + 1);
      box.toggleAttribute("data-tall", box.scrollHeight > box.clientHeight + 1);
    }),
  );
  const watch = () => {
    sizes.disconnect();
    for (const part of [box, ...box.children]) sizes.observe(part);
  };
  new MutationObserver(watch).observe(box, { childList: true });
  watch();
  return box;
}

/**
 * Keep the row names of the chart in a box in sight. Call it when the chart is on the page.
 * @param {HTMLElement} box
 */
export function pinRowNames(box) {
  const axes = /** @type {NodeListOf<SVGGElement>} */ (
    box.querySelectorAll('.role-axis[aria-label^="Y-axis"][aria-label*="discrete scale"]')
  );
  const papers = Array.from(axes, (axis) => {
    const { y, height } = axis.getBBox();
    const paper = document.createElementNS("http://www.w3.org/2000/svg", "rect");
    const width = box.clientWidth;
    for (const [name, value] of Object.entries({ x: -width, y: y - 12, width, height: height + 24 }))
      paper.setAttribute(name, String(value));
    paper.style.fill = "var(--sb-cover)";
    axis.prepend(paper);
    return paper;
  });
  box.onscroll = () => {
    for (const axis of axes) axis.style.translate = `${box.scrollLeft}px`;
    // Blocks stand side by side only where nothing scrolls, and there it would cover a neighbour.
    for (const paper of papers) paper.style.display = box.scrollLeft ? "" : "none";
  };
  box.dispatchEvent(new Event("scroll"));
}
