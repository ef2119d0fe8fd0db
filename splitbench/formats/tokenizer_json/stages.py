"""A tokenizer.json's normalizers, pre-tokenizers and decoders, as the engine's stages and steps."""

from base64 import b64decode
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from splitbench.engine import unicode
from splitbench.engine.decoders import steps
from splitbench.engine.decoders.steps import DecoderStep
from splitbench.engine.normalizers.charsmap import Charsmap, Precompiled
from splitbench.engine.normalizers.rewriters import (
    ByteLevel,
    CharMap,
    Prepend,
    PrependFirst,
    Replace,
    ReplaceChar,
    UnicodeForm,
)
from splitbench.engine.pre_tokenizers.splitters import BEHAVIORS, Matches, Runs, Split, cut_before
from splitbench.engine.regex import Pattern, escape
from splitbench.engine.stage import Rewriter, Stage
from splitbench.formats.json_object import JsonObject

GPT2_PATTERN = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"

T = TypeVar("T")
_Readers = dict[str, Callable[[JsonObject], list[T]]]

_SYNTAXES = {"oniguruma": "fancy-oniguruma", "fancy_regex": "tiktoken"}
_NMT_REMOVED = frozenset(map(chr, (*range(1, 9), 0x0B, *range(0x0E, 0x20), 0x7F, 0x8F, 0x9F)))
_NMT_BLANK = "\t\n\f\r\u1680\u200b\u200c\u200d\u200e\u200f\u2028\u2029\u2581\ufeff\ufffd"


def read_stages(readers: _Readers[T], members: str, spec: JsonObject) -> list[T]:
    """What `spec` stands for, in order. A Sequence has its parts in the field `members`."""
    if (kind := spec.choice("type", sorted([*readers, "Sequence"]))) != "Sequence":
        return readers[kind](spec)
    return [one for part in spec.children(members) for one in read_stages(readers, members, part)]


def _pattern(spec: JsonObject) -> Pattern:
    pattern = spec.child("pattern")
    if pattern.has("String"):
        return Pattern(escape(pattern.get("String", str)))
    if not isinstance(pattern.fields.get("Regex"), dict):
        return Pattern(pattern.get("Regex", str))
    regex = pattern.child("Regex")  # format 2.0 names the syntax
    return Pattern(regex.get("pattern", str), _SYNTAXES[regex.choice("syntax", _SYNTAXES)])


def _replace(spec: JsonObject) -> Rewriter:
    pattern, content = _pattern(spec), spec.get("content", str)
    if pattern.text and len(pattern.text) == 1:
        return ReplaceChar("Replace", pattern.text, content)
    return Replace(pattern, content)


def _nmt(char: str) -> str:
    return "" if char in _NMT_REMOVED else " " if char in _NMT_BLANK else char


def _without(accents: str, char: str) -> str:
    return "" if unicode.contains(accents, char) else char


def _bert_char(clean: bool, space_han: bool, strip: bool, lower: bool, char: str) -> str:
    if clean and unicode.contains("bert_removed", char):
        return ""
    if clean and char in unicode.WHITESPACE:
        return " "
    if space_han and unicode.contains("bert_han", char):
        return f" {char} "
    if strip and unicode.contains("bert_accent", char):
        return ""
    return unicode.lowercase(char) if lower else char


def _bert_normalizer(spec: JsonObject) -> list[Rewriter]:
    clean, space_han = spec.get("clean_text", bool), spec.get("handle_chinese_chars", bool)
    lower = spec.get("lowercase", bool)
    if not spec.get("strip_accents", bool, lower):
        return [CharMap("BertNormalizer", partial(_bert_char, clean, space_han, False, lower))]
    return [
        CharMap("BertNormalizer", partial(_bert_char, clean, space_han, False, False)),
        UnicodeForm("NFD"),
        CharMap("BertNormalizer", partial(_bert_char, False, False, True, lower)),
    ]


def _strip_normalizer(spec: JsonObject) -> list[Rewriter]:
    # The look-behind keeps a long run of blanks from being tried at each of its places.
    ends = {"strip_left": r"\A\s+", "strip_right": r"(?<!\s)\s++\z"}
    source = "|".join(pattern for key, pattern in ends.items() if spec.get(key, bool))
    return [Replace(Pattern(source), "", "Strip")] if source else []


def _precompiled(spec: JsonObject) -> list[Rewriter]:
    try:
        data = b64decode(spec.get("precompiled_charsmap", str), validate=True)
    except ValueError:
        raise spec.error("precompiled_charsmap", "is not base64") from None
    return [Precompiled(Charsmap(data))]


NORMALIZERS: _Readers[Rewriter] = {
    "BertNormalizer": _bert_normalizer,
    "ByteLevel": lambda _: [ByteLevel()],
    "Lowercase": lambda _: [CharMap("Lowercase", unicode.lowercase)],
    "NFC": lambda _: [UnicodeForm("NFC")],
    "NFD": lambda _: [UnicodeForm("NFD")],
    "NFKC": lambda _: [UnicodeForm("NFKC")],
    "NFKD": lambda _: [UnicodeForm("NFKD")],
    "Nmt": lambda _: [CharMap("Nmt", _nmt)],
    "Precompiled": _precompiled,
    "Prepend": lambda spec: [Prepend("Prepend", spec.get("prepend", str))],
    "Replace": lambda spec: [_replace(spec)],
    "Strip": _strip_normalizer,
    "StripAccents": lambda _: [CharMap("StripAccents", partial(_without, "accent"))],
}


