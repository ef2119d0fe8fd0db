"""The texts on which two tokenizers differ: shrunk, folded where alike, and made into rows."""

import json
from collections import Counter, defaultdict
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from os.path import commonprefix
from typing import Any, NamedTuple

from splitbench.chat.messages import Chat
from splitbench.commands.diff import rows
from splitbench.commands.diff.pair import CUT, Pair
from splitbench.commands.diff.rows import STAGES, Example, SavedCell, SavedStripes
from splitbench.commands.diff.shrink import shrinking
from splitbench.commands.diff.side import Refusal, Side, attempt
from splitbench.engine import unicode
from splitbench.metrics.cells import Cell, text_cells

_MOST_IN_A_STAGE = 10
_SHRUNK = 12  # for each stage and source
_TRACED = 200  # characters: a longer text is shortened before a stage is blamed
_DRAWN = 300
_CLASSES = ("Lu", "L", "N", "M", "P", "Z", "C")


class _Outcome(NamedTuple):
    """What one tokenizer made of an example."""

    ids: list[int | str]
    error: str | None = None
    output: str | None = None


@dataclass
class _Example:
    """It stands for `count` of the texts that were tried. Most get their `outcomes` at the end."""

    text: str
    place: str | None = None  # in the corpus
    minimal: bool = True
    count: int = 1
    what: str | None = None
    outcomes: Sequence[_Outcome] = ()


class Examples:
    def __init__(self, pair: Pair) -> None:
        self._pair = pair
        self._by_stage: dict[str, dict[object, _Example]] = defaultdict(dict)
        self._shrunk: Counter[tuple[str, str]] = Counter()
        self._long: Counter[tuple[str, str]] = Counter()

    def adding(
        self, text: str, difference: str, source: str, place: str = ""
    ) -> Generator[None, None, None]:
        """A text in which `Pair.check` sees a `difference`."""
        pair = self._pair
        if len(text) > _TRACED:
            self._long[difference, source] += 1
            if self._long[difference, source] > 4 * _SHRUNK:
                return
            text, _ = yield from shrinking(
                text,
                lambda part: pair.can_compare(part) and pair.check(part) == difference,
                _TRACED,
            )
            if len(text) > _TRACED:  # it needs its length, and so will the next, at the same cost
                self._long[difference, source] += 4 * _SHRUNK
        stage = pair.blame(text) if difference == CUT else difference
        if known := next((e for e in self._by_stage[stage].values() if e.text in text), None):
            known.count += 1
        elif self._shrunk[stage, source] < _SHRUNK:
            self._shrunk[stage, source] += 1
            allowed = STAGES[: STAGES.index(stage) + 1] if difference == CUT else (stage,)
            text, minimal = yield from shrinking(text, lambda part: pair.stage(part) in allowed)
            stage = pair.stage(text) or stage
            self._keep(stage, _likeness(pair, text, stage), _Example(text, place or None, minimal))

    def add_around(self, text: str) -> None:
        """A text, for two tokenizers that put different ids around it."""
        outcomes = []
        for side, ids in zip(self._pair.sides, self._pair.codes(text), strict=True):
            before, after = side.prepared.special_ids_around
            outcomes.append(_outcome(ids if isinstance(ids, Refusal) else [*before, *ids, *after]))
        example = _Example(text, what="with special tokens added", outcomes=outcomes)
        self._keep(rows.POST_PROCESSOR, text, example)

    def add_decoded(self, id_: int, texts: list[str]) -> None:
        """An id that the two decode to different `texts`, though no text that was tried gave it."""
        outcomes = [_Outcome([id_], output=text) for text in texts]
        example = _Example(texts[0], what=f"id {id_} decoded alone", outcomes=outcomes)
        self._keep(rows.DECODER, id_, example)

    def add_chat(self, chat: Chat, prompts: list[Any], place: str) -> None:
        """Chats fold into the first whose prompts part in the same way."""
        asked = {key: value for key, value in vars(chat).items() if value and key != "date"}
        example = _Example(
            json.dumps(asked, ensure_ascii=False),
            place or None,
            what=f"rendered on {chat.date}",
            outcomes=[*map(_prompt_outcome, self._pair.sides, prompts)],
        )
        self._keep(rows.CHAT, _parting(prompts), example)

    def _keep(self, stage: str, likeness: object, example: _Example) -> None:
        if known := self._by_stage[stage].get(likeness):
            known.count += 1
        else:
            self._by_stage[stage][likeness] = example

    def with_stripes(self) -> Iterator[tuple[Example, SavedStripes]]:
        """By stage, and in each first the examples that stand for most."""
        for stage in STAGES:
            examples = [*self._by_stage[stage].values()]
            if stage != rows.CHAT:  # Chats were tried with the simplest first.
                examples.sort(key=lambda example: -example.count)
            for example in examples[:_MOST_IN_A_STAGE]:
                a, b = (_cells(side, example.text, stage) for side in self._pair.sides)
                yield self._row(example, stage), (a, b)

    def _row(self, example: _Example, stage: str) -> Example:
        what, outcomes = example.what, example.outcomes
        if not outcomes:
            what, outcomes = self._outcomes(example.text, stage)
        a, b = outcomes
        return Example(
            stage=stage,
            text=example.text,
            what=what,
            output_a=a.output,
            output_b=b.output,
            ids_a=a.ids,
            error_a=a.error,
            ids_b=b.ids,
            error_b=b.error,
            count=example.count,
            minimal=example.minimal,
            place=example.place,
        )

    def _outcomes(self, text: str, stage: str) -> tuple[str | None, list[_Outcome]]:
        """What was done besides encoding the text, and what each made of it."""
        codes = self._pair.codes(text)
        encoded = [*map(_outcome, codes)]
        if stage != rows.DECODER:
            return None, encoded
        *texts, skipping = self._pair.decoded(codes[0])
        what = "decoded with special tokens skipped" if skipping else "decoded"
        return what, [*map(_with_decoded, encoded, texts)]


