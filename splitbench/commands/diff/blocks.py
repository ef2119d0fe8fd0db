"""A diff as it is shown: a verdict, examples by stage, how the files differ, and what was tried."""

import re
from collections.abc import Iterator, Sequence
from os.path import commonprefix

from splitbench.commands.diff import rows
from splitbench.commands.diff.rows import (
    Example,
    FileDifference,
    NotCompared,
    SavedCell,
    SavedStripes,
    SettingDifference,
    Tried,
)
from splitbench.document.blocks import Block, Fold, Heading, Notes, Term, Terms
from splitbench.document.figures import listed
from splitbench.document.grouping import grouped
from splitbench.document.width import excerpt
from splitbench.errors import Message, Remedy
from splitbench.metrics.cells import Cell, Stripe
from splitbench.tokenizer import Span

# Each stage's name, and what it means that two tokenizers part there.
_STAGES = {
    rows.ADDED: ("Added tokens", "they find different ones in the text"),
    rows.NORMALIZER: ("Normalizer", "they rewrite the text differently before cutting it"),
    rows.SPLIT: ("Split pattern", "they cut the text into different pieces"),
    rows.MODEL: ("Model", "they make different tokens of the same piece"),
    rows.IDS: ("Ids", "they make the same tokens, and number them differently"),
    rows.POST_PROCESSOR: ("Post-processor", "they put different special tokens around a text"),
    rows.DECODER: ("Decoder", "they turn the same ids into different text"),
    rows.CHAT: ("Chat template", "they make different prompts of the same chat"),
    rows.UNKNOWN_STAGE: ("Tokens", "they cut the text differently, at a stage that is unknown"),
}
_SETTINGS = {
    rows.BOS: "BOS id",
    rows.EOS: "EOS id",
    rows.PAD: "pad id",
    rows.STOPS: "stop ids",
    rows.TRUNCATION: "saved truncation",
    rows.PADDING: "saved padding",
}
# How many are in sight before the rest is folded away.
_EXAMPLES_IN_A_STAGE = 3
_EXAMPLES_IN_ALL = 8
_FILE_DIFFERENCES = 6
# Lengths, in characters.
_EXCERPT = 140
_CHAT_EXCERPT = 420
_PHRASE = 60
_CONTEXT = 30

_LONGEST_STRIPE = 30  # cells
_LONG_RUN = re.compile(r"(.)\1{23,}", re.DOTALL)


def verdict(
    names: Sequence[str],
    tried: Sequence[Tried],
    texts_differ: bool,
    differences: Sequence[SettingDifference],
) -> Heading:
    both = " and ".join(names)
    count = sum(row.count for row in tried)
    texts = f"on {sum(row.differing for row in tried):,} of the {count:,} texts tried"
    if not differences:
        agreement = f"agree on all {count:,} texts tried"
        return Heading(f"{both} differ {texts}." if texts_differ else f"{both} {agreement}.")
    named = listed(dict.fromkeys(_SETTINGS[row.kind] for row in differences))
    if texts_differ:
        return Heading(f"{both} differ {texts}, and in their {named}.")
    return Heading(
        f"{both} differ in their {named}. Otherwise they agree on the {count:,} texts tried."
    )


def sides(names: Sequence[str]) -> Terms:
    """Which tokenizer is called A, and which B."""
    return Terms([_side_by_side("", *names)])


def settings(differences: Sequence[SettingDifference]) -> Iterator[Block]:
    if differences:
        yield Heading("Settings: they change what a model is given, or where it stops")
        yield Terms([term for row in differences for term in _setting(row)])


