"""The search for texts on which two tokenizers differ."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from splitbench.chat.messages import Chat
from splitbench.commands.diff.derived import Rivals
from splitbench.commands.diff.examples import Examples
from splitbench.commands.diff.pair import CUT, REFUSED, Pair
from splitbench.commands.diff.probes import spread
from splitbench.commands.diff.rows import Tried
from splitbench.commands.diff.side import Refusal, agree, attempt
from splitbench.sources.texts.documents import Dataset, Diagnostics, Document, LongText

_Shares = Generator[float, None, None]  # It yields the share that is done.

_ENOUGH = 200  # texts of one sort that are cut differently: more of that sort would add nothing
_PAUSE = 500
_SLICE = 16_384
_SUSPECTS = 150
_RIVALRIES = 30_000


@dataclass
class _Tally:
    """A `Tried` row while it is counted."""

    what: str
    count: int = 0
    differing: int = 0
    complete: bool = True


class Search:
    """Each method tries texts of one sort, and adds to `examples` and `tried`. `refused`
    counts those on which both fail."""

    def __init__(self, pair: Pair) -> None:
        self._pair = pair
        self.examples = Examples(pair)
        self._tallies: list[_Tally] = []
        self.refused = 0

    def _tally(self, what: str) -> _Tally:
        self._tallies.append(_Tally(what))
        return self._tallies[-1]

    def texts(self, what: str, texts: Iterable[str], expected: int = 0) -> _Shares:
        """An empty text is a pause. A sort whose number is `expected` gets more patience."""
        tally, pair, cut = self._tally(what), self._pair, 0
        enough = _ENOUGH * (5 if expected else 1)
        for at, text in enumerate(texts):
            done = min(at / expected, 1) if expected else 0
            if not (text and at % _PAUSE):
                yield done
            if not (text and pair.can_compare(text)):
                continue
            if (difference := pair.check(text)) == REFUSED:
                self.refused += 1
                continue
            tally.count += 1
            if not difference:
                continue
            tally.differing += 1
            cut += difference == CUT
            if difference == CUT or tally.differing - cut <= _ENOUGH:
                yield from _at(done, self.examples.adding(text, difference, what))
            if cut == enough:
                tally.complete = False
                return

    def rivals(self, suspects: Sequence[bytes], rivals: Rivals) -> _Shares:
        """For each token that the files treat differently, texts until one shows it."""
        tally, pair = self._tally("changed tokens among their rivals"), self._pair
        chosen = spread(suspects, _SUSPECTS)
        tally.complete = len(chosen) == len(suspects)
        for at, token in enumerate(chosen):
            yield at / len(chosen)
            share = (_RIVALRIES - tally.count) // (len(chosen) - at)
            for text in filter(pair.can_compare, rivals.probes(token, share)):
                tally.count += 1
                if not tally.count % _PAUSE:
                    yield at / len(chosen)
                if pair.check(text) == CUT:
                    tally.differing += 1
                    yield from _at(at / len(chosen), self.examples.adding(text, CUT, tally.what))
                    break

    def around(self) -> None:
        first, second = ([*map(list, s.prepared.special_ids_around)] for s in self._pair.sides)
        tally = self._tally("a text with special tokens added")
        tally.count, tally.differing = 1, int(first != second)
        if first != second:
            self.examples.add_around("a")

    def unreached(self, ids: Iterable[int]) -> None:
        """A model can write a token that no text is cut into. `ids` stand for different tokens."""
        a, b = self._pair.sides
        if any(tally.differing for tally in self._tallies):
            return
        tally = self._tally("changed ids, decoded alone")
        for id_ in spread(sorted({*ids} & a.tokens.keys() & b.tokens.keys()), _ENOUGH):
            tally.count += 1
            if len(set(texts := [side.prepared.text_of([id_]) for side in (a, b)])) > 1:
                tally.differing += 1
                self.examples.add_decoded(id_, texts)

    def chats(self, chats: Iterable[Chat]) -> _Shares:
        tally = self._tally("chats")
        for chat in chats:
            yield from self._chat(chat, tally)

    def _chat(self, chat: Chat, tally: _Tally, place: str = "") -> _Shares:
        prompts = [attempt(side.chat.render, chat) for side in self._pair.sides]
        yield 0
        if all(isinstance(prompt, Refusal) for prompt in prompts):
            return
        tally.count += 1
        if agree(*prompts):
            tally.differing += yield from self._long_text([prompts[0]], tally.what, place)
        else:
            tally.differing += 1
            self.examples.add_chat(chat, prompts, place)

    def corpus(self, dataset: Dataset) -> _Shares:
        """Every document, to its end or its first difference."""
        tally, read = self._tally("documents of the corpus"), 0
        for part in dataset.parts():
            diagnostics = Diagnostics()
            for document in part.read(diagnostics):
                steps = self._document(document, tally)
                yield from _at(read / dataset.size if dataset.size else 0, steps)
            dataset.diagnostics.update(diagnostics)
            read += part.size

    def _document(self, document: Document, tally: _Tally) -> _Shares:
        own = _Tally(tally.what)
        for content in document.contents:
            if isinstance(content, Chat) and self._pair.compares_chats:
                yield from self._chat(content, own, str(document.place))
        for text in document.texts():
            chunks = text.chunks() if isinstance(text, LongText) else [text]
            own.differing += yield from self._long_text(chunks, own.what, str(document.place))
        tally.count += 1
        tally.differing += bool(own.differing)

    def _long_text(
        self, chunks: Iterable[str], source: str, place: str
    ) -> Generator[float, None, bool]:
        """Whether they differ on it."""
        differs = False
        for text in chain.from_iterable(map(self._pair.comparable, _slices(chunks))):
            yield 0
            if (difference := self._pair.check(text)) == REFUSED:
                self.refused += 1
            elif difference:
                differs = True
                yield from _at(0, self.examples.adding(text, difference, source, place))
                if difference == CUT:
                    break
        return differs

    def tried(self) -> list[Tried]:
        return [Tried(**vars(tally)) for tally in self._tallies if tally.count]


def _slices(chunks: Iterable[str]) -> Iterator[str]:
    """A text in parts that are quick to encode. Each repeats the end of the one before."""
    overlap, pending = _SLICE // 64, ""
    for chunk in chunks:
        pending, start = pending + chunk, 0
        while len(pending) - start > _SLICE:
            yield pending[start : start + _SLICE]
            start += _SLICE - overlap
        pending = pending[start:]
    if pending:
        yield pending


def _at(done: float, steps: Iterable[object]) -> _Shares:
    for _ in steps:
        yield done
