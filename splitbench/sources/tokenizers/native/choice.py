"""Which engine counts for a tokenizer."""

from copy import copy
from math import inf

from splitbench.engine.prepared import PreparedPipeline
from splitbench.errors import Remedy, SplitbenchError
from splitbench.sources.tokenizers.native.library import UnfitError
from splitbench.sources.tokenizers.native.prepared import PreparedNative, checked
from splitbench.sources.tokenizers.native.with_tiktoken import Tiktoken
from splitbench.sources.tokenizers.native.with_tokenizers import HuggingFaceTokenizers
from splitbench.tokenizer import Prepared

ENGINES = ("auto", "python", "native")
# `tokenizers` 1.0 encodes quicker than tiktoken, but takes up to fifteen times as long to load.
_LIBRARIES = (Tiktoken, HuggingFaceTokenizers)


def with_engine(tokenizer: Prepared, engine: str, text_bytes: float = inf) -> Prepared:
    """The tokenizer, counting with that engine and saying so in a signature.

    `auto` takes a library that is quicker, and `native` any; both only if it gives the same ids.
    """
    check_engine(engine)
    if type(tokenizer) is not PreparedPipeline:
        if engine == "native" and not isinstance(tokenizer, PreparedNative):
            raise _refusal(tokenizer, "It is not a pretrained tokenizer.")
        return tokenizer
    reasons = []
    for kind in () if engine == "python" else _LIBRARIES:
        try:
            if engine == "native" or (text_bytes >= kind.worth_loading_bytes and kind().is_quicker):
                return checked(tokenizer, kind())
        except UnfitError as error:
            reasons.append(f"Not {kind.name}: {error}.")
    if engine == "native":
        raise _refusal(tokenizer, " ".join(reasons))
    tokenizer = copy(tokenizer)
    tokenizer.engine = "python"
    return tokenizer


def check_engine(engine: str) -> None:
    if engine not in ENGINES:
        raise SplitbenchError(f"The engine must be auto, python or native, not {engine!r:.60}.")


def _refusal(tokenizer: Prepared, reasons: str) -> SplitbenchError:
    return SplitbenchError(f"{tokenizer.name} has no native engine.", reasons, Remedy.ENGINE)
