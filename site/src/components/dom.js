/** Building elements. Strings always become text; only `fromHtml` parses markup. */

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * `h("button", {class: "primary", onclick: run}, "Run")`. A function listens for its event; an
 * attribute or child that is false or undefined is left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | undefined | ((event: any) => void)>} [attributes]
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value !== undefined) element.setAttribute(name, String(value));
  }
  for (const child of children)
    if (child) element.append(typeof child === "string" ? spelled(child) : child);
  return element;
}

/**
 * As `replaceChildren`, but a child that stays is not taken out, and so keeps its focus and its
 * scrolling.
 * @param {Element} parent
 * @param {(Element | false | undefined)[]} children
 */
export function arrange(parent, children) {
  const wanted = children.filter((child) => child instanceof Element);
  for (const child of [...parent.children]) if (!wanted.includes(child)) child.remove();
  for (const [at, child] of wanted.entries())
    if (parent.children[at] !== child) parent.insertBefore(child, parent.children[at] ?? null);
}

/**
 * Write out control codes and direction overrides, as the Python renderers do. One in a file's
 * name or in a link would otherwise turn the sentence around it backwards.
 * @param {string} text
 */
export function spelled(text) {
  return text.replace(/[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu, (mark) => {
    const code = mark.charCodeAt(0).toString(16);
    return code.length > 2 ? `\\u${code}` : `\\x${code.padStart(2, "0")}`;
  });
}

/**
 * Markup from the Python renderers, which escape all that a user wrote.
 * @param {string} html
 */
export function fromHtml(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

/**
 * An element of index.html.
 * @param {string} id
 */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}
