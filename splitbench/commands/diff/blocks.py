"""What a diff says, in any medium."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby, starmap
from os.path import commonprefix
from typing import NamedTuple

from splitbench.document.escape import for_terminal
from splitbench.commands.diff import result as results
from splitbench.commands.diff.result import Diff, Drawing, SavedCell
from splitbench.metrics.cells import Cell, Stripe
from splitbench.render.renderer import Display
from splitbench.result import Record
from splitbench.tokenizer import Span

_STAGES = {
    results.ADDED: ("Special tokens", "they find different ones in the text"),
    results.NORMALIZER: ("Normalizer", "they rewrite the text differently before cutting it"),
    results.SPLIT: ("Split pattern", "they cut the text into different pieces"),
    results.MODEL: ("Model", "they make different tokens of the same piece"),
    results.IDS: ("Ids", "they make the same tokens, and number them differently"),
    results.AROUND: ("Post-processor", "they put different special tokens around a text"),
    results.DECODER: ("Decoder", "they turn the same ids into different text"),
    results.CHAT: ("Chat template", "they make different prompts of the same chat"),
    results.UNKNOWN_STAGE: ("Tokens", "they cut the text differently, at a stage that is unknown"),
}
_IN_A_STAGE, _IN_ALL_STAGES, _PARTS, _LISTED = 3, 8, 6, 3
_EXCERPT, _LEAD = 140, 30
_RUN = re.compile(r"(.)\1{23,}", re.DOTALL)


class Item(NamedTuple):
    """A line, then what A and B each have to show for it: words, or a stripe."""

    line: str
    sides: Sequence[str | Stripe] = ()


class Passage(NamedTuple):
    """A page lets the reader open what is `folded`. In text, the remarks stand for it."""

    heading: str
    items: Sequence[Item]
    remarks: Sequence[str] = ()
    folded: Sequence[Item] = ()


def visible(text: str) -> str:
    r"""With an escape for each character that could pass for another, or for none.

    >>> print(visible("e\u0301\xa0é\n"))
    e\u0301\xa0é\n
    """
    return "".join(ascii(c)[1:-1] if _is_unclear(c) else c for c in for_terminal(text))


def _is_unclear(char: str) -> bool:
    if char.isascii():
        return False
    is_accent = "\u0300" <= char <= "\u036f" or "\ufe00" <= char <= "\ufe0f" or char > "\U000e0000"
    is_double = unicodedata.normalize("NFC", char) != char or "\u1100" <= char <= "\u11ff"
    return is_accent or is_double or unicodedata.category(char).startswith(("Z", "C", "Me"))


def verdict(diff: Diff) -> str:
    first, second = (entry["name"] for entry in diff.signature["tokenizers"])
    tried = [row for row in diff.rows if row["kind"] == results.TRIED]
    count, differing = (sum(row[key] for row in tried) for key in ("count", "differing"))
    if diff.differs:
        return f"{first} and {second} differ on {differing:,} of the {count:,} texts tried."
    return f"{first} and {second} agree on all {count:,} texts tried."


def outline(diff: Diff, display: Display) -> list[Passage]:
    names = [entry["name"] for entry in diff.signature["tokenizers"]]
    drawn = groupby(zip(diff.examples, diff.drawings, strict=True), lambda one: one[0]["stage"])
    stages = {stage: [*starmap(_example, group)] for stage, group in drawn}
    each = min(_IN_A_STAGE, max(_IN_ALL_STAGES // (len(stages) or 1), 1))
    passages = [Passage(verdict(diff), [Item("", names)])]
    for stage, items in stages.items():
        passages.append(_passage(": ".join(_STAGES.get(stage, (stage,))), items, each, display))
    others = (results.EXAMPLE, results.TRIED, results.NOT_COMPARED)
    if parts := [_part(row, display) for row in diff.rows if row["kind"] not in others]:
        harmless = "" if diff.differs else ", with no effect on any text tried"
        passages.append(_passage(f"What differs in the files{harmless}", parts, _PARTS, display))
    if left_out := [Item(row["what"]) for row in diff.rows if row["kind"] == results.NOT_COMPARED]:
        passages.append(Passage("Not compared", left_out))
    doubt = [] if diff.differs else ["A text that was not tried may still differ."]
    return [*passages, Passage("Tried", [*map(Item, _tried(diff, display))], doubt)]


def _passage(heading: str, items: list[Item], most: int, display: Display) -> Passage:
    if display.details or len(items) <= most:
        return Passage(heading, items)
    remark = f"... and {len(items) - most} more; {display.to_see_all}"
    return Passage(heading, items[:most], [remark], items[most:])


def _example(row: Record, drawing: Drawing) -> Item:
    is_chat = row["stage"] == results.CHAT
    text = _RUN.sub(lambda run: f"{run[1] * 3}…({len(run[0]):,} times)", row["text"])
    text = _cut(text, 0, 3 * _EXCERPT if is_chat else _EXCERPT)
    notes = [
        "" if is_chat else row["what"],
        f"like {row['count'] - 1:,} more" * (row["count"] > 1),
        "" if row["minimal"] else "may be longer than needed",
        f"from {row['place']}" * bool(row["place"]),
    ]
    said = "; ".join(filter(None, notes))
    line = (text if is_chat else f'"{text}"') + f" ({said})" * bool(said)
    outputs = _excerpts(row["output_a"] or "", row["output_b"] or "")
    sides: list[str | Stripe] = []
    for key, cells, output in zip("ab", drawing, outputs, strict=True):
        ids = row[f"ids_{key}"]
        if error := row[f"error_{key}"]:
            sides.append(f"fails: {_cut(error, 0, _EXCERPT)}")
        elif row[f"output_{key}"] is not None:
            sides.append(f'"{output}"')
        elif 0 < len(cells) <= _LEAD:
            sides.append(Stripe(key.upper(), len(ids), [*map(_cell, cells)]))
        else:
            sides.append(
                f"{len(ids):,} token{'s' * (len(ids) != 1)}: {_cut(str(ids), 0, _LEAD * 2)}"
            )
    return Item(line, sides)


def _cell(saved: SavedCell) -> Cell:
    kind, text, tokens, parts = saved
    spans = tuple(Span(token, text, 0, 0, id_) for token, id_ in tokens)
    return Cell(kind, visible(text), 0, 0, spans, tuple(map(bytes.fromhex, parts)))  # type: ignore[arg-type]


def _part(row: Record, display: Display) -> Item:
    name = _STAGES.get(row["kind"], (row["kind"].capitalize(),))[0]
    if row["count"] is None:
        title = f"{name}, {row['what']}" if row["what"] else name
        first, second = _excerpts(row["a"] or "", row["b"] or "")
        if len(title + first + second) < _LEAD * 2:
            return Item(f"{title}: {first} in A, {second} in B")
        return Item(title, (first, second))
    listed = [
        _cut(one, 0, _LEAD * 2) for one in row["examples"][: None if display.details else _LISTED]
    ]
    more = ", ..." * (row["count"] > len(listed))
    return Item(f"{name}, {row['what']} ({row['count']:,}): {', '.join(listed)}{more}")


def _excerpts(first: str, second: str) -> tuple[str, str]:
    """Long texts from just before where they part."""
    start = len(commonprefix([first, second])) - _LEAD  # noqa: RUF071 (no paths)
    start = start if start > _LEAD and max(len(first), len(second)) > _EXCERPT else 0
    return _cut(first, start, _EXCERPT), _cut(second, start, _EXCERPT)


def _cut(text: str, start: int, length: int) -> str:
    return "…" * bool(start) + text[start : start + length] + "…" * (len(text) > start + length)


def _tried(diff: Diff, display: Display) -> Iterator[str]:
    rows = [row for row in diff.rows if row["kind"] == results.TRIED]
    for what, group in groupby(rows, lambda row: _sort_of(row["what"], display.details)):
        alike = [*group]
        count, differing = (sum(row[key] for row in alike) for key in ("count", "differing"))
        stopped = "" if all(row["complete"] for row in alike) else " (stopped early)"
        found = f", of which {differing:,} differ{'s' * (differing == 1)}" * bool(differing)
        yield f"{what[:1].upper()}{what[1:]}: {count:,}{found}{stopped}"


def _sort_of(what: str, in_full: bool) -> str:
    is_probe = what.startswith(results.PROBES) and not in_full
    return "probes aimed at each stage" if is_probe else what.removeprefix(results.PROBES)
