"""The files that a training writes."""

from collections.abc import Mapping
from hashlib import sha256

from splitbench.engine.byte_alphabet import ALPHABET, unspell
from splitbench.engine.models.bpe import BPE
from splitbench.engine.pipeline import Pipeline
from splitbench.engine.pre_tokenizers.splitters import Split
from splitbench.formats import ranks
from splitbench.formats.byte_bpe import TOKENIZER, json_file
from splitbench.formats.folder.config import CONFIG
from splitbench.formats.patterns import for_tiktoken
from splitbench.sources.tokenizers.folder import TRAINING_RECORD
from splitbench.sources.tokenizers.native.library import UnfitError
from splitbench.sources.tokenizers.native.with_tiktoken import longer_tokens

RANKS = "tokenizer.tiktoken"
NAMES = (TOKENIZER, CONFIG, RANKS, ranks.SETTINGS, TRAINING_RECORD)


def hashes(files: Mapping[str, bytes]) -> dict[str, str]:
    """What a result records of its files, so that a later training can tell them from a user's."""
    return {name: sha256(data).hexdigest() for name, data in files.items()}


def tiktoken_files(pipeline: Pipeline) -> dict[str, bytes]:
    """A rank file and its other arguments. Raises UnfitError unless they give the same ids."""
    model, (split, *rest) = pipeline.model, pipeline.pre_tokenizers or (None,)
    assert isinstance(model, BPE)
    if pipeline.normalizers:
        raise UnfitError("it has no normalizer")
    if (
        not isinstance(split, Split)
        or len(rest) != 1
        or split.joins
        or split.removes > split.invert
    ):
        raise UnfitError("it splits text with one pattern, and does nothing else to it")
    if not (pattern := for_tiktoken(split.pattern, keep_gaps=not split.removes)):
        raise UnfitError("its regular expressions may read the pattern another way")
    if not all(char in model.ids for char in ALPHABET):
        raise UnfitError("it needs a token for each of the 256 bytes")
    added = {token.content: token.id for token in pipeline.added}
    if any(token.lstrip or token.rstrip or token.single_word for token in pipeline.added):
        raise UnfitError("its special tokens can't depend on the text beside them")
    if len(set(model.ids.values())) < len(model.ids):
        raise UnfitError("it needs an id of its own for each token")
    ordered = sorted(added)
    if any(map(str.startswith, ordered[1:], ordered)):
        raise UnfitError("it may find the shorter of two special tokens that begin alike")
    made, whole = longer_tokens(model)
    if (ids := [model.ids[token] for token in made]) != sorted(ids):
        raise UnfitError("it merges in the order of the ids")
    tokens = (*ALPHABET, *made, *(token for token in whole if token not in added))
    data = ranks.write({unspell(token): model.ids[token] for token in tokens})
    settings = {"sha256": sha256(data).hexdigest(), "pat_str": pattern, "special_tokens": added}
    return {RANKS: data, ranks.SETTINGS: json_file(settings)}
