"""The site's quick form of a tokenizer.json. It is internal, and rebuilt with each wheel.

A pack is MAGIC, then a JSON header, the tokens joined into one string, and an array of numbers.

BPE needs no merge list. A token can only ever be made by the merge that ends the merging of its
own text, so ranking tokens by that merge gives the same result as ranking pairs. The tokens are
stored in that order, followed by those that merging never makes.
"""

import json
import struct
from array import array
from collections.abc import Sequence
from dataclasses import astuple
from itertools import accumulate, chain, count, pairwise
from typing import Any

from splitbench.engine.bpe import BPE
from splitbench.engine.merging import Merger
from splitbench.engine.model import Model
from splitbench.engine.pipeline import Pipeline
from splitbench.engine.pretrained import Origin, PretrainedTokenizer
from splitbench.engine.unigram import Unigram
from splitbench.errors import SplitbenchError
from splitbench.formats import tokenizer_json, tokenizer_json_models
from splitbench.formats.spec import Spec

MAGIC = b"splitbench pack\n"
_SIZES = struct.Struct("<II")


def can_pack(tokenizer: PretrainedTokenizer) -> bool:
    """Whether it came from a tokenizer.json and, if it is BPE, merges nothing but plain text."""
    model = tokenizer.pipeline.model
    if isinstance(model, BPE) and (model.prefix or model.suffix or not model.stand_ins_never_merge):
        return False
    return tokenizer.pipeline.recipe is not None


def write_pack(tokenizer: PretrainedTokenizer) -> bytes:
    """The pack of a tokenizer that `can_pack`."""
    pipeline = tokenizer.pipeline
    if pipeline.recipe is None or not can_pack(tokenizer):
        raise SplitbenchError(f"{tokenizer.name} can't be packed; use its own file")
    model, recipe = pipeline.model, {**pipeline.recipe}
    recipe["added_tokens"] = [token[1:] for token in pipeline.added]
    header: dict[str, Any] = {"recipe": recipe, "origin": astuple(tokenizer.origin)}
    numbers: array[Any]
    if isinstance(model, Unigram):
        tokens, numbers = [*model.tokens().values()], array("d", model.scores_by_id)
    else:
        ranked = _made_by_merging(model) if isinstance(model, BPE) else []
        tokens = [*dict.fromkeys(chain(ranked, sorted(model.ids, key=model.ids.__getitem__)))]
        ids = [0, *map(model.ids.__getitem__, tokens)]
        numbers = array("i", [later - earlier for earlier, later in pairwise(ids)])
        header["ranked"] = len(ranked)
    used = set("".join(tokens))
    header["separator"] = next(char for char in map(chr, count()) if char not in used)
    head, blob = json.dumps(header).encode(), header["separator"].join(tokens).encode()
    return b"".join([MAGIC, _SIZES.pack(len(head), len(blob)), head, blob, numbers.tobytes()])


def _made_by_merging(model: BPE) -> list[str]:
    """The tokens that their own text merges into, in the order of their last merges."""
    merger = model.merger
    merges_of: dict[str, list[tuple[int, str]]] = {}
    for key, rank in merger.ranks.items():
        left, right = key.split(merger.separator)
        merges_of.setdefault(left + right, []).append((rank, key))
    ranks: dict[str, int] = {}
    for token, merges in merges_of.items():
        if len(merges) > 1:  # which of them ends it? Hide them all, and see where merging stops.
            hidden = _Without(merger.ranks, {key for _, key in merges})
            ending = merger.separator.join(Merger(hidden, merger.separator).merge_text(token))
            ranks.update((token, rank) for rank, key in merges if key == ending)
        elif merger.merge_text(token) == [token]:
            ranks[token] = merges[0][0]
    return sorted(ranks, key=ranks.__getitem__)


class _Without(dict[str, int]):
    """A view of a table of ranks that lacks some keys."""

    def __init__(self, ranks: dict[str, int], hidden: set[str]) -> None:
        self._ranks = ranks
        self._hidden = hidden

    def get(self, key: str, default: Any = None) -> Any:
        return default if key in self._hidden else self._ranks.get(key, default)


def read_pack(data: bytes) -> tuple[Pipeline, Origin]:
    """The tokenizer that `write_pack` was given."""
    try:
        head_size, blob_size = _SIZES.unpack_from(data, len(MAGIC))
        start = len(MAGIC) + _SIZES.size
        view = memoryview(data)[start + head_size :]
        header = json.loads(data[start : start + head_size])
        recipe = header["recipe"]
        fields = ("content", "special", "normalized", "single_word", "lstrip", "rstrip")
        recipe["added_tokens"] = [dict(zip(fields, t, strict=True)) for t in recipe["added_tokens"]]
        spec = Spec(recipe, "")
        tokens = str(view[:blob_size], "utf-8").split(header["separator"])
        model = _read_model(spec.child("model"), tokens, view[blob_size:], header.get("ranked"))
        return tokenizer_json.assemble(spec, model), Origin(*header["origin"])
    except (struct.error, ValueError, TypeError, LookupError) as error:
        raise SplitbenchError("it is a damaged pack, or one from another version") from error


def _read_model(spec: Spec, tokens: list[str], numbers: memoryview, ranked: int) -> Model:
    kind = spec.get("type", str)
    if kind == "Unigram":
        return tokenizer_json_models.unigram_with(spec, tokens, [*numbers.cast("d")])
    numbered: Sequence[int] = [*accumulate(numbers.cast("i"))]
    ids = dict(zip(tokens, numbered, strict=True))
    if kind != "BPE":
        return tokenizer_json_models.read_model(Spec({**spec.fields, "vocab": ids}, spec.path))
    # Ids that already ascend serve as ranks, which saves an int object for each token.
    order = [*numbered[:ranked]]
    ranks = dict(zip(tokens, order if order == sorted(order) else range(ranked), strict=False))
    model = tokenizer_json_models.bpe_with(spec, ids, Merger(ranks))
    model.shortcuts = model.shortcuts or ranks
    return model