def examples(differences: Sequence[Example], stripes: Sequence[SavedStripes]) -> Iterator[Block]:
    """A section for each stage. The more stages there are, the fewer examples of each are open."""
    by_stage = grouped(zip(differences, stripes, strict=True), lambda pair: pair[0].stage)
    for stage, of_stage in by_stage.items():
        in_sight = min(_EXAMPLES_IN_A_STAGE, max(_EXAMPLES_IN_ALL // len(by_stage), 1))
        yield Heading(": ".join(_STAGES.get(stage, [stage])))
        yield from _first_few([_example(row, cells) for row, cells in of_stage], in_sight)


def file_differences(differences: Sequence[FileDifference], differs: bool) -> Iterator[Block]:
    if differences:
        effect = "" if differs else ", with no effect on any text tried"
        yield Heading(f"What differs in the files{effect}")
        yield from _first_few([*map(_file_difference, differences)], _FILE_DIFFERENCES)


def not_compared(omissions: Sequence[NotCompared]) -> Iterator[Block]:
    if omissions:
        yield Heading("Not compared")
        yield Terms([Term(row.what) for row in omissions])


def tried(tallies: Sequence[Tried], differs: bool) -> Iterator[Block]:
    """A line for each sort of text. The many sorts of probe share one, and have their own below."""
    by_sort = grouped(
        tallies, lambda row: "probes aimed at each stage" if _is_probe(row) else row.what
    )
    probes = [
        _tally(row.what.removeprefix(rows.PROBES), [row]) for row in tallies if _is_probe(row)
    ]
    yield Heading("Tried")
    yield Terms([_tally(sort, alike) for sort, alike in by_sort.items()])
    yield Fold("Each sort of probe", [Terms(probes)], instead=[Notes([])])
    if not differs:
        yield Notes(["A text that was not tried may still differ."])


def _first_few(terms: Sequence[Term], in_sight: int) -> Iterator[Block]:
    yield Terms(terms[:in_sight])
    if rest := terms[in_sight:]:
        note = Message(f"... and {len(rest)} more.", Remedy.DETAILS)
        yield Fold(f"{len(rest)} more", [Terms(rest)], instead=[Notes([note])])


def _side_by_side(title: str, a: str | Stripe, b: str | Stripe) -> Term:
    return Term(title, [("A", a), ("B", b)])


def _setting(row: SettingDifference) -> Iterator[Term]:
    """Its two values, and what they make of a text if the row has one."""
    yield _side_by_side(row.what, row.a, row.b)
    if row.text is not None:
        outcomes = (
            f"{len(ids):,} {'id' if len(ids) == 1 else 'ids'}: {excerpt(str(ids), _PHRASE)}"
            for ids in (row.ids_a, row.ids_b)
        )
        yield _side_by_side(f'For example, "{excerpt(row.text, _CONTEXT)}"', *outcomes)


def _example(row: Example, stripes: SavedStripes) -> Term:
    """The text, over what each tokenizer made of it."""
    output_a, output_b = _where_they_part(row.output_a, row.output_b)
    return _side_by_side(
        _example_title(row),
        _outcome(row.error_a, output_a, row.ids_a, stripes[0]),
        _outcome(row.error_b, output_b, row.ids_b, stripes[1]),
    )


def _example_title(row: Example) -> str:
    text = _LONG_RUN.sub(lambda run: f"{run[1] * 3}…({len(run[0]):,} times)", row.text)
    remarks = []
    if row.stage == rows.CHAT:
        title = excerpt(text, _CHAT_EXCERPT)
    else:
        title = f'"{excerpt(text, _EXCERPT)}"'
        if row.what:
            remarks.append(row.what)
    if row.count > 1:
        remarks.append(f"like {row.count - 1:,} more")
    if not row.minimal:
        remarks.append("may be longer than needed")
    if row.place:
        remarks.append(f"from {row.place}")
    return f"{title} ({'; '.join(remarks)})" if remarks else title


def _outcome(
    error: str | None, output: str | None, ids: list[int | str], cells: Sequence[SavedCell]
) -> str | Stripe:
    """What one tokenizer made of an example: an error, a text, its tokens, or else its ids."""
    if error:
        return f"fails: {excerpt(error, _EXCERPT)}"
    if output is not None:
        return f'"{output}"'
    if 0 < len(cells) <= _LONGEST_STRIPE:
        return Stripe("", len(ids), [*map(_cell, cells)])
    unit = "token" if len(ids) == 1 else "tokens"
    return f"{len(ids):,} {unit}: {excerpt(str(ids), _PHRASE)}"


def _cell(saved: SavedCell) -> Cell:
    """Its place in the text is not stored, as drawing it needs none."""
    kind, text, tokens, token_bytes = saved
    spans = tuple(Span(token, text, 0, 0, id_) for token, id_ in tokens)
    return Cell(kind, text, 0, 0, spans, tuple(map(bytes.fromhex, token_bytes)))


def _file_difference(row: FileDifference) -> Term:
    part = _STAGES[row.kind][0] if row.kind in _STAGES else row.kind.capitalize()
    title = f"{part}, {row.what}" if row.what else part
    if row.count is not None:
        listed = [excerpt(example, _PHRASE) for example in row.examples]
        if row.count > len(listed):
            listed.append("...")
        return Term(f"{title} ({row.count:,}): {', '.join(listed)}")
    a, b = (value or "" for value in _where_they_part(row.a, row.b))
    if len(title + a + b) < _PHRASE:
        return Term(f"{title}: {a} in A, {b} in B")
    return _side_by_side(title, a, b)


def _where_they_part(a: str | None, b: str | None) -> list[str | None]:
    """Two texts cut to length. Long ones that begin alike start shortly before they differ."""
    start = 0
    if a and b and max(len(a), len(b)) > _EXCERPT:
        shared = len(commonprefix([a, b]))  # noqa: RUF071 (no paths)
        if shared > 2 * _CONTEXT:
            start = shared - _CONTEXT
    return [text and excerpt(text, _EXCERPT, start) for text in (a, b)]


def _is_probe(row: Tried) -> bool:
    return row.what.startswith(rows.PROBES)


def _tally(sort: str, alike: Sequence[Tried]) -> Term:
    line = f"{sort[:1].upper()}{sort[1:]}: {sum(row.count for row in alike):,}"
    if differing := sum(row.differing for row in alike):
        line += f", of which {differing:,} {'differs' if differing == 1 else 'differ'}"
    if not all(row.complete for row in alike):
        line += " (stopped early)"
    return Term(line)
