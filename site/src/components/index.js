/** What a view is built from. The first view loads all of this, so charts are imported apart. */

export { button, card, field, focusIn, openDialog, scrollBox, toggle } from "./controls.js";
export { Decoding } from "./decoding.js";
export { fromHtml, h, spelled } from "./dom.js";
export { exportBar } from "./exports.js";
export { dropArea, fileButton, fileSize, isGitFile, readWithin, resultKind } from "./files.js";
export { NoticeArea, notice, toast } from "./notice.js";
export { Pager } from "./pager.js";
export { DataTable } from "./table.js";
export { Task } from "./task.js";
