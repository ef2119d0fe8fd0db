"""Check that a library gives a tokenizer's ids, for what its own conditions could not foresee."""

from collections.abc import Iterator
from itertools import product

from splitbench.engine.pipeline import Pipeline
from splitbench.engine.pre_tokenizers.cutting import MARKER
from splitbench.engine.stage import run_all
from splitbench.engine.unicode.charset import CharSet
from splitbench.engine.unicode.tables import charset
from splitbench.sources.tokenizers.native.encoder import is_failure
from splitbench.sources.tokenizers.native.library import Library, Plan, UnfitError

_PROBE = (
    "It's 12345.678, isn't it?  THEY'LL\t\tgo\r\n\r\n    if (a_b >= c):  \n\n\n  x/y\n/ ſ'ſ \x1c "
)


class FailedError(UnfitError):
    """The library broke down. That may be mended, so it is not remembered."""


def tried_plan(pipeline: Pipeline, library: Library) -> Plan:
    """Raises UnfitError."""
    plan = library.plan(pipeline)
    ours, doubtful = pipeline.encoder, library.doubtful
    before = ours.front[: plan.our_stages]
    try:
        encode = library.open(pipeline, plan).encode
        for text in _trial_texts(pipeline, doubtful):
            theirs = [id_ for piece in run_all(before, text) for id_ in encode(piece)]
            if theirs != ours.encode(text, []):
                raise UnfitError("it gave other ids in a trial")
    except BaseException as error:
        if isinstance(error, UnfitError) or not is_failure(error):
            raise
        raise FailedError(f"it failed in a trial: {str(error)!r:.120}") from None
    finally:
        pipeline.clear_cache()
    return plan


def _trial_texts(pipeline: Pipeline, doubtful: CharSet) -> Iterator[str]:
    probe = "".join(char for char in _PROBE if ord(char) not in doubtful)
    yield from (probe[start:] for start in range(len(probe)))
    yield from map("".join, product("a1. \n", repeat=4))
    # A library that cuts a text into words by itself must not part these.
    across = (token for token in pipeline.model.ids if MARKER in token.lstrip(MARKER))
    yield from (f"a{token}b {token}".replace(MARKER, " ") for token in across)
    # Each character in a word and out of one, but few of those that are alike.
    known = (charset("form_known") | charset("So")) - charset("Cs") - doubtful
    alike = CharSet.union(map(charset, ("Han", "Hangul", "Tangut", "Co")))
    chars = [
        chr(code)
        for some, step in ((known - alike, 1), (known & alike, 256))
        for first, last in some.ranges()
        for code in range(first, last + 1, step)
    ]
    for start in range(0, len(chars), 100):
        yield " ".join(f"A{char}b 1{char}." for char in chars[start : start + 100])
