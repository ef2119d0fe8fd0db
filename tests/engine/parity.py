"""Checks of one of our tokenizers against `tokenizers` 0.23.3 on the same file."""

import pytest
import tokenizers

from splitbench import SplitbenchError
from splitbench.formats.detect import read_tokenizer
from tests.engine.inputs import every_cut, stream_ids, stream_text, valid


def load_both(data: bytes):
    reference = tokenizers.Tokenizer.from_buffer(data)
    reference.no_truncation()
    reference.no_padding()
    return read_tokenizer(data, name="ours", source="ours"), reference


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


def check_ids(ours, reference, text, **options):
    expected = reference_ids(reference, text, **options)
    if expected is None:
        with pytest.raises(SplitbenchError, match="no unknown token"):
            ours.encode_ids(text, **options)
        return None
    assert ours.encode_ids(text, **options) == expected, ascii(text[:200])
    return expected


def check_decoding(ours, reference, ids):
    for skip in (False, True):
        expected = reference.decode(ids, skip_special_tokens=skip)
        assert ours.decode_ids(ids, skip_special_tokens=skip) == expected, ids[:50]
        assert stream_text(ours, ids, skip_special_tokens=skip) == expected, ids[:50]


def check_text(ours, reference, text, **options):
    """Ids, decoded text and spans."""
    ids = check_ids(ours, reference, text, **options)
    if ids is None:
        return
    check_decoding(ours, reference, ids)
    spans = ours.pipeline.spans(text, **options)
    assert [span.id for span in spans] == ids, ascii(text[:200])
    assert all(
        0 <= s.start <= s.end <= len(text) and s.text == text[s.start : s.end] for s in spans
    )


def check_stream(ours, reference, text, **options):
    expected = reference_ids(reference, text, **options)
    for chunks in every_cut(text) if expected is not None else ():
        assert stream_ids(ours, chunks, **options) == expected, ascii(chunks)
