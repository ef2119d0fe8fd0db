"""The ways to split that gigatoken has.

It has no regular expressions: it knows a few patterns by their spelling, and has code for each.
It reads neither a split's behaviour nor the stages beside it, so those are checked here.
"""

from collections.abc import Sequence
from typing import Any

from splitbench.engine.pre_tokenizers.splitters import Split
from splitbench.engine.stage import Stage
from splitbench.formats.presets import PRESETS
from splitbench.formats.tokenizer_json.stages import GPT2_PATTERN
from splitbench.sources.tokenizers.native.library import UnfitError

_CONTRACTION = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)"
# The same but for U+017F, which the library is never given.
_LLAMA_CPP_CONTRACTION = r"(?:'[sStTmMdD]|'[rRvV][eE]|'[lL][lL])"
_GPT2 = r"'(?:[sdmt]|ll|ve|re)| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"
_CL100K, _LLAMA3, _O200K = (PRESETS[name].pattern for name in ("cl100k", "llama3", "o200k"))
_QWEN2 = _LLAMA3.replace("{1,3}", "")
_QWEN35 = _QWEN2.replace(r"?\p{L}+", r"?[\p{L}\p{M}]+").replace(r"\s\p{L}", r"\s\p{L}\p{M}")
_TEKKEN = _O200K.replace(f"{_CONTRACTION}?", "").replace("{1,3}", "")
_DEEPSEEK = (
    r"\p{N}{1,3}",
    "[\u4e00-\u9fa5\u3040-\u309f\u30a0-\u30ff]+",
    r"""[!"#$%&'()*+,\-./:;<=>?@\[\\\]^_`{|}~][A-Za-z]+"""
    "|[^\r\n\\p{L}\\p{P}\\p{S}]?[\\p{L}\\p{M}]+| ?[\\p{P}\\p{S}]+[\r\n]*|\\s*[\r\n]+"
    r"|\s+(?!\S)|\s+",
)
# Our patterns, and how the library spells them.
_SPELLINGS: dict[tuple[str, ...], tuple[str, ...]] = {
    _DEEPSEEK: _DEEPSEEK,
    (GPT2_PATTERN,): (_GPT2,),
    **{(same,): (same,) for same in (_GPT2, _LLAMA3, _QWEN2, _QWEN35, _O200K, _TEKKEN)},
    (PRESETS["r50k"].pattern,): (_GPT2,),
    (_CL100K,): (f"{_CL100K}+",),
}


def last_splits(stages: Sequence[Stage]) -> tuple[int, dict[str, Any]]:
    """How many of the last stages the library can do, and the pre-tokenizer that tells it to."""
    sources = tuple(map(_source, stages))
    for ours, theirs in _SPELLINGS.items():
        if sources[-len(ours) :] == ours:
            splits = [{"type": "Split", "pattern": {"Regex": source}} for source in theirs]
            return len(ours), {"type": "Sequence", "pretokenizers": splits}
    raise UnfitError("it has no code for this way to split")


def _source(stage: Stage) -> str:
    """Its pattern, if each match and each gap is a piece."""
    if not isinstance(stage, Split) or stage.joins:
        return ""
    if not stage.keeps_all:
        return ""
    source = stage.pattern.source
    if "++$" in source and stage.pattern.syntax != "tiktoken":  # Oniguruma's `$` ends any line.
        return ""
    return source.replace(_LLAMA_CPP_CONTRACTION, _CONTRACTION)
