"""The truncation and padding that two tokenizer.json files hold, with a text that shows each."""

from collections.abc import Iterator
from dataclasses import replace

from splitbench.commands.diff import rows
from splitbench.commands.diff.rows import SettingDifference
from splitbench.commands.diff.side import Refusal, Side, attempt
from splitbench.model_settings import ModelSettings, Padding, Setting, Truncation

_LONGEST_PROOF = 4096  # ids
_WORDS = ("one", "two", "three", "four", "five", "six", "seven")
_USUAL_WORDS = 100


def saved_differences(a: Side, b: Side) -> Iterator[SettingDifference]:
    first, second = a.settings, b.settings
    if first.truncation != second.truncation:
        limit = min(one.value.max_length for one in (first.truncation, second.truncation) if one)
        row = SettingDifference(
            kind=rows.TRUNCATION,
            what="The tokenizers library cuts their texts differently.",
            a=_truncation(first.truncation),
            b=_truncation(second.truncation),
        )
        yield _proved(row, a, b, max(limit + 1, _USUAL_WORDS))
    if first.padding != second.padding:
        row = SettingDifference(
            kind=rows.PADDING,
            what="The tokenizers library pads their texts differently.",
            a=_padding(first.padding),
            b=_padding(second.padding),
        )
        yield _proved(row, a, b, 1)


def _truncation(setting: Setting[Truncation] | None) -> str:
    if setting is None:
        return "no truncation"
    length, side, only_second = setting.value
    what = "a pair of texts, in its second," if only_second else "a text"
    end = "last" if side == "left" else "first"
    return f"cuts {what} to its {end} {length:,} ids ({setting.source})"


def _padding(setting: Setting[Padding] | None) -> str:
    if setting is None:
        return "no padding"
    length, id_, side, multiple_of = setting.value
    target = "the longest of a batch" if length is None else f"{length:,} ids"
    rounded = f", rounded up to a multiple of {multiple_of:,}" if multiple_of else ""
    return f"pads on the {side} with #{id_} to {target}{rounded} ({setting.source})"


def _proved(row: SettingDifference, a: Side, b: Side, words: int) -> SettingDifference:
    """With a text of so many words, if that is short and the two settings treat it differently."""
    if words > _LONGEST_PROOF:
        return row
    text = " ".join(_WORDS[at % len(_WORDS)] for at in range(words))
    ids_a, ids_b = _encoded(a, text, a.settings), _encoded(b, text, b.settings)
    if ids_a is None or ids_b is None or ids_a == _encoded(a, text, b.settings):
        return row
    return replace(row, text=text, ids_a=ids_a, ids_b=ids_b)


def _encoded(side: Side, text: str, settings: ModelSettings) -> list[int] | None:
    """What `tokenizers` gives. None where it would fail, or the ids would be too many to show."""
    ids: list[int] | Refusal = attempt(side.prepared.codes, text)
    if isinstance(ids, Refusal):
        return None
    before, after = side.prepared.special_ids_around
    if settings.truncation:
        length, direction, only_second = settings.truncation.value
        room = length - len(before) - len(after)
        if room < 1 or (only_second and len(ids) > room):
            return None
        ids = ids[-room:] if direction == "left" else ids[:room]
    ids = [*before, *ids, *after]
    return _padded(ids, settings.padding.value) if settings.padding else ids


def _padded(ids: list[int], padding: Padding) -> list[int] | None:
    length = len(ids) if padding.length is None else padding.length
    length += -length % (padding.multiple_of or 1)
    if length > _LONGEST_PROOF:
        return None
    filling = [padding.id] * (length - len(ids))
    return filling + ids if padding.side == "left" else ids + filling
