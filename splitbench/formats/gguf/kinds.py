"""The stages and the model for each `tokenizer.ggml.model`."""

import unicodedata
from array import array
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from splitbench.engine import unicode
from splitbench.engine.byte_alphabet import BYTE_TOKENS
from splitbench.engine.decoders.steps import ByteFallback, DecoderStep, Fuse, Rewrite, Unspell, Utf8
from splitbench.engine.llama_cpp import GapKeepingBPE
from splitbench.engine.models.base import Model
from splitbench.engine.models.merging import PairMerger
from splitbench.engine.models.unigram import UNKNOWN_PENALTY, Unigram
from splitbench.engine.models.wordpiece import WordPiece
from splitbench.engine.normalizers.charsmap import Charsmap
from splitbench.engine.normalizers.rewriters import (
    ByteLevel,
    CharMap,
    Prepend,
    PrependFirst,
    Replace,
    ReplaceChar,
    UnicodeForm,
)
from splitbench.engine.pre_tokenizers.cutting import MARKER, NOT_TEXT, word_pattern
from splitbench.engine.pre_tokenizers.splitters import Matches, Runs, Split
from splitbench.engine.regex import Pattern
from splitbench.engine.sentencepiece.bpe import SentencePieceBPE
from splitbench.engine.sentencepiece.model import ModelEntry, Role
from splitbench.engine.sentencepiece.normalizer import SentencePieceNormalizer, Whitespace
from splitbench.engine.sentencepiece.rules import CharacterRules
from splitbench.engine.stage import Rewriter, Stage
from splitbench.errors import SplitbenchError
from splitbench.formats.gguf.splits import SPLITTINGS
from splitbench.formats.gguf.tokens import PREFIX, GgufTokens
from splitbench.formats.json_object import MAX_NUMBER

_ESCAPE = ReplaceChar("Replace", " ", MARKER)
_ALONE = r"\p{P}$+<=>^`|~\p{bert_han}"
_NO_PRE = (
    f"The file has no {PREFIX}pre, so text is split by llama.cpp's default pattern, as llama.cpp "
    "does. That is seldom the model's own: a newer conversion gives the ids that it was trained on."
)


class Assembly(NamedTuple):
    """What depends on the kind of vocabulary. `around` names the tokens that go around a text."""

    model: Model
    normalizers: Sequence[Rewriter]
    pre_tokenizers: Sequence[Stage]
    decoders: Sequence[DecoderStep]
    around: tuple[str | None, str | None]
    warnings: Sequence[str] = ()


def _around(table: GgufTokens, *, bos: bool, eos: bool = False) -> tuple[str | None, str | None]:
    bos, eos = table.setting("add_bos_token", bos), table.setting("add_eos_token", eos)
    return "bos" if bos else None, "eos" if eos else None


def _unescaping(has_dummy: bool) -> list[DecoderStep]:
    steps = [Rewrite(ReplaceChar("Replace", MARKER, " ")), ByteFallback(), Fuse()]
    if has_dummy:
        steps.append(Rewrite(Replace(Pattern(r"\A "), "")))
    return steps


def _unknown(table: GgufTokens) -> str:
    if (id_ := table.special("unknown")) is None:
        raise SplitbenchError(f"it has no {PREFIX}unknown_token_id, which its kind needs.")
    return table.tokens[id_]


