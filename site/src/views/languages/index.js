/** The Languages view: the survey's dashboard. */

import "./languages.css";
import { button, card, h, NoticeArea, Progress } from "../../components/index.js";
import { call, isAbort, restored, tokenizers } from "../../runtime/index.js";
import { amount, amountField, state } from "../../shell/index.js";
import { readLanguages, readWeights } from "./address.js";
import { openCell } from "./cell.js";
import { Dashboard } from "./dashboard.js";
import { challenger } from "./duel.js";
import { Origin } from "./origin.js";
import { LanguagePicker } from "./picker.js";
import { Results } from "./sources.js";
import { Texts } from "./texts.js";

/** @typedef {import("./sources.js").Source} Source */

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
  #addRest = button("", () => state.choose([...state.tokenizers, ...unchosen()]), "add");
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
    const terms = h(
      "div",
      { class: "stack" },
      h("div", { class: "language-controls" }, amountField("price"), amountField("context")),
      this.#picker.weights,
    );
    this.#dashboard = new Dashboard(
      this.#addRest,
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
    this.#addRest.hidden = source instanceof Results || unchosen().length === 0;
    this.#addRest.textContent = `Rank ${new Intl.ListFormat("en-GB").format(unchosen())} too`;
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
      price: amount("price"),
      context: amount("context"),
    };
    const parameters = {
      choice,
      versus: challenger(),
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

/** The site's tokenizers that are not chosen. One who looks for the best wants to see them all. */
function unchosen() {
  const carried = tokenizers.value.filter(({ kind }) => kind === "carried").map(({ key }) => key);
  return carried.filter((key) => !state.tokenizers.includes(key));
}
