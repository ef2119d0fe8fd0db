/** What a view is built from. */

export { Chart } from "./chart.js";
export { button, card, field, openDialog, scrollBox, toggle } from "./controls.js";
export { Decoding } from "./decoding.js";
export { fromHtml, h, spelled } from "./dom.js";
export { exportBar } from "./exports.js";
export { dropArea, fileButton, fileSize, isGits, RESULT_LIMIT_MIB, readWithin } from "./files.js";
export { NoticeArea, notice, toast } from "./notice.js";
export { Progress } from "./progress.js";
export { DataTable } from "./table.js";
