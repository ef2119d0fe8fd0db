/** embed-resize.js: runs in the host page and gives each of our frames the height that it needs. */

const home = new URL(/** @type {HTMLScriptElement} */ (document.currentScript).src).origin;
const allFrames = () => [...document.querySelectorAll("iframe")];

addEventListener("message", ({ data, origin, source }) => {
  if (origin !== home || data?.splitbench !== "height" || !Number.isFinite(data.height)) return;
  const frame = allFrames().find((one) => one.contentWindow === source);
  if (!frame) return;
  frame.style.boxSizing = "content-box";
  frame.style.height = `${data.height}px`;
});

// A frame that loaded before this script has already spoken, unheard.
for (const frame of allFrames().filter(({ src }) => src.startsWith(`${home}/`))) {
  frame.contentWindow?.postMessage({ splitbench: "measure" }, "*");
}
