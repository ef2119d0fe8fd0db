/** Everything that the shell and the views need from the runtime. */

export { addFromHub, addOwn, fingerprintStored, removeTokenizer } from "./adding.js";
export { build } from "./build.js";
export { call, load, retry, start } from "./calls.js";
export { dataBytes, dataNames } from "./download.js";
export { Failure, isAbort, messageOf } from "./errors.js";
export { isWorkbook, loadForWorkbooks, loadJinja, loadPygments } from "./libraries.js";
export { applyUpdate, keepOffline, offline, storeAll } from "./offline.js";
export { boot } from "./python.js";
export { persistent } from "./remembered.js";
export { holdsTokenizer, tokenizerSources } from "./tokenizer-files.js";
export { listing, restored, tokenizers } from "./tokenizers.js";
