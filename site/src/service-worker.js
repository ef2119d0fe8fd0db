/**
 * Keeps the site for offline use. Each version has a cache of its own, which is complete and
 * checked against the build's hashes before it serves anything, so versions never mix.
 */

/** @type {ServiceWorkerGlobalScope} */
const worker = /** @type {any} */ (self);

/**
 * Every file of this version. Packs and libraries are stored only once used or asked for.
 * @type {Map<string, {sha256: string, bytes: number, onDemand?: string}>}
 */
// @ts-expect-error The bundler replaces this name.
const files = new Map(Object.entries(SITE_FILES));
const root = worker.registration.scope;
// All of an account's Pages sites share an origin, and with it the list of caches.
const family = `splitbench ${root} `;
// @ts-expect-error The bundler replaces this name.
const cacheName = family + SITE_VERSION;
/** An entry that marks a cache as having served pages. */
const WAS_ACTIVE = `${root}was-active`;

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));

worker.addEventListener("fetch", (event) => {
  const address = event.request.url.replace(/[?#].*/s, "");
  if (event.request.method !== "GET" || !address.startsWith(root)) return;
  event.respondWith(respond(event, address.slice(root.length) || "index.html"));
});

worker.addEventListener("message", (event) => {
  if (event.data.activate) event.waitUntil(worker.skipWaiting());
  else event.waitUntil(storeAndReport(event.data.store, event.ports[0]));
});

async function install() {
  const used = await usedBefore();
  const wanted = [...files].filter(([, { onDemand }]) => !onDemand || used.has(onDemand));
  await Promise.all(wanted.map(([path]) => store(path)));
}

/** Keeps the version before this one, which an open tab may still need, and drops the older. */
async function activate() {
  await (await caches.open(cacheName)).put(WAS_ACTIVE, new Response());
  const names = await ourCaches();
  let keptOne = false;
  for (const name of names.slice(0, names.indexOf(cacheName)).reverse()) {
    if (!keptOne && (await caches.match(WAS_ACTIVE, { cacheName: name }))) keptOne = true;
    else await caches.delete(name);
  }
  await worker.clients.claim();
}

/**
 * @param {FetchEvent} event
 * @param {string} path
 */
async function respond(event, path) {
  // A path that this version lacks belongs to a tab that was opened before the update.
  if (!files.has(path)) return (await inAnyVersion(path)) ?? fetch(event.request);
  const stored = await inThisVersion(path);
  if (stored) return stored;
  const response = await fetch(event.request);
  event.waitUntil(putIfRight(path, response.clone()));
  return response;
}

/**
 * @param {string[] | "all"} paths
 * @param {MessagePort} port
 */
async function storeAndReport(paths, port) {
  // The browser may have evicted anything, so the site's own files are checked as well.
  const wanted = (await missing()).filter(
    (path) => paths === "all" || paths.includes(path) || !files.get(path)?.onDemand,
  );
  let done = 0;
  const outcomes = await Promise.allSettled(
    wanted.map(async (path) => {
      await store(path);
      done += sizeOf([path]);
      port.postMessage({ fraction: done / sizeOf(wanted) });
    }),
  );
  const failed = outcomes.some(({ status }) => status === "rejected");
  port.postMessage({ failed, missingBytes: sizeOf(await missing()) });
}

/**
 * Take a file from the nearest place that has the right content.
 * @param {string} path
 */
async function store(path) {
  const places = [
    () => inAnyVersion(path),
    () => fetch(root + path),
    () => fetch(root + path, { cache: "reload" }),
  ];
  for (const place of places) {
    if (await putIfRight(path, await place())) return;
  }
  throw new Error(`${path} on the server is not of this version`);
}

/**
 * @param {string} path
 * @param {Response | undefined} response
 */
async function putIfRight(path, response) {
  if (!response?.ok) return false;
  const body = await response.arrayBuffer();
  const hash = new Uint8Array(await crypto.subtle.digest("SHA-256", body));
  const hex = Array.from(hash, (byte) => byte.toString(16).padStart(2, "0")).join("");
  if (hex !== files.get(path)?.sha256) return false;
  // A new response, since a page cannot be opened from one that came by a redirect.
  const headers = { "Content-Type": response.headers.get("Content-Type") ?? "" };
  await (await caches.open(cacheName)).put(root + path, new Response(body, { headers }));
  return true;
}

/** An update keeps the same tokenizers at hand, even if their packs have changed. */
async function usedBefore() {
  const paths = (await Promise.all((await ourCaches()).map(pathsIn))).flat();
  const stems = new Set(paths.map(withoutHash));
  const used = [...files].filter(([path]) => stems.has(withoutHash(path)));
  return new Set(used.map(([, { onDemand }]) => onDemand));
}

/** @param {string} path */
function withoutHash(path) {
  return path.replace(/-[0-9a-f]+\.bin$/, "");
}

async function missing() {
  const stored = new Set(await pathsIn(cacheName));
  return [...files.keys()].filter((path) => !stored.has(path));
}

/** @param {string[]} paths */
function sizeOf(paths) {
  return paths.reduce((sum, path) => sum + (files.get(path)?.bytes ?? 0), 0);
}

/** @param {string} name */
async function pathsIn(name) {
  const requests = await (await caches.open(name)).keys();
  return requests.map(({ url }) => url.slice(root.length));
}

/** @param {string} path */
function inThisVersion(path) {
  return caches.match(root + path, { cacheName });
}

/** @param {string} path */
async function inAnyVersion(path) {
  for (const name of await ourCaches()) {
    const found = await caches.match(root + path, { cacheName: name });
    if (found) return found;
  }
}

/** Oldest first. */
async function ourCaches() {
  return (await caches.keys()).filter((name) => name.startsWith(family));
}
