/** A saved explanation, over the view, which goes on showing the text in the box. */

import { openDialog } from "../../components/controls.js";
import { readResult } from "../../components/file-picker.js";
import { spelled, toast } from "../../components/index.js";
import { ResultView } from "../../components/result.js";
import { addSteppers } from "../../components/stepper.js";
import { messageOf } from "../../runtime/index.js";

/** @param {File} chosen */
export async function showSaved(chosen) {
  try {
    const { file } = await readResult(chosen, ["explain"]);
    const view = new ResultView("Explanation");
    await view.show(file);
    addSteppers(view.element);
    openDialog(spelled(chosen.name), view.element);
  } catch (error) {
    toast(messageOf(error));
  }
}
