"""Make a pack, when the site is built. `reader` says what it holds."""

from array import array
from collections.abc import Iterable
from dataclasses import asdict, astuple
from itertools import accumulate, chain
from operator import itemgetter
from typing import Any

from splitbench.engine.models.bpe import BPE
from splitbench.engine.models.merging import NO_RANK, PairMerger
from splitbench.engine.models.unigram import Unigram
from splitbench.engine.pretrained import PretrainedTokenizer
from splitbench.errors import SplitbenchError
from splitbench.formats.pack.binary import Pack, differences, to_bytes
from splitbench.formats.pack.settings import settings_to_json


def can_pack(tokenizer: PretrainedTokenizer) -> bool:
    """Whether it came from a tokenizer.json and, if it is BPE, merges pairs of plain text."""
    model = tokenizer.pipeline.model
    if not tokenizer.pipeline.raw_added.matches_special:  # a recipe can't say so
        return False
    if isinstance(model, BPE):
        plain = not (model.prefix or model.suffix) and model.stand_ins_never_merge
        distinct_ids = len(set(model.ids.values())) == len(model.ids)
        if not (plain and distinct_ids and isinstance(model.merger, PairMerger)):
            return False
    return tokenizer.pipeline.recipe is not None and max(model.ids.values(), default=0) < NO_RANK


def write_pack(tokenizer: PretrainedTokenizer) -> bytes:
    """The pack of a tokenizer that `can_pack`."""
    pipeline, model, added = tokenizer.pipeline, tokenizer.pipeline.model, tokenizer.pipeline.added
    if not can_pack(tokenizer):
        raise SplitbenchError(f"{tokenizer.name} can't be packed; use its own file")
    numbers: dict[str, array[Any]] = {}
    ranks = made_by_merging(model) if isinstance(model, BPE) else {}
    if isinstance(model, Unigram):
        tokens = [*model.tokens().values()]
        numbers["scores"] = array("d", model.scores_by_id)
    else:
        tokens = [*dict.fromkeys(chain(ranks, sorted(model.ids, key=model.ids.__getitem__)))]
        numbers["id edges"] = differences(_run_edges(map(model.ids.__getitem__, tokens)))
    # An added token that the model has is named by its place; the others follow the tokens.
    extra = [token.content for token in added if token.content not in model.ids]
    place = {token: at for at, token in enumerate(tokens + extra)}
    numbers["added places"] = differences(place[token.content] for token in added)
    numbers["added ids"] = differences(token.id for token in added)
    header: dict[str, Any] = {
        "recipe": pipeline.recipe,
        "origin": astuple(tokenizer.provenance),
        "chat": asdict(tokenizer.chat),
        "warnings": tokenizer.warnings,
        "settings": settings_to_json(tokenizer.settings),
        "extra": extra,
        "added flags": [*zip(*(token[2:] for token in added), strict=True)],
    }
    if isinstance(model, BPE):
        header["word pattern"] = model.word_pattern
        numbers["ranks"] = differences(ranks.values())
        numbers["unmade places"] = differences(
            place[token] for token in tokens if len(token) > 1 and token not in ranks
        )
        moved = _out_of_order([model.ids[token] for token in ranks])
        numbers["moved places"] = differences(moved)
        numbers["moved to"] = array("i", moved.values())
    return to_bytes(Pack(header, tokens, numbers))


def _run_edges(ids: Iterable[int]) -> list[int]:
    """The start and the stop of each run of ids that count up by one."""
    edges: list[int] = []
    for id_ in ids:
        if edges and edges[-1] == id_:
            edges[-1] += 1
        else:
            edges += id_, id_ + 1
    return edges


def _out_of_order(ids: list[int]) -> dict[int, int]:
    """By place, the numbers that must stand in for some of `ids` so that all ascend."""
    ascending = [*accumulate(reversed(ids), lambda later, id_: min(id_, later - 1))][::-1]
    return {at: number for at, number in enumerate(ascending) if number != ids[at]}


def made_by_merging(model: BPE) -> dict[str, int]:
    """The tokens that their own text merges into, each with the rank of its last merge."""
    merger, ids = model.merger, model.ids
    assert isinstance(merger, PairMerger)
    made = _Watched(merger.made)
    probe, ranks = PairMerger(merger.rows, made), {}
    for token, id_ in ids.items():
        if len(token) > 1 and all(map(ids.__contains__, token)):
            merged = probe.merge_in_place([ids[char] for char in token])
            if merged[0] == id_:
                ranks[token] = made.last
    return dict(sorted(ranks.items(), key=itemgetter(1)))


class _Watched(list[int]):
    """A list that remembers which place was read last."""

    last = 0

    def __getitem__(self, at: Any) -> Any:
        self.last = at
        return super().__getitem__(at)
