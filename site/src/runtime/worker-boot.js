/** Start Pyodide from the site's own files and install the wheel. */

import { build, siteUrl } from "./build.js";
import { readBody } from "./download.js";

/**
 * @typedef {object} Bridge
 * @property {any} web The module `splitbench.web`.
 * @property {(id: number, route: string, parameters: string, data?: Uint8Array) => string} start
 */

/**
 * @param {(fraction: number) => void} onProgress
 * @returns {Promise<Bridge>}
 */
export async function startPython(onProgress) {
  // Pyodide hangs when one of its files is missing, so the downloads' failure has to end the wait.
  const [bridge] = await Promise.all([install(), fetchAhead(onProgress)]);
  return bridge;
}

/** @returns {Promise<Bridge>} */
async function install() {
  const folder = siteUrl(`${build.pyodide}/`);
  /** @type {[typeof import("pyodide"), unknown]} */
  const [{ loadPyodide }] = await Promise.all([
    import(`${folder}pyodide.mjs`),
    import(`${folder}pyodide.asm.mjs`),
  ]);
  // Without packageBaseUrl the loader turns to a CDN.
  const options = { indexURL: folder, packageBaseUrl: folder, packages: ["micropip"] };
  const pyodide = await loadPyodide(options);
  const settings = { deps: false, index_urls: folder };
  await pyodide.pyimport("micropip").install.callKwargs(siteUrl(build.wheel.path), settings);
  const web = pyodide.pyimport("splitbench.web");
  const toBytes = pyodide.pyimport("operator").methodcaller("to_bytes");
  return {
    web,
    start(id, route, parameters, data) {
      const bytes = data && toBytes(data);
      try {
        return web.start(id, route, parameters, bytes);
      } finally {
        bytes?.destroy();
      }
    },
  };
}

/**
 * Ask for every file at once, where Pyodide would ask for one after another, and count the bytes
 * as they come. Pyodide's own `fetch` calls are answered with these responses.
 * @param {(fraction: number) => void} onProgress
 */
function fetchAhead(onProgress) {
  const network = fetch.bind(self);
  const total = build.boot.reduce((sum, file) => sum + file.bytes, 0);
  const arrived = build.boot.map(() => 0);
  /** @type {Map<string, Promise<Response>>} */
  const ahead = new Map();
  self.fetch = (resource, options) => {
    const url = resource instanceof Request ? resource.url : String(resource);
    const response = ahead.get(url) ?? network(resource, options);
    ahead.delete(url);
    return response;
  };
  const downloads = build.boot.map(async ({ path }, index) => {
    const response = network(siteUrl(path));
    ahead.set(siteUrl(path), response);
    try {
      await readBody((await response).clone(), (bytes) => {
        arrived[index] = bytes;
        onProgress(arrived.reduce((sum, part) => sum + part) / total);
      });
    } catch (error) {
      const reason = error instanceof Error ? error.message : error;
      throw new Error(`${path.split("/").at(-1)} did not arrive (${reason})`);
    }
  });
  return Promise.all(downloads);
}
