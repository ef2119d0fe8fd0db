"""Small GGUF files, written by llama.cpp's own Python package, and its program's ids for them."""

import json
import random
import subprocess
from itertools import pairwise

from gguf import GGUFEndian, GGUFValueType, GGUFWriter

from tests.engine.alphabet import ALPHABET, BYTE_TOKENS, spell
from tests.formats.samples import CONTROL, NORMAL
from tools import assets

_SIZES = ("context_length", "embedding_length", "block_count", "feed_forward_length")


def write(path, keys, order=GGUFEndian.LITTLE, tensors=()):
    """A key with no dot is one of `tokenizer.ggml`. None leaves it out."""
    writer = GGUFWriter(path, "llama", endianess=order)
    for key, value in ({f"llama.{size}": 8 for size in _SIZES} | keys).items():
        if value is not None:
            kind = GGUFValueType.UINT32 if type(value) is int else GGUFValueType.get_type(value)
            is_whole = key.startswith(("llama.", "general.", "split.", "tokenizer."))
            writer.add_key_value(key if is_whole else f"tokenizer.ggml.{key}", value, kind)
    for name, weights in tensors:
        writer.add_tensor(name, weights)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    if tensors:
        writer.write_tensors_to_file()
    writer.close()
    return path


def pair_vocabulary(text, words=()):
    """Any two neighbours in `text` can merge, so a cut in another place soon gives other ids.

    `words` are tokens that no merge makes. It serves with and without the byte alphabet.
    """
    spellings = spell(text.encode()), text.replace(" ", "▁")
    pairs = sorted({pair for spelled in spellings for pair in pairwise(spelled)})
    random.Random(0).shuffle(pairs)
    merged = ["".join(pair) for pair in pairs]
    ordinary = [*ALPHABET, *BYTE_TOKENS, *sorted(set(spellings[1])), *merged, *words]
    tokens = ["<s>", "</s>", *dict.fromkeys(t for t in ordinary if "\0" not in t)]
    return {
        "model": "gpt2",
        "pre": "gpt-2",
        "tokens": tokens,
        "token_type": [CONTROL] * 2 + [NORMAL] * (len(tokens) - 2),
        "merges": [" ".join(pair) for pair in pairs if "\0" not in pair],
        "bos_token_id": 0,
        "eos_token_id": 1,
        "unknown_token_id": 1,
    }


def reference_ids(path, text, *, special=False):
    """With `special`, as `add_special_tokens` and `match_special`. None if the file is refused."""
    command = [assets.llama_tokenize(), "-m", path, "--stdin", "--ids", "--no-escape"]
    command += ["--log-disable", *([] if special else ["--no-bos", "--no-parse-special"])]
    done = subprocess.run(command, input=text.encode(), capture_output=True, check=False)
    assert done.returncode in (0, 1), done.stderr[-500:]
    return json.loads(done.stdout) if done.returncode == 0 else None
