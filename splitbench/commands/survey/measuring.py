"""The tasks that a survey is made of. Each can be done anywhere, and cached."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass
from itertools import repeat
from operator import contains, mul
from typing import Any

from splitbench.commands.survey.batching import batch_sums, main_text, stretch_tokens
from splitbench.commands.survey.formulas import renyi_efficiency
from splitbench.commands.survey.rows import Composition, packed
from splitbench.errors import SplitbenchError
from splitbench.metrics.boundaries import lexeme_figures, morpheme_figures
from splitbench.metrics.round_trip import RoundTrips, looks_like_code
from splitbench.metrics.scripts import SPECIAL, count_scripts, whole_text
from splitbench.metrics.words import Unit, count_units, fragmentation_steps, main_unit
from splitbench.sources.texts.corpora.base import Sample
from splitbench.sources.texts.languages import language
from splitbench.sources.texts.lexemes import lexed
from splitbench.sources.texts.morphemes import Morphemes
from splitbench.steps import finish
from splitbench.tokenizer import Prepared, UnplacedError

_UNIT_OF_SCRIPT: dict[str, Unit] = {
    **dict.fromkeys(("Hani", "Hans", "Hant", "Jpan", "Thai", "Laoo", "Khmr", "Mymr"), "character"),
    **dict.fromkeys(("Java", "Lana", "Yiii"), "character"),
    "Tibt": "syllable",
}
_PREVIEW_TOKENS = 16
_PREVIEW_CHARACTERS = 200

# A task's result as JSON data, or the reason why it failed.
Outcome = dict[str, Any] | str


@dataclass(frozen=True)
class Task:
    """Measure the named tokenizer on a sample or, with none, measure its vocabulary."""

    tokenizer: str
    sample: Sample | None = None
    morphemes: Morphemes | None = None

    def perform(self, tokenizer: Prepared) -> Outcome:
        """Do the work. A user's own tokenizer may raise anything, and fails only this task."""
        try:
            if self.sample is not None:
                return measure_cell(tokenizer, self.sample, self.morphemes)
            return asdict(measure_composition(tokenizer))
        except Exception as error:
            return reason(error)


def reason(error: BaseException) -> str:
    """An error as a failed row states it."""
    if isinstance(error, SplitbenchError):
        return error.message
    return f"{type(error).__name__}: {error}"


def measure_cell(
    tokenizer: Prepared, sample: Sample, morphemes: Morphemes | None = None
) -> dict[str, Any]:
    """Every figure of a row that needs no other row, in a form that can be cached as JSON.

    Beyond encoding, all work is on distinct tokens and words.
    """
    unit, is_code = _unit_and_is_code(sample)
    frequencies: Counter[Any] = Counter()
    document_tokens, opening, damaged = [], list[Any](), []
    trips = RoundTrips(tokenizer, is_code=is_code)
    main, by_stretch = main_text(sample), None
    for document in sample.documents:
        codes = tokenizer.codes(document)
        frequencies.update(codes)
        document_tokens.append(len(codes))
        if by_stretch is None and document == main:
            by_stretch = stretch_tokens(tokenizer, document, codes)
        opening = opening or codes[:_PREVIEW_TOKENS]
        decoded = tokenizer.text_of(codes)
        finish(trips.add(document, decoded))
        if decoded != document and tokenizer.may_have_lost(codes):
            damaged.append(document)
    loss = finish(trips.loss())
    tokens, distinct, vocabulary = sum(document_tokens), len(frequencies), tokenizer.vocabulary
    raw = vocabulary.with_raw_bytes(frequencies) if vocabulary else ()
    partial = sum(frequencies[id_] for id_ in raw if whole_text(tokenizer.bytes_of(id_)) is None)
    preview = (tokenizer.bytes_of(code).decode(errors="backslashreplace") for code in opening)
    units = count_units(sample.documents, unit)
    visible = sum(map(mul, map(len, units), units.values()))
    fragmentation = finish(fragmentation_steps(tokenizer, units))
    per_unit = {
        name: getattr(fragmentation, name) if units else None
        for name in ("avg_tokens_per_word", "fragmented_word_ratio", "continued_word_rate")
    }
    # Without a vocabulary, nothing tells a token's bytes, or which is the unknown token.
    known = bool(vocabulary) or tokenizer.teaching
    lost = tokenizer.lost_characters(damaged) if known or not damaged else None
    figures = {
        "unit": unit,
        "documents": len(sample.documents),
        "characters": sum(map(len, sample.documents)),
        "units": fragmentation.word_count,
        "bytes": sample.bytes,
        "tokens": tokens,
        "bytes_per_token": _ratio(sample.bytes, tokens),
        "unique_tokens": distinct,
        "vocab_size": tokenizer.vocab_size,
        "vocab_used": _ratio(distinct, tokenizer.vocab_size),
        "subword_fertility": _ratio(tokens, fragmentation.word_count),
        **per_unit,
        "partial_char_rate": _ratio(partial, tokens) if known else None,
        "lost_rate": None if lost is None else min(1.0, lost / visible) if visible else 0.0,
        "round_trip_loss": loss.rate,
        "round_trip_lost": loss.lost,
        "round_trip_changes": loss.changes,
        "renyi_efficiency": renyi_efficiency(frequencies.values(), tokenizer.vocab_size),
        "batch_tokens": packed(batch_sums(document_tokens) if by_stretch is None else by_stretch),
        "preview": "│".join(preview)[:_PREVIEW_CHARACTERS],
        **measure_cuts(tokenizer, sample, morphemes),
    }
    # The next language shares few pieces with this one, and memory should not grow with them.
    tokenizer.clear_cache()
    used_ids = list(frequencies) if vocabulary else []
    return {"figures": figures, "used_ids": used_ids}


