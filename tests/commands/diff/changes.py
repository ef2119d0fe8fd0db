"""Real tokenizers, and faults that a conversion or a fine-tune may bring into them."""

import json
from functools import cache

from tools import assets

_KEPT = 4000


@cache
def _shortened(name):
    document = json.loads(assets.tokenizer_json(name).read_bytes())
    model = document["model"]
    document["added_tokens"] = [t for t in document["added_tokens"] if t["id"] < _KEPT]
    if isinstance(model["vocab"], list):
        del model["vocab"][_KEPT:]
        return json.dumps(document)
    first = [token for token, _ in sorted(model["vocab"].items(), key=lambda item: item[1])]
    kept = dict.fromkeys([*first[:_KEPT], *(token for token in first if len(token) == 1)])
    model["vocab"] = vocab = {token: id_ for id_, token in enumerate(kept)}
    if "merges" in model:
        pairs = (m.split(" ") if isinstance(m, str) else m for m in model["merges"])
        model["merges"] = [pair for pair in pairs if vocab.keys() >= {*pair, "".join(pair)}]
    return json.dumps(document)


def real(name):
    """A model's tokenizer.json with only its first tokens and its alphabet, to be quick."""
    return json.loads(_shortened(name))


def saved(document, path):
    path.write_text(json.dumps(document), "utf-8")
    return path


def setting(*path, to):
    """Sets the value at `path` or, if `to` is a function, gives it the old one."""

    def change(document):
        for key in path[:-1]:
            document = document[key]
        document[path[-1]] = to(document[path[-1]]) if callable(to) else to

    return change


def in_pattern(old, new):
    path = "pre_tokenizer", "pretokenizers", 0, "pattern", "Regex"
    return setting(*path, to=lambda pattern: pattern.replace(old, new, 1))


def swapped_merges(first, second):
    def change(document):
        merges = document["model"]["merges"]
        one, other = merges.index(first.split()), merges.index(second.split())
        merges[one], merges[other] = merges[other], merges[one]

    return change


def swapped_ids(first, second):
    return setting("model", "vocab", to=lambda ids: ids | {first: ids[second], second: ids[first]})


def renamed(old, new):
    return setting(
        "model", "vocab", to=lambda ids: {new if t == old else t: i for t, i in ids.items()}
    )


def rescored(token, by):
    return setting("model", "vocab", to=lambda all_: [[t, s + by * (t == token)] for t, s in all_])


def added(content):
    flags = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized", "special"), False)

    def change(document):
        id_ = len(document["model"]["vocab"])
        document["added_tokens"].append({"id": id_, "content": content, **flags})

    return change


def _flag(name, to=True):
    return setting("added_tokens", 1, name, to=to)


def _without(at):
    return lambda items: [*items[:at], *items[at + 1 :]]


def _then_replaced(decoder):
    replace = {"type": "Replace", "pattern": {"String": "per cent"}, "content": "%"}
    return {"type": "Sequence", "decoders": [decoder, replace]}


_ONE_LETTER = {"type": "Replace", "pattern": {"String": "ѣ"}, "content": "е"}
_ONE_WORD = {"type": "Replace", "pattern": {"String": "colour"}, "content": "color"}
_STEP = "pre_tokenizer", "pretokenizers"

# By the stage at which the change first shows: the model that it is made to, and the change.
CHANGES = {
    "special-tokens": {
        "lstrip": ("smollm2", _flag("lstrip")),
        "rstrip": ("llama2", _flag("rstrip")),
        "single word": ("bert", _flag("single_word")),
        "matched after normalizing": ("bert", _flag("normalized")),
        "matched in full width": ("t5", _flag("normalized")),
        "a new token": ("smollm2", added("<tool_call>")),
        "a lost token": ("smollm2", setting("added_tokens", to=_without(2))),
    },
    "normalizer": {
        "NFC": ("gpt2", setting("normalizer", to={"type": "NFC"})),
        "one rare letter": ("gpt2", setting("normalizer", to=_ONE_LETTER)),
        "one word": ("gpt2", setting("normalizer", to=_ONE_WORD)),
        "accents kept": ("bert", setting("normalizer", "strip_accents", to=False)),
        "control characters kept": ("bert", setting("normalizer", "clean_text", to=False)),
        "NFKC for SentencePiece's rules": ("t5", setting("normalizer", to={"type": "NFKC"})),
        "no leading space": ("llama2", setting("normalizer", "normalizers", to=_without(0))),
    },
    "split-pattern": {
        "digits in twos": ("gpt35turbo", in_pattern("{1,3}", "{1,2}")),
        "a contraction's case": ("gpt35turbo", in_pattern("(?i:", "(?:")),
        "a lost contraction": ("gpt35turbo", in_pattern("|'ve", "")),
        "a bound on a word": ("gpt35turbo", in_pattern(r"\p{L}+", r"\p{L}{1,64}")),
        "a lost lookahead": ("gpt35turbo", in_pattern(r"\s+(?!\S)|", "")),
        "a carriage return": ("gpt35turbo", in_pattern(r"+[\r\n]*", r"+\n*")),
        "a prefix space": ("gpt2", setting("pre_tokenizer", "add_prefix_space", to=True)),
        "runs of spaces kept": ("t5", setting(*_STEP, to=_without(0))),
        "runs of punctuation": ("bert", setting("pre_tokenizer", to={"type": "Whitespace"})),
    },
    "model": {
        "a dropped merge": ("gpt2", setting("model", "merges", to=_without(3000))),
        "swapped merges": ("gpt2", swapped_merges("r e", "e r")),
        "no byte fallback": ("llama2", setting("model", "byte_fallback", to=False)),
        "a lost continuation": ("bert", renamed("##ing", "[lost]")),
        "a shorter longest word": ("bert", setting("model", "max_input_chars_per_word", to=99)),
        "a score": ("t5", rescored("ing", -0.5)),
    },
    "ids": {"swapped ids": ("gpt2", swapped_ids("Ġhouse", "Ġwater"))},
    "post-processor": {
        "a lost BOS": ("llama2", setting("post_processor", to=None)),
        "another EOS": ("t5", setting("post_processor", "special_tokens", "</s>", "ids", to=[0])),
    },
    "decoder": {
        "no clean-up": ("bert", setting("decoder", "cleanup", to=False)),
        "the leading space kept": ("llama2", setting("decoder", "decoders", to=_without(3))),
        "words replaced": ("gpt2", setting("decoder", to=_then_replaced)),
        "no longer special": ("smollm2", _flag("special", to=False)),
    },
}
