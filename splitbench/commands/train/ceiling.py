"""What to say when it is the split pattern, and not the text, that holds a vocabulary back."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from splitbench.document.grouping import grouped, listing
from splitbench.sources.texts.languages import language

if TYPE_CHECKING:
    from splitbench.commands.train.measuring import MeasuredLanguage
    from splitbench.commands.train.result import Training

# Of the pieces. Patterns that keep marks in their words leave well under 1% that begin with one.
_MANY_CUTS = 0.1
# Of the ceiling. Beyond it, whatever is left to learn is little.
_NEAR = 0.95
_MOST_NAMED = 3
_AT_MARKS = "cuts at combining marks, such as vowel signs"


def shortfall_causes(
    languages: Sequence["MeasuredLanguage"], merges: int, mark_cut_rate: float, base: str | None
) -> tuple[list[str], bool]:
    """Why no pair was left after so many merges, and whether more text would be of use.

    `mark_cut_rate` is that of the training text, which may be all that there is.
    """
    near, marked, has_room = [], [], False
    for one in languages:
        if one.facts.trained_bytes and (text := one.held_out or one.other) and text.ceiling:
            name = language(one.facts.language).name
            figure = text.bytes[0] / max(1, text.curve[merges][0])
            if figure >= _NEAR * text.ceiling:
                near.append(f"{text.ceiling:.2f} on {name}, where this has {figure:.2f}")
            else:
                has_room = True
            if text.cuts_at_marks > _MANY_CUTS * text.pieces:
                marked.append(name)
    causes = []
    if near:
        causes.append(
            f"The cause is {_pattern(base)}: no token crosses its cuts, so the most bytes a token "
            f"that any vocabulary can reach is {'; '.join(near[:_MOST_NAMED])}."
        )
    if marked or mark_cut_rate > _MANY_CUTS:
        causes.append(_marks_note(marked, base))
    return causes, has_room or not causes


def ceiling_notes(training: "Training") -> Iterator[str]:
    """On the tokenizers that no size can match, and on a pattern that cuts words apart."""
    beyond = (
        point
        for text, *_ in training.texts()
        for point, figure in text.points
        if not point.trained and text.is_above_ceiling(figure)
    )
    for name, rows in grouped(beyond, lambda row: row.tokenizer).items():
        yield (
            f"{name} is above the ceiling on {listing(language(row.language).name for row in rows)}"
            f": {_pattern(training.extends)} cuts that text into more pieces than {name} makes "
            "tokens of it, so no vocabulary size can match it."
        )
    marked = (one for one in training.languages if (one.mark_cut_rate or 0) > _MANY_CUTS)
    names = [language(one.language).name for one in marked]
    if names and not any(_AT_MARKS in note for note in training.warnings):
        yield _marks_note(names, training.extends)


def _marks_note(names: Sequence[str], base: str | None) -> str:
    words = f"the words of {listing(names)}" if names else "words"
    way_on = "Train with the pattern o200k, which keeps them whole."
    if base:
        way_on = (
            "To keep them whole, extend a tokenizer such as gpt-oss, or train a new one with the "
            "pattern o200k."
        )
    subject = _pattern(base) if base else "The split pattern"
    return f"{subject} {_AT_MARKS}, and so breaks up {words}. {way_on}"


def _pattern(base: str | None) -> str:
    return f"{base}'s split pattern" if base else "the split pattern"
