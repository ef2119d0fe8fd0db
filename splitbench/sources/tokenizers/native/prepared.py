"""A tokenizer that counts through a library, for as long as that works."""

import os
from copy import copy
from functools import cached_property
from typing import Any
from weakref import WeakSet

from splitbench.engine.pipeline import SURROGATES, Pipeline
from splitbench.engine.prepared import PreparedPipeline
from splitbench.errors import SplitbenchError
from splitbench.sources.tokenizers.native.encoder import NativeEncoder, is_failure
from splitbench.sources.tokenizers.native.library import Library, Plan

_in_use: "WeakSet[PreparedNative]" = WeakSet()


class LibraryLost(BaseException):
    """A worker can't open the library. It is no Exception, which a job would take for its own."""


def give_up_libraries() -> bool:
    """Count with our own engine from now on, as a worker has failed. False if all did already."""
    if not (tokenizers := [*_in_use]):
        return False
    for tokenizer in tokenizers:
        tokenizer.give_up(f"{tokenizer.engine}, then python")
    return True


class PreparedNative(PreparedPipeline):
    """It travels to a worker as the tokenizer and a plan, and opens its library on first use."""

    def __init__(self, ours: PreparedPipeline, library: Library, plan: Plan) -> None:
        vars(self).update(vars(ours))
        self.engine, self.quick_characters = str(library), library.quick_characters
        self._library = type(library)
        self._plan: Plan | None = plan
        self._home = os.getpid(), id(self)
        pipeline = self._pipeline
        self._finds_only_special = pipeline.is_plain("") and all(t.special for t in pipeline.added)
        _in_use.add(self)

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "_counting"}

    def give_up(self, engine: str) -> None:
        self.engine, self._plan, self._counting = engine, None, self._pipeline
        _in_use.discard(self)

    @cached_property
    def _counting(self) -> Pipeline:
        """A copy that is good only for encoding and counting."""
        if self._plan is None:
            return self._pipeline
        native = copy(self._pipeline)
        try:
            if str(library := self._library()) == self.engine:  # It may be another machine's.
                native.encoder = NativeEncoder(self._pipeline, library, self._plan)
                return native
        except BaseException as error:
            if not is_failure(error):
                raise
        if self._home != (os.getpid(), id(self)):  # The signature is made at home.
            raise LibraryLost
        self.give_up("python")
        return self._pipeline

    def codes(self, text: str) -> list[int]:
        return self._ids(text, True)

    def ordinary_codes(self, text: str) -> list[int]:
        return self._ids(text, False)

    def count(self, text: str, *, match_special: bool = True) -> int:
        native = self._counting
        try:
            if text and not match_special and self._finds_only_special:
                return native.encoder.count(SURROGATES.apply(text))
            if text and native.is_plain(text):
                return native.encoder.count(text)
        except SplitbenchError:
            pass  # `encode_ids` words it
        return len(self._ids(text, match_special))

    def _ids(self, text: str, match_special: bool) -> list[int]:
        try:
            return self._counting.encode(text, match_special)
        except SplitbenchError:
            return self.tokenizer.encode_ids(text, match_special=match_special)
