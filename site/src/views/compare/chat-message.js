/** The chat editor's rows. All that a message holds is on show, since a template may read it. */

import { h, toggle } from "../../components/index.js";
import { build } from "../../runtime/index.js";
import { isObject, isText, written } from "../../shell/exact-json.js";
import { innerBox, namedRow, otherBoxes, removeButton, valueBox } from "./chat-fields.js";

/**
 * @typedef {import("../../shell/request.js").Holder} Message
 * @typedef {import("../../shell/request.js").Field} Field
 * @typedef {import("./chat-fields.js").Changes} Changes
 */

/**
 * @param {Message[]} messages
 * @param {number} at
 * @param {Changes} changes
 */
export function messageRow(messages, at, changes) {
  const [message, name] = [messages[at], `message ${at + 1}`];
  const [roleKey, textKey] = keysOf(message);
  const remove = removeButton([messages, String(at)], name, changes);
  // An item of the Responses API, such as a call, has a type and no role.
  if (!isObject(message) || !isText(message[roleKey] ?? (message.type ? null : ""))) {
    const box = valueBox([messages, String(at)], `Message ${at + 1}`, changes);
    return namedRow(kindOf(message), box, remove);
  }
  const weight = written(message.weight ?? true);
  const isSwitch = /^(-?[01](\.0*)?|true|false)$/.test(weight);
  const train = toggle("Train", (on) => {
    message.weight = on ? undefined : 0;
    changes.edited();
  });
  train.input.checked = /1|true/.test(weight);
  train.input.ariaLabel = `Train on ${name}`;
  train.element.title = "Off, the message has weight 0: the model reads it but does not learn it";
  const body = h("div", { class: "chat-body" });
  const draw = () => {
    train.element.hidden = !isSwitch || roleOf(message) !== "assistant";
    const controlled = [roleKey, textKey, ...(train.element.hidden ? [] : ["weight"])];
    const said = contentBoxes([message, textKey], `Message ${at + 1}`, changes);
    body.replaceChildren(...said, ...otherBoxes(message, controlled, name, changes));
  };
  draw();
  const menu = roleMenu(String(message[roleKey] ?? ""), `Role of ${name}`);
  menu.addEventListener("change", () => {
    message[roleKey] = menu.value;
    changes.edited();
    draw();
  });
  return h("div", { class: "chat-message" }, menu, body, train.element, remove);
}

/**
 * A field beside the messages.
 * @param {Field} field
 * @param {Changes} changes
 */
export function fieldRow(field, changes) {
  const [holder, key] = field;
  const value = holder[key];
  /** @type {HTMLElement[]} */
  let boxes;
  if (!isSystem(key)) boxes = [valueBox(field, key, changes)];
  else if (value.parts) {
    const others = otherBoxes(value, ["parts"], key, changes);
    boxes = [...contentBoxes([value, "parts"], key, changes), ...others];
  } else boxes = contentBoxes(field, key, changes);
  const body = h("div", { class: "chat-body" }, ...boxes);
  return namedRow(key, body, removeButton(field, key, changes));
}

/** @param {string} key Whether it names a system prompt, in any provider's words. */
export function isSystem(key) {
  return /^(system|instructions$)/i.test(key);
}

/**
 * An empty message to follow these, in their dialect.
 * @param {Message[]} messages
 * @param {string} listKey
 */
export function nextMessage(messages, listKey) {
  const last = messages.at(-1) ?? {};
  const isReply = roleOf(last) === "user";
  if (listKey === "contents") return { role: isReply ? "model" : "user", parts: [{ text: "" }] };
  if (keysOf(last)[0] === "from") return { from: isReply ? "gpt" : "human", value: "" };
  return { role: isReply ? "assistant" : "user", content: "" };
}

/**
 * @param {string} role
 * @param {string} label
 */
function roleMenu(role, label) {
  const roles = [...new Set([...Object.values(build.chat.roles), role])];
  const options = roles.map((name) => h("option", { value: name }, name));
  const menu = h("select", { "aria-label": label }, ...options);
  menu.value = role;
  return menu;
}

/**
 * @param {Field} field A text, or a list of parts.
 * @param {string} name
 * @param {Changes} changes
 * @returns {HTMLElement[]}
 */
function contentBoxes([holder, key], name, changes) {
  const parts = holder[key];
  if (!Array.isArray(parts) || parts.length === 0) return [valueBox([holder, key], name, changes)];
  return parts.flatMap((part, at) => {
    const label = parts.length > 1 ? `${name}, part ${at + 1}` : name;
    const owner = label.replace("Message", "message");
    if (isObject(part) && isText(part.text) && /^((in|out)put_)?text$/.test(part.type ?? "text")) {
      const others = otherBoxes(part, ["type", "text"], owner, changes);
      return [valueBox([part, "text"], label, changes), ...others];
    }
    // Gemini's parts have no type: each kind has a key of its own.
    if (isObject(part) && !part.type) return otherBoxes(part, [], owner, changes);
    return innerBox([parts, String(at)], kindOf(part), owner, changes);
  });
}

/** @param {any} item */
function kindOf(item) {
  return isText(item?.type) ? item.type : "part";
}

/** @param {Message} message */
function roleOf(message) {
  const role = String(message[keysOf(message)[0]]);
  return build.chat.roles[role.trim().toLowerCase()];
}

/**
 * Where a message has its role and its text: ShareGPT and Gemini have other names for them.
 * @param {Message} [message] An emptied box leaves none.
 */
function keysOf(message) {
  if (message?.from && !message.role) return ["from", "value"];
  return ["role", message?.parts ? "parts" : "content"];
}
