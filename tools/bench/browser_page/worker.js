/** One side of the browser benchmark. The page sends [command, argument] and waits for a reply. */

const WORDS = "Hello, wörld! 你好 123";
const GPT_ENCODINGS = { gpt2: "r50k_base", gptoss: "o200k_base" };

const fetchBytes = async (path) => new Uint8Array(await (await fetch(path)).arrayBuffer());

/** Each fetches what it needs, and returns the function that loads it, which is what is timed. */
const PREPARE = {
  async splitbench(name) {
    const { loadPyodide } = await import("./pyodide/pyodide.mjs");
    const folder = new URL("pyodide/", import.meta.url).href;
    const pyodide = await loadPyodide({ indexURL: folder, packageBaseUrl: folder });
    pyodide.unpackArchive(await fetchBytes("python.zip"), "zip");
    const { Side } = pyodide.pyimport("side");
    const toBytes = pyodide.pyimport("operator").methodcaller("to_bytes");
    const pack = await fetchBytes(`${name}.pack`);
    return () => {
      const bytes = toBytes(pack);
      const python = Side(bytes);
      bytes.destroy();
      return {
        take: (texts) => python.take(JSON.stringify(texts)),
        ids: () => JSON.parse(python.ids()),
        clear: () => python.clear(),
        run: () => python.run(),
        heap: () => pyodide._module.HEAPU8.length,
      };
    };
  },

  async "@huggingface/tokenizers"(name) {
    const { Tokenizer } = await import("./huggingface/tokenizers.min.mjs");
    const file = await fetchBytes(`${name}.json`);
    return () => {
      const tokenizer = new Tokenizer(JSON.parse(new TextDecoder().decode(file)), {});
      const options = { add_special_tokens: false };
      // Only its BPE has a cache.
      const clear = () => tokenizer.model.clear_cache?.();
      return javascriptSide((text) => tokenizer.encode(text, options).ids, clear);
    };
  },

  async "gpt-tokenizer"(name) {
    const library = await import(`./gpt-tokenizer/encoding/${GPT_ENCODINGS[name]}.js`);
    // With no special token to refuse, it does not search the text for one.
    const options = { disallowedSpecial: new Set() };
    return () => javascriptSide((text) => library.encode(text, options), library.clearMergeCache);
  },
};

function javascriptSide(encode, clear) {
  let kept = [];
  return {
    take(texts) {
      kept = texts;
    },
    ids: () => kept.map((text) => encode(text)),
    clear,
    run() {
      for (const text of kept) encode(text);
    },
  };
}

function seconds(work) {
  const start = performance.now();
  work();
  return (performance.now() - start) / 1000;
}

let side;

const COMMANDS = {
  /** From the file's bytes to the first ids, so that a load that is only put off counts too. */
  async load([engine, name]) {
    const load = await PREPARE[engine](name);
    return seconds(() => {
      side = load();
      side.take([WORDS]);
      side.run();
    });
  },

  /** Keep the texts, and return a hash of the ids of each. */
  take(texts) {
    side.take(texts);
    return side.ids().map((ids) => ids.reduce((hash, id) => (Math.imul(hash, 65599) + id) | 0, 1));
  },

  first() {
    side.clear();
    return seconds(side.run);
  },

  heap: () => side.heap(),
};

self.onmessage = async ({ data: [command, argument] }) => {
  try {
    self.postMessage({ result: await COMMANDS[command](argument) });
  } catch (error) {
    self.postMessage({ error: String(error) });
  }
};
