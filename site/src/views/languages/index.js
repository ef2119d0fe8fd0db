/** The Languages view: the survey's dashboard. */

import "./languages.css";
import { card, field, h, NoticeArea, Progress } from "../../components/index.js";
import { call, isAbort, restored } from "../../runtime/index.js";
import { state } from "../../shell/index.js";
import { readLanguages, readWeights } from "./address.js";
import { openCell } from "./cell.js";
import { Dashboard } from "./dashboard.js";
import { Origin } from "./origin.js";
import { LanguagePicker } from "./picker.js";
import { Results, Texts } from "./sources.js";

/** @typedef {import("./sources.js").Source} Source */

const LARGEST_FIGURE = 1e12;
const PHONE_PIXELS = 640;

/**
 * @param {HTMLElement} root
 * @returns {import("../../shell/views.js").View}
 */
export function mount(root) {
  return new LanguagesView(root);
}

class LanguagesView {
  #origin = new Origin();
  #picker = new LanguagePicker();
  #progress = new Progress();
  #hints = new NoticeArea();
  #trouble = new NoticeArea();
  #figures = { price: figureInput("price"), context: figureInput("context") };
  #dashboard;
  #root;
  #updates = 0;
  /** The source of what the dashboard shows. @type {Source | undefined} */
  #source;
  /** The request that the dashboard shows. */
  #drawn = "";
  /** The live survey that is running, or that ended short and waits for the user. @type {{source: Source, task: string} | undefined} */
  #measuring;

  /** @param {HTMLElement} root */
  constructor(root) {
    const { price, context } = this.#figures;
    const figures = [
      field("Price per million tokens", price),
      field("Context size, in tokens", context),
    ];
    const terms = h(
      "div",
      { class: "stack" },
      h("div", { class: "language-controls" }, ...figures),
      this.#picker.weights,
    );
    this.#dashboard = new Dashboard(
      terms,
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
    );
    const parts = [this.#hints, this.#trouble, this.#progress, this.#dashboard];
    root.append(h("div", { class: "stack" }, choosing, ...parts.map((part) => part.element)));
    this.#root = root;
    this.#hints.show("Loading the languages…");
  }

  async update() {
    const update = ++this.#updates;
    const isLatest = () => update === this.#updates;
    for (const [name, input] of Object.entries(this.#figures)) {
      if (input !== document.activeElement) input.value = String(state.positive(name) ?? "");
    }
    this.#root.ariaBusy = "true";
    try {
      await this.#refresh(isLatest);
    } catch (error) {
      if (!isLatest()) return;
      this.#hints.clear();
      this.#hints.fail(error, () => this.update());
    } finally {
      if (isLatest()) this.#root.ariaBusy = "false";
    }
  }

  /** A survey would hold up the view that takes this one's place. It starts again on return. */
  hide() {
    this.#updates++;
    this.#stopMeasuring();
  }

  /** @param {File[]} files */
  drop(files) {
    return this.#origin.drop(files);
  }

  /** @param {() => boolean} isLatest */
  async #refresh(isLatest) {
    const [source] = await Promise.all([this.#origin.source(), restored()]);
    if (!isLatest()) return;
    const { keys, unknown } = readLanguages(source.offer);
    this.#picker.show(source.offer, keys);
    const { surveys, waiting } = await source.gather(keys);
    if (!isLatest()) return;
    this.#hint(source, keys, unknown);
    await this.#draw(source, surveys, keys, isLatest);
    if (!isLatest()) return;
    if (source instanceof Texts && waiting.length > 0) this.#measure(source, waiting, keys);
    else this.#stopMeasuring();
  }

  /**
   * @param {Source} source
   * @param {string[]} surveys
   * @param {string[]} languages
   * @param {() => boolean} isLatest
   */
  async #draw(source, surveys, languages, isLatest) {
    const weights = readWeights();
    const choice = {
      surveys,
      languages,
      weights: weights.size > 0 ? Object.fromEntries(weights) : undefined,
      price: state.positive("price"),
      context: state.positive("context"),
    };
    const parameters = {
      choice,
      phone: this.#root.clientWidth < PHONE_PIXELS,
      metrics: { heatmap: state.get("heatmap"), bars: state.get("bars") },
    };
    const request = JSON.stringify(parameters);
    if (request === this.#drawn) return;
    const possible = surveys.length > 0 && languages.length > 0;
    const drawing =
      possible && (await call("languages.dashboard", parameters, { channel: "languages" }));
    if (!isLatest()) return;
    this.#drawn = request;
    this.#source = source;
    await this.#dashboard.show(drawing ? { choice, drawing } : undefined);
  }

  /**
   * @param {Source} source
   * @param {string[]} keys
   * @param {string[]} unknown
   */
  #hint(source, keys, unknown) {
    if (unknown.length > 0) {
      this.#hints.show(`Not in these texts, so left out: ${unknown.join(", ")}.`, "warning");
    } else if (keys.length === 0) {
      this.#hints.show("Add a language or choose a preset.");
    } else if (source instanceof Results) {
      this.#hints.show(
        `These are the tokenizers saved in ${source.title}, not those chosen above.`,
      );
    } else if (state.tokenizers.length === 0) {
      this.#hints.show("Add a tokenizer above.");
    } else this.#hints.clear();
  }

  /**
   * @param {Texts} source
   * @param {string[]} waiting
   * @param {string[]} languages
   */
  async #measure(source, waiting, languages) {
    const task = JSON.stringify([waiting, languages, state.teaching]);
    if (this.#measuring?.source === source && this.#measuring.task === task) return;
    const mine = { source, task };
    this.#measuring = mine;
    this.#trouble.clear();
    const again = () => {
      this.#measuring = undefined;
      this.update();
    };
    try {
      const measured = await this.#progress.run(
        `Surveying ${waiting.join(", ")}`,
        (signal, report) => source.measure(waiting, languages, signal, report),
      );
      if (this.#measuring !== mine) return;
      // With none that loads there is nothing new. The shell says why, and asks again on a retry.
      this.#measuring = undefined;
      if (measured > 0) this.update();
    } catch (error) {
      if (this.#measuring !== mine) return;
      const { surveys, waiting: left } = await source.gather(languages);
      mine.task = JSON.stringify([left, languages, state.teaching]);
      if (isAbort(error))
        this.#trouble.show(`Cancelled. Not surveyed: ${left.join(", ")}.`, "warning", {
          Resume: again,
        });
      else this.#trouble.fail(error, again);
      if (surveys.length > 0) this.update();
    }
  }

  #stopMeasuring() {
    this.#measuring = undefined;
    this.#progress.cancel();
    this.#trouble.clear();
  }
}

/** @param {string} name Its URL parameter. */
function figureInput(name) {
  const input = h("input", { type: "number", min: 0, max: LARGEST_FIGURE, step: "any" });
  input.addEventListener("input", () => {
    if (input.validity.valid) state.set({ [name]: input.value || undefined });
  });
  return input;
}