def _outcome(codes: Any) -> _Outcome:
    if isinstance(codes, Refusal):
        return _Outcome([], codes.reason)
    return _Outcome([code if isinstance(code, int) else str(code) for code in codes])


def _with_decoded(encoded: _Outcome, decoded: object) -> _Outcome:
    if isinstance(decoded, Refusal):
        return encoded._replace(error=decoded.reason)
    return encoded._replace(output=str(decoded))


def _prompt_outcome(side: Side, prompt: str | Refusal) -> _Outcome:
    if isinstance(prompt, Refusal):
        return _outcome(prompt)
    return _outcome(attempt(side.prepared.codes, prompt))._replace(output=prompt)


def _parting(prompts: list[Any]) -> object:
    """The first character in which two prompts differ, or else which template failed."""
    for at, prompt in enumerate(prompts):
        if isinstance(prompt, Refusal):
            return at
    start = len(commonprefix(prompts))  # noqa: RUF071 (no paths)
    return tuple(prompt[start : start + 1] for prompt in prompts)


def _likeness(pair: Pair, text: str, stage: str) -> object:
    """Equal for examples that show the same thing."""
    if stage == rows.IDS:
        return None
    if stage not in (rows.MODEL, rows.DECODER):
        return tuple(kind for kind, _ in groupby(map(_kind, text)))
    first, second = pair.codes(text)
    if stage == rows.DECODER:
        first, second, _ = pair.decoded(first)
    return None if Refusal in (type(first), type(second)) else repr(_unshared(first, second))


def _unshared(first: Any, second: Any) -> tuple[Any, Any]:
    """Two sequences without what both begin and end with."""
    for _ in "start", "end":
        shared = len(commonprefix([first, second]))  # noqa: RUF071 (no paths)
        first, second = first[shared:][::-1], second[shared:][::-1]
    return first, second


def _kind(char: str) -> object:
    if char in " \n":
        return char
    return char.isascii(), next((name for name in _CLASSES if unicode.contains(name, char)), "S")


def _cells(side: Side, text: str, stage: str) -> list[SavedCell]:
    if stage in (rows.DECODER, rows.CHAT) or len(text) > _DRAWN:
        return []
    if isinstance(cells := attempt(text_cells, side.prepared, text), Refusal):
        return []
    saved: list[SavedCell] = [
        (
            c.kind,
            _caption(side, c),
            [(s.token, s.id) for s in c.spans],
            [p.hex() for p in c.token_bytes],
        )
        for c in cells
    ]
    if stage != rows.POST_PROCESSOR:
        return saved

    def special(id_: int) -> SavedCell:
        return "token", "", [(side.tokens[id_], id_)], []

    before, after = side.prepared.special_ids_around
    return [*map(special, before), *saved, *map(special, after)]


def _caption(side: Side, cell: Cell) -> str:
    """A cell's text, and its token's where normalizing has made that another."""
    id_ = cell.spans[0].id if cell.kind == "token" and cell.text else None
    token = cell.text if id_ is None else side.bytes_by_id[id_].decode(errors="replace")
    return (
        cell.text if token.strip(" ") == cell.text.strip(" ") else f"{cell.text}→{token.strip(' ')}"
    )
