/** Light or dark: the system's choice until the reader makes another. */

import { byId } from "../components/dom.js";
import { Watched } from "../runtime/watched.js";

const STORAGE_KEY = "splitbench.1.theme";
const systemDark = matchMedia("(prefers-color-scheme: dark)");
const system = () => (systemDark.matches ? "dark" : "light");

/** @type {Watched<"light" | "dark">} */
export const theme = new Watched(recalled() ?? system());

export function mountTheme() {
  const toggle = byId("theme");
  theme.watch((value) => {
    document.documentElement.dataset.theme = value;
    toggle.setAttribute("aria-pressed", String(value === "dark"));
  });
  toggle.addEventListener("click", () => {
    theme.value = theme.value === "dark" ? "light" : "dark";
    remember();
  });
  systemDark.addEventListener("change", () => {
    theme.value = recalled() ?? system();
  });
}

function recalled() {
  try {
    const value = localStorage.getItem(STORAGE_KEY);
    return value === "light" || value === "dark" ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Going back to the system's theme means following the system again. */
function remember() {
  try {
    if (theme.value === system()) localStorage.removeItem(STORAGE_KEY);
    else localStorage.setItem(STORAGE_KEY, theme.value);
  } catch {
    // Where storage is refused, the choice lasts for this visit.
  }
}
