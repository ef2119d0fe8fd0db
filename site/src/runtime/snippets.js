/** Ready-to-paste HTML that shows a view of this site in another page. */

import { siteUrl } from "./build.js";

/**
 * @typedef {object} Embedding
 * @property {string[]} tokenizers Keys of teaching or carried tokenizers.
 * @property {string} text
 * @property {[string, string][]} settings The other attributes, which are also the frame's parameters.
 */

/**
 * @param {Embedding} embedding
 * @returns {{element: string, iframe: string}}
 */
export function embedSnippets({ tokenizers, text, settings }) {
  const names = tokenizers.join(",");
  const attributes = [["tokenizers", names], ...settings]
    .map(([name, value]) => (value ? `${name}="${escapeHtml(value)}"` : name))
    .join(" ");
  const fragment = new URLSearchParams([["t", names], ...settings, ["text", text]]);
  const address = escapeHtml(`${siteUrl("embed.html")}#${fragment}`);
  return {
    element:
      `<script type="module" src="${siteUrl("embed.js")}"></script>\n` +
      `<div><split-bench ${attributes}>${escapeHtml(text)}</split-bench></div>`,
    iframe:
      `<iframe src="${address}" title="Tokens of a text" loading="lazy" ` +
      `width="100%" height="240" frameborder="0"></iframe>\n` +
      `<script defer src="${siteUrl("embed-resize.js")}"></script>`,
  };
}

/**
 * Markdown leaves a <div> alone up to the first blank line, so line ends are escaped too.
 * @param {string} text
 */
function escapeHtml(text) {
  const escaped = text.replaceAll("&", "&amp;");
  return escaped.replace(/[<>"\p{Cc}\p{Bidi_Control}]/gu, (mark) => `&#${mark.charCodeAt(0)};`);
}
