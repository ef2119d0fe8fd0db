"""The site's quick form of a tokenizer.json. It is internal, and rebuilt with each wheel.

A pack is MAGIC, a JSON header, the tokens joined into one string, an array of numbers and a CRC.

BPE needs no merge list. A token can only ever be made by the merge that ends the merging of its
own text, so ranking tokens by that merge gives the same result as ranking pairs. The tokens are
stored in that order, followed by those that merging never makes.
"""

import json
import struct
from array import array
from binascii import crc32
from collections.abc import Iterable, Sequence
from dataclasses import astuple
from functools import cached_property
from itertools import accumulate, chain, count, islice, pairwise
from operator import itemgetter
from typing import Any

from splitbench.engine.added import AddedToken
from splitbench.engine.bpe import BPE
from splitbench.engine.merging import Merger, PairMerger
from splitbench.engine.model import Model
from splitbench.engine.pipeline import Pipeline
from splitbench.engine.pretrained import Origin, PretrainedTokenizer
from splitbench.engine.unigram import Unigram
from splitbench.errors import SplitbenchError
from splitbench.formats import tokenizer_json, tokenizer_json_models
from splitbench.formats.spec import Spec

MAGIC = b"splitbench pack\n"
_UNREADABLE = "it is a damaged pack, or one from another version"
_SIZES = struct.Struct("<II")
_BLOCK = 1 << 16
_MARKER = "▁"  # three bytes in most tokens of some vocabularies, so it is stored as one


def can_pack(tokenizer: PretrainedTokenizer) -> bool:
    """Whether it came from a tokenizer.json and, if it is BPE, merges pairs of plain text."""
    model = tokenizer.pipeline.model
    if isinstance(model, BPE):
        plain = not (model.prefix or model.suffix) and model.stand_ins_never_merge
        if not (plain and isinstance(model.merger, PairMerger) and _distinct_ids(model)):
            return False
    return tokenizer.pipeline.recipe is not None and max(model.ids.values(), default=0) < 2**31


def _distinct_ids(model: Model) -> bool:
    return len(set(model.ids.values())) == len(model.ids)


def write_pack(tokenizer: PretrainedTokenizer) -> bytes:
    """The pack of a tokenizer that `can_pack`."""
    pipeline, model = tokenizer.pipeline, tokenizer.pipeline.model
    if pipeline.recipe is None or not can_pack(tokenizer):
        raise SplitbenchError(f"{tokenizer.name} can't be packed; use its own file")
    numbers: array[Any]
    ranks = _made_by_merging(model) if isinstance(model, BPE) else {}
    if isinstance(model, Unigram):
        tokens, numbers = [*model.tokens().values()], array("d", model.scores_by_id)
    else:
        tokens = [*dict.fromkeys(chain(ranks, sorted(model.ids, key=model.ids.__getitem__)))]
        numbers = _differences(map(model.ids.__getitem__, tokens)) + _differences(ranks.values())
    used = {_MARKER, *"".join(tokens)}
    separator, marker = islice((char for char in map(chr, count()) if char not in used), 2)
    # An added token that the model has is named by its place; the others follow the tokens.
    extra = [token.content for token in pipeline.added if token.content not in model.ids]
    place = {token: at for at, token in enumerate(tokens + extra)}
    header = {
        "recipe": {**pipeline.recipe, "added_tokens": [token[2:] for token in pipeline.added]},
        "added": [*_differences(place[token.content] for token in pipeline.added)],
        "extra": extra,
        "origin": astuple(tokenizer.origin),
        "spare": separator + marker,
        "ids_rank": isinstance(model, BPE) and _ids_can_rank(model, ranks),
        "word_pattern": model.word_pattern if isinstance(model, BPE) else None,
    }
    head = json.dumps(header).encode()
    blob = separator.join(tokens).replace(_MARKER, marker).encode()
    body = b"".join([MAGIC, _SIZES.pack(len(head), len(blob)), head, blob, _by_planes(numbers)])
    return body + _checksum(body)


def _ids_can_rank(model: BPE, ranks: dict[str, int]) -> bool:
    """Whether merging by ids is the same as by `ranks`, and pieces are looked up whole anyway."""
    in_order = [*map(model.ids.__getitem__, ranks)]
    unmade = (token for token in model.ids if len(token) > 1 and token not in ranks)
    by_ids = Merger(model.ids).merge_text
    return (
        model.whole_pieces
        and in_order == sorted(in_order)
        and all(by_ids(token) != [token] for token in unmade)
    )


