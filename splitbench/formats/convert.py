"""Write a vocabulary file again: cut to its first tokens, or as the rank file that tiktoken reads.

Each function takes a file that has already been loaded once, and so is sound.
"""

import base64
import json
from codecs import BOM_UTF8
from collections.abc import Iterable
from typing import Any, NamedTuple

from splitbench.engine.byte_alphabet import ALPHABET, unspell
from splitbench.errors import SplitbenchError
from splitbench.formats.presets import PRESETS
from splitbench.formats.ranks import parse_ranks, settings

_Ranks = Iterable[tuple[bytes, int]]  # each token in base64, and its id


class NotConvertibleError(Exception):
    """The vocabulary has no such form. The message is the reason, as a clause."""


class Content(NamedTuple):
    """A file's bytes, its format as an `Origin` names it, and a rank file's split pattern."""

    data: bytes
    format: str
    pattern: str | None = None


def cut(content: Content, size: int) -> Content:
    """A BPE with only the ids below `size`, and the merges among those."""
    if content.format == "tokenizer.json":
        document = _cut_document(json.loads(content.data), size)
        return Content(json.dumps(document).encode(), content.format)
    if content.format == "tekken":
        document = json.loads(content.data)
        config = document["config"]
        if size < config["default_num_special_tokens"] + len(ALPHABET):
            raise NotConvertibleError("that leaves no room for its special tokens and bytes")
        config["default_vocab_size"] = size
        del document["vocab"][size:]
        return Content(json.dumps(document).encode(), content.format)
    if content.format == "tiktoken":
        pattern, ranks = _ranks(content)
        return _rank_file(pattern, (pair for pair in ranks if pair[1] < size))
    raise NotConvertibleError(f"a {content.format} file can't be cut")


def as_ranks(content: Content) -> Content:
    """A byte-level BPE as a rank file, with its pattern spelled out and no special tokens.

    Ranks merge in the order of ids and normalize nothing, so the ids may differ from the file's.
    """
    return _rank_file(*_ranks(content))


def _rank_file(pattern: str, ranks: _Ranks) -> Content:
    return Content(b"".join(b"%b %d\n" % pair for pair in ranks), "tiktoken", pattern)


def _cut_document(document: dict[str, Any], size: int) -> dict[str, Any]:
    model = document["model"]
    vocab = {token: index for token, index in model["vocab"].items() if index < size}
    prefix = model.get("continuing_subword_prefix") or ""

    def is_kept(merge: str | list[str]) -> bool:
        left, right = merge.split(" ") if isinstance(merge, str) else merge
        return left in vocab and right in vocab and left + right.removeprefix(prefix) in vocab

    return document | {
        "model": model | {"vocab": vocab, "merges": list(filter(is_kept, model["merges"]))},
        "added_tokens": [t for t in document.get("added_tokens") or () if t["id"] < size],
        "post_processor": None,  # it may name ids that are gone
    }


def _ranks(content: Content) -> tuple[str, _Ranks]:
    if content.format == "tiktoken":
        data = content.data.removeprefix(BOM_UTF8)
        ranks = parse_ranks(data)
        try:
            pattern, _ = settings(data, len(ranks), content.pattern)
        except SplitbenchError:
            raise NotConvertibleError("the rank file's pattern was not given") from None
        return pattern, ((base64.b64encode(token), rank) for token, rank in ranks.items() if token)
    if content.format == "tekken":
        return _tekken_ranks(json.loads(content.data))
    if content.format == "tokenizer.json":
        return _byte_level_ranks(json.loads(content.data))
    raise NotConvertibleError("it reads only byte-level BPE")


def _tekken_ranks(document: dict[str, Any]) -> tuple[str, _Ranks]:
    config = document["config"]
    first = config["default_num_special_tokens"]
    used = document["vocab"][: config["default_vocab_size"] - first]
    return config["pattern"], ((e["token_bytes"].encode(), first + e["rank"]) for e in used)


def _byte_level_ranks(document: dict[str, Any]) -> tuple[str, _Ranks]:
    model, splitter = document["model"], document.get("pre_tokenizer") or {}
    steps = splitter.get("pretokenizers", [splitter])
    byte_level = model.get("byte_level") or any(s.get("type") == "ByteLevel" for s in steps)
    if "merges" not in model or not byte_level:
        raise NotConvertibleError("it reads only byte-level BPE")
    patterns = [_pattern_of(s) for s in steps if s.get("use_regex", True)]
    if len(patterns) != 1 or patterns[0] is None:
        raise NotConvertibleError("it splits text with exactly one pattern")
    vocab = model["vocab"]
    if not vocab.keys() >= set(ALPHABET):
        raise NotConvertibleError("it needs a token for each of the 256 bytes")
    return patterns[0], ((base64.b64encode(unspell(t)), index) for t, index in vocab.items() if t)


def _pattern_of(step: dict[str, Any]) -> str | None:
    if step.get("type") == "ByteLevel":
        return PRESETS["r50k"].pattern
    regex = step.get("pattern", {}).get("Regex")
    pattern: str | None = regex["pattern"] if isinstance(regex, dict) else regex  # format 2.0
    return pattern
