/** The page's end of the service worker: storing the site, and offering an update. */

import { siteUrl } from "./build.js";
import { used } from "./download.js";
import { Failure } from "./errors.js";
import { Watched } from "./watched.js";

/**
 * @typedef {object} OfflineState
 * @property {"off" | "storing" | "ready"} state `off` too where the browser allows no storage.
 * @property {number} missingBytes What `storeAll` would still download.
 * @property {boolean} update A newer version is stored, and `applyUpdate` would switch to it.
 */

/** @type {Watched<OfflineState>} */
export const offline = new Watched(
  /** @type {OfflineState} */ ({ state: "off", missingBytes: 0, update: false }),
);

/** @type {Promise<void> | undefined} */
let registering;
/** @type {ServiceWorkerRegistration | undefined} */
let registration;

/**
 * Store the site and the tokenizers used so far, then set `<html data-offline="ready">`. Call it
 * after the first result, so that it does not compete with the boot. It never rejects.
 */
export function keepOffline() {
  registering ??= register().catch(() => {
    registering = undefined;
    report({ state: "off" });
  });
  return registering;
}

/**
 * Store every tokenizer and data file that the site carries.
 * @param {(fraction: number) => void} [onProgress]
 */
export async function storeAll(onProgress) {
  await keepOffline();
  if (offline.value.state !== "ready") {
    const causes = "It needs HTTPS, free space and a window that is not private.";
    throw new Failure("download", `This browser did not store the site. ${causes}`);
  }
  await store("all", onProgress);
}

/** Switch to the stored update and reload. */
export function applyUpdate() {
  if (!registration?.waiting) return location.reload();
  navigator.serviceWorker.addEventListener("controllerchange", () => location.reload());
  registration.waiting.postMessage({ activate: true });
}

async function register() {
  report({ state: "storing" });
  const current = await navigator.serviceWorker.register(siteUrl("service-worker.js"));
  registration = current;
  if (!current.active) await reaches(current.installing ?? current.waiting, "activated");
  watchForUpdate(current);
  await store(used.value);
  // A tokenizer that cannot be stored later is still counted in `missingBytes`.
  used.watch((paths) => store(paths).catch(() => {}));
  report({ state: "ready" });
  document.documentElement.dataset.offline = "ready";
}

/** @param {ServiceWorkerRegistration} current */
function watchForUpdate(current) {
  const offer = () =>
    reaches(current.installing ?? current.waiting, "installed").then(
      () => report({ update: true }),
      // No update, or one that did not arrive whole: the next visit looks again.
      () => {},
    );
  current.addEventListener("updatefound", offer);
  offer();
}

/**
 * @param {ServiceWorker | null} worker
 * @param {ServiceWorkerState} state
 * @returns {Promise<void>}
 */
function reaches(worker, state) {
  return new Promise((resolve, reject) => {
    const check = () => {
      if (worker?.state === state) resolve();
      else if (!worker || worker.state === "redundant") reject(new Error("not installed"));
    };
    worker?.addEventListener("statechange", check);
    check();
  });
}

/**
 * @param {string[] | "all"} paths
 * @param {(fraction: number) => void} [onProgress]
 * @returns {Promise<void>}
 */
function store(paths, onProgress) {
  return new Promise((resolve, reject) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => {
      if ("fraction" in data) return onProgress?.(data.fraction);
      report({ missingBytes: data.missingBytes });
      if (!data.failed) return resolve();
      const message = "Not everything could be stored. Check the connection and the free space.";
      reject(new Failure("download", message));
    };
    registration?.active?.postMessage({ store: paths }, [port2]);
  });
}

/** @param {Partial<OfflineState>} change */
function report(change) {
  offline.value = { ...offline.value, ...change };
}
