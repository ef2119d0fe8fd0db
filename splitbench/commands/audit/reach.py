"""Which tokens their own text does not encode to, and which stage is the cause."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, islice, zip_longest

from splitbench.commands.audit.findings import CheckResult, Instance, quoted
from splitbench.commands.audit.tokens import Inventory
from splitbench.engine.added_tokens import AddedTokens
from splitbench.engine.normalizers.rewriters import ByteLevel, Prepend, PrependFirst
from splitbench.engine.pipeline import Pipeline
from splitbench.engine.pre_tokenizers.cutting import MARKER
from splitbench.engine.sentencepiece.normalizer import SentencePieceNormalizer
from splitbench.engine.stage import Stage, run_all
from splitbench.errors import SplitbenchError
from splitbench.metrics.scripts import whole_text

_SLICE = 250
_NEIGHBOURS_OF_A_CLASS = 4
_SPARE = "spare byte"
_CAUSES = {
    "added token": "an added token takes the text, or a part of it",
    "normalizer": "the normalizer changes the text",
    "split": "the text is split into pieces before tokens are looked for",
    "model": "other tokens are preferred for the text",
    "empty": "the token has no text",
    _SPARE: "a fallback byte's character has its own token, which is harmless",
}


class _Route:
    """A pipeline's stages, with or without the space that it puts before a text."""

    def __init__(self, pipeline: Pipeline, *, prefix: bool) -> None:
        self._pipeline = pipeline
        change = _for_one_piece if prefix else _without_prefix
        self._normalizers = [*chain(*map(change, pipeline.normalizers))]
        self._splitters = [*chain(*map(change, pipeline.pre_tokenizers))]

    def pieces(self, text: str) -> list[str]:
        return run_all([*self._normalizers, *self._splitters], text)

    def ids(self, text: str) -> list[int]:
        """No cache is filled, as no text comes twice. An added token is all that is returned."""
        pipeline = self._pipeline
        if added := _added_in(pipeline.raw_added, text):
            return added
        pieces = run_all(self._normalizers, text)
        if pieces and (added := _added_in(pipeline.normalized_added, pieces[0])):
            return added
        for stage in self._splitters:
            pieces = stage.run(pieces)
        try:
            return [id_ for piece in pieces for id_ in pipeline.model.encode(piece)]
        except SplitbenchError:  # there is no unknown token for some of it
            return []

    def cause(self, text: str) -> str:
        vocabulary = self._pipeline.vocabulary
        if vocabulary.added_ids.intersection(self.ids(text)) - {vocabulary.unknown_id}:
            return "added token"
        rewriters = (stage for stage in self._normalizers if not isinstance(stage, ByteLevel))
        normal = "".join(run_all(rewriters, text))
        if not normal or normal.replace(MARKER, " ").strip(" ") != text.strip(" "):
            return "normalizer"
        return "model" if len(self.pieces(text)) == 1 else "split"


def _added_in(tokens: AddedTokens, text: str) -> list[int]:
    if not tokens.may_occur_in(text):
        return []
    return [id_ for _, _, id_ in tokens.segments(text, True) if id_ is not None]


def _for_one_piece(stage: Stage) -> list[Stage]:
    if isinstance(stage, PrependFirst):
        return [Prepend(stage.name, stage.prefix, once=True)]
    return [stage]


def _without_prefix(stage: Stage) -> list[Stage]:
    if isinstance(stage, SentencePieceNormalizer):
        return [stage.without_dummy()]
    return [] if isinstance(stage, Prepend) or stage.name == "Prepend" else [stage]


