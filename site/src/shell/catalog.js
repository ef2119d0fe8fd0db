/** The dialog that adds a tokenizer: from the catalog, by Hub id or from a file. */

import { button, field, openDialog } from "../components/controls.js";
import { h } from "../components/dom.js";
import { acceptDrops, dropArea, fileButton, fileSize } from "../components/files.js";
import { toast } from "../components/notice.js";
import { Task } from "../components/task.js";
import {
  addFromHub,
  addOwn,
  call,
  isAbort,
  listing,
  persistent,
  removeTokenizer,
  restored,
  tokenizerSources,
  tokenizers,
} from "../runtime/index.js";
import { state } from "./state.js";
import { tellView } from "./views.js";

/** @typedef {import("../runtime/tokenizers.js").TokenizerEntry} Entry */

const GROUPS = {
  added: "Added by you",
  carried: "On this site",
  teaching: "For teaching",
  hub: "Downloaded from the Hugging Face Hub when chosen",
};
const TEACHING_RULES = new Map([
  ["whitespace", "Words and the gaps between"],
  ["char", "One token a character"],
  ["naive-bpe", "Learns merges from your text"],
  ["toy-unigram", "Learns pieces from your text"],
]);

/**
 * @param {{spec?: string, error?: unknown, files?: File[]}} [start] What the reader tried.
 * @param {(keys: string[]) => void} [onPick] Hears of each pick before it joins the chosen ones.
 */
export function openCatalog({ spec = "", error, files } = {}, onPick = undefined) {
  const catalog = new Catalog(spec, onPick);
  if (error) catalog.notices.fail(error);
  if (files) catalog.addFiles(files);
}

/** How long the browser will keep what was added. */
export function storageNote() {
  const answer = persistent.value ? "has agreed" : "has not promised";
  const safari = "Safari drops stored data after seven days unused, so keep the files.";
  return `This browser ${answer} to keep your added tokenizers. ${safari}`;
}

/** @param {string} key */
export function sayNotStored(key) {
  toast(`The browser would not store ${key}: it lasts for this visit.`);
}

