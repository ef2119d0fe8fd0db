"""Text from another source than the corpus: the user's own, or else the built-in parallel text."""

from collections import defaultdict
from collections.abc import Collection, Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import PurePath
from typing import NamedTuple

from splitbench.commands.train.copies import Copies
from splitbench.commands.train.held_out import HeldOut, lines
from splitbench.commands.train.languages import is_named
from splitbench.commands.train.measured_text import MeasuredText, Place, Placed, batched
from splitbench.commands.train.reader import CorpusPart, CorpusReader
from splitbench.document.figures import size
from splitbench.document.grouping import grouped, listing
from splitbench.errors import SplitbenchError
from splitbench.sources.texts.corpora.base import Corpus
from splitbench.sources.texts.corpora.opening import or_short_sample
from splitbench.sources.texts.corpora.short_sample import ShortSampleCorpus
from splitbench.sources.texts.documents import Dataset, Diagnostics
from splitbench.sources.texts.languages import language
from splitbench.steps import finish

_GIVEN = "eval"
# A shorter line, such as `import os`, is in both texts by chance, and belongs in both.
_SHORTEST_COPY = 50


class EvalSources(NamedTuple):
    """The user's `parts` and `named` corpora are pooled. The `built_in` ones fill the gaps."""

    parts: Sequence[CorpusPart] = ()
    named: Sequence[Corpus] = ()
    built_in: Sequence[Corpus] = ()


class EvalText(NamedTuple):
    """`origin` is its entry among a signature's corpora."""

    name: str
    text: MeasuredText
    origin: dict[str, str]


@dataclass(eq=False)
class _Pool:
    """Some text in one language, by the line, with the name, source and credit of each part."""

    sample: HeldOut = field(default_factory=lambda: HeldOut(1, keeps_copies=True))
    origins: set[tuple[str, str, str]] = field(default_factory=set)

    def add(self, place: Place, chunks: Iterable[str]) -> Generator[None, None, None]:
        for at, line in enumerate(lines(chunks)):
            self.sample.takes(line, place, at)
            yield

    @property
    def name(self) -> str:
        return ", ".join(sorted({name for name, _, _ in self.origins}))

    def lines(self) -> list[str]:
        return [line for _, line in self.sample.documents()]


_Watched = tuple[_Pool, Copies]