class _Reach:
    def __init__(self, inventory: Inventory) -> None:
        self._inventory, pipeline = inventory, inventory.pipeline
        model = pipeline.model
        self._whole, self._bare = _Route(pipeline, prefix=True), _Route(pipeline, prefix=False)
        self._marks_words = model.kind == "WordPiece" or bool(model.prefix or model.suffix)
        self._has_context = self._marks_words or not pipeline.vocabulary.byte_level
        self._adds_space = self._whole.pieces("a") != self._bare.pieces("a")

    def _alone(self, text: str) -> tuple[_Route, str]:
        """A token that starts a word is written as that word, if the pipeline adds the space."""
        if self._marks_words:
            return self._whole, text.strip(" ")
        if self._adds_space and text.startswith(" ") and text != " ":
            return self._whole, text[1:]
        return self._bare, text

    def reaches(self, id_: int, text: str) -> bool:
        route, alone = self._alone(text)
        if route.ids(alone) == [id_]:
            return True
        if not self._marks_words and route is self._whole and self._bare.ids(text) == [id_]:
            return True
        for context in self._contexts(text) if self._has_context else ():
            with suppress(SplitbenchError):
                if id_ in self._inventory.pipeline.encode(context):
                    return True
        return False

    def _contexts(self, text: str) -> Iterator[str]:
        for other in (*self._neighbours, text.strip(" ")[:1]):
            yield from (other + text, text + other, other + text + other)

    @cached_property
    def _neighbours(self) -> list[str]:
        """Letters, digits and signs that join a word, but are the least apt to join a token."""
        texts = [*filter(None, map(whole_text, self._inventory.ordinary.values()))]
        uses = Counter("".join(texts))
        by_class: dict[str, list[str]] = defaultdict(list)
        singles = {char for text in texts if len(char := text.strip(" ")) == 1}
        for char in sorted(singles, key=lambda char: (uses[char], char)):
            by_class[unicodedata.category(char)[0]].append(char)
        joining = (filter(self._joins, by_class[name]) for name in "LNPS")
        return [char for chars in joining for char in islice(chars, _NEIGHBOURS_OF_A_CLASS)]

    def _joins(self, char: str) -> bool:
        return self._whole.cause(char * 2) == "model"

    def cause(self, id_: int, text: str) -> str:
        route, alone = self._alone(text)
        if id_ in self._inventory.fallbacks:
            return _SPARE
        if not text:
            return "empty"
        marks_starts = self._marks_words and not self._inventory.pipeline.model.suffix
        if marks_starts and not text.startswith(" ") and self._neighbours:
            alone = self._neighbours[0] + alone  # It continues a word.
        return route.cause(alone)

    def instance(self, id_: int, text: str, cause: str) -> Instance:
        route, alone = self._alone(text)
        ids = route.ids(alone)
        tokens = quoted(*map(self._inventory.shown, ids))
        if len(ids) == 1:
            tokens += f", id {ids[0]}"
        return Instance(self._inventory.shown(id_), f"{cause}: {tokens}", id_)


def unreachable(inventory: Inventory) -> Generator[float, None, CheckResult]:
    """A token that occurs only inside or between words is also tried between neighbours."""
    reach, size = _Reach(inventory), len(inventory.ordinary)
    by_cause: dict[str, list[tuple[int, str, str]]] = {cause: [] for cause in _CAUSES}
    work = 0
    for done, (id_, data) in enumerate(inventory.ordinary.items()):
        if (text := whole_text(data)) is not None and not reach.reaches(id_, text):
            cause = reach.cause(id_, text)
            by_cause[cause].append((id_, text, cause))
            work += _SLICE // 10
        if (work := work + 1) >= _SLICE:
            work = 0
            yield done / size
    groups = sorted(filter(None, by_cause.values()), key=len, reverse=True)
    if not (count := sum(map(len, groups))):
        return CheckResult(0, "ok")
    causes = [(len(group), _CAUSES[group[0][2]]) for group in groups]
    detail = " ".join(f"For {size:,} of them, {cause}." for size, cause in causes)
    if len(causes) == 1:
        detail = f"The cause is that {causes[0][1]}."
    instances = (reach.instance(*one) for one in _in_turn(groups))
    if count == len(by_cause[_SPARE]):
        return CheckResult(count, "harmless", detail, instances)
    # Sound vocabularies have the other causes, and SentencePiece leaves a few of this one. But
    # training a byte-level BPE gives each token its merges.
    lacks_merges = by_cause["model"] and inventory.vocabulary.byte_level
    return CheckResult(count, "fault" if lacks_merges else "note", detail, instances)


def _in_turn(groups: Sequence[list[tuple[int, str, str]]]) -> Iterator[tuple[int, str, str]]:
    """So that a few examples show every cause."""
    return filter(None, chain.from_iterable(zip_longest(*groups)))