/** The token lives in its field alone, and goes when the dialog closes. */
class Catalog {
  #task = new Task();
  notices = this.#task.notices;
  #lists = h("div", { class: "stack" });
  #search = h("input", {
    type: "search",
    placeholder: "gpt-4o, llama, qwen2.5…",
    spellcheck: "false",
    autocapitalize: "off",
    oninput: () => this.#find(),
  });
  #outcome = h("p", { class: "hint catalog-found", role: "status" });
  /** Python's answer to the search, if there is one. @type {{entries: any[], others: string[]} | undefined} */
  #found;
  #hubOpen = false;
  #spec = h("input", {
    placeholder: "owner/model, or its address",
    required: true,
    spellcheck: "false",
  });
  #token = h("input", { type: "password", placeholder: "hf_…", autocomplete: "off" });
  #pattern = h("input", { placeholder: "A regular expression, or a preset such as o200k" });
  #name = h("input", { placeholder: "By default, that of the folder or file" });
  #dialog;
  #onPick;

  /**
   * @param {string} spec
   * @param {(keys: string[]) => void} [onPick]
   */
  constructor(spec, onPick) {
    this.#onPick = onPick;
    this.#spec.value = spec;
    const hint =
      "Or drop it here: tokenizer.json, GGUF, SentencePiece, tiktoken or Tekken. It stays in this browser.";
    /** @param {File[]} files */
    const addFiles = (files) => this.addFiles(files);
    const options = h(
      "div",
      { class: "hub-form row" },
      field("Name for a file", this.#name),
      field("Split pattern of a tiktoken rank file", this.#pattern),
    );
    this.#dialog = openDialog(
      "Choose tokenizers",
      h("div", { class: "stack catalog-news" }, this.#task.element),
      h("div", {}, field("Search by model or maker", this.#search), this.#outcome),
      this.#lists,
      h("h3", {}, "Any other tokenizer"),
      this.#hubForm(),
      dropArea(
        addFiles,
        hint,
        fileButton("Choose a tokenizer file", addFiles, { multiple: true }),
        fileButton("Choose its folder", addFiles, { folder: true }),
      ),
      h("details", {}, h("summary", { class: "hint" }, "Name and split pattern"), options),
    );
    acceptDrops(this.#dialog, addFiles);
    const stop = persistent.watch(() => this.#draw());
    this.#dialog.addEventListener("close", stop);
    restored().then(() => this.#draw());
  }

  /** @param {File[]} files */
  async addFiles(files) {
    const pattern = this.#pattern.value;
    try {
      for (const from of await tokenizerSources(files)) {
        const name = this.#name.value.trim() || from.source;
        const options = { name, pattern, token: this.#token.value };
        if (!(await this.#add(`Reading ${from.source}`, () => addOwn(from, options)))) return;
      }
    } catch (error) {
      return this.notices.fail(error);
    }
    this.#dialog.close();
  }

  #hubForm() {
    /** @param {Event} event */
    const onsubmit = async (event) => {
      event.preventDefault();
      if (await this.#addFromHub(this.#spec.value)) this.#dialog.close();
    };
    return h(
      "form",
      { class: "hub-form row", onsubmit },
      field("Hub id", this.#spec),
      field("Access token, if gated (sent only to the Hub)", this.#token),
      h("button", { class: "primary" }, "Add"),
    );
  }

  /** @param {string} spec */
  #addFromHub(spec) {
    this.#spec.value = spec;
    const options = { token: this.#token.value, pattern: this.#pattern.value };
    return this.#add(`Downloading ${spec}`, ({ signal, onProgress }) =>
      addFromHub(spec, { ...options, signal, onProgress: (fraction) => onProgress({ fraction }) }),
    );
  }

  /**
   * @param {string} label
   * @param {(run: import("../components/task.js").Run) => ReturnType<typeof addOwn>} add
   * @returns {Promise<boolean>} Whether it was added.
   */
  async #add(label, add) {
    let added = false;
    await this.#task.run(
      async (run) => {
        const { key, remembered } = await add(run);
        this.#choose(key);
        if (!remembered) sayNotStored(key);
        added = true;
      },
      { label, onError: (error) => this.#refuse(error) },
    );
    this.#draw();
    return added;
  }

  /** @param {string} key */
  #choose(key) {
    if (this.#onPick) this.#onPick([key]);
    // One that a link was waiting for has its place already.
    else if (!state.tokenizers.includes(key)) tellView([key]);
    state.choose([...state.tokenizers, key]);
  }

  /** @param {any} error */
  #refuse(error) {
    this.notices.fail(error);
    if (!this.#dialog.open) toast(this.notices.element.querySelector("p")?.textContent ?? "");
    if (error.kind === "gated") this.#token.focus();
    if (error.remedy === "pattern") {
      this.#pattern.closest("details")?.setAttribute("open", "");
      this.#pattern.focus();
    }
  }

  async #find() {
    const words = this.#search.value.trim();
    const others = tokenizers.value.map(({ key }) => key);
    this.#outcome.textContent = "Searching…";
    try {
      const found = await call("names.search", { words, others }, { channel: "names" });
      this.#found = words ? found : undefined;
      const count = this.#offered().length;
      if (count === 0 && words.includes("/")) this.#spec.value = words;
      const nothing = found.closed ?? "No name matches. Give the model's Hub id or file below.";
      this.#outcome.textContent = !words ? "" : count > 0 ? `${count} found.` : nothing;
      this.#draw();
    } catch (error) {
      if (isAbort(error)) return;
      this.#outcome.textContent = "";
      this.notices.fail(error);
    }
  }

  /** @returns {Entry[]} */
  #offered() {
    if (!this.#found) return tokenizers.value;
    const { entries, others } = this.#found;
    const found = [
      ...entries.map(listing),
      ...tokenizers.value.filter(({ key }) => others.includes(key)),
    ];
    return [...new Map(found.map((entry) => [entry.key, entry])).values()];
  }

  #draw() {
    const focused = this.#lists.querySelector("input:focus")?.getAttribute("value");
    const groups = Object.entries(GROUPS).flatMap(([kind, title]) => {
      const entries = this.#offered().filter((entry) => entry.kind === kind);
      const list = h("ul", { class: "catalog" }, ...entries.map((entry) => this.#item(entry)));
      const note = kind === "added" && h("p", { class: "hint" }, storageNote());
      if (entries.length === 0) return [];
      if (kind !== "hub" || this.#found) return [h("div", {}, h("h3", {}, title), list, note)];
      // Open, these would push the other ways to add a tokenizer far out of sight.
      const ontoggle = () => {
        this.#hubOpen = more.open;
      };
      const summary = h("summary", {}, `${title} (${entries.length})`);
      const more = h("details", { open: this.#hubOpen, ontoggle }, summary, list);
      return [h("div", {}, more)];
    });
    this.#lists.replaceChildren(...groups);
    [...this.#lists.querySelectorAll("input")].find(({ value }) => value === focused)?.focus();
  }

  /** @param {Entry} entry */
  #item({ key, kind, title, bytes, gated, licence }) {
    const drop = () => state.choose(state.tokenizers.filter((other) => other !== key));
    const onchange = () => {
      if (!box.checked) drop();
      else if (kind === "hub") this.#addFromHub(key);
      else this.#choose(key);
    };
    const checked = state.tokenizers.includes(key);
    const box = h("input", { type: "checkbox", value: key, checked, onchange });
    const facts = [
      TEACHING_RULES.get(key),
      title.toLowerCase() !== key.toLowerCase() && title,
      bytes && fileSize(bytes),
      gated && "needs a token",
    ];
    const about = h("span", { class: "hint" }, facts.filter(Boolean).join(" · "));
    const forget = async () => {
      drop();
      await removeTokenizer(key);
      this.#draw();
      this.#spec.focus();
    };
    const forgetButton = kind === "added" && button("Forget", forget, "quiet");
    if (forgetButton) forgetButton.ariaLabel = `Forget ${key}`;
    const tip = licence && `Licence: ${licence}`;
    return h("li", {}, h("label", { title: tip }, box, h("b", {}, key), about), forgetButton);
  }
}