def _by_merges(table: GgufTokens) -> Assembly:
    pre = "gemma4" if table.kind == "gemma4" else table.pre or "default"
    if pre not in SPLITTINGS:
        raise SplitbenchError(
            f"its {PREFIX}pre is {pre!r:.60}, a way to split text that this version doesn't know. "
            "Update splitbench, or give the original model's tokenizer.json or Hub id."
        )
    patterns, ignore_merges, add_bos, space = SPLITTINGS[pre]
    is_gemma = pre in ("gemma4", "granite-embed-multi-311m")
    merger, warnings = _merger(table)
    model = GapKeepingBPE(
        table.ids,
        merger,
        ignore_merges=ignore_merges,
        unknown_token=_unknown(table) if pre == "soprano" else None,
        byte_fallback=space != "Ġ" and pre != "soprano",
    )
    if is_gemma or pre == "mmbert":
        model.take_whole({token for token in table.tokens if not token.strip("\n")})
    normalizers = [*_rewriters(table, pre)]
    if space == MARKER:
        normalizers.insert(0, _ESCAPE)
    stages: list[Stage] = [Split(Pattern(pattern), "Isolated") for pattern in patterns]
    if table.kind == "whitespace":
        stages.insert(0, Runs("WhitespaceSplit", r"\S+", drops_whitespace=True))
    decoders = _unescaping(pre == "mmbert" or any(isinstance(s, Prepend) for s in normalizers))
    if space == "Ġ":
        stages.append(ByteLevel())
        decoders = [Unspell(frozenset(token.content for token in table.added())), Utf8()]
    bos, eos = _around(table, bos=add_bos)
    if pre == "default" and not table.pre:
        warnings.append(_NO_PRE)
    around = "bos" if is_gemma else bos, eos  # Gemma's BOS, whatever its file says
    return Assembly(model, normalizers, stages, decoders, around, warnings)


def _rewriters(table: GgufTokens, pre: str) -> list[Rewriter]:
    rewriters: list[Rewriter] = []
    if (scheme := table.setting("metaspace.prepend_scheme", "never")) == "first":
        rewriters.append(PrependFirst("Metaspace", MARKER))
    elif scheme != "never":
        raise SplitbenchError(f"its metaspace.prepend_scheme {scheme!r:.40} is not supported.")
    if pre == "mmbert":
        rewriters.append(Replace(Pattern(rf"(?<![^\n])(?=[^\n{MARKER}])"), MARKER))
    elif pre == "nemotron-3.5-embed":
        rewriters.append(Replace(Pattern(r"(?<=[\[<])\u200c"), ""))
    elif pre == "soprano":
        rewriters += Replace(Pattern(r"\s+"), " "), CharMap("Lowercase", unicode.lowercase)
    if table.kind == "whitespace" and table.setting("normalizer.lowercase", pre != "whitespace"):
        rewriters.append(CharMap("Lowercase", _lower))
    return rewriters


def _merger(table: GgufTokens) -> tuple[PairMerger, list[str]]:
    """The merges, and a warning if some are of no use. Of a repeated one, the first counts."""
    merges, ids = table.metadata.array(PREFIX + "merges", str), table.ids
    if not merges and table.pre != "kimi-k2":
        raise SplitbenchError(f"it has no {PREFIX}merges. Convert the model again.")
    none: dict[int, int] = {}
    rows, made, strays = [none] * len(ids), [0] * len(merges), 0
    for rank, merge in enumerate(merges):
        cut = merge.find(" ", 1)
        left, right = merge[:cut], merge[cut + 1 :]
        try:
            at, other, made[rank] = ids[left], ids[right], ids[left + right]
        except KeyError:
            strays += 1
            continue
        if (row := rows[at]) is none:
            row = rows[at] = {}
        row.setdefault(other, rank)
    warning = (
        f"Merges that are not two tokens that make a third are left out ({strays:,}), so a few ids "
        "may differ from llama.cpp's."
    )
    return PairMerger(rows, made), [warning] if strays else []


def _by_scores(table: GgufTokens) -> Assembly:
    """Unlike in SentencePiece, merging can make a token of any type."""
    if all(token in table.ids for token in BYTE_TOKENS):
        roles = dict.fromkeys(BYTE_TOKENS, Role.BYTE)
    else:
        roles = {_unknown(table): Role.UNKNOWN}
    entries = [
        ModelEntry(token, score, roles.get(token, Role.NORMAL))
        for token, score in zip(table.tokens, table.scores(), strict=True)
    ]
    dummy = table.setting("add_space_prefix", True)
    model = SentencePieceBPE(entries, Whitespace(MARKER, dummy, remove_extra=False))
    normalizers = [Prepend("Prepend", MARKER), _ESCAPE] if dummy else [_ESCAPE]
    return Assembly(model, normalizers, [], _unescaping(dummy), _around(table, bos=True))


