"""The texts on which two tokenizers differ: shrunk, folded where alike, and made into rows."""

import json
from collections import Counter, defaultdict
from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from os.path import commonprefix
from typing import Any

from splitbench.chat.messages import Chat
from splitbench.engine import unicode
from splitbench.commands.diff import result as results
from splitbench.commands.diff.pair import CUT, Pair
from splitbench.commands.diff.result import Drawing, SavedCell
from splitbench.commands.diff.shrink import shrinking
from splitbench.commands.diff.side import Refusal, Side, attempt
from splitbench.metrics.cells import Cell, text_cells

_KEPT = 10  # for each stage
_SHRUNK = 12  # for each stage and source
_TRACED = 200  # characters: a longer text is shortened before a stage is blamed
_DRAWN = 300
_ORDER = (*results.STAGES, results.UNKNOWN_STAGE)
_CLASSES = ("Lu", "L", "N", "M", "P", "Z", "C")


@dataclass
class _Example:
    """It stands for `count` of the texts that were tried. `given` is what the two made of it."""

    text: str
    place: str | None = None  # in the corpus
    minimal: bool = True
    count: int = 1
    given: dict[str, Any] = field(default_factory=dict)


class Examples:
    def __init__(self, pair: Pair) -> None:
        self._pair = pair
        self._found: dict[str, dict[object, _Example]] = defaultdict(dict)
        self._shrunk: Counter[tuple[str, str]] = Counter()
        self._long: Counter[tuple[str, str]] = Counter()

    def adding(
        self, text: str, found: str, source: str, place: str = ""
    ) -> Generator[None, None, None]:
        """A text for which `Pair.check` has `found` something."""
        pair = self._pair
        if len(text) > _TRACED:
            self._long[found, source] += 1
            if self._long[found, source] > 4 * _SHRUNK:
                return
            text, _ = yield from shrinking(
                text, lambda part: pair.can_compare(part) and pair.check(part) == found, _TRACED
            )
            if len(text) > _TRACED:  # it needs its length, and so will the next, at the same cost
                self._long[found, source] += 4 * _SHRUNK
        stage = pair.blame(text) if found == CUT else found
        if known := next((e for e in self._found[stage].values() if e.text in text), None):
            known.count += 1
        elif self._shrunk[stage, source] < _SHRUNK:
            self._shrunk[stage, source] += 1
            allowed = _ORDER[: _ORDER.index(stage) + 1] if found == CUT else (stage,)
            text, minimal = yield from shrinking(text, lambda part: pair.stage(part) in allowed)
            stage = pair.stage(text) or stage
            self._keep(stage, _likeness(pair, text, stage), _Example(text, place or None, minimal))

    def add_around(self, text: str) -> None:
        """A text, for two tokenizers that put different ids around it."""
        given = {"what": "with special tokens added"}
        for key, side, ids in zip("ab", self._pair.sides, self._pair.codes(text), strict=True):
            before, after = side.prepared.special_ids_around
            given |= _outcome(key, ids if isinstance(ids, Refusal) else [*before, *ids, *after])
        self._keep(results.AROUND, text, _Example(text, given=given))

    def add_decoded(self, id_: int, texts: list[str]) -> None:
        """An id that the two decode to different `texts`, though no text that was tried gave it."""
        given = _outcome("a", [id_]) | _outcome("b", [id_])
        given |= {"what": f"id {id_} decoded alone", "output_a": texts[0], "output_b": texts[1]}
        self._keep(results.DECODER, id_, _Example(texts[0], given=given))

    def add_chat(self, chat: Chat, prompts: list[Any], place: str) -> None:
        """Chats fold into the first whose prompts part in the same way."""
        asked = {key: value for key, value in vars(chat).items() if value and key != "date"}
        given: dict[str, Any] = {"what": f"rendered on {chat.date}"}
        for key, side, prompt in zip("ab", self._pair.sides, prompts, strict=True):
            refused = isinstance(prompt, Refusal)
            given |= _outcome(key, prompt if refused else attempt(side.prepared.codes, prompt))
            given[f"output_{key}"] = None if refused else prompt
        texts = [given["output_a"], given["output_b"]]
        start = 0 if None in texts else len(commonprefix(texts))  # noqa: RUF071 (no paths)
        parting = tuple(text and text[start : start + 1] for text in texts)
        example = _Example(json.dumps(asked, ensure_ascii=False), place or None, given=given)
        self._keep(results.CHAT, texts.index(None) if None in texts else parting, example)

    def _keep(self, stage: str, likeness: object, example: _Example) -> None:
        if known := self._found[stage].get(likeness):
            known.count += 1
        else:
            self._found[stage][likeness] = example

    def rows(self) -> Iterator[tuple[dict[str, Any], Drawing]]:
        """By stage, and in each first the examples that stand for most."""
        for stage in _ORDER:
            found = [*self._found[stage].values()]
            ranked = found if stage == results.CHAT else sorted(found, key=lambda e: -e.count)
            for example in ranked[:_KEPT]:
                row = {"kind": results.EXAMPLE, "stage": stage, "text": example.text}
                row |= dict.fromkeys(("what", "output_a", "output_b"))  # type: ignore[arg-type]
                row |= example.given or self._given(example.text, stage)
                told = {key: vars(example)[key] for key in ("count", "minimal", "place")}
                drawn = stage not in (results.DECODER, results.CHAT) and len(example.text) <= _DRAWN
                sides = self._pair.sides
                yield row | told, [_cells(s, example.text, stage) if drawn else [] for s in sides]

    def _given(self, text: str, stage: str) -> dict[str, Any]:
        first, second = self._pair.codes(text)
        given = _outcome("a", first) | _outcome("b", second)
        if stage == results.DECODER:
            *texts, skipping = self._pair.decoded(first)
            given["what"] = "decoded with special tokens skipped" if skipping else "decoded"
            for key, decoded in zip("ab", texts, strict=True):
                refused = isinstance(decoded, Refusal)
                given[f"{'error' if refused else 'output'}_{key}"] = (
                    decoded.reason if refused else str(decoded)
                )
        return given


def _outcome(key: str, codes: Any) -> dict[str, Any]:
    if isinstance(codes, Refusal):
        return {f"ids_{key}": [], f"error_{key}": codes.reason}
    plain = [code if isinstance(code, int) else str(code) for code in codes]
    return {f"ids_{key}": plain, f"error_{key}": None}


def _likeness(pair: Pair, text: str, stage: str) -> object:
    """Equal for examples that show the same thing."""
    if stage == results.IDS:
        return None
    if stage not in (results.MODEL, results.DECODER):
        return tuple(kind for kind, _ in groupby(map(_kind, text)))
    first, second = pair.codes(text)
    if stage == results.DECODER:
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
    if stage != results.AROUND:
        return saved
    before, after = (
        [("token", "", [(side.tokens[id_], id_)], list[str]()) for id_ in ids]
        for ids in side.prepared.special_ids_around
    )
    return [*before, *saved, *after]


def _caption(side: Side, cell: Cell) -> str:
    """A cell's text, and its token's where normalizing has made that another."""
    id_ = cell.spans[0].id if cell.kind == "token" and cell.text else None
    token = cell.text if id_ is None else side.bytes_by_id[id_].decode(errors="replace")
    return (
        cell.text if token.strip(" ") == cell.text.strip(" ") else f"{cell.text}→{token.strip(' ')}"
    )
