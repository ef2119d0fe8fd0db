/** Changing between the text and a chat, whose editor is fetched when it is first wanted. */

import { byId } from "../../components/dom.js";
import { button, notice } from "../../components/index.js";
import { state } from "../../shell/index.js";
import { outline } from "../../shell/request.js";

const EXAMPLE = JSON.stringify({
  messages: [
    { role: "system", content: "Answer briefly." },
    { role: "user", content: "When does the next ferry leave?" },
    { role: "assistant", content: "At nine, from the north pier." },
  ],
});

export class ChatMode {
  /** @type {import("./chat-editor.js").ChatEditor | undefined} */
  editor;
  /** @type {Promise<void> | undefined} */
  #loading;
  #shown = false;
  #enter = button("Switch to a chat", () => this.#begin(), "quiet mode");

  constructor() {
    byId("editor").querySelector("label")?.after(this.#enter);
  }

  /** @param {boolean} shown Whether Compare is the view on show. */
  async update(shown) {
    this.#shown = shown;
    this.#enter.hidden = !shown;
    if (state.chat !== undefined) {
      this.#loading ??= this.#load();
      await this.#loading;
    }
    if (!this.editor) return;
    this.editor.element.hidden = !this.#shown || state.chat === undefined;
    if (state.request !== undefined) this.editor.show(state.request);
  }

  async #load() {
    try {
      const { ChatEditor } = await import("./chat-editor.js");
      this.editor = new ChatEditor(() => this.#leave(), EXAMPLE);
      byId("editor").after(this.editor.element);
    } catch {
      const message = "The chat editor could not be downloaded. Check the connection and reload.";
      byId("editor").before(notice(message, "error", { Reload: () => location.reload() }));
    }
  }

  async #begin() {
    const draft = state.get("draft") ?? EXAMPLE;
    // Whoever has pasted a request into the text box means that one.
    const isPasted = draft === EXAMPLE && outline(state.text ?? "")?.list;
    state.open("compare", { chat: isPasted ? state.typed : draft, draft: undefined });
    await this.update(true);
    this.editor?.focus();
  }

  #leave() {
    state.showText();
    this.#enter.focus();
  }
}
