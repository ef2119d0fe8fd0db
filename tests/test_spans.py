import re
import sys

import pytest
import tokenizers
from hypothesis import given, settings
from hypothesis import strategies as st

import splitbench as sb
from tests import own_tokenizers as own
from tests.document.drawn import Page, stripes_html
from tests.own_tokenizers import Own
from tools.assets import tokenizer_json

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)
MIXED = "Hello, wörld! Tokenizers split 日本語, Привет and 🦜 in\ttheir own way."


def covered(tokenizer, text):
    return [span.text for span in sb.token_spans(tokenizer, text)]


def fixed(*tokens):
    return Own("fixed", lambda text: list(tokens))


def test_teaching_spans_tile_the_text():
    assert sb.token_spans(sb.NaiveBpeTokenizer(), "é b") == [
        ("é", "é", 0, 1, None),
        ("", "", 1, 1, None),
        (" ", " ", 1, 2, None),
        ("b", "b", 2, 3, None),
        ("", "", 3, 3, None),
    ]


@pytest.mark.parametrize(
    ("tokenizer", "text", "expected"),
    [
        (own.LOWER_WORDS, "The CAT,  the ΟΔΟΣ!", ["The", "CAT", "the", "ΟΔΟΣ"]),
        (own.SPACE_MARKS, "a b  c\n", ["a", " b", " ", " c", "\n"]),
        (own.WORD_PIECES, "Naïve 日本 cat", ["", "Naï", "ve", "日本", "cat", ""]),
        (own.BYTE_FALLBACK, "a 日é b", ["a", " ", "日", "日", "日", "é", "é", " b"]),
        (own.BYTE_FALLBACK, "日", ["", "日", "日", "日"]),
        (own.BYTE_NUMBERS, "aé\ufffd", ["a", "é", "é", "\ufffd", "\ufffd", "\ufffd"]),
        (own.hex_chunks(2, "replace"), "a日本b", ["a日", "日", "本", "本b"]),
        (own.hex_chunks(2, "strict"), "ab日c", ["ab", "日", "日c"]),
        (own.hex_chunks(2, "ignore"), "a 🦜 b", ["a ", "🦜", "🦜", " b"]),
        (own.CODE_POINTS, "1 é\n", ["1", " ", "é", "\n"]),
        (own.known_words("a", "cat"), "banana a bobcat dog cat", None),
        (fixed("an", "other"), "and an another other", ["an", "other"]),
        (fixed("it", "be", "so", "because"), "it was so because", ["it", "was", "so", "because"]),
        (fixed("dont", "go"), "Don't go", ["Don't", "go"]),
        (fixed("lo@@", "w", "er</w>"), "low er", ["lo", "w", "er"]),
        (fixed("stras", "se", "f", "i"), "Straße ﬁ", ["Straß", "ße", "ﬁ", "ﬁ"]),
        (fixed("##b", "c"), "##B c", ["##B", "c"]),
        (fixed("a", " ", "b"), "a, b", ["a", " ", "b"]),
        (fixed("a", "z"), "a " + "q " * 500 + "z", ["a", "z"]),
        (fixed("x", "", "y"), "日", ["日", "日", "日"]),
        (fixed("run", "run", "run"), "running runs run", ["run", "run", "run"]),
        (fixed(), "all dropped", []),
        (fixed("<s>"), "", [""]),
    ],
)
def test_own_tokens_are_placed(tokenizer, text, expected):
    assert covered(tokenizer, text) == (text.split() if expected is None else expected)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["gpt2", "bert", "xlm-r"])
def test_a_wrapped_library_gets_that_librarys_offsets(name):
    library = tokenizers.Tokenizer.from_file(str(tokenizer_json(name)))
    wrapped = Own(
        name,
        lambda text: library.encode(text, add_special_tokens=False).tokens,
        library.decoder.decode,
    )
    encoding = library.encode(MIXED, add_special_tokens=False)
    # The library puts a lone ▁ on the character after the space.
    pairs = zip(encoding.tokens, encoding.offsets, strict=True)
    expected = ["" if token == "▁" else MIXED[start:end].strip() for token, (start, end) in pairs]
    assert [text.strip() for text in covered(wrapped, MIXED)] == expected


@pytest.mark.parametrize(
    "tokenizer",
    [own.LOWER_WORDS, own.WORD_PIECES, own.BYTE_FALLBACK, own.hex_chunks(3, "replace")],
    ids=lambda tokenizer: tokenizer.name,
)
@seeded
@given(text=st.text("aAb #▁\n\u3000,é\u0301ßİ日🦜\ufffd", max_size=30))
def test_spans_are_in_order_and_cells_add_up_to_the_text(tokenizer, text):
    spans = sb.token_spans(tokenizer, text)
    assert [span.token for span in spans] == tokenizer.encode(text)
    assert all(0 <= s.start <= s.end <= len(text) for s in spans)
    assert [s.end for s in spans] == sorted(s.end for s in spans)
    assert "".join(box.text for box in Page(stripes_html([tokenizer], text)).boxes) == text


@seeded
@given(text=st.text("aAbB ,.\n", max_size=40))
def test_lower_cased_words_are_found_where_they_came_from(text):
    places = [(span.start, span.end) for span in sb.token_spans(own.LOWER_WORDS, text)]
    assert places == [match.span() for match in re.finditer(r"\w+", text)]


@pytest.mark.parametrize("tokenizer", [own.WORD_PIECES, own.BYTE_FALLBACK], ids=lambda t: t.name)
def test_ten_times_the_text_takes_ten_times_the_calls(tokenizer):
    def calls(text):
        events = []
        sys.setprofile(lambda *_: events.append(None))
        try:
            sb.token_spans(tokenizer, text)
        finally:
            sys.setprofile(None)
        return len(events)

    assert calls(MIXED * 100) < 11 * calls(MIXED * 10)


def test_a_name_will_do():
    assert sb.token_spans("gpt2", "Hello") == [sb.Span("Hello", "Hello", 0, 5, 15496)]


def test_ids_in_place_of_tokens_are_refused():
    with pytest.raises(sb.SplitbenchError, match="fixed: encode must return strings"):
        sb.token_spans(fixed(7), "a")
