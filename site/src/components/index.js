/** What a view is built from. */

export { Chart } from "./chart.js";
export { button, card, field, openDialog, toggle } from "./controls.js";
export { fromHtml, h } from "./dom.js";
export { acceptDrops, copy, download, dropArea, fileButton, fileSize } from "./files.js";
export { NoticeArea, notice, toast } from "./notice.js";
export { Progress } from "./progress.js";
export { DataTable, exportBar } from "./table.js";
