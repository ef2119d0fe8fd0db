/** embed.html: one element, set up by the URL's fragment, that tells the host page its height. */

import { ATTRIBUTES } from "./element.js";

function show() {
  const parameters = new URLSearchParams(location.hash.slice(1));
  const element = document.createElement("split-bench");
  for (const attribute of ATTRIBUTES) {
    const value = parameters.get(attribute === "tokenizers" ? "t" : attribute);
    if (value !== null) element.setAttribute(attribute, value);
  }
  element.textContent = parameters.get("text");
  document.documentElement.dataset.theme = parameters.get("theme") ?? "auto";
  document.querySelector("main")?.replaceChildren(element);
}

function reportHeight() {
  const height = Math.ceil(document.documentElement.getBoundingClientRect().height);
  // Any page may embed this one, and a height is no secret.
  parent.postMessage({ splitbench: "height", height }, "*");
}

show();
addEventListener("hashchange", show);
new ResizeObserver(reportHeight).observe(document.documentElement);
addEventListener("message", ({ data }) => data?.splitbench === "measure" && reportHeight());