def _checksum(body: bytes | memoryview) -> bytes:
    return crc32(body).to_bytes(4)


def _differences(numbers: Iterable[int]) -> "array[int]":
    """Small and much alike, so they compress well."""
    return array("i", [later - earlier for earlier, later in pairwise(chain([0], numbers))])


def _by_planes(numbers: "array[Any]") -> bytes:
    """All the first bytes of the numbers, then all the second, which compresses better."""
    data = numbers.tobytes()
    return b"".join(data[plane :: numbers.itemsize] for plane in range(numbers.itemsize))


def _from_planes(planes: bytes, width: int) -> memoryview:
    data, size = bytearray(len(planes)), len(planes) // width
    for plane in range(width):
        data[plane::width] = planes[plane * size : (plane + 1) * size]
    return memoryview(data)


def _made_by_merging(model: BPE) -> dict[str, int]:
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


def read_pack(data: bytes) -> tuple[Pipeline, Origin]:
    """The tokenizer that `write_pack` was given."""
    # Nothing below checks the tokens against their ranks, so damage would give wrong ids.
    if _checksum(memoryview(data)[:-4]) != data[-4:]:
        raise SplitbenchError(_UNREADABLE)
    try:
        head_size, blob_size = _SIZES.unpack_from(data, len(MAGIC))
        start = len(MAGIC) + _SIZES.size + head_size
        header = json.loads(data[start - head_size : start])
        tokens = _read_tokens(data[start : start + blob_size], *header["spare"])
        spec = Spec(header["recipe"], "")
        model = _read_model(spec.child("model"), tokens, data[start + blob_size : -4], header)
        named = tokens + header["extra"]
        spec.fields["added_tokens"] = [
            dict(zip(AddedToken._fields[1:], [named[at], *flags], strict=True))
            for at, flags in zip(
                accumulate(header["added"]), spec.fields["added_tokens"], strict=True
            )
        ]
        return tokenizer_json.assemble(spec, model), Origin(*header["origin"])
    except (struct.error, ValueError, TypeError, LookupError) as error:
        raise SplitbenchError(_UNREADABLE) from error


def _read_tokens(blob: bytes, separator: str, marker: str) -> list[str]:
    """A block at a time: one emoji would make a string of them all take four bytes a character."""
    tokens: list[str] = []
    start = 0
    while start <= len(blob):
        end = blob.find(separator.encode(), start + _BLOCK)
        end = len(blob) if end < 0 else end
        tokens += blob[start:end].decode().replace(marker, _MARKER).split(separator)
        start = end + len(separator.encode())
    return tokens


def _read_model(spec: Spec, tokens: list[str], planes: bytes, header: dict[str, Any]) -> Model:
    kind = spec.get("type", str)
    if kind == "Unigram":
        return tokenizer_json_models.unigram_with(
            spec, tokens, [*_from_planes(planes, 8).cast("d")]
        )
    differences = _from_planes(planes, 4).cast("i")
    ids = dict(zip(tokens, accumulate(differences[: len(tokens)]), strict=True))
    if kind != "BPE":
        return tokenizer_json_models.read_model(Spec({**spec.fields, "vocab": ids}, spec.path))
    rank_differences = array("i", differences[len(tokens) :].tobytes())
    if header["ids_rank"]:
        model = tokenizer_json_models.bpe_with(spec, ids, _MergerByIds(ids, rank_differences))
    else:
        ranks = dict(zip(tokens, accumulate(rank_differences), strict=False))
        model = tokenizer_json_models.bpe_with(spec, ids, Merger(ranks))
        model.shortcuts = model.shortcuts or ranks
    model.word_pattern = header["word_pattern"]
    return model


class _MergerByIds(Merger):
    """Where ids ascend as ranks do, one table serves as both. The file's ranks wait until asked."""

    def __init__(self, ids: dict[str, int], rank_differences: Sequence[int]) -> None:
        super().__init__(ids)
        self._rank_differences = rank_differences

    @cached_property
    def _listed(self) -> dict[str, int]:
        return dict(zip(self.ranks, accumulate(self._rank_differences), strict=False))

    def rank(self, token: str) -> int | None:
        return self._listed.get(token)