def _byte_level(spec: JsonObject) -> list[Stage]:
    stages: list[Stage] = []
    if spec.get("add_prefix_space", bool):
        stages.append(Prepend("ByteLevel", " ", once=True))
    if spec.get("use_regex", bool, True):
        stages.append(Split(Pattern(GPT2_PATTERN), "Isolated", name="ByteLevel"))
    return [*stages, ByteLevel()]


def _prepend_scheme(spec: JsonObject) -> str:
    if not spec.get("add_prefix_space", bool, True):
        return "never"
    return spec.choice("prepend_scheme", ("always", "first", "never"), "always")


def prepending(marker: str, scheme: str) -> list[Stage]:
    """Metaspace's marker before every piece, before the first, or before none."""
    if scheme == "first":
        return [PrependFirst("Metaspace", marker)]
    return [Prepend("Metaspace", marker, once=True)] if scheme == "always" else []


def _metaspace(spec: JsonObject) -> list[Stage]:
    marker = spec.char("replacement")
    stages = [ReplaceChar("Metaspace", " ", marker), *prepending(marker, _prepend_scheme(spec))]
    return [*stages, cut_before("Metaspace", marker)] if spec.get("split", bool, True) else stages


def _split(spec: JsonObject) -> list[Stage]:
    behavior = spec.choice("behavior", BEHAVIORS, "Isolated")
    return [Split(_pattern(spec), behavior, spec.get("invert", bool, False))]


def _digits(spec: JsonObject) -> list[Stage]:
    source = r"\p{numeric}" if spec.get("individual_digits", bool, False) else r"\p{numeric}+"
    return [Split(Pattern(source), "Isolated", name="Digits")]


def _punctuation(spec: JsonObject) -> list[Stage]:
    behavior = spec.choice("behavior", BEHAVIORS, "Isolated")
    return [Split(Pattern(r"\p{bert_punctuation}"), behavior, name="Punctuation")]


def _fixed_length(spec: JsonObject) -> list[Stage]:
    if not (length := spec.get("length", int, 5)):
        raise spec.error("length", "must be at least 1")
    return [Matches("FixedLength", rf"[\s\S]{{1,{length}}}")]


def _words(source: str) -> Callable[[JsonObject], list[Stage]]:
    return lambda spec: [Runs(spec.get("type", str), source, drops_whitespace=True)]


PRE_TOKENIZERS: _Readers[Stage] = {
    "BertPreTokenizer": _words(r"[^\s\p{bert_punctuation}]+|\p{bert_punctuation}"),
    "ByteLevel": _byte_level,
    "CharDelimiterSplit": lambda spec: [
        Matches("CharDelimiterSplit", f"[^{escape(spec.char('delimiter'))}]+")
    ],
    "Digits": _digits,
    "FixedLength": _fixed_length,
    "Metaspace": _metaspace,
    "Punctuation": _punctuation,
    "Split": _split,
    "UnicodeScripts": lambda _: [Matches("UnicodeScripts", unicode.script_run_pattern())],
    "Whitespace": _words(r"\p{rust_word}+|[^\p{rust_word}\s]+"),
    "WhitespaceSplit": _words(r"\S+"),
}


def _metaspace_decoder(spec: JsonObject) -> list[DecoderStep]:
    marker = spec.char("replacement")
    # The reference takes every marker out of the first token, not only a leading one.
    first = ReplaceChar("Metaspace", marker, " " if _prepend_scheme(spec) == "never" else "")
    return [steps.Rewrite(ReplaceChar("Metaspace", marker, " "), first)]


def _strip_decoder(spec: JsonObject) -> list[DecoderStep]:
    char, start, stop = escape(spec.char("content")), spec.get("start", int), spec.get("stop", int)
    ends = []
    if start > 0:
        ends.append(rf"\A{char}{{1,{start}}}")
    if stop > 0:
        ends.append(rf"{char}{{1,{stop}}}\z")
    return [steps.Rewrite(Replace(Pattern("|".join(ends)), ""))] if ends else []


def _ctc(spec: JsonObject) -> list[DecoderStep]:
    pad, delimiter = spec.get("pad_token", str), spec.get("word_delimiter_token", str)
    return [steps.Ctc(pad, delimiter, spec.get("cleanup", bool))]


DECODERS: _Readers[DecoderStep] = {
    "BPEDecoder": lambda spec: [steps.WordEnds(spec.get("suffix", str))],
    "ByteFallback": lambda _: [steps.ByteFallback()],
    "ByteLevel": lambda _: [steps.Unspell(), steps.Utf8()],
    "CTC": _ctc,
    "Fuse": lambda _: [steps.Fuse()],
    "Metaspace": _metaspace_decoder,
    "Replace": lambda spec: [steps.Rewrite(_replace(spec))],
    "Strip": _strip_decoder,
    "WordPiece": lambda s: [steps.JoinWordPieces(s.get("prefix", str), s.get("cleanup", bool))],
}
