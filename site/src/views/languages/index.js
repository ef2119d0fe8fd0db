/**
 * The Languages view: the survey's dashboard.
 *
 * @title Languages
 * @lede Find the tokenizer that suits your languages and code.
 * @place 20
 * @opens survey
 * @parameters languages weights price context heatmap bars versus results own teaching
 */

import "./languages.css";
import { button, card, h, NoticeArea, Task } from "../../components/index.js";
import { LanguagePicker } from "../../components/language-picker.js";
import { call, restored, tokenizers } from "../../runtime/index.js";
import { state } from "../../shell/index.js";
import { readChoice } from "./address.js";
import { openCell } from "./cell.js";
import { asked, Dashboard } from "./dashboard.js";
import { Morphemes } from "./morphemes.js";
import { Origin } from "./origin.js";
import { Results } from "./sources.js";
import { Terms, termsOf } from "./terms.js";
import { Texts, unrankedTeaching } from "./texts.js";
import { Unused } from "./unused.js";

/**
 * @typedef {import("./sources.js").Source} Source
 * @typedef {import("./terms.js").Chosen} Chosen
 */

const PHONE = matchMedia("(max-width: 42rem)");

/**
 * @param {HTMLElement} root
 * @returns {import("../../shell/views.js").View}
 */
export function mount(root) {
  return new LanguagesView(root);
}

class LanguagesView {
  takesFolders = true;
  #origin = new Origin();
  #morphemes = new Morphemes();
  #picker = new LanguagePicker();
  #terms = new Terms();
  #task = new Task();
  #hints = new NoticeArea();
  #addRest = button("", () => state.choose([...state.tokenizers, ...unchosen()]), "add");
  #addTeaching = button("", () => state.set({ teaching: "1" }), "quiet");
  #countUsed = h("button", { type: "button" });
  #unused = new Unused();
  #dashboard;
  #root;
  #updates = 0;
  /** The source of what the dashboard shows. @type {Source | undefined} */
  #source;
  /** The request that the dashboard shows. */
  #drawn = "";