def _word_pieces(table: GgufTokens) -> Assembly:
    """A word's first token has the marker, where a tokenizer.json marks the others."""
    lower = table.setting("normalizer.lowercase", True)
    convert = partial(_bert_char, table.setting("normalizer.strip_accents", lower), lower)
    words = Runs("BertPreTokenizer", rf"[^\s{_ALONE}]+|[{_ALONE}]", drops_whitespace=True)
    return Assembly(
        WordPiece(table.ids, _unknown(table), "", MAX_NUMBER),
        [CharMap("BertNormalizer", convert)],
        [words, Prepend("Prepend", MARKER)],
        _unescaping(True),
        ("bos", "seperator"),
    )


def _bert_char(strip_accents: bool, lower: bool, char: str) -> str:
    if strip_accents:  # of a Hangul syllable, too, only the first part is kept
        char = unicodedata.normalize("NFD", char)[0]
    if char in unicode.WHITESPACE:
        return " "
    removed = ("Cc", "Cf", "Co", "M") if strip_accents else ("Cc", "Cf", "Co")
    if char == "\ufffd" or any(unicode.contains(name, char) for name in removed):
        return ""
    return _lower(char) if lower else char


def _lower(char: str) -> str:
    return unicode.lowercase(char)[0]


def _unigram(table: GgufTokens) -> Assembly:
    tokens, roles, scores = table.tokens, table.roles, table.scores()
    lowest = min((s for s, r in zip(scores, roles, strict=True) if r == Role.NORMAL), default=0.0)
    user_defined = [
        token for token, role in zip(tokens, roles, strict=True) if role == Role.USER_DEFINED
    ]
    for token in user_defined:
        scores[table.ids[token]] = 0.0
    found = {Role.NORMAL, Role.USER_DEFINED, Role.UNUSED}
    model = Unigram(
        tokens,
        scores,
        table.ids[_unknown(table)],
        found={token: id_ for token, id_ in table.ids.items() if roles[id_] in found},
        unknown_score=array("f", [lowest - UNKNOWN_PENALTY])[0],
    )
    normalizers: list[Rewriter] = []
    if table.setting("normalizer.nfc", False):
        normalizers.append(UnicodeForm("NFC"))
    if rules := bytes(n & 0xFF for n in table.metadata.array(PREFIX + "precompiled_charsmap", int)):
        plain = Whitespace(" ", add_dummy=False, remove_extra=False)
        normalizers.append(
            SentencePieceNormalizer(CharacterRules(Charsmap(rules), user_defined), plain)
        )
    if squeezes := table.setting("remove_extra_whitespaces", False):
        normalizers.append(Replace(Pattern(r"(?<! ) ++\z|(?<= ) +|\A +"), ""))
    if dummy := squeezes or table.setting("add_space_prefix", False):
        normalizers.append(Replace(Pattern(r"\A(?= *+[^ ])"), MARKER, "Prepend"))
    words = [Matches("Words", word_pattern(NOT_TEXT.join(tokens)))] if MARKER in table.ids else []
    around = _around(table, bos=False, eos=True)
    return Assembly(model, [*normalizers, _ESCAPE], words, _unescaping(dummy), around)


KINDS: dict[str, Callable[[GgufTokens], Assembly]] = {
    "gpt2": _by_merges,
    "gemma4": _by_merges,
    "whitespace": _by_merges,
    "llama": _by_scores,
    "bert": _word_pieces,
    "t5": _unigram,
}
