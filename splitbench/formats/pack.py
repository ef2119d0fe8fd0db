"""Read a pack: the site's quick form of a tokenizer.json. It is internal, and made for one wheel.

BPE needs no merge list. A token can only ever be made by the merge that ends the merging of its
own text, so ranking tokens by that merge gives the same result as ranking pairs. The tokens are
stored in that order, followed by those that merging never makes. Ids nearly always ascend in the
same order, so they serve as ranks, and the pack lists the exceptions.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, starmap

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
        spec = Spec(pack.header["recipe"], "")
        added = _added_tokens(pack)
        pipeline = tokenizer_json.assemble(spec, _model(spec.child("model"), pack), added)
        return pipeline, Origin(*pack.header["origin"])
    except (ValueError, TypeError, LookupError) as error:
        raise SplitbenchError("it is a damaged pack, or one from another version") from error


def _added_tokens(pack: Pack) -> list[AddedToken]:
    named = pack.tokens + pack.header["extra"]
    contents = map(named.__getitem__, accumulate(pack.numbers["added places"]))
    ids = accumulate(pack.numbers["added ids"])
    return [*starmap(AddedToken, zip(ids, contents, *pack.header["added flags"], strict=True))]


def _model(spec: Spec, pack: Pack) -> Model:
    kind = spec.get("type", str)
    if kind == "Unigram":
        return tokenizer_json_models.unigram_with(spec, pack.tokens, [*pack.numbers["scores"]])
    ids = dict(zip(pack.tokens, accumulate(pack.numbers["ids"]), strict=True))
    if kind == "BPE":
        return _bpe(spec, pack, ids)
    return tokenizer_json_models.read_model(Spec({**spec.fields, "vocab": ids}, spec.path))


def _bpe(spec: Spec, pack: Pack, ids: dict[str, int]) -> BPE:
    tokens, numbers = pack.tokens, pack.numbers
    unmade = [token for token in tokens[len(numbers["ranks"]) :] if len(token) > 1]
    # A copy is many times quicker to make than a new table, and shares the ints.
    order = ids.copy() if unmade or numbers["moved to"] else ids
    for token in unmade:
        del order[token]
    for at, number in zip(accumulate(numbers["moved places"]), numbers["moved to"], strict=True):
        order[tokens[at]] = number
    model = tokenizer_json_models.bpe_with(spec, ids, _MergerByIds(order, numbers["ranks"]))
    model.shortcuts = model.shortcuts or order
    model.word_pattern = pack.header["word pattern"]
    if "early places" in numbers:
        early = [tokens[at] for at in accumulate(numbers["early places"])]
        model.head_start = HeadStart(order, early)
    return model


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
