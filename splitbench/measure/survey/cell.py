"""Count one tokenizer on one sample. Beyond encoding, all work is on distinct tokens and words."""

from collections import Counter
from collections.abc import Callable
from operator import mul
from typing import Any, TypedDict

from splitbench.engine.pretrained import PretrainedTokenizer
from splitbench.engine.words import lost_in_texts
from splitbench.measure.survey.formulas import renyi_efficiency
from splitbench.measure.survey.makeup import whole_text
from splitbench.measure.units import Unit, count_units, main_unit, measure_fragmentation
from splitbench.sources.corpora.base import Sample
from splitbench.sources.languages import language
from splitbench.tokenizer import WORD, Tokenizer

_UNIT_OF_SCRIPT: dict[str, Unit] = {
    **dict.fromkeys(("Hani", "Hans", "Hant", "Jpan", "Thai", "Laoo", "Khmr", "Mymr"), "character"),
    "Tibt": "syllable",
}
_PREVIEW_TOKENS = 16
_PREVIEW_CHARACTERS = 200


class Cell(TypedDict):
    """A finished measurement, in a form that can be cached as JSON."""

    figures: dict[str, Any]
    document_tokens: list[int]
    used_ids: list[int]


def unit_of(sample: Sample) -> Unit:
    """The unit of the language's script, or of the text itself under a user's own label."""
    known = language(sample.language)
    if known.script or known.is_code:
        return _UNIT_OF_SCRIPT.get(known.script or "", "word")
    return main_unit(count_units(document[:2000] for document in sample.documents[:100]))


def measure_cell(tokenizer: Tokenizer, sample: Sample) -> Cell:
    """Every figure of a row that needs no other row."""
    counted = _counter(tokenizer)
    document_tokens = [counted.add(document) for document in sample.documents]
    tokens, distinct = sum(document_tokens), len(counted.frequencies)
    unit = unit_of(sample)
    units = count_units(sample.documents, unit)
    visible = sum(map(mul, map(len, units), units.values()))
    fragmentation = measure_fragmentation(tokenizer, units)
    per_unit = {
        name: getattr(fragmentation, name) if units else None
        for name in ("avg_tokens_per_word", "fragmented_word_ratio", "continued_word_rate")
    }
    figures = {
        "unit": unit,
        "documents": len(sample.documents),
        "characters": sum(map(len, sample.documents)),
        "units": fragmentation.word_count,
        "bytes": sample.bytes,
        "tokens": tokens,
        "bytes_per_token": _ratio(sample.bytes, tokens),
        "unique_tokens": distinct,
        "vocab_size": counted.vocab_size,
        "vocab_used": _ratio(distinct, counted.vocab_size),
        "subword_fertility": _ratio(tokens, fragmentation.word_count),
        **per_unit,
        "partial_char_rate": _ratio(counted.partial_tokens(), tokens),
        "lost_rate": min(1.0, counted.lost_characters() / visible) if visible else 0.0,
        "renyi_efficiency": renyi_efficiency(counted.frequencies.values()),
        "preview": "│".join(map(counted.show, counted.opening))[:_PREVIEW_CHARACTERS],
    }
    return {"figures": figures, "document_tokens": document_tokens, "used_ids": counted.finish()}


class _Count:
    """Running totals for a tokenizer that offers only `encode` and `decode`."""

    vocab_size: int | None = None

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._encode: Callable[[str], list[Any]] = tokenizer.encode
        self.frequencies: Counter[Any] = Counter()
        self.opening: list[Any] = []
        self._damaged: list[str] = []

    def add(self, document: str) -> int:
        """Count one document in, and return its number of tokens."""
        tokens = self._encode(document)
        self.frequencies.update(tokens)
        self.opening = self.opening or tokens[:_PREVIEW_TOKENS]
        if self._may_have_lost(document, tokens):
            self._damaged.append(document)
        return len(tokens)

    def _may_have_lost(self, document: str, tokens: list[Any]) -> bool:
        return self._tokenizer.decode(tokens) != document

    def lost_characters(self) -> int:
        """What decoding does not bring back. A change of case loses no character."""
        missing: Counter[str] = Counter()
        for document in self._damaged:
            decoded = self._tokenizer.decode(self._encode(document))
            missing += Counter(document.lower()) - Counter(decoded.lower())
        return sum(count for character, count in missing.items() if WORD.match(character))

    def partial_tokens(self) -> int:
        return 0

    def show(self, token: Any) -> str:
        return str(token)

    def finish(self) -> list[int]:
        """The ids that were used."""
        return []


class _PretrainedCount(_Count):
    """Running totals by id, with what the engine knows of each."""

    def __init__(self, tokenizer: PretrainedTokenizer) -> None:
        super().__init__(tokenizer)
        self._encode = tokenizer.encode_ids
        self._pipeline = tokenizer.pipeline
        self._bytes = tokenizer.pipeline.vocabulary.token_bytes
        self.vocab_size = tokenizer.vocab_size

    def _may_have_lost(self, document: str, tokens: list[Any]) -> bool:
        unknown = self._pipeline.vocabulary.unknown_id
        return unknown is None or unknown in tokens

    def lost_characters(self) -> int:
        return lost_in_texts(self._pipeline, self._damaged)

    def partial_tokens(self) -> int:
        ids = self._pipeline.vocabulary.with_raw_bytes(self.frequencies)
        return sum(self.frequencies[id_] for id_ in ids if whole_text(self._bytes(id_)) is None)

    def show(self, token: Any) -> str:
        return self._bytes(token).decode(errors="backslashreplace")

    def finish(self) -> list[int]:
        # The next language shares few pieces with this one, and memory should not grow with them.
        self._pipeline.clear_cache()
        return list(self.frequencies)


def _counter(tokenizer: Tokenizer) -> _Count:
    return (
        _PretrainedCount(tokenizer)
        if isinstance(tokenizer, PretrainedTokenizer)
        else _Count(tokenizer)
    )


def _ratio(part: float, whole: float | None) -> float | None:
    return part / whole if whole else None
