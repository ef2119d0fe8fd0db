/** The settings of the tokenizers that learn. They hold in every view. */

import { button, field } from "../components/controls.js";
import { byId, h } from "../components/dom.js";
import { NoticeArea } from "../components/notice.js";
import { call } from "../runtime/index.js";
import { state } from "./state.js";

/** By URL parameter. The upper ends also bound what a link can ask of the page. */
const SLIDERS = {
  merges: { label: "Merges (naive-bpe)", option: "num_merges", min: 0, usual: 100, max: 1000 },
  vocab: {
    label: "Vocabulary size (toy-unigram)",
    option: "vocab_size",
    min: 1,
    usual: 200,
    max: 2000,
  },
  maxlen: {
    label: "Longest token (toy-unigram)",
    option: "max_token_length",
    min: 1,
    usual: 5,
    max: 16,
  },
};
const LEARNERS = ["naive-bpe", "toy-unigram"];

const notices = new NoticeArea();
/** Python starts with the usual settings, which an address without parameters also means. */
let configured = JSON.stringify([null, null, null, null]);

export function mountTeaching() {
  const sliders = Object.entries(SLIDERS).map(([name, shape]) => slider(name, shape));
  const corpus = h("textarea", {
    rows: 2,
    dir: "auto",
    placeholder: "Leave this empty, and they learn from the very text that they cut.",
  });
  corpus.addEventListener("input", () => state.set({ train: corpus.value || undefined }));
  const fields = [...sliders.map(({ element }) => element), field("Training text", corpus)];
  const panel = h("div", { class: "teaching" }, ...fields);
  let open = state.teaching !== configured;
  const flip = () => {
    open = !open;
    draw();
  };
  const opener = button("Merges and vocabulary", flip, "quiet teaching-button");
  const draw = () => {
    opener.hidden = !state.tokenizers.some((key) => LEARNERS.includes(key));
    opener.ariaExpanded = String(open);
    panel.hidden = opener.hidden || !open;
    for (const { show } of sliders) show();
    if (corpus.value !== (state.get("train") ?? "")) corpus.value = state.get("train") ?? "";
  };
  byId("picker").append(opener);
  byId("picker").after(panel, notices.element);
  state.watch(draw);
  state.watch(configureTeaching);
}

/**
 * Tell Python the settings, if they changed. It answers in order, so later calls see them.
 */
export function configureTeaching() {
  if (state.teaching === configured) return;
  configured = state.teaching;
  const numbers = Object.entries(SLIDERS).map(([name, shape]) => [shape.option, read(name, shape)]);
  const settings = { ...Object.fromEntries(numbers), training_text: state.get("train") ?? "" };
  call("session.configure", settings, { keep: "teaching" }).then(
    () => notices.clear(),
    (error) => {
      configured = "";
      notices.fail(error);
    },
  );
}

/** @typedef {typeof SLIDERS.merges} Shape */

/**
 * @param {string} name
 * @param {Shape} shape
 */
function read(name, { min, usual, max }) {
  const value = Number.parseInt(state.get(name) ?? "", 10);
  return Number.isNaN(value) ? usual : Math.min(max, Math.max(min, value));
}

/**
 * @param {string} name
 * @param {Shape} shape
 */
function slider(name, shape) {
  const input = h("input", { type: "range", min: shape.min, max: shape.max });
  input.addEventListener("input", () => state.set({ [name]: input.value }));
  const output = h("output", { "aria-hidden": "true" });
  const show = () => {
    input.value = String(read(name, shape));
    if (output.value !== input.value) output.value = input.value;
  };
  return { element: field(shape.label, input, h("div", { class: "row" }, input, output)), show };
}
