/** embed.js: the one address that other pages keep. It loads this version's element. */

/** @type {string} */
// @ts-expect-error The bundler replaces this name.
const path = ELEMENT_PATH;

// A module resolves a relative path by itself; a classic script from another origin does not.
const script = document.currentScript;
import(script instanceof HTMLScriptElement ? new URL(path, script.src).href : path);
