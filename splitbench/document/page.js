// The report's behaviour: sorting, filtering, menus and charts. Python made every figure.
// It is one module with controls.js, scrolling.js, fit.js, finding.js and saving.js.

const PHONE_PIXELS = 640;
/** What the names and the axis add to the width of a plot. */
const BESIDE_PLOT = 200;
const { figures, datasets, themes } = JSON.parse(document.getElementById("sb-charts").textContent);
const dark = matchMedia("(prefers-color-scheme: dark)");
/** For each figure on show: its parts, what it was last drawn for, and the promise of its view. */
const drawings = new Map();

function button(label, onClick) {
  const made = Object.assign(document.createElement("button"), { textContent: label });
  made.addEventListener("click", onClick);
  return made;
}

function sortBy(header) {
  const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of header.parentElement.cells) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const body = header.closest("table").tBodies[0];
  const cell = (row) => row.cells[header.cellIndex];
  for (const row of [...body.rows].sort((a, b) => compareCells(cell(a), cell(b), sign))) {
    body.append(row);
  }
}

function addFilter(box) {
  const input = Object.assign(document.createElement("input"), { type: "search" });
  input.placeholder = "Filter rows";
  input.setAttribute("aria-label", `Filter rows: ${box.getAttribute("aria-label")}`);
  input.addEventListener("input", () => {
    const words = input.value.toLowerCase().split(/\s+/);
    for (const row of box.querySelector("tbody").rows) {
      const text = Array.from(row.cells, (cell) => cell.textContent.toLowerCase()).join(" ");
      row.hidden = !words.every((word) => text.includes(word));
    }
  });
  box.before(input);
}

/** The figure's spec for "paper" or for a "phone", with its data. */
function specOf(figure, medium) {
  const { data, [medium]: spec } = figures[figure.dataset.figure];
  return { ...spec, datasets: { records: datasets[data] } };
}

async function svgOf(spec, theme) {
  const options = { config: themes[theme], actions: false };
  const result = await vegaEmbed(document.createElement("div"), structuredClone(spec), options);
  return result.view.toSVG().finally(result.finalize);
}

/** Of a chart that the site drew, which is stored in both themes. */
function storedSvg(picture, theme) {
  const { src, srcset } = picture.querySelector(theme === "dark" ? "source" : "img");
  const bytes = atob((src || srcset).split(",")[1]);
  return new TextDecoder().decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)));
}

/** Add the controls that save a figure. `svgIn` gives its SVG in a theme. */
function addDownloads(figure, svgIn) {
  const name = figure.dataset.name ?? "chart";
  // A document is usually light, whatever this screen is.
  const theme = Object.assign(document.createElement("select"), { ariaLabel: "Download's theme" });
  theme.append(new Option("Light", "light"), new Option("Dark", "dark"));
  const failure = Object.assign(document.createElement("span"), { role: "status" });
  const action = (label, deliver) =>
    button(label, async () => {
      try {
        await deliver(await svgIn(theme.value));
        failure.textContent = "";
      } catch (error) {
        failure.textContent = error.message;
      }
    });
  const save = (blob, format) => {
    const link = { href: URL.createObjectURL(blob), download: `${name}.${format}` };
    Object.assign(document.createElement("a"), link).click();
  };
  const pdf = action("Print to PDF", (svg) => printAlone(svg, name));
  pdf.title = PDF_HINT;
  figure.append(
    theme,
    action("Download SVG", (svg) => save(new Blob([svg], { type: "image/svg+xml" }), "svg")),
    action("Download PNG", async (svg) => save(await pngOf(svg), "png")),
    pdf,
    failure,
  );
}

/** Give a figure its box and its controls, when it is first shown. */
function prepare(figure) {
  const box = Object.assign(document.createElement("div"), { tabIndex: 0, role: "group" });
  box.ariaLabel = specOf(figure, "paper").description ?? "Chart";
  const finder = new Finder(cueScrolling(box), () => draw(figure));
  figure.prepend(finder.filter, box, finder.more);
  addDownloads(figure, (chosen) => svgOf(finder.filtered(specOf(figure, "paper")), chosen));
  return { box, finder };
}

function draw(figure) {
  const width = Math.min(
    figure.clientWidth,
    (specOf(figure, "paper").width ?? Infinity) + BESIDE_PLOT,
  );
  const theme = document.body.dataset.theme ?? (dark.matches ? "dark" : "light");
  const { box, finder, ...before } = drawings.get(figure) ?? prepare(figure);
  const state = `${theme} ${width} ${finder.query}`;
  if (before.state === state) return;
  before.result?.then((result) => result.finalize());
  const spec = specOf(figure, figure.clientWidth < PHONE_PIXELS ? "phone" : "paper");
  finder.follow(spec);
  const holder = document.createElement("div");
  box.replaceChildren(holder);
  const options = { config: themes[theme], actions: false, renderer: "svg", tooltip: { theme } };
  const result = vegaEmbed(holder, fitted(finder.filtered(spec), width), options);
  result.then(
    () => holder.isConnected && pinRowNames(box),
    (error) => holder.replaceChildren(`This chart could not be drawn: ${error.message}`),
  );
  drawings.set(figure, { box, finder, state, result });
}

function drawShown() {
  for (const figure of document.querySelectorAll("figure[data-figure]")) {
    if (!figure.closest("[hidden]")) draw(figure);
  }
}

for (const header of document.querySelectorAll(".sb-table thead th")) {
  header.replaceChildren(button(header.textContent, () => sortBy(header)));
}
for (const box of document.querySelectorAll(".sb-scroll")) cueScrolling(box);
for (const box of document.querySelectorAll("[data-searchable]")) addFilter(box);
for (const picture of document.querySelectorAll("figure > picture")) {
  addDownloads(picture.parentElement, (theme) => storedSvg(picture, theme));
}
wireChoices(document);
addEventListener("change", drawShown);
dark.addEventListener("change", drawShown);
addEventListener("resize", drawShown);
drawShown();
