import io
import json
import os
import re
from contextlib import redirect_stdout
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

import splitbench as sb
from splitbench.cli.main import main
from tests import own_tokenizers as own

WORDS = sb.WhitespaceTokenizer()


def test_a_row():
    row = sb.render_stripe_row(WORDS, "the quick brown fox")
    assert (row.name, row.token_count) == ("whitespace", 7)
    assert row.cells == "[the][ ][quick][ ][brown][ ][fox]"
    assert row.bar == "=====---=======---=======---====="


def test_names_are_padded_and_rows_parted_by_a_blank_line():
    assert sb.render_comparison([sb.CharTokenizer(), WORDS], "a 日本").split("\n") == [
        "char       (4 tokens)",
        "[a][ ][日][本]",
        "===---====----",
        "",
        "whitespace (3 tokens)",
        "[a][ ][日本]",
        "===---======",
    ]


@pytest.mark.parametrize(
    ("character", "shown"),
    [
        ("\n", r"\n"),
        ("\t", r"\t"),
        ("\r", r"\r"),
        ("\0", r"\x00"),
        ("\x1b", r"\x1b"),
        ("\x9b", r"\x9b"),
        ("\u202e", r"\u202e"),
        ("\u2066", r"\u2066"),
        ("\u200d", r"\u200d"),
        ("\ud800", r"\ud800"),
    ],
)
def test_hidden_characters_are_escaped_in_cells_and_names(character, shown):
    comparison = sb.render_comparison([own.Own(character, list)], character)
    assert comparison == f"{shown} (1 tokens)\n[{shown}]\n{'=' * (len(shown) + 2)}"


@pytest.mark.parametrize(
    ("text", "width"),
    [
        ("日本語", 6),
        ("ｱｲ", 2),
        ("한", 2),
        ("\u1112\u1161\u11ab", 2),
        ("e\u0301", 1),
        ("ก\u0e35", 1),
        ("🙂", 2),
        ("👍🏽", 2),
        ("👩\u200d👩\u200d👧", 2),
        ("❤\ufe0f", 2),
        ("1\ufe0f\u20e3", 2),
        ("🇯🇵", 2),
        ("\U0001fae8", 2),  # An emoji from Unicode 15.
        ("\U0002ebf0", 2),  # An ideograph from Unicode 15.1.
        ("☰", 2),  # Wide since Unicode 16.
    ],
)
def test_the_bar_is_as_wide_as_its_cell(text, width):
    assert sb.render_stripe_row(WORDS, text).bar == "=" * (width + 2)


def test_widths_of_ideographs_and_emoji_equal_richs():
    blocks = [(0x3041, 0x3096), (0x4E00, 0x9FFF), (0x1F300, 0x1F3FA), (0x1FA90, 0x1FABD)]
    characters = [chr(code) for first, last in blocks for code in range(first, last + 1)]
    bars = re.findall("=+", sb.render_stripe_row(WORDS, " ".join(characters)).bar)
    widths = zip(characters, bars, strict=True)
    assert [c for c, bar in widths if len(bar) != cell_len(f"[{c}]")] == []


@pytest.mark.parametrize(
    ("tokenizer", "text", "count", "cells"),
    [
        (own.BYTE_NUMBERS, "a日", 4, "[a][日 ×3 e6 97 a5]"),
        (own.LOWER_WORDS, "Hi, you there", 3, "[Hi]{dropped:, }[you]{ }[there]"),
        (own.WORD_PIECES, "日本", 3, "[[CLS]][unknown:日本][[SEP]]"),
        (WORDS, "", 0, ""),
    ],
)
def test_shared_unknown_and_dropped_text_shows(tokenizer, text, count, cells):
    row = sb.render_stripe_row(tokenizer, text)
    assert (row.token_count, row.cells, len(row.bar)) == (count, cells, cell_len(cells))


@pytest.mark.slow
def test_a_space_that_a_token_spells_is_not_drawn_as_dropped():
    tokenizer = sb.load("t5")
    assert tokenizer.encode("Hi  there x") == ["▁Hi", "▁there", "▁", "x"]
    assert sb.render_stripe_row(tokenizer, "Hi  there x").cells == "[Hi]{ }[ there][ ][x]"


@pytest.mark.slow
@pytest.mark.parametrize("name", ["whitespace", "naive-bpe", "toy-unigram", "gpt2"])
def test_windows_add_up_to_the_whole_stripe(name, capsys):
    text, spans, start = sb.DEFAULT_CORPUS * 25, [], 0
    while start < len(text):
        flags = f"-t {name} --iterations 1 --start {start} --window 1777 --format json"
        assert main(["compare", *flags.split(), text]) == 0
        document = json.loads(capsys.readouterr().out)
        spans += (sb.Span(**span) for span in document["spans"][name])
        start = spans[-1].end
    assert spans == sb.token_spans(name, text)


def on_a_screen(text, width, colour):
    """The lines of the command's stripe, less their colours."""
    screen = io.StringIO()
    screen.isatty = lambda: True
    terminal = {"COLUMNS": str(width), "TERM": "xterm", "NO_COLOR": "" if colour else "1"}
    with patch.dict(os.environ, terminal), redirect_stdout(screen):
        assert main(["compare", "-t", "whitespace", "--iterations", "1", text]) == 0
    assert ("\x1b[" in screen.getvalue()) == colour
    _, *lines = re.sub("\x1b\\[[0-9;]*m", "", screen.getvalue()).partition("\n\n")[0].split("\n")
    return lines


@settings(derandomize=True, database=None, deadline=None, max_examples=50)
@given(text=st.text("ab 日\u0301\n", min_size=1, max_size=60), width=st.integers(4, 20))
def test_wrapping_keeps_every_cell_within_the_width(text, width):
    row = sb.render_stripe_row(WORDS, text)
    plain, coloured = (on_a_screen(text, width, colour) for colour in (False, True))
    assert ("".join(plain[::2]), "".join(plain[1::2])) == (row.cells, row.bar)
    assert coloured == plain[::2]
    assert max(map(cell_len, plain)) <= width


def test_a_notebook_gets_html():
    html = sb.render_comparison([WORDS], "<img> x")._repr_html_()
    assert 'data-count="3"' in html
    assert "<img>" not in html


def test_a_name_or_a_lone_tokenizer_will_do():
    assert sb.render_stripe_row("char", "ab").cells == "[a][b]"
    for chosen in ("char", ["char"], sb.CharTokenizer()):
        assert sb.render_comparison(chosen, "ab") == "char (2 tokens)\n[a][b]\n===---"
