"""Choose the engine that counts for a tokenizer, and check that a library gives the same ids."""

from collections.abc import Iterator
from copy import copy
from functools import cached_property
from math import inf
from typing import Any

from splitbench.engine.pipeline import Pipeline
from splitbench.engine.prepared import PreparedPipeline
from splitbench.engine.unicode.charset import CharSet
from splitbench.engine.unicode.tables import charset
from splitbench.errors import Remedy, SplitbenchError
from splitbench.sources.store import Store, reading_code
from splitbench.sources.tokenizers.native.library import Library, UnfitError
from splitbench.sources.tokenizers.native.with_tiktoken import Tiktoken
from splitbench.sources.tokenizers.native.with_tokenizers import HuggingFaceTokenizers
from splitbench.tokenizer import Prepared, text_sha256

ENGINES = ("auto", "python", "native")
# `tokenizers` 1.0 encodes quicker than tiktoken, but takes up to fifteen times as long to load.
_LIBRARIES = (Tiktoken, HuggingFaceTokenizers)
_BLOCK = 16_384
_PROBE = (
    "It's 12345.678, isn't it?  THEY'LL\t\tgo\r\n\r\n    if (a_b >= c):  \n\n\n  x/y\n/ ſ'ſ \x1c "
)


def with_engine(tokenizer: Prepared, engine: str, text_bytes: float = inf) -> Prepared:
    """The tokenizer, counting with that engine and saying so in a signature.

    `auto` takes a library that is quicker, and `native` any; both only if it gives the same ids.
    """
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


def _refusal(tokenizer: Prepared, reasons: str) -> SplitbenchError:
    return SplitbenchError(f"{tokenizer.name} has no native engine.", reasons, Remedy.ENGINE)


class PreparedNative(PreparedPipeline):
    """It travels to a worker as the tokenizer and a plan, and opens its library on first use."""

    def __init__(self, ours: PreparedPipeline, library: Library, plan: Any) -> None:
        vars(self).update(vars(ours))
        self.engine = str(library)
        self._library, self._plan = type(library), plan

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "_native"}

    @cached_property
    def _native(self) -> Pipeline:
        try:
            library = self._library()
        except UnfitError:  # a worker on another machine
            return self._pipeline
        same = str(library) == self.engine
        return _with_library(self._pipeline, library, self._plan) if same else self._pipeline

    def codes(self, text: str) -> list[int]:
        return self._ids(text, True)

    def ordinary_codes(self, text: str) -> list[int]:
        return self._ids(text, False)

    def count(self, text: str, *, match_special: bool = True) -> int:
        return len(self._ids(text, match_special))

    def _ids(self, text: str, match_special: bool) -> list[int]:
        try:
            return self._native.encode(text, match_special)
        except BaseException as error:
            if not _is_failure(error):
                raise
        return self.tokenizer.encode_ids(text, match_special=match_special)


def checked(ours: PreparedPipeline, library: Library) -> PreparedNative:
    """Raises UnfitError. The answer is worked out once for each vocabulary, and cached."""
    if not (identity := ours.identity()):
        raise UnfitError("a class of your own may encode in its own way")
    pipeline, store = ours.tokenizer.pipeline, Store("engines")
    # A folder's settings may change the stages, and a pack has no list of merges.
    stages = [stage.name for stage in (*pipeline.normalizers, *pipeline.pre_tokenizers)]
    form = [stages, pipeline.recipe, type(getattr(pipeline.model, "merger", None))]
    key = [reading_code(), identity, text_sha256(ascii(form)), str(library)]
    if (answer := store.get(key)) is None:
        try:
            answer = {"plan": _plan(pipeline, library)}
        except UnfitError as error:
            answer = {"reason": str(error)}
        store.put(key, answer)
        store.trim(32 * 2**20)
    if "reason" in answer:
        raise UnfitError(answer["reason"])
    return PreparedNative(ours, library, answer["plan"])


def _plan(pipeline: Pipeline, library: Library) -> Any:
    """The library's own conditions, and then a trial for what they could not foresee."""
    if pipeline.first_piece_probe():
        raise UnfitError("it can't be told which piece is the first of a text")
    plan = library.plan(pipeline)
    try:
        encode = library.open(pipeline, plan)
        for text in _trial_texts():
            if encode(text) != pipeline.encoder.encode(text, []):
                raise UnfitError("it gave other ids in a trial")
    except BaseException as error:
        if isinstance(error, UnfitError) or not _is_failure(error):
            raise
        raise UnfitError(f"it failed in a trial: {str(error)!r:.120}") from None
    finally:
        pipeline.clear_cache()
    return plan


def _trial_texts() -> Iterator[str]:
    """The characters of Unicode 9.0 in a word and out of one, but few of those that are alike."""
    yield from (_PROBE[start:] for start in range(len(_PROBE)))
    known = charset("form_known") - charset("Cs")
    alike = CharSet.union(map(charset, ("Han", "Hangul", "Tangut", "Co")))
    chars = [
        chr(code)
        for some, step in ((known - alike, 1), (known & alike, 256))
        for first, last in some.ranges()
        for code in range(first, last + 1, step)
    ]
    for start in range(0, len(chars), 100):
        yield " ".join(f"A{char}b 1{char}." for char in chars[start : start + 100])


def _is_failure(error: BaseException) -> bool:
    """A panic in Rust is no Exception, and its class can't be imported."""
    return isinstance(error, Exception) or type(error).__name__ == "PanicException"


def _has_giant_piece(text: str) -> bool:
    """On these a library may overflow its stack or, in older releases, take quadratic time."""
    blocks = (text[end - _BLOCK : end] for end in range(_BLOCK, len(text) + 1, _BLOCK))
    return any(block.isspace() or not (" " in block or "\n" in block) for block in blocks)


class _NativeEncoder:
    def __init__(self, pipeline: Pipeline, library: Library, plan: Any) -> None:
        self._ours, self._theirs = pipeline.encoder, library.open(pipeline, plan)
        self._may_differ_on = library.may_differ_on

    def encode(self, text: str, ids: list[int]) -> list[int]:
        if (len(text) >= _BLOCK and _has_giant_piece(text)) or self._may_differ_on(text):
            return self._ours.encode(text, ids)
        ids += self._theirs(text)
        return ids


def _with_library(pipeline: Pipeline, library: Library, plan: Any) -> Pipeline:
    """A copy that is good only for `encode`."""
    native = copy(pipeline)
    native.encoder = _NativeEncoder(pipeline, library, plan)  # type: ignore[assignment]
    return native
