/**
 * The chat editor. The state holds a request's JSON, and every control here edits that text, so
 * whatever a pasted request has beyond roles, texts, weights and tools is kept. A data set's row
 * that has no list of messages is edited as JSON alone.
 */

import {
  button,
  field,
  fileButton,
  h,
  NoticeArea,
  readWithin,
  toggle,
} from "../../components/index.js";
import { Failure } from "../../runtime/index.js";
import { state } from "../../shell/index.js";
import { parsed, written } from "./exact-json.js";

const ROLES = ["system", "user", "assistant", "tool"];
/** What data sets call the assistant. */
const ASSISTANT = /^(assistant|gpt|chatgpt|bing|bard|model|ai|function_call|tool_call)$/i;
const LISTS = ["messages", "conversations"];
/** What a row may have beside its messages that is counted and has no control. */
const BESIDE = [
  "system",
  "functions",
  "chosen",
  "rejected",
  "chat_template",
  "chat_template_kwargs",
];
const LIMIT_MIB = 1;
const TOOL = {
  type: "function",
  function: {
    name: "next_ferry",
    description: "When the next ferry leaves.",
    parameters: { type: "object", properties: { pier: { type: "string" } }, required: ["pier"] },
  },
};

/** @typedef {Record<string, unknown>} Message */
/** @typedef {Record<string, any>} Body */

export class ChatEditor {
  /** The JSON that the controls stand for. @type {string | undefined} */
  #source;
  /** Undefined while the JSON has no list of messages. @type {Body | undefined} */
  #body;
  /** The body's key for its messages. */
  #key = LISTS[0];
  #beside = h("p", { class: "hint" });
  #notices = new NoticeArea();
  #list = h("div", { class: "chat-messages" });
  #add = button("Add a message", () => this.#addMessage());
  #prompt = toggle("Start the reply", (on) => this.#change({ add_generation_prompt: on }));
  #tools = codeBox();
  #toolsField = field("Tools, as a JSON list", this.#tools);
  #json = codeBox();
  #fold = h(
    "details",
    {},
    h("summary", {}, "Paste or edit the request"),
    field("The request's JSON", this.#json),
  );
  #controls = h(
    "div",
    { class: "stack" },
    this.#list,
    this.#toolsField,
    this.#beside,
    h(
      "div",
      { class: "row" },
      this.#add,
      button("Add a tool", () => this.#addTool()),
      this.#prompt.element,
    ),
  );

