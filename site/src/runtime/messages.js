/**
 * What the page and the worker say to each other.
 *
 * @typedef {{suspects: string[], patienceMs: number}} Guard
 *
 * @typedef {object} Work
 * @property {number} id
 * @property {string} route
 * @property {string} parameters JSON text.
 * @property {Uint8Array} [data]
 * @property {Guard} [guard]
 *
 * @typedef {Work | {id: number, cancel: true}} ToWorker
 *
 * @typedef {{type: "loading", fraction: number}
 *   | {type: "ready"}
 *   | {type: "failed" | "crashed", reason: string}
 *   | {type: "running", guard: Guard, tokenizer?: string}
 *   | {type: "reply", id: number, json: string}} FromWorker
 */

export {};
