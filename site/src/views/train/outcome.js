/** A training that Python holds, at the slider's size: the text's stripes, merges and figures. */

import { card, fromHtml, h, Task } from "../../components/index.js";
import { ResultView } from "../../components/result.js";
import { call } from "../../runtime/index.js";
import { isTeaching, linkedName } from "../../runtime/tokenizers.js";
import { loadChosen, state } from "../../shell/index.js";
import { Sizes } from "./sizes.js";
import { takeaway } from "./takeaway.js";

const MERGING =
  "Each merge joins the commonest pair of neighbours in the training text, weights included. " +
  "␣ is a space, and \\xe0 a byte that is only part of a character.";

/** The figures wait for the slider to rest, since they take the whole tokenizer to make. */
const PAUSE_MS = 300;

export class Outcome {
  /** Python's name for the training on show, if it holds one. */
  #question = "";
  /** The size that the figures are of, or soon will be. It is 0 until they have been compared. */
  #size = 0;
  #moved = "";
  #moving = false;
  #onLost;
  #comparing = new Task({ againLabel: "Draw the curve" });
  #sizes = new Sizes();
  #stripes = h("div", { class: "train-stripes" });
  #latest = h("div", { class: "train-latest", role: "status" });
  #merges = h("div", { role: "group", "aria-label": "Merges" });
  #curve = new ResultView("Training");
  /** The marker on the curve, which runs ahead of the figures. */
  #marker = {};
  #live = [
    h("div", { class: "card train-bar" }, this.#sizes.slider),
    h(
      "div",
      { class: "train-pair train-lesson" },
      card("Your text", null, this.#stripes),
      card("Merges", this.#sizes.stepper, this.#latest, this.#merges, hint(MERGING)),
    ),
    card(
      "Take it with you",
      null,
      ...takeaway(() => ({ question: this.#question, size: this.#sizes.value })),
    ),
  ];
  element = h(
    "div",
    { class: "stack", hidden: true },
    ...this.#live.slice(0, 2),
    this.#comparing.element,
    this.#curve.element,
    ...this.#live.slice(2),
  );

  /** @param {() => unknown} onLost Called if Python has started again, and so holds it no more. */
  constructor(onLost) {
    this.#onLost = onLost;
  }

  clear() {
    this.#question = this.#moved = "";
    this.#comparing.reset();
    this.#marker = {};
    this.#curve.clear();
    this.element.hidden = true;
    for (const place of [this.#stripes, this.#latest, this.#merges]) place.replaceChildren();
  }

  /**
   * @param {string} question
   * @param {{first: number, last: number}} range
   */
  show(question, range) {
    this.#question = question;
    this.#sizes.span(range);
    this.#reveal(true);
    this.update();
  }

  /**
   * A result file has the figures, and no tokenizer.
   * @param {string} file
   * @param {AbortSignal} signal
   */
  showSaved(file, signal) {
    this.#reveal(false);
    this.#curve.chart("curve")?.set({});
    return this.#curve.show(file, signal);
  }

  update() {
    if (!this.#question) return;
    this.#sizes.update();
    this.#move();
    this.#curve.pending = Promise.allSettled([this.#curve.pending, this.#compare()]);
  }

  /** @param {boolean} live */
  #reveal(live) {
    for (const part of this.#live) part.hidden = !live;
    this.element.hidden = false;
  }

  async #compare() {
    const question = this.#question;
    const keys = await others();
    const teaching = state.tokenizers.filter(isTeaching);
    if (question !== this.#question) return;
    const size = this.#sizes.value;
    const isNew = this.#comparing.setInputs([question, keys.map(linkedName), teaching]);
    // The slider neither interrupts a comparison nor undoes its Cancel.
    if (!isNew && [0, size].includes(this.#size)) return;
    this.#size = isNew ? 0 : size;
    const pace = isNew ? { label: "Comparing" } : { pauseMs: PAUSE_MS };
    const ending = await this.#comparing.run(
      async (run) => {
        const parameters = { question, size, keys, teaching };
        const file = await call("train.result", parameters, { ...run, tokenizers: keys });
        if (!file) return this.#lose(question);
        await this.#curve.show(file, run.signal);
        this.#curve.chart("curve")?.set(this.#marker);
      },
      { ...pace, again: () => this.#again() },
    );
    if (ending === "cancelled" || ending === "failed") {
      this.#size = 0;
      this.#curve.clear();
    } else if (ending === "done" && isNew) {
      this.#size = size;
      await this.#compare(); // The slider may have moved since.
    }
  }

  /** One size at a time, and then the latest: cancelling would show none during a drag. */
  async #move() {
    if (this.#moving) return;
    this.#moving = true;
    while (await this.#drawLatest());
    this.#moving = false;
  }

  /** Gives whether there was anything to draw. */
  async #drawLatest() {
    const keys = await others();
    const [question, size, [made, all]] = [this.#question, this.#sizes.value, this.#sizes.merges];
    const wanted = JSON.stringify([question, size, keys.map(linkedName), state.text ?? state.file]);
    if (!question || wanted === this.#moved) return false;
    this.#moved = wanted;
    try {
      const parameters = { question, size, keys, text: state.text };
      const reply = await call("train.at", parameters, { tokenizers: keys });
      if (!reply) this.#lose(question);
      else if (question === this.#question) this.#draw(reply, size, made, all);
    } catch (error) {
      if (question === this.#question) this.#comparing.notices.fail(error, () => this.#again());
    }
    return true;
  }

  /**
   * @param {any} reply
   * @param {number} size
   * @param {number} made
   * @param {number} all
   */
  #draw(reply, size, made, all) {
    const { stripes, excerpt, latest } = reply;
    this.#stripes.replaceChildren(stripes ? fromHtml(stripes) : hint("Type a text above."));
    if (excerpt) this.#stripes.append(hint(`The first ${grouped(excerpt)} characters.`));
    this.#latest.replaceChildren(
      h("b", {}, latest ? `Merge ${grouped(made)} of ${grouped(all)}. ` : "No merge yet. "),
      latest ? fromHtml(latest) : "Every byte is a token of its own.",
    );
    this.#merges.replaceChildren(fromHtml(reply.merges));
    for (const [at, row] of [...this.#merges.querySelectorAll("tbody tr")].entries()) {
      row.classList.toggle("train-to-come", at >= reply.made);
      row.ariaCurrent = at === reply.made - 1 ? "step" : null;
    }
    this.#marker = { size, at: reply.marks };
    this.#curve.chart("curve")?.set(this.#marker);
  }

  #again() {
    this.#moved = "";
    this.#comparing.reset();
    this.update();
  }

  /** @param {string} question */
  #lose(question) {
    if (question === this.#question) this.#onLost();
  }
}

/** The chosen tokenizers that have a size to be drawn at. */
async function others() {
  return (await loadChosen()).filter((key) => !isTeaching(key));
}

/** @param {string} text */
function hint(text) {
  return h("p", { class: "hint" }, text);
}

/** @param {number} count */
function grouped(count) {
  return count.toLocaleString("en");
}