  /** @param {() => void} leave Goes back to the text. */
  constructor(leave) {
    const opener = fileButton("Open a request", (files) => this.open(files));
    const back = button("Back to the text", leave, "quiet mode");
    const head = h("div", { class: "editor-head" }, h("h2", {}, "Chat"), back, opener);
    const parts = h("div", { class: "stack" }, this.#notices.element, this.#controls, this.#fold);
    this.element = h("div", { id: "chat" }, head, parts);
    this.#prompt.element.title = "Add the generation prompt, as when the model is about to answer";
    this.#tools.addEventListener("input", () => {
      // What is not JSON yet stays in the request as a string, so that a link or Back keeps it.
      const { value } = this.#tools;
      this.#change({ tools: parsed(value) ?? (value.trim() ? value : undefined) });
    });
    this.#json.addEventListener("input", () => {
      this.#read(this.#json.value);
      state.set({ chat: this.#json.value });
    });
  }

  /** @param {string} source */
  show(source) {
    if (source === this.#source) return;
    this.#read(source);
    this.#json.value = this.#body ? pretty(this.#body) : source;
  }

  focus() {
    (this.#list.lastElementChild?.querySelector("textarea") ?? this.#json).focus();
  }

  /**
   * As a step that Back undoes.
   * @param {File[]} files
   */
  async open([file]) {
    this.#notices.clear();
    try {
      const bytes = await readWithin([file], LIMIT_MIB, file.name);
      state.open("compare", { chat: decoded(bytes, file.name) });
    } catch (error) {
      this.#notices.fail(error);
    }
  }

  /** @param {string} source */
  #read(source) {
    this.#source = source;
    const given = parsed(source);
    const body = Array.isArray(given) ? { messages: given } : given;
    this.#key = LISTS.find((key) => Array.isArray(body?.[key])) ?? LISTS[0];
    const sound = Array.isArray(body?.[this.#key]) && body[this.#key].every(isMessage);
    this.#body = sound ? body : undefined;
    this.#fold.open ||= !sound;
    this.#controls.hidden = !sound;
    this.#drawControls();
  }

  /** @returns {Message[]} */
  get #messages() {
    return this.#body?.[this.#key] ?? [];
  }

  #drawControls() {
    const { tools, add_generation_prompt: prompt } = this.#body ?? {};
    this.#list.replaceChildren(...this.#messages.map((message, at) => this.#row(message, at + 1)));
    const beside = BESIDE.filter((key) => this.#body?.[key]).join(", ");
    this.#beside.textContent = `Also counted, and to edit in the request: ${beside}`;
    this.#beside.hidden = !beside;
    this.#prompt.input.checked = prompt === true;
    this.#toolsField.hidden = !tools;
    this.#tools.value = typeof tools === "string" ? tools : tools ? pretty(tools) : "";
  }

  /**
   * @param {Message} message
   * @param {number} number
   */
  #row(message, number) {
    const [roleKey, textKey] = keysOf(message);
    const { [roleKey]: role, [textKey]: content, weight, ...rest } = message;
    const roles = [...new Set([...ROLES, String(role ?? "")])];
    const options = roles.map((name) => h("option", { value: name }, name));
    const menu = h("select", { "aria-label": `Role of message ${number}` }, ...options);
    menu.value = String(role ?? "");
    const train = toggle("Train", (on) => this.#change({ weight: on ? undefined : 0 }, message));
    train.input.checked = !isZero(weight);
    train.input.ariaLabel = `Train on message ${number}`;
    train.element.title = "Off, the message has weight 0: the model reads it but does not learn it";
    train.element.hidden = !ASSISTANT.test(menu.value);
    menu.addEventListener("change", () => {
      train.element.hidden = !ASSISTANT.test(menu.value);
      this.#change({ [roleKey]: menu.value }, message);
    });
    const isText = typeof (content ?? "") === "string";
    const label = `Message ${number}`;
    const box = h("textarea", { dir: "auto", rows: 1, spellcheck: "false", "aria-label": label });
    box.value = isText ? String(content ?? "") : written(content);
    box.readOnly = !isText;
    box.addEventListener("input", () => this.#change({ [textKey]: box.value }, message));
    const remove = button("Remove", () => this.#remove(message), "quiet");
    remove.ariaLabel = `Remove message ${number}`;
    const more = [...(isText ? [] : ["content in parts"]), ...Object.keys(rest)].join(", ");
    const hint = more && h("p", { class: "hint" }, `To edit in the request: ${more}`);
    return h("div", { class: "chat-message" }, menu, box, train.element, remove, hint);
  }

  #addMessage() {
    const last = this.#messages.at(-1) ?? {};
    const [roleKey, textKey] = keysOf(last);
    const [user, assistant] = roleKey === "from" ? ["human", "gpt"] : ["user", "assistant"];
    const role = /^(user|human)$/i.test(String(last[roleKey])) ? assistant : user;
    this.#change({ [this.#key]: [...this.#messages, { [roleKey]: role, [textKey]: "" }] });
    this.#drawControls();
    this.focus();
  }

  #addTool() {
    const given = this.#body?.tools || [];
    const tools = typeof given === "string" ? parsed(given) : given;
    if (Array.isArray(tools)) this.#change({ tools: [...tools, TOOL] });
    this.#drawControls();
    this.#tools.focus();
  }

  /** @param {Message} message */
  #remove(message) {
    // A step of its own, so that Back brings the message back.
    state.open("compare");
    this.#change({ [this.#key]: this.#messages.filter((other) => other !== message) });
    this.#drawControls();
    this.#add.focus();
  }

  /**
   * @param {object} changes
   * @param {object} [target] The request, or one of its messages.
   */
  #change(changes, target = this.#body) {
    Object.assign(target ?? {}, changes);
    this.#source = written(this.#body);
    this.#json.value = pretty(this.#body);
    state.set({ chat: this.#source });
  }
}

function codeBox() {
  return h("textarea", { class: "chat-code", rows: 4, spellcheck: "false", autocapitalize: "off" });
}

/** @param {unknown} value */
function pretty(value) {
  return written(value, 2);
}

/** @param {unknown} value */
function isMessage(value) {
  const isObject = typeof value === "object" && value !== null;
  return isObject && ["role", "content", "from"].some((key) => key in value);
}

/**
 * However it is written: 0, 0.0 or false.
 * @param {unknown} weight
 */
function isZero(weight) {
  return /^(-?0(\.0*)?|false)$/.test(written(weight ?? null));
}

/**
 * Where a message has its role and its text: ShareGPT has other names for them.
 * @param {Message} message
 */
function keysOf(message) {
  return message.from && !message.role ? ["from", "value"] : ["role", "content"];
}

/**
 * @param {Uint8Array} bytes
 * @param {string} name
 */
function decoded(bytes, name) {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Failure("input", `${name} is not UTF-8 text. A request is JSON, saved as UTF-8.`);
  }
}
