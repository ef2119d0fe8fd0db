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

from splitbench.engine.added import AddedToken
from splitbench.engine.bpe import BPE
from splitbench.engine.head_start import HeadStart
from splitbench.engine.merging import Merger
from splitbench.engine.model import Model
from splitbench.engine.pipeline import Pipeline
from splitbench.engine.pretrained import Origin
from splitbench.errors import SplitbenchError
from splitbench.formats import tokenizer_json, tokenizer_json_models
from splitbench.formats.pack_layout import Pack, from_bytes
from splitbench.formats.spec import Spec


def read_pack(data: bytes) -> tuple[Pipeline, Origin]:
    """The tokenizer that `write_pack` was given."""
    try:
        pack = from_bytes(data)
        spec, origin = Spec(pack.header["recipe"], ""), Origin(*pack.header["origin"])
        model, added = _model(spec.child("model"), pack), _added_tokens(pack)
        del pack  # a browser's memory never shrinks, so what follows should reuse this
        return tokenizer_json.assemble(spec, model, added), origin
    except (ValueError, TypeError, LookupError) as error:
        raise SplitbenchError("it is a damaged pack, or one from another version") from error


def _added_tokens(pack: Pack) -> list[AddedToken]:
    tokens, extra = pack.tokens, pack.header["extra"]
    places = accumulate(pack.numbers["added places"])
    contents = [tokens[at] if at < len(tokens) else extra[at - len(tokens)] for at in places]
    ids = accumulate(pack.numbers["added ids"])
    return [*starmap(AddedToken, zip(ids, contents, *pack.header["added flags"], strict=True))]


def _model(spec: Spec, pack: Pack) -> Model:
    kind = spec.get("type", str)
    if kind == "Unigram":
        return tokenizer_json_models.unigram_with(spec, pack.tokens, [*pack.numbers["scores"]])
    edges = [*accumulate(pack.numbers["id edges"])]
    runs = chain.from_iterable(map(range, edges[::2], edges[1::2]))
    ids = dict(zip(pack.tokens, runs, strict=True))
    if kind == "BPE":
        return _bpe(spec, pack, ids)
    return tokenizer_json_models.read_model(Spec({**spec.fields, "vocab": ids}, spec.path))


def _bpe(spec: Spec, pack: Pack, order: dict[str, int]) -> BPE:
    """`order` comes as the table of ids, and is turned into the one to merge by."""
    tokens, numbers = pack.tokens, pack.numbers
    exceptions = {tokens[at]: order.pop(tokens[at]) for at in accumulate(numbers["unmade places"])}
    for at, number in zip(accumulate(numbers["moved places"]), numbers["moved to"], strict=True):
        exceptions[tokens[at]], order[tokens[at]] = order[tokens[at]], number
    ids = _Ids(order, exceptions) if exceptions else order
    model = tokenizer_json_models.bpe_with(spec, ids, _MergerByIds(order, numbers["ranks"]))
    model.shortcuts = ids if model.whole_pieces else order
    model.word_pattern = pack.header["word pattern"]
    if "early places" in numbers:
        early = [tokens[at] for at in accumulate(numbers["early places"])]
        model.head_start = HeadStart(order, early)
    return model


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
