/**
 * The chat editor. The state holds a request's JSON, and every control here edits that text, so
 * whatever else a pasted request has is kept. shell/request.js says which fields get a control.
 */

import { button, field, fileButton, h, NoticeArea, toast, toggle } from "../../components/index.js";
import { isText, parsed, written } from "../../shell/exact-json.js";
import { state } from "../../shell/index.js";
import { isEmpty, namesOf, outline } from "../../shell/request.js";
import { openText } from "../../shell/source.js";
import { Undo } from "../../shell/undo.js";
import { JsonBox } from "./chat-fields.js";
import { chatsIn, RowPicker } from "./chat-file.js";
import { fieldRow, isSystem, messageRow, nextMessage } from "./chat-message.js";

const PROMPT = "add_generation_prompt";
const FUNCTION = {
  name: "next_ferry",
  description: "When the next ferry leaves.",
  parameters: { type: "object", properties: { pier: { type: "string" } }, required: ["pier"] },
};

export class ChatEditor {
  /** The JSON that the controls stand for. @type {string | undefined} */
  #source;
  /** Undefined while that is not one request. @type {ReturnType<typeof outline>} */
  #request;
  #leave;
  /** @type {Undo<string>} */
  #undo;
  #notices = new NoticeArea();
  #rows = new RowPicker(
    (chat) => state.set({ chat }),
    (error) => this.#notices.fail(error),
  );
  #boxes = h("div", { class: "chat-messages" });
  #unread = h("p", { class: "hint" });
  #add = button("Add a message", () => this.#addMessage());
  #prompt = toggle("Start the reply", (on) => {
    this.#body[PROMPT] = on;
    this.#publish();
  });
  #actions = h(
    "div",
    { class: "row" },
    this.#add,
    button("Add a tool", () => this.#addTool()),
    this.#prompt.element,
  );
  #controls = h("div", { class: "stack" }, this.#boxes, this.#actions, this.#unread);
  #json = new JsonBox(true);
  #fold = h(
    "details",
    {},
    h("summary", {}, "Paste or edit the request"),
    field("The request's JSON", this.#json.box, this.#json.element),
  );
  /** @type {import("./chat-fields.js").Changes} */
  #changes = {
    edited: () => this.#publish(),
    removed: () => {
      const chat = written(this.#request?.row, 2);
      // A step of its own, so that Back undoes it too.
      state.open("compare");
      this.#undo.replace(chat);
      this.#publish();
      this.#drawControls();
      const { element } = this.#undo;
      (element.hidden ? this.#add : element).focus({ preventScroll: true });
    },
  };

  /**
   * @param {() => void} leave Goes back to the text.
   * @param {string} example The chat that it first shows.
   */
  constructor(leave, example) {
    this.#leave = leave;
    this.#undo = new Undo(
      "chat",
      (chat) => {
        state.set({ chat });
        if (this.#undo.element.hidden) this.focus();
      },
      (chat) => chat === example || !chat.trim(),
    );
    const opener = fileButton("Open a file", (files) => this.open(files));
    const back = button("Back to the text", leave, "quiet mode");
    const tools = [back, this.#undo.element, opener];
    const head = h("div", { class: "editor-head" }, h("h2", {}, "Chat"), ...tools);
    const parts = [this.#notices.element, this.#rows.element, this.#controls, this.#fold];
    this.element = h("div", { id: "chat" }, head, h("div", { class: "stack" }, ...parts));
    this.#prompt.element.title = "Add the generation prompt, as when the model is about to answer";
    this.#json.box.addEventListener("input", (event) => {
      const chat = this.#json.box.value;
      if (/** @type {InputEvent} */ (event).inputType === "insertFromPaste") {
        this.#undo.replace(chat);
        this.#rows.follow(chat);
      } else this.#undo.edit(chat);
      this.#read(chat);
      state.set({ chat });
    });
  }

  get omitted() {
    return this.#rows.omitted;
  }

  /** @param {string} source */
  show(source) {
    if (source === this.#source) return;
    // Paging through a file's rows loses nothing.
    if (this.#rows.has(this.#source) && this.#rows.has(source)) this.#undo.edit(source);
    else this.#undo.replace(source);
    this.#rows.follow(source);
    this.#notices.clear();
    this.#read(source);
    this.#json.box.value = this.#request ? written(this.#request.row, 2) : source;
    this.#json.check();
  }

  focus() {
    const last = [...this.#boxes.querySelectorAll(".chat-message")].at(-1);
    (last?.querySelector("textarea") ?? this.#json.box).focus();
  }

  /** @param {File[]} files */
  async open([file, ...others]) {
    if (others.length > 0) toast(`Only ${file.name} is opened. Count takes many files.`);
    try {
      const chats = await chatsIn(file);
      this.#notices.clear();
      if (chats) {
        state.open("compare");
        return this.#rows.open(file.name, chats);
      }
      this.#leave();
      toast(`${file.name} is no request, so it is opened as a text. The chat is kept.`);
      openText([file]);
    } catch (error) {
      this.#notices.fail(error);
    }
  }

  /** @param {string} source */
  #read(source) {
    this.#source = source;
    this.#request = outline(source);
    this.#fold.open ||= !this.#request;
    this.#controls.hidden = !this.#request;
    this.#drawControls();
  }

  /** The object that has the messages, and so what goes with them. */
  get #body() {
    return this.#request?.list?.[0] ?? {};
  }

  #drawControls() {
    const { list, read = [], unread = [] } = this.#request ?? {};
    /** @type {import("../../shell/request.js").Holder[]} */
    const messages = list ? list[0][list[1]] : [];
    const isSwitch = list && typeof (this.#body[PROMPT] ?? false) === "boolean";
    const shown = read.filter(
      ([holder, key]) =>
        !isEmpty(holder[key]) && !(isSwitch && holder === this.#body && key === PROMPT),
    );
    /** @param {boolean} leading */
    const boxes = (leading) =>
      shown
        .filter(([, key]) => isSystem(key) === leading)
        .map((one) => fieldRow(one, this.#changes));
    const rows = messages.map((_, at) => messageRow(messages, at, this.#changes));
    this.#boxes.replaceChildren(...boxes(true), ...rows, ...boxes(false));
    this.#actions.hidden = !list;
    this.#prompt.element.hidden = !isSwitch;
    this.#prompt.input.checked = this.#body[PROMPT] === true;
    const names = namesOf(unread);
    this.#unread.replaceChildren(h("span", {}, `Not counted, and never shared: ${names}`));
    this.#unread.hidden = !names;
  }

  #addMessage() {
    const [holder, key] = this.#request?.list ?? [];
    if (!holder || !key) return;
    holder[key].push(nextMessage(holder[key], key));
    this.#publish();
    this.#drawControls();
    this.focus();
  }

  /** It joins the tools that are there, under whichever name the request has them. */
  #addTool() {
    const read = this.#request?.read ?? [];
    const [holder, key] = read.find(
      ([holder, key]) => ["tools", "functions"].includes(key) && !isEmpty(holder[key]),
    ) ?? [this.#body, "tools"];
    const given = holder[key] || [];
    const tools = isText(given) ? parsed(given) : given;
    if (tools && typeof tools === "object") {
      const tool = key === "tools" ? { type: "function", function: FUNCTION } : FUNCTION;
      holder[key] = [tools, tool].flat();
      if (!read.some((one) => one[0] === holder && one[1] === key)) read.push([holder, key]);
      this.#publish();
      this.#drawControls();
    }
    /** @type {HTMLElement | null} */ (this.#boxes.querySelector(`[aria-label=${key}]`))?.focus();
  }

  #publish() {
    this.#source = written(this.#request?.row, 2);
    this.#json.box.value = this.#source;
    // A typo is reported under the box that has it.
    this.#json.clear();
    this.#undo.edit(this.#source);
    state.set({ chat: this.#source });
  }
}