class EvalTexts:
    """`read` them, `look` at all of the corpus, and then `choose` one for each language."""

    def __init__(self, sources: EvalSources) -> None:
        self._sources = sources
        self._own: dict[str, _Pool] = defaultdict(_Pool)
        self._named: dict[str, _Pool] = {}
        self._built_in: dict[str, _Pool] = {}
        self._copies = Copies()
        self._copies_of_built_in: dict[str, Copies] = {}
        self._stand_in: dict[str, list[str]] = {}  # by language, why it has no UDHR
        self._refused: dict[str, list[str]] = defaultdict(list)  # the languages, by a text's name
        self.notes: list[str] = []
        self.diagnostics = Diagnostics()

    def read(self, languages: Iterable[str]) -> Generator[None, None, None]:
        """The corpus's `languages` are those that are known before it is read."""
        reader = CorpusReader(self._sources.parts)
        origin = cache(_origin)
        with naming_the_eval():
            for text in reader.texts():
                pool = self._own[text.language]
                pool.origins.add(origin(text.part.dataset, text.place.file))
                yield from pool.add(text.place, text.chunks())
        self.diagnostics.update(reader.diagnostics)
        for pool in self._own.values():
            self._copies.watch(pool.lines())
            yield
        for key in sorted({*languages}):
            self._expect(key, self._copies)
            yield

    def look(self, key: str, text: str) -> None:
        """At some of the corpus, which is in this language."""
        if key not in self._copies_of_built_in:
            # It is only looked for in its own language, or the order of the rows would count.
            self._expect(key, Copies())
        for copies in {self._copies, self._copies_of_built_in[key]}:
            copies.look(text)

    def choose(self, trained: Collection[str]) -> dict[str, EvalText]:
        """By language. Text that the corpus has too is from no other source, and is left out."""
        own, chosen = _paired(self._own, trained), {}
        for key in sorted({*trained, *own}):
            copies = self._copies_of_built_in.get(key, self._copies)
            asked = [(pool, self._copies) for pool in own.get(key, ())]
            asked += [(self._named[key], copies)] if key in self._named else []
            if not (pools := self._unseen(key, asked)):
                self.notes += self._stand_in.get(key, ())
                if key in self._built_in:
                    pools = self._unseen(key, [(self._built_in[key], copies)])
            if pools:
                chosen[key] = self._without_copies(key, pools)
        self.notes += (
            f"{name} is no other source for {listing(names)}: the corpus has it too."
            for name, names in self._refused.items()
        )
        self.notes += (
            f"{corpus.name} has none of the corpus's languages, which go by the names of files."
            for corpus in self._sources.named
            if not any(map(corpus.has, trained))
        )
        return chosen

    def _expect(self, key: str, copies: Copies) -> None:
        self._copies_of_built_in[key] = copies
        built_in = [or_short_sample(corpus, [key]) for corpus in self._sources.built_in]
        for corpus in built_in:
            if isinstance(corpus, ShortSampleCorpus):
                self._stand_in[key] = corpus.notes
        for pools, corpora in ((self._named, self._sources.named), (self._built_in, built_in)):
            if holders := [corpus for corpus in corpora if corpus.has(key)]:
                pools[key] = _pool_of(holders, key)
                copies.watch(pools[key].lines())

    def _unseen(self, key: str, pools: Iterable[_Watched]) -> list[_Watched]:
        unseen = []
        for pool, copies in pools:
            if copies.has_most(pool.lines()):
                self._refused[pool.name].append(language(key).name)
            else:
                unseen.append((pool, copies))
        return unseen

    def _without_copies(self, key: str, pools: Sequence[_Watched]) -> EvalText:
        whole = _Pool(origins={origin for pool, _ in pools for origin in pool.origins})
        left_out = 0
        for pool, copies in pools:
            for place, line in pool.sample.documents():
                if len(line) >= _SHORTEST_COPY and copies.has(line):
                    left_out += len(line.encode())
                else:
                    whole.sample.takes(line, place, place.line)
        if left_out:
            self.notes.append(
                f"{size(left_out)} of {whole.name} in {language(key).name} is in the corpus too, "
                "and is left out of the figures."
            )
        origin = {
            "name": f"{whole.name} ({key})",
            "source": ", ".join(sorted({source for _, source, _ in whole.origins})),
            "sha256": whole.sample.fingerprint(),
            "credit": " ".join(sorted({credit for _, _, credit in whole.origins if credit})),
        }
        return EvalText(whole.name, batched(_rejoined(whole.sample.documents())), origin)


@contextmanager
def naming_the_eval() -> Iterator[None]:
    """Or a refusal would seem to be of the corpus."""
    try:
        yield
    except SplitbenchError as error:
        raise SplitbenchError("In the text to measure on:", error.message) from None


def _pool_of(corpora: Iterable[Corpus], key: str) -> _Pool:
    pool = _Pool()
    for corpus in corpora:
        pool.origins.add((corpus.name, corpus.source, corpus.credit or ""))
        for at, document in enumerate(corpus.sample(key).documents):
            finish(pool.add(Place(corpus.name, at), [document]))
    return pool


def _origin(dataset: Dataset, file: str) -> tuple[str, str, str]:
    """A file goes by the name of the path that was given for it."""
    paths = [*map(PurePath, dataset.names)]
    holders = [path for path in paths if PurePath(file).is_relative_to(path)]
    name = listing(sorted(path.name or str(path) for path in holders or paths)) if paths else _GIVEN
    return name, ", ".join(sorted(dataset.names)) or "the given texts", ""


def _paired(own: dict[str, _Pool], trained: Collection[str]) -> dict[str, list[_Pool]]:
    """A corpus in one language takes as its own the texts that do not say otherwise.

    So corpus.txt goes with test.txt or with hindi.txt, and so does hindi.txt with test.txt.
    """
    if len(trained) != 1:
        return {key: [pool] for key, pool in own.items()}
    (only,) = trained
    named = [key for key in own if is_named(key)]
    joins = {key: key not in named or (named == [key] and not is_named(only)) for key in own}
    by_language = grouped(own, lambda key: only if joins[key] else key)
    return {key: [own[one] for one in keys] for key, keys in by_language.items()}


def _rejoined(placed: Iterable[Placed]) -> Iterator[Placed]:
    """Each document is encoded whole, as by a survey or by `count`."""
    for parts in grouped(placed, lambda one: one[0][:3]).values():
        yield parts[0][0], "".join(line for _, line in parts)