  /** @param {HTMLElement} root */
  constructor(root) {
    const tools = h("div", { class: "row" }, this.#addRest, this.#addTeaching);
    this.#dashboard = new Dashboard(
      {
        ranking: { tools, controls: this.#terms.element },
        vocabularies: { controls: h("div", {}, this.#countUsed) },
      },
      (...cell) => this.#source && openCell(this.#source, ...cell),
    );
    const controls = h(
      "div",
      { class: "language-controls" },
      ...this.#picker.fields,
      this.#origin.field,
    );
    const choosing = card(
      "Your languages",
      null,
      controls,
      this.#picker.element,
      this.#origin.element,
      this.#morphemes.element,
    );
    const parts = [this.#hints, this.#task, this.#dashboard];
    root.append(h("div", { class: "stack" }, choosing, ...parts.map((part) => part.element)));
    this.#root = root;
    this.#hints.show("Loading the languages…");
    // A phone's charts are other specs, not only narrower ones.
    PHONE.addEventListener("change", () => root.isConnected && this.update());
  }

  async update() {
    const update = ++this.#updates;
    const isLatest = () => update === this.#updates;
    this.#root.ariaBusy = "true";
    try {
      await this.#refresh(isLatest);
    } catch (error) {
      if (!isLatest()) return;
      // The figures of an earlier address must not pass for this one's.
      this.#showNothing();
      this.#hints.fail(error, () => this.update());
    } finally {
      if (isLatest()) this.#root.ariaBusy = "false";
    }
  }

  /** A survey would hold up the view that takes this one's place. It starts again on return. */
  hide() {
    this.#updates++;
    this.#task.reset();
  }

  omitted() {
    return [...this.#origin.omitted(), ...this.#morphemes.omitted()];
  }

  /** @param {File[]} files */
  drop(files) {
    return this.#origin.drop(files);
  }

  /** @param {() => boolean} isLatest */
  async #refresh(isLatest) {
    const [source] = await Promise.all([this.#origin.source(), restored()]);
    if (!isLatest()) return;
    if (!source) {
      this.#origin.shown = undefined;
      this.#picker.show({ languages: [], presets: {}, opening: [] }, []);
      return this.#showNothing();
    }
    if (this.#terms.adopt(source.offer)) return;
    const chosen = await readChoice(source.offer);
    if (!isLatest()) return;
    const { keys } = chosen;
    this.#origin.shown = source;
    this.#picker.show(source.offer, keys);
    this.#addRest.hidden = source instanceof Results || unchosen().length === 0;
    this.#addRest.textContent = `Rank ${new Intl.ListFormat("en-GB").format(unchosen())} too`;
    this.#addTeaching.hidden = source instanceof Results || unrankedTeaching().length === 0;
    this.#addTeaching.textContent = `Include ${unrankedTeaching().join(", ")}, which is for teaching`;
    // Saved results bring no tokenizers to cut the words with.
    this.#morphemes.element.hidden = source instanceof Results;
    if (source instanceof Texts) {
      const morphemes = await this.#morphemes.held(source.offer, keys);
      if (!isLatest()) return;
      source.morphemes = morphemes;
    }
    const { surveys, waiting } = await source.gather(keys);
    if (!isLatest()) return;
    await this.#draw(source, surveys, chosen, isLatest);
    if (!isLatest()) return;
    this.#terms.show(source.offer, chosen, this.#dashboard.drawing?.sizes ?? null);
    this.#hint(source, chosen, waiting);
    this.#offerToCountUsed(source, keys, waiting);
    if (source instanceof Texts && waiting.length > 0) this.#measure(source, waiting, keys);
    else this.#task.reset();
  }

  /**
   * @param {Source} source
   * @param {string[]} surveys
   * @param {Chosen} chosen
   * @param {() => boolean} isLatest
   */
  async #draw(source, surveys, chosen, isLatest) {
    const choice = { surveys, languages: chosen.keys, ...termsOf(source.offer, chosen) };
    const told =
      source instanceof Texts ? [...(source.reading?.notes ?? []), ...source.morphemes.notes] : [];
    const parameters = { choice, asked: asked(), phone: PHONE.matches, told };
    const request = JSON.stringify(parameters);
    if (request === this.#drawn) return;
    const possible = surveys.length > 0 && chosen.keys.length > 0;
    const drawing = possible && (await call("survey.draw", parameters, { channel: "languages" }));
    if (!isLatest()) return;
    this.#drawn = request;
    this.#source = source;
    await this.#dashboard.show(drawing ? { choice, drawing } : undefined);
  }

  #showNothing() {
    this.#drawn = "";
    this.#hints.clear();
    this.#task.reset();
    this.#dashboard.show(undefined);
  }

  /**
   * @param {Source} source
   * @param {Chosen} chosen
   * @param {string[]} waiting
   */
  #hint(source, chosen, waiting) {
    const unused = this.#unused.in(chosen, this.#dashboard.drawing, waiting);
    const [count, all] = [chosen.keys.length, source.offer.languages.length];
    const isOpened = source instanceof Results || source.reading;
    if (unused.sentences.length > 0) {
      this.#hints.show(unused.sentences.join(" "), "warning", unused.actions);
    } else if (count === 0) {
      this.#hints.show("Add a language or choose a preset.");
    } else if (isOpened && count < all) {
      const showAll = { [`Rank all ${all}`]: () => state.set({ languages: undefined }) };
      const part = `This is for ${count} of the ${all} languages in ${source.title}.`;
      this.#hints.show(part, "info", showAll);
    } else if (source instanceof Results) {
      this.#hints.show(
        `These are the tokenizers saved in ${source.title}, not those chosen above.`,
      );
    } else if (state.tokenizers.length === 0) {
      this.#hints.show("Add a tokenizer above.");
    } else this.#hints.clear();
  }

  /**
   * The figures from the build are of all languages together, so this takes a survey here.
   * @param {Source} source
   * @param {string[]} languages
   * @param {string[]} waiting
   */
  #offerToCountUsed(source, languages, waiting) {
    const { uncounted: keys = [], tokenizers: all = [] } = this.#dashboard.drawing ?? {};
    const isAsked = keys.every((key) => waiting.includes(key));
    this.#countUsed.hidden = source instanceof Results || keys.length === 0;
    this.#countUsed.ariaDisabled = isAsked ? "true" : null;
    this.#countUsed.textContent = isAsked
      ? "Waiting for the survey above"
      : `Chart the tokens used by ${all.length > 1 ? `all ${all.length}` : all}`;
    this.#countUsed.onclick = () => {
      if (source instanceof Texts) source.countUsed(keys, languages);
      this.update();
    };
  }

  /**
   * @param {Texts} source
   * @param {string[]} waiting
   * @param {string[]} languages
   */
  async #measure(source, waiting, languages) {
    const task = this.#task;
    /** @param {string[]} keys */
    const inputs = (keys) => [source.id, source.morphemes.id, keys, languages, state.teaching];
    if (!task.setInputs(inputs(waiting))) return;
    const again = () => {
      task.reset();
      this.update();
    };
    const onCancel = () => {
      const left = source.waiting(languages).join(", ");
      task.notices.show(`Cancelled. Not surveyed: ${left}.`, "warning", { Resume: again });
    };
    let measured = 0;
    const ending = await task.run(
      async (run) => {
        measured = await source.measure(waiting, languages, run);
      },
      { label: `Surveying ${waiting.join(", ")}`, again, onCancel },
    );
    if (ending === "superseded") return;
    // What was finished is drawn, and the rest waits for the reader.
    task.setInputs(ending === "done" ? null : inputs(source.waiting(languages)));
    // With none that loads there is nothing new. The shell says why, and asks again on a retry.
    if (ending !== "done" || measured > 0) this.update();
  }
}

/** The site's tokenizers that are not chosen. One who looks for the best wants to see them all. */
function unchosen() {
  const carried = tokenizers.value.filter(({ kind }) => kind === "carried").map(({ key }) => key);
  return carried.filter((key) => !state.tokenizers.includes(key));
}
