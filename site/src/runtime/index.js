/** Everything that the shell and the views need from the runtime. */

export { addFile, addFromHub, removeTokenizer } from "./adding.js";
export { build } from "./build.js";
export { call, load, retry, start } from "./calls.js";
export { dataBytes, dataNames } from "./download.js";
export { Failure, isAbort, messageOf } from "./errors.js";
export { applyUpdate, keepOffline, offline, storeAll } from "./offline.js";
export { boot } from "./python.js";
export { embedSnippets } from "./snippets.js";
export { tokenizerFiles } from "./tokenizer-files.js";
export { restored, tokenizers } from "./tokenizers.js";
