/**
 * Which parameters are which view's, as the views' opening comments say: see tools/site/tabs.py.
 * While a view is hidden, its `@own` values wait under its name, as in `count.column`.
 */

import { byId } from "../components/dom.js";

/** @typedef {Record<string, string | undefined>} Changes Undefined removes a parameter. */

const views = new Map(
  [...byId("views").querySelectorAll("a")].map(({ dataset }) => {
    const [shared, own] = [dataset.parameters?.split(" ") ?? [], dataset.own?.split(" ") ?? []];
    return [dataset.view ?? "", { shared, own, hasEditor: "editor" in dataset }];
  }),
);

/** @param {string | null} [view] Anyone can write a link, so it may name none. */
export function knownView(view) {
  return view && views.has(view) ? view : "compare";
}

/** @param {string} view */
export function settingsOf(view) {
  const { shared = [], own = [] } = views.get(view) ?? {};
  return [...shared, ...own];
}

/**
 * The parameter with the text or the chat that a view shows, if it shows one.
 * @param {string} view
 * @param {boolean} hasChat
 */
export function inputOf(view, hasChat) {
  if (view === "compare" && hasChat) return ["chat"];
  return views.get(view)?.hasEditor ? ["text"] : [];
}

/**
 * What puts away the own values of the view on show, and brings out those of the next.
 * @param {URLSearchParams} parameters
 * @param {string} next
 */
export function handOver(parameters, next) {
  const shown = knownView(parameters.get("view"));
  /** @type {Changes} */
  const changes = {};
  if (shown === next) return changes;
  for (const name of views.get(shown)?.own ?? []) {
    changes[`${shown}.${name}`] = parameters.get(name) ?? undefined;
    changes[name] = undefined;
  }
  for (const name of views.get(next)?.own ?? [])
    changes[name] = parameters.get(`${next}.${name}`) ?? undefined;
  return changes;
}

/**
 * The settings that `next` does not show, as they are once it has taken over.
 * @param {URLSearchParams} parameters
 * @param {string} next
 * @returns {Changes}
 */
export function settingsBehind(parameters, next) {
  const all = { ...Object.fromEntries(parameters), ...handOver(parameters, next) };
  const names = [...views].flatMap(([view, { shared, own }]) => [
    ...shared,
    ...own.map((name) => `${view}.${name}`),
  ]);
  const behind = names.filter((name) => !settingsOf(next).includes(name));
  return Object.fromEntries(behind.map((name) => [name, all[name]]));
}
