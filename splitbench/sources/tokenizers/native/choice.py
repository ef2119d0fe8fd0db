"""Choose the engine that counts for a tokenizer. A library's trial is held once, and cached."""

from collections.abc import Callable
from copy import copy
from math import inf

from splitbench.engine.pipeline import Pipeline
from splitbench.engine.prepared import PreparedPipeline
from splitbench.errors import Remedy, SplitbenchError
from splitbench.sources.store import Store, reading_code
from splitbench.sources.tokenizers.native.library import Library, Plan, UnfitError
from splitbench.sources.tokenizers.native.prepared import PreparedNative
from splitbench.sources.tokenizers.native.trial import FailedError, tried_plan
from splitbench.sources.tokenizers.native.with_gigatoken import Gigatoken
from splitbench.sources.tokenizers.native.with_sentencepiece import SentencePiece, model_file
from splitbench.sources.tokenizers.native.with_tiktoken import Tiktoken
from splitbench.sources.tokenizers.native.with_tokenizers import HuggingFaceTokenizers
from splitbench.tokenizer import Prepared, text_sha256

ENGINES = ("auto", "python", "native")
# `tokenizers` 1.0 encodes quicker than tiktoken, but takes up to fifteen times as long to load.
_LIBRARIES = (Gigatoken, Tiktoken, HuggingFaceTokenizers)
_STORED_BYTES = 128 * 2**20

Trial = Callable[[Pipeline, Library], Plan]


def with_engine(
    tokenizer: Prepared, engine: str, text_bytes: float = inf, trial: Trial = tried_plan
) -> Prepared:
    """The tokenizer, counting with that engine and saying so in a signature.

    `auto` takes a library that is quicker, and `native` any; both only if it gives the same ids.
    """
    if type(tokenizer) is not PreparedPipeline:
        if engine == "native" and not isinstance(tokenizer, PreparedNative):
            raise _refusal(tokenizer, "It is not a pretrained tokenizer.")
        return tokenizer
    reasons, bytes_a_token = [], text_bytes / max(1, tokenizer.vocabulary.size)
    kinds = (SentencePiece,) if model_file(tokenizer.tokenizer.pipeline) else _LIBRARIES
    for kind in () if engine == "python" else kinds:
        may_try = engine == "native" or text_bytes >= kind.worth_a_trial_bytes
        try:
            if engine == "native" or (bytes_a_token >= kind.worth_loading and kind().is_quicker):
                return _checked(tokenizer, kind(), trial if may_try else None)
        except UnfitError as error:
            reasons.append(f"Not {kind.name}: {error}.")
    if engine == "native":
        raise _refusal(tokenizer, " ".join(reasons))
    tokenizer = copy(tokenizer)
    tokenizer.engine = "python"
    return tokenizer


def _refusal(tokenizer: Prepared, reasons: str) -> SplitbenchError:
    return SplitbenchError(f"{tokenizer.name} has no native engine.", reasons, Remedy.ENGINE)


def _checked(ours: PreparedPipeline, library: Library, trial: Trial | None) -> PreparedNative:
    """Raises UnfitError."""
    if not (identity := ours.identity()):
        raise UnfitError("a class of your own may encode in its own way")
    pipeline, store = ours.tokenizer.pipeline, Store("engines")
    # A folder's settings may change the stages, and a pack has no list of merges.
    stages = [stage.name for stage in (*pipeline.normalizers, *pipeline.pre_tokenizers)]
    merger = type(getattr(pipeline.model, "merger", None))
    form = [stages, len(pipeline.early_normalizers), pipeline.recipe, merger]
    key = [reading_code(), identity, text_sha256(ascii(form)), str(library)]
    if (answer := store.get(key)) is None:
        if trial is None:
            raise UnfitError("it has had no trial yet")
        try:
            answer = {"plan": trial(pipeline, library)}
        except FailedError:
            raise
        except UnfitError as error:
            answer = {"reason": str(error)}
        store.put(key, answer)
        store.trim(_STORED_BYTES)
    if "reason" in answer:
        raise UnfitError(answer["reason"])
    return PreparedNative(ours, library, Plan(*answer["plan"]))
