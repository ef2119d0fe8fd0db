/** A tokenizer's file from the Hugging Face Hub, the one other host that the page may ask. */

import { build } from "./build.js";
import { failingAs, readBody } from "./download.js";
import { Failure } from "./errors.js";

/**
 * @typedef {object} HubOptions
 * @property {string} [token] For a gated or private repository. It is used for this download only.
 * @property {(fraction: number) => void} [onProgress]
 * @property {AbortSignal} [signal]
 */

const HUB_ID = /^(\w[\w.-]*\/\w[\w.-]*)(?:@(\w[\w./-]*))?$/;

/**
 * @param {string} spec "owner/model" or "owner/model@revision"
 * @param {string[]} filenames Tried in order.
 * @param {HubOptions} options
 * @returns {Promise<Blob>}
 */
export async function downloadFromHub(spec, filenames, { token, onProgress, signal }) {
  const [, repository, revision = "main"] = HUB_ID.exec(spec) ?? [];
  if (!repository) {
    const example = "Write owner/model, as in openai-community/gpt2.";
    throw new Failure("input", `“${spec}” is neither a catalog name nor a Hub id. ${example}`);
  }
  const folder = `${build.hub}/${repository}/resolve/${encodeURIComponent(revision)}`;
  /** @type {RequestInit} */
  const request = {
    // The browser drops this header when the Hub redirects to another host.
    headers: authorization(token?.trim()),
    credentials: "omit",
    referrerPolicy: "no-referrer",
    signal,
  };
  return failingAs(spec, async () => {
    for (const filename of filenames) {
      const response = await fetch(`${folder}/${filename}`, request);
      if (response.status === 401 || response.status === 403) throw refusal(spec, response, token);
      if (response.status !== 404) return readWithinLimit(spec, response, onProgress);
    }
    const wanted = filenames.join(", ");
    throw new Failure("input", `The Hub has no ${wanted} at ${spec}. Check the id and revision.`);
  });
}

/**
 * @param {string} name
 * @param {number} bytes
 */
export function checkSize(name, bytes) {
  if (bytes <= build.maxTokenizerBytes) return;
  const limit = `${Math.round(build.maxTokenizerBytes / 2 ** 20)} MB`;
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
 * The Hub answers 401 for a mistyped id too, so as not to reveal private repositories.
 * @param {string} spec
 * @param {Response} response
 * @param {string} [token]
 */
function refusal(spec, response, token) {
  const next = token ? "check that the token may read it" : "enter an access token";
  const message =
    response.headers.get("X-Error-Code") === "GatedRepo"
      ? `${spec} is gated. Accept its licence on the Hub, then ${next}.`
      : `The Hub has no public repository ${spec}. Check the spelling; if it is private, ${next}.`;
  return new Failure("gated", message);
}
