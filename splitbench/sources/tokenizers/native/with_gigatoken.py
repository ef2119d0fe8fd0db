"""gigatoken, for a BPE of bytes or one that falls back on them.

It is given a tokenizer.json of our making, with no normalizer and no added token. Each token has
only the merge that ends the merging of its own text: `formats.pack.reader` says why no other can
matter. For Llama 3 that is under half of the merges.
"""

import json
import re
from collections.abc import Container, Iterable
from itertools import count
from typing import Any

from splitbench.engine.byte_alphabet import ALPHABET, BYTE_TOKENS
from splitbench.engine.models.bpe import BPE
from splitbench.engine.models.merging import Merger, PairMerger
from splitbench.engine.pipeline import Pipeline
from splitbench.engine.plain_text.encoder import Encoder
from splitbench.engine.unicode.charset import CharSet
from splitbench.engine.unicode.tables import charset
from splitbench.formats.pack.writer import made_by_merging
from splitbench.sources.tokenizers.native.gigatoken_splits import last_splits
from splitbench.sources.tokenizers.native.library import Library, Opened, Plan, UnfitError

# Its tables are as long as the highest id, and its cache packs an id into 24 bits.
_MOST_IDS = 1 << 22
# GPT-NeoX and its heirs have no token for these bytes, which no text has either.
_NOT_IN_UTF8 = frozenset(ALPHABET[0xC0:0xC2] + ALPHABET[0xF5:])
_LIKE_A_BYTE = re.compile("<0x..>")


class Gigatoken(Library):
    name = "gigatoken"
    worth_loading = 25
    lifetime_tokens = 20_000_000
    quick_characters = 3000
    fears_giants = False  # It merges a piece of a megabyte in a quarter of a second.

    def plan(self, pipeline: Pipeline) -> Plan:
        model, encoder = pipeline.model, pipeline.encoder
        if not self.version.startswith("0.10."):
            raise UnfitError("only its release 0.10 has been compared")
        if not isinstance(model, BPE) or type(encoder) is not Encoder:
            raise UnfitError("it runs only BPE that keeps spaces, from merges or ranks")
        if model.prefix or model.suffix:
            raise UnfitError("it can't mark the start or end of a word")
        if len(ids := {*model.ids.values()}) < len(model.ids) or max(ids, default=0) >= _MOST_IDS:
            raise UnfitError("it needs a small id of its own for each token")
        our_stages, file = (_of_bytes if encoder.back else _of_characters)(model, encoder)
        return Plan(our_stages, json.dumps(file, ensure_ascii=False, separators=(",", ":")))

    def open(self, pipeline: Pipeline, plan: Plan) -> Opened:
        # The other ways to load take a name, and may download it. Only batches start threads.
        encode = self.module.Tokenizer.from_json(plan.tables).backend.encode
        encode("a")  # It imports numpy now, which may fail.
        return Opened(lambda text: encode(text).tolist(), lambda text: len(encode(text)))

    @property
    def doubtful(self) -> CharSet:
        """What came after Unicode 9.0, less the emoji and other symbols, which the trial covers.

        llama.cpp does not take U+017F for an s, and Unicode 17 took U+0295 out of the lower case.
        """
        return ~(charset("form_known") | charset("So")) | CharSet.of("\u017f\u0295")


def _of_bytes(model: BPE, encoder: Encoder) -> tuple[int, dict[str, Any]]:
    missing = [char for char in ALPHABET if char not in model.ids]
    if not _NOT_IN_UTF8.issuperset(missing):
        raise UnfitError("it needs a token for each of the 256 bytes")
    splits, pre_tokenizer = last_splits(encoder.front)
    tokens = [*filter(frozenset(ALPHABET).issuperset, model.ids)]
    merges = _last_merges(model, {*tokens})
    # The library looks up each piece in what is left.
    kept = (t for t in tokens if len(t) == 1 or t in merges or model.takes_whole(t))
    tables = _model(model, filter(None, kept), merges)
    tables["ignore_merges"] = True
    tables["vocab"] |= dict(zip(missing, count(max(model.ids.values()) + 1)))
    return len(encoder.front) - splits, {"model": tables, "pre_tokenizer": pre_tokenizer}


def _of_characters(model: BPE, encoder: Encoder) -> tuple[int, dict[str, Any]]:
    if not (model.byte_fallback and all(token in model.ids for token in BYTE_TOKENS)):
        raise UnfitError("it needs a token for each of the 256 bytes")
    if model.ignore_merges:
        raise UnfitError("it looks up only pieces of bytes")
    merges = _last_merges(model, model.ids)
    if not model.stand_ins_never_merge or any(map(_LIKE_A_BYTE.fullmatch, merges)):
        raise UnfitError("it would confuse a byte's token with its spelling")
    kept = [*(token for token in model.ids if len(token) == 1 or token in merges), *BYTE_TOKENS]
    # Our cutter changes no id, and the library has its own.
    has_cutter = bool(encoder.front) and encoder.front[-1].name == "Words"
    file = {"model": _model(model, kept, merges) | {"byte_fallback": True}}
    return len(encoder.front) - has_cutter, file


def _model(model: BPE, tokens: Iterable[str], merges: dict[str, int]) -> dict[str, Any]:
    pairs = [(token[:cut], token[cut:]) for token, cut in merges.items()]
    return {"type": "BPE", "vocab": {token: model.ids[token] for token in tokens}, "merges": pairs}


def _last_merges(model: BPE, tokens: Container[str]) -> dict[str, int]:
    """By rank, those that their own text merges into, each with the length of its left half."""
    merger = model.merger
    if isinstance(merger, PairMerger):
        rows = ((left, merger.rows[id_]) for left, id_ in model.ids.items())
        cuts = {rank: len(left) for left, row in rows for rank in row.values()}
        return {t: cuts[rank] for t, rank in made_by_merging(model).items() if t in tokens}
    ranks, merges = {token: rank for token, rank in merger.ranks.items() if len(token) > 1}, {}
    if len({*ranks.values()}) < len(ranks):
        raise UnfitError("it needs a rank of its own for each merge")
    merge = Merger(ranks).merge_text
    for token in sorted(ranks, key=ranks.__getitem__):
        if token in tokens:
            rank = ranks.pop(token)
            if len(halves := merge(token)) == 2:
                merges[token] = len(halves[0])
            ranks[token] = rank
    return merges
