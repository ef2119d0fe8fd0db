"""Checks of one of our tokenizers against `tokenizers` 0.23.3 on the same file."""

from contextlib import contextmanager
from functools import wraps

import pytest
import tokenizers

from splitbench import SplitbenchError
from splitbench.engine.prepared import PreparedPipeline
from tests.engine.inputs import cases, every_cut, stream_ids, stream_text, valid
from tests.formats.loading import load_bytes


@contextmanager
def named(case):
    """Whatever fails inside, an assertion or a crash, says which case it was."""
    try:
        yield
    except (Exception, pytest.fail.Exception) as error:
        if (note := f"in case {case!a:.300}") not in getattr(error, "__notes__", ()):
            error.add_note(note)
        raise


def names_its_case(check):
    """For a `check(ours, reference, case)`. A conformance input is named by its id."""

    @wraps(check)
    def checked(ours, reference, case, **options):
        ids = [id_ for id_, text in cases().items() if text == case]
        with named((*ids, options, case) if options else (*ids, case)):
            return check(ours, reference, case, **options)

    return checked


def load_both(data: bytes):
    reference = tokenizers.Tokenizer.from_buffer(data)
    reference.no_truncation()
    reference.no_padding()
    return load_bytes(data), reference


def some_added(reference) -> list[str]:
    added = [token.content for _, token in sorted(reference.get_added_tokens_decoder().items())]
    return added[:4] + added[4 :: len(added) // 6 + 1]


def reference_ids(reference, text, *, add_special_tokens=False, match_special=True):
    """The reference's ids, or None where it can't spell the text and has no unknown token."""
    reference.encode_special_tokens = not match_special
    try:
        return reference.encode(valid(text), add_special_tokens=add_special_tokens).ids
    except Exception as error:
        assert "unk" in str(error).lower()
        return None


@names_its_case
def check_ids(ours, reference, text, **options):
    expected = reference_ids(reference, text, **options)
    if expected is None:
        with pytest.raises(SplitbenchError, match="no unknown token"):
            ours.encode_ids(text, **options)
        return None
    assert ours.encode_ids(text, **options) == expected
    if not options:
        assert PreparedPipeline(ours).count(text) == len(expected)
    return expected


@names_its_case
def check_decoding(ours, reference, ids):
    for skip in (False, True):
        expected = reference.decode(ids, skip_special_tokens=skip)
        assert ours.decode_ids(ids, skip_special_tokens=skip) == expected
        assert stream_text(ours, ids, skip_special_tokens=skip) == expected


@names_its_case
def check_text(ours, reference, text, **options):
    """Ids, decoded text and spans."""
    ids = check_ids(ours, reference, text, **options)
    if ids is None:
        return
    check_decoding(ours, reference, ids)
    spans = ours.pipeline.spans(text, **options)
    assert [span.id for span in spans] == ids
    assert all(
        0 <= s.start <= s.end <= len(text) and s.text == text[s.start : s.end] for s in spans
    )


@names_its_case
def check_stream(ours, reference, text, **options):
    expected = reference_ids(reference, text, **options)
    for chunks in every_cut(text) if expected is not None else ():
        assert stream_ids(ours, chunks, **options) == expected, ascii(chunks)
