"""What the well-known rank files leave out: their split patterns and special tokens.

The presets for Llama follow `llama-models` 0.3.0. That for Kimi follows Kimi-K2-Instruct; later
Kimi models share its file, and their folders bring their own special tokens. Meta's and Moonshot's
wrappers cut a text every 400,000 characters, and a run of spaces or of non-spaces every 25,000. No
preset does, so ids may differ at those places.
"""

import hashlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple


class Preset(NamedTuple):
    """The settings that go with one rank file. Patterns are in tiktoken's syntax."""

    sha256: str
    rank_count: int
    pattern: str
    special_tokens: Mapping[str, int]


def numbered(first_id: int, names: Sequence[str]) -> dict[str, int]:
    return {f"<|{name}|>": token_id for token_id, name in enumerate(names, first_id)}


def _reserved(start: int, stop: int, purpose: str = "") -> list[str]:
    return [f"{purpose}reserved_special_token_{number}" for number in range(start, stop)]


_CONTRACTION = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)"
_LEAD = r"[^\r\n\p{L}\p{N}]?"
_SPACES = r"\s*[\r\n]+|\s+(?!\S)|\s+"


def _cased_words(class_filter: str = "") -> str:
    upper = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}" + class_filter + "]"
    lower = r"[\p{Ll}\p{Lm}\p{Lo}\p{M}" + class_filter + "]"
    return f"{_LEAD}{upper}*{lower}+{_CONTRACTION}?|{_LEAD}{upper}+{lower}*{_CONTRACTION}?"


_R50K = r"'(?:[sdmt]|ll|ve|re)| ?\p{L}++| ?\p{N}++| ?[^\s\p{L}\p{N}]++|\s++$|\s+(?!\S)|\s"
_CL100K = (
    r"'(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?+\p{L}++|\p{N}{1,3}+"
    r"| ?[^\s\p{L}\p{N}]++[\r\n]*+|\s++$|\s*[\r\n]|\s+(?!\S)|\s"
)
_O200K = _cased_words() + r"|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n/]*|" + _SPACES
_AFTER_WORDS = r"|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|" + _SPACES
_LLAMA3 = _CONTRACTION + "|" + _LEAD + r"\p{L}+" + _AFTER_WORDS
_KIMI = r"[\p{Han}]+|" + _cased_words(r"&&[^\p{Han}]") + _AFTER_WORDS

_LLAMA3_SPECIAL = [
    *("begin_of_text", "end_of_text", *_reserved(0, 2), "finetune_right_pad_id", "step_id"),
    *("start_header_id", "end_header_id", "eom_id", "eot_id", "python_tag", "image"),
    *_reserved(2, 246),
]
_LLAMA4_SPECIAL = [
    *("begin_of_text", "end_of_text", "fim_prefix", "fim_middle", "fim_suffix"),
    *("header_start", "header_end", "eom", "eot", "step", *_reserved(0, 6, "text_post_train_")),
    *("python_start", "python_end", "finetune_right_pad", *_reserved(8, 69, "text_post_train_")),
    *("image_start", "image_end", *_reserved(0, 2, "vision_")),
    *("tile_x_separator", "tile_y_separator", *_reserved(2, 6, "vision_")),
    *("image", *_reserved(6, 7, "vision_"), "patch", *_reserved(7, 1048, "vision_")),
    *(*_reserved(0, 8, "reasoning_"), "reasoning_thinking_start", "reasoning_thinking_end"),
    *_reserved(0, 904),
]
_KIMI_NAMES = {
    163584: "[BOS]",
    163585: "[EOS]",
    163586: "<|im_end|>",
    163587: "<|im_user|>",
    163588: "<|im_assistant|>",
    163590: "<|start_header_id|>",
    163591: "<|end_header_id|>",
    163593: "[EOT]",
    163594: "<|im_system|>",
    163595: "<|tool_calls_section_begin|>",
    163596: "<|tool_calls_section_end|>",
    163597: "<|tool_call_begin|>",
    163598: "<|tool_call_argument_begin|>",
    163599: "<|tool_call_end|>",
    163601: "<|im_middle|>",
    163838: "[UNK]",
    163839: "[PAD]",
}

PRESETS = {
    "r50k": Preset(
        "306cd27f03c1a714eca7108e03d66b7dc042abe8c258b44c199a7ed9838dd930",
        50256,
        _R50K,
        {"<|endoftext|>": 50256},
    ),
    "p50k": Preset(
        "94b5ca7dff4d00767bc256fdd1b27e5b17361d7b8a5f968547f9f23eb70d2069",
        50280,
        _R50K,
        {"<|endoftext|>": 50256},
    ),
    "cl100k": Preset(
        "223921b76ee99bde995b7ff738513eef100fb51d18c93597a113bcffe865b2a7",
        100256,
        _CL100K,
        numbered(100257, ["endoftext", "fim_prefix", "fim_middle", "fim_suffix"])
        | {"<|endofprompt|>": 100276},
    ),
    "o200k": Preset(
        "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d",
        199998,
        _O200K,
        {"<|endoftext|>": 199999, "<|endofprompt|>": 200018},
    ),
    "llama3": Preset(
        "82e9d31979e92ab929cd544440f129d9ecd797b69e327f80f17e1c50d5551b55",
        128000,
        _LLAMA3,
        numbered(128000, _LLAMA3_SPECIAL),
    ),
    "llama4": Preset(
        "d0bdbaf59b0762c8c807617e2d8ea51420eb1b1de266df2495be755c8e0ed6ed",
        200000,
        _O200K,
        numbered(200000, _LLAMA4_SPECIAL),
    ),
    "kimi-k2": Preset(
        "b6c497a7469b33ced9c38afb1ad6e47f03f5e5dc05f15930799210ec050c5103",
        163584,
        _KIMI,
        {_KIMI_NAMES.get(n, f"<|reserved_token_{n}|>"): n for n in range(163584, 163840)},
    ),
}


def preset_for(data: bytes) -> Preset | None:
    """The preset of a rank file's content, whatever its line ends and blank lines."""
    if unchanged := _with_hash_of(data):
        return unchanged
    return _with_hash_of(b"\n".join(filter(None, map(bytes.strip, data.splitlines()))) + b"\n")


def _with_hash_of(data: bytes) -> Preset | None:
    sha256 = hashlib.sha256(data).hexdigest()
    return next((preset for preset in PRESETS.values() if preset.sha256 == sha256), None)
