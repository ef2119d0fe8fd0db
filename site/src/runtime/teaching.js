/** The settings of the tokenizers that learn, under the names of the URL and of the element. */

/** The upper ends also bound what a link can ask of the page. */
export const RANGES = {
  merges: { min: 0, usual: 100, max: 1000 },
  vocab: { min: 1, usual: 200, max: 2000 },
  maxlen: { min: 1, usual: 5, max: 16 },
};

export const LEARNERS = ["naive-bpe", "toy-unigram"];
export const TEACHING_PARAMETERS = [...Object.keys(RANGES), "train"];

/** @typedef {(name: string) => string | null | undefined} Lookup */

/**
 * The fields of `Teaching` in splitbench/jobs/session.py.
 * @param {Lookup} get
 */
export function teachingSettings(get) {
  return {
    num_merges: bounded("merges", get),
    vocab_size: bounded("vocab", get),
    max_token_length: bounded("maxlen", get),
    training_text: get("train") ?? "",
  };
}

/**
 * @param {keyof typeof RANGES} name
 * @param {Lookup} get
 */
export function bounded(name, get) {
  const { min, usual, max } = RANGES[name];
  const value = Number.parseInt(get(name) ?? "", 10);
  return Number.isNaN(value) ? usual : Math.min(max, Math.max(min, value));
}
