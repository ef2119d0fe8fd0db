/** A chat template for every model, as the command's `--chat-template`. It is in the URL. */

import { acceptDrops } from "../../components/files.js";
import { field, fileButton, h, readWithin } from "../../components/index.js";
import { NoticeArea } from "../../components/notice.js";
import { call } from "../../runtime/index.js";
import { state } from "../../shell/index.js";

/** A tokenizer_config.json may list thousands of added tokens beside its template. */
const LIMIT_MIB = 16;
const ABOUT = "A .jinja file, or a model's tokenizer_config.json. It holds for every tokenizer.";

export function chosenTemplate() {
  const template = state.get("template") ?? "";
  // Around a name, a space is a slip. In a template, it is part of the prompt.
  return /^\s*\w*\s*$/.test(template) ? template.trim() || null : template;
}

export function templateField() {
  const notices = new NoticeArea();
  const box = h("textarea", {
    class: "count-template",
    rows: 2,
    spellcheck: "false",
    placeholder: "each model's own; or paste Jinja, or name one that they have",
    oninput: () => state.set({ template: box.value || undefined }),
  });
  state.watch(() => {
    if (box.value !== (state.get("template") ?? "")) box.value = state.get("template") ?? "";
  });
  /** @param {File[]} files */
  const open = async ([file]) => {
    const [{ name }, before] = [file, state.get("template")];
    notices.clear();
    try {
      const data = await readWithin([file], LIMIT_MIB, name);
      state.set({ template: await call("count.template", { name }, { data }) });
    } catch (error) {
      return notices.fail(error);
    }
    const undo = () => {
      notices.clear();
      state.set({ template: before });
      box.focus();
    };
    if (before)
      notices.show("The file replaced the template that was here.", "info", { Undo: undo });
  };
  const opener = fileButton("Open a template", open);
  const tools = h("div", { class: "row" }, opener, h("span", { class: "hint" }, ABOUT));
  const element = h("div", { class: "stack" }, field("Chat template", box), tools, notices.element);
  acceptDrops(element, open);
  return element;
}
