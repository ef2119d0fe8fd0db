"""Read a pack: the site's quick form of a tokenizer.json. It is internal, and made for one wheel.

BPE needs no merge list. A token can only ever be made by the merge that ends the merging of its
own text, so ranking tokens by that merge gives the same result as ranking pairs. The tokens are
stored in that order, followed by those that merging never makes. Ids nearly always ascend in the
same order, so they serve as ranks, and the pack lists the exceptions.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, chain, repeat, starmap
from typing import Any

from splitbench.chat.templates import ChatFormat
from splitbench.engine.added_tokens import AddedToken
from splitbench.engine.models.base import Model
from splitbench.engine.models.bpe import BPE, Precomputed
from splitbench.engine.models.merging import Merger
from splitbench.engine.pipeline import Pipeline
from splitbench.engine.pretrained import Provenance
from splitbench.errors import SplitbenchError
from splitbench.formats.json_object import JsonObject
from splitbench.formats.pack.binary import Pack, from_bytes
from splitbench.formats.pack.settings import settings_from_json
from splitbench.formats.tokenizer_json.models import bpe_with, read_model, unigram_with
from splitbench.formats.tokenizer_json.reader import assemble
from splitbench.model_settings import ModelSettings


def read_pack(data: bytes) -> tuple[Pipeline, Provenance, ChatFormat, Sequence[str], ModelSettings]:
    """The tokenizer that `write_pack` was given."""
    try:
        pack = from_bytes(data)
        spec, provenance = JsonObject(pack.header["recipe"], ""), Provenance(*pack.header["origin"])
        model, added = _model(spec.child("model"), pack), _added_tokens(pack)
        chat, warnings = ChatFormat(**pack.header.get("chat", {})), pack.header.get("warnings", ())
        settings = settings_from_json(pack.header.get("settings", {}))
        del pack  # a browser's memory never shrinks, so what follows should reuse this
        return assemble(spec, model, added), provenance, chat, warnings, settings
    except (ValueError, TypeError, LookupError) as error:
        raise SplitbenchError("it is a damaged pack, or one from another version") from error


def _added_tokens(pack: Pack) -> list[AddedToken]:
    tokens, extra = pack.tokens, pack.header["extra"]
    places = accumulate(pack.numbers["added places"])
    contents = [tokens[at] if at < len(tokens) else extra[at - len(tokens)] for at in places]
    ids = accumulate(pack.numbers["added ids"])
    return [*starmap(AddedToken, zip(ids, contents, *pack.header["added flags"], strict=True))]


def _model(spec: JsonObject, pack: Pack) -> Model:
    kind = spec.get("type", str)
    if kind == "Unigram":
        return unigram_with(spec, pack.tokens, [*pack.numbers["scores"]])
    edges = [*accumulate(pack.numbers["id edges"])]
    runs = chain.from_iterable(map(range, edges[::2], edges[1::2]))
    ids = dict(zip(pack.tokens, runs, strict=True))
    if kind == "BPE":
        return _bpe(spec, pack, ids)
    return read_model(JsonObject({**spec.fields, "vocab": ids}, spec.path))


def _bpe(spec: JsonObject, pack: Pack, order: dict[str, int]) -> BPE:
    """`order` comes as the table of ids, and is turned into the one to merge by."""
    tokens, numbers = pack.tokens, pack.numbers
    exceptions = {tokens[at]: order.pop(tokens[at]) for at in accumulate(numbers["unmade places"])}
    for at, number in zip(accumulate(numbers["moved places"]), numbers["moved to"], strict=True):
        exceptions[tokens[at]], order[tokens[at]] = order[tokens[at]], number
    ids = _Ids(order, exceptions) if exceptions else order
    precomputed = Precomputed(order, frozenset(exceptions), pack.header["word pattern"])
    merger = _MergerByIds(order, numbers["ranks"])
    return bpe_with(spec, ids, merger, precomputed)


class _Ids(Mapping[str, int]):
    """The ids, from the table to merge by: a second one would take a tenth more memory."""

    def __init__(self, order: dict[str, int], exceptions: dict[str, int]) -> None:
        self._order = order
        self._exceptions = exceptions
        self._unmade = [token for token in exceptions if token not in order]

    def __getitem__(self, token: str) -> int:
        return self._exceptions[token] if token in self._exceptions else self._order[token]

    def __contains__(self, token: object) -> bool:
        return token in self._order or token in self._exceptions

    def __iter__(self) -> Iterator[str]:
        return chain(self._order, self._unmade)

    def __len__(self) -> int:
        return len(self._order) + len(self._unmade)

    def values(self) -> Any:
        """As the inherited one, without a call for each token."""
        return [*map(self._exceptions.get, self, chain(self._order.values(), repeat(None)))]


class _MergerByIds(Merger):
    """Merges by numbers that only ascend as ranks do. The file's own ranks wait until asked for."""

    def __init__(self, order: dict[str, int], rank_differences: Sequence[int]) -> None:
        super().__init__(order)
        self._rank_differences = rank_differences

    @cached_property
    def _listed(self) -> dict[str, int]:
        return dict(zip(self.ranks, accumulate(self._rank_differences), strict=False))

    def rank(self, token: str) -> int | None:
        return self._listed.get(token)
