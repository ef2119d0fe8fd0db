/** Ready-to-paste HTML that shows a view of this site in another page. */

import { siteUrl } from "./build.js";
import { fragmentOf } from "./fragment.js";

/** As in splitbench/jobs/embedding.py. */
const MAX_CHARACTERS = 20_000;
/**
 * What HTML, Markdown or a common extension of it would read as markup. Inside a list or a quote,
 * Markdown looks into a <div> too. U+0080 to U+009F stay: HTML reads their numbers as Windows-1252.
 */
const MARKUP =
  /[&<>"'*_`\\[\]{}|~^$:@\p{Bidi_Control}]|[^\P{Cc}\x80-\x9f]|([-.=+])(?=\1)|(?<=www)\./gu;

/**
 * @typedef {object} Embedding
 * @property {string[]} tokenizers Keys of teaching or carried tokenizers.
 * @property {string | null} text Null stands for an open file.
 * @property {Record<string, string | number | undefined>} settings The other attributes, which are
 *   also the frame's parameters.
 */

/**
 * Only the snippets that will work, and why any is missing.
 * @param {Embedding} embedding
 * @returns {{element?: string, iframe?: string, obstacle?: string}}
 */
export function embedSnippets({ tokenizers, text, settings }) {
  if (text === null || [...text].length > MAX_CHARACTERS) {
    const limit = `up to ${MAX_CHARACTERS.toLocaleString("en")} characters`;
    const what =
      settings.chat === undefined ? `a text of ${limit} in the text box` : `a chat of ${limit}`;
    const way = text === null ? ", not an open file. Use" : ". Use a shorter one, or";
    return { obstacle: `A live embed takes ${what}${way} a static file.` };
  }
  if (settings.chat !== undefined && !text)
    return { obstacle: "For a live embed, mend the chat's JSON first." };
  if (tokenizers.length === 0)
    return { obstacle: "For a live embed, choose a tokenizer that this site carries." };
  const names = tokenizers.join(",");
  const given = Object.entries(settings).flatMap(([name, value]) =>
    value === undefined ? [] : [[name, String(value)]],
  );
  const attributes = [["tokenizers", names], ...given]
    .map(([name, value]) => (value ? `${name}="${escaped(value)}"` : name))
    .join(" ");
  const fragment = new URLSearchParams([["t", names], ...given, ["text", text]]);
  const address = `${siteUrl("embed.html")}#${fragmentOf(fragment)}`.replaceAll("&", "&amp;");
  const iframe =
    `<iframe src="${address}" title="Tokens of a text" loading="lazy" ` +
    `width="100%" height="240" frameborder="0"></iframe>\n` +
    `<script defer src="${siteUrl("embed-resize.js")}"></script>`;
  if (String(fragment).includes("%00"))
    return { iframe, obstacle: "The text holds a NUL character, which only the iframe can keep." };
  const element =
    `<script type="module" src="${siteUrl("embed.js")}"></script>\n` +
    `<div><split-bench ${attributes}>${escaped(text)}</split-bench></div>`;
  return { element, iframe };
}

/** @param {string} text */
function escaped(text) {
  return text.replace(MARKUP, (mark) => `&#${mark.charCodeAt(0)};`);
}