def measure_cuts(
    tokenizer: Prepared, sample: Sample, morphemes: Morphemes | None
) -> dict[str, Any]:
    """A row's figures on morphemes and lexemes, as far as its language has those."""
    figures: dict[str, Any] = {}
    # A user's tokenizer whose tokens are no strings can be counted, but not placed.
    with suppress(UnplacedError):
        if morphemes:
            figures |= morpheme_figures(tokenizer, morphemes.words)._asdict()
        if language(sample.language).is_code:
            figures |= lexeme_figures(tokenizer, lexed(sample))._asdict()
    return figures


def measure_composition(tokenizer: Prepared, used_ids: Iterable[int] | None = None) -> Composition:
    """What a tokenizer's vocabulary is made of, or the distinct `used_ids` in it."""
    vocabulary = tokenizer.vocabulary
    assert vocabulary
    ids = set(vocabulary.tokens if used_ids is None else used_ids)
    ordinary = vocabulary.bytes_of_all(ids.difference(vocabulary.special_ids))
    combinations = count_scripts(ordinary)
    classes = +Counter({SPECIAL: len(ids) - len(ordinary)})
    for scripts, count in combinations.items():
        classes[scripts[0]] += count
    size = len(ids) or 1
    largest_first = sorted(classes, key=lambda name: (-classes[name], name))
    return Composition(
        tokenizer=tokenizer.name,
        scope="vocabulary" if used_ids is None else "used",
        size=len(ids),
        scripts={name: classes[name] / size for name in largest_first},
        leading_space=sum(map(bytes.startswith, ordinary, repeat(b" "))) / size,
        inner_space=sum(map(contains, map(bytes.strip, ordinary), repeat(ord(" ")))) / size,
        mixed_script=sum(n for scripts, n in combinations.items() if len(scripts) > 1) / size,
    )


def _unit_and_is_code(sample: Sample) -> tuple[Unit, bool]:
    """By the language, or by the text itself under a user's own label."""
    known = language(sample.language)
    if known.script or known.is_code:
        return _UNIT_OF_SCRIPT.get(known.script or "", "word"), known.is_code
    openings = [document[:2000] for document in sample.documents[:100]]
    return main_unit(count_units(openings)), looks_like_code("\n".join(openings))


def _ratio(part: float, whole: float | None) -> float | None:
    return part / whole if whole else None
