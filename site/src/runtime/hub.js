/** A tokenizer's files from the Hugging Face Hub, the one other host that the page may ask. */

import { build } from "./build.js";
import { failingAs, readBody } from "./download.js";
import { Failure } from "./errors.js";

/**
 * @typedef {object} HubOptions
 * @property {string} [token] For a gated or private repository. It is used for this download only.
 * @property {(fraction: number) => void} [onProgress]
 * @property {AbortSignal} [signal]
 *
 * @typedef {object} HubPlace What Python's `names.place` makes of `spec`.
 * @property {string} spec
 * @property {string} hub_id
 * @property {string | null} revision
 * @property {string} folder
 * @property {string | null} filename
 */

const LONGEST_QUOTE = 400;
/** @type {Record<number, string>} */
const ADVICE = {
  402: "The account's download allowance is spent. Wait for it to renew, or raise it on the Hub.",
  403: "Enter a token that may read it (a fine-grained one needs access to gated repositories).",
  429: "That is its rate limit. Try again in five minutes, or enter a token for a higher limit.",
};

/**
 * A repository, which is not listed: Python asks for files by name. Each comes whole, but a GGUF.
 * @param {HubPlace} place
 * @param {HubOptions} options
 * @returns {import("./calls.js").Source}
 */
export function hubSource(place, { token, onProgress, signal }) {
  const { spec, filename, folder } = place;
  const root = `${build.hub}/${place.hub_id}/resolve/${encodeURIComponent(place.revision ?? "main")}`;
  /** @type {RequestInit} */
  const request = {
    // The browser drops this header when the Hub redirects to another host.
    headers: authorization(token?.trim()),
    credentials: "omit",
    referrerPolicy: "no-referrer",
    signal,
  };
  let start = new Blob();
  /** @param {string} name @param {number | null} size */
  const download = async (name, size) => {
    const sliced = /\.gguf$/i.test(name) && size !== null;
    const range = sliced && { Range: `bytes=${start.size}-${size - 1}` };
    const path = folder ? `${folder}/${name}` : name;
    const url = `${root}/${path.split("/").map(encodeURIComponent).join("/")}`;
    const response = await fetch(url, { ...request, headers: { ...request.headers, ...range } });
    if (sliced && response.status === 206) start = new Blob([start, await response.blob()]);
    // The second status says that the file ended with the last slice.
    if (sliced && [206, 416].includes(response.status)) return start;
    if (response.ok) return readWithinLimit(spec, response, onProgress);
    if (response.status === 404 && response.headers.get("X-Error-Code") !== "RepoNotFound") return;
    throw refusal(spec, response, Boolean(token?.trim()));
  };
  return {
    source: spec,
    filename: filename ?? undefined,
    read: (name, size) => failingAs(spec, () => download(name, size)),
  };
}

/**
 * @param {string} name
 * @param {number} bytes
 */
export function checkSize(name, bytes) {
  if (bytes <= build.maxTokenizerBytes) return;
  const limit = `${Math.round(build.maxTokenizerBytes / 2 ** 20)} MiB`;
  const hint = "Is it a model's weights rather than its tokenizer?";
  throw new Failure("input", `${name} is over the limit of ${limit} for a tokenizer. ${hint}`);
}

/**
 * @param {string | undefined} token
 * @returns {Record<string, string>}
 */
function authorization(token) {
  if (!token) return {};
  if (/^[!-~]+$/.test(token)) return { Authorization: `Bearer ${token}` };
  throw new Failure("gated", "The token holds a character that no Hub token has. Copy it again.");
}

/**
 * @param {string} spec
 * @param {Response} response
 * @param {(fraction: number) => void} [onProgress]
 */
function readWithinLimit(spec, response, onProgress) {
  const length = Number(response.headers.get("Content-Length"));
  return readBody(response, (bytes) => {
    checkSize(spec, Math.max(length, bytes));
    if (length) onProgress?.(Math.min(1, bytes / length));
  });
}

/**
 * The Hub's own words, and a way on: the same cases as in splitbench/sources/refusals.py.
 * @param {string} spec
 * @param {Response} response
 * @param {boolean} sentToken
 */
function refusal(spec, { status, headers }, sentToken) {
  const answer = `The Hub answered HTTP ${status} for ${spec}${quoted(headers)}.`;
  const next = sentToken ? "check that the token may read it" : "enter an access token";
  let message = `${answer} ${ADVICE[status] ?? "Try again later."}`;
  if (status === 401 && sentToken) {
    message = `${answer} The token may be revoked or expired. Enter a new one, or none for a public model.`;
  } else if (headers.get("X-Error-Code") === "GatedRepo") {
    message = `${spec} is gated. ${answer} Accept its licence on the Hub, then ${next}.`;
  } else if (status === 401 || status === 404) {
    message = `The Hub has no public repository ${spec}. Check the spelling; if it is private, ${next}.`;
  }
  return new Failure([401, 403, 404].includes(status) ? "gated" : "download", message);
}

/** @param {Headers} headers */
function quoted(headers) {
  const words = headers.get("X-Error-Message") ?? "";
  return words && `: “${words.slice(0, LONGEST_QUOTE)}${words.length > LONGEST_QUOTE ? "…" : ""}”`;
}
