"""Tables for a paper. What is expected of them is read from the PDF that TeX makes."""

import random
import re
import string
import unicodedata

import pytest

from splitbench.cli.main import main
from splitbench.document.blocks import Fold, Heading, Notes, Paragraph
from splitbench.document.latex.writer import latex
from splitbench.document.table import Column, Table
from tests.document.paper import typeset
from tests.results import kept
from tests.results.opening import opened

pytestmark = pytest.mark.slow

# The default fonts build some characters from rules and accents, which can't be read back.
WHOLE_FONTS = r"\usepackage[T1]{fontenc}\usepackage{lmodern}"
PAPERS = {
    "10pt": {},
    "11pt": {"options": "11pt"},
    "12pt": {"options": "12pt"},
    "two columns": {"options": "twocolumn"},
    "T1 and links": {"preamble": WHOLE_FONTS + r"\usepackage{hyperref}"},
}
MARKUP = [
    *(f"a{sign}b" for sign in string.punctuation),
    *(
        "[1pt]",
        "*star",
        "a--b",
        "a---b",
        "!`",
        "?`",
        "``a''",
        ",,",
        "<<a>>",
        "'s",
        "^^5cend",
        "^^M",
    ),
    *(r"\end{tabular}", r"\input{tables}", r"\\", "}{", "%", "$x^2$", "#1", "-1", "&&"),
]
HIDDEN = {"a\nb": r"a\nb", "\r\t\0": r"\r\t\x00", "\u202eab": r"\u202eab", "\ud800": r"\ud800"}
SCRIPTS = ["हिन्दी", "日本語", "😀", "👩\u200d🔬", "عربي", "Ж", "\ufffd", "ą", "e\u0301", "\xa0"]
SYMBOLS = "×␣↵–é█▌▁ĠĊ…µ±≤✓‹½›·→⇥"


def with_text_everywhere(texts):
    """As a first cell, a later one, a title, a caption, a note and a comment."""
    for text in texts:
        columns = [Column("a", text), Column("b", "b")]
        yield Heading(text)
        yield Table(columns, [{"a": "x", "b": text}, {"a": text, "b": "y"}])
        yield Notes([text])
        yield Fold(text, [Paragraph(text)], apart=True)


def one_table(texts):
    rows = [{"text": text, "number": number} for number, text in enumerate(texts)]
    return latex("Test", [Table([Column("text", "text"), Column("number", "n", "d")], rows)])


def first_cells(printed):
    return re.findall(r"^ *(\S.*?) +\d+$", printed, re.MULTILINE)


@pytest.mark.parametrize("paper", PAPERS)
def test_any_text_compiles_in_any_place(paper, tmp_path):
    texts = [*MARKUP, *HIDDEN, *SCRIPTS, SYMBOLS, " a  b ", "", "W" * 300, "語" * 300, "a b " * 900]
    printed = typeset(latex("Test", with_text_everywhere(texts)), tmp_path, **PAPERS[paper])
    assert printed.count(r"\input{tables}") == 5
    assert all(printed.count(shown) == 5 for shown in HIDDEN.values())


def test_markup_is_printed_as_it_was_typed(tmp_path):
    printed = typeset(one_table(MARKUP), tmp_path, preamble=WHOLE_FONTS)
    assert first_cells(printed) == [text.replace("a'b", "a’b") for text in MARKUP]


def test_pdflatex_joins_no_characters(tmp_path):
    texts = ["a--b", "a---b", "!`", "?`", "!‘", ",,", "<a>|", "[1pt]", "*star"]
    assert first_cells(typeset(one_table(texts), tmp_path)) == texts


def test_other_scripts_are_printed_as_code_points_and_kept_in_the_source(tmp_path):
    source = one_table(SCRIPTS)
    printed = typeset(source, tmp_path)
    for text, cell in zip(SCRIPTS, first_cells(printed), strict=True):
        assert re.findall("[0-9A-F]{4,}", cell) == [f"{ord(c):04X}" for c in text if c > "~"]
    assert "Unicode code points" in printed and "{हिन्दी}" in source


def test_a_paper_with_the_fonts_can_have_the_text_itself(tmp_path):
    source = one_table(["ąę"])
    (advice,) = re.findall(r"put (\S+) in the preamble", source)
    assert first_cells(typeset(source, tmp_path, preamble=WHOLE_FONTS + advice)) == ["ąę"]


def test_accents_are_set_on_their_letters(tmp_path):
    texts = ["Ġthe", "Ċ", "Yorùbá", "Māori", "façade", "naïve", "Straße"]
    cells = first_cells(typeset(one_table(texts), tmp_path, preamble=WHOLE_FONTS))
    assert [unicodedata.normalize("NFC", cell) for cell in cells] == texts


@pytest.mark.parametrize("paper", ["10pt", "11pt", "12pt", "two columns"])
def test_no_figure_is_lost_from_a_wide_and_long_table(paper, tmp_path):
    columns = [Column("name", "Language"), *(Column(f"{n}", f"model-{n}", ",d") for n in range(40))]
    rows = [
        {"name": f"language{line}", **{f"{n}": 1_000_000 + 1000 * line + n for n in range(40)}}
        for line in range(360)
    ]
    source = latex("Test", [Heading("All"), Table(columns, rows), Notes(["Mind this."])])
    printed = typeset(source, tmp_path, **PAPERS[paper])
    found = []
    for line, figures in re.findall(r"language(\d+)(.*)", printed):
        cells = re.findall(r"1,(\d{3}),(\d{3})", figures)
        assert {int(thousands) for thousands, _ in cells} == {int(line)}
        found += cells
    assert len(found) == len(set(found)) == 360 * 40
    assert (
        printed.count("Mind this.") == printed.count("Language") == source.count(r"\toprule") > 52
    )


@pytest.mark.parametrize("paper", ["11pt", "12pt", "two columns"])
def test_random_tables_stay_on_the_page(paper, tmp_path):
    chance = random.Random(7)
    alphabets = [string.printable, string.digits, "mwMW ", "il. ", "語न😀a ", SYMBOLS]
    alphabets += [*string.printable[:95], *SYMBOLS]

    def text():
        alphabet = chance.choice(alphabets[: chance.choice((6, None))])
        return "".join(chance.choices(alphabet, k=chance.choice((1, 4, 9, 20, 45, 150))))

    blocks = []
    for _ in range(25):
        keys = [*map(str, range(chance.randint(1, 7)))]
        columns = [Column(key, text(), chance.choice((None, "s"))) for key in keys]
        rows = [{key: text() for key in keys} for _ in range(chance.choice((0, 1, 3, 12)))]
        notes = [text() for _ in range(chance.choice((0, 2, 30)))]
        blocks += [Heading(text()), Table(columns, rows, labels=chance.randint(1, 3)), Notes(notes)]
    assert "Table 25" in typeset(latex("Test", blocks), tmp_path, **PAPERS[paper])


def test_a_table_is_divided_before_a_name_is_cut(tmp_path):
    name = "HuggingFaceTB/SmolLM3-3B-Base"
    columns = [Column("name", "name"), *(Column(f"{n}", f"{n}", ",d") for n in range(5))]
    row = {"name": name, **dict.fromkeys("01234", 10_000_000)}
    assert typeset(latex("Test", [Table(columns, [row])]), tmp_path).count(name) == 2


def test_a_cell_and_notes_that_are_longer_than_a_page_are_whole(tmp_path):
    words = [f"w{number}x" for number in range(3000)]
    table = Table([Column("a", "a")], [{"a": " ".join(words[:2000])}])
    printed = typeset(latex("Test", [table, Notes(words[2000:])]), tmp_path)
    assert set(re.findall(r"w\d+x", printed)) == set(words)


def test_the_ranking_leaves_with_its_answer_and_its_caveats(tmp_path):
    path, out = str(kept.path_of("survey")), tmp_path / "ranking.tex"
    assert main(["report", path, "--table", "ranking", "-o", str(out)]) == 0
    source = out.read_text("utf-8")
    assert re.search(r"\{tabular\}\{@\{\}rlr", source)
    printed = " ".join(typeset(source, tmp_path).split())
    assert "only gpt2 of the real tokenizers" in printed and "! bert loses text in" in printed
    assert "Tokens in texts" not in printed


def test_each_table_explains_its_own_marks():
    survey = opened(kept.document_of("survey"))
    table = next(one for one in survey.write("latex").split(r"\begin{table") if "Tokens in" in one)
    assert "& ! " in table and "! Loses over 1" in table


def test_each_table_of_a_speed_run_says_how_it_was_measured(capsys):
    assert main(["report", str(kept.path_of("speed")), "--format", "latex"]) == 0
    tables = re.findall(r"\\begin\{table.*?\\end\{table", capsys.readouterr().out, re.DOTALL)
    assert tables and all("Medians of" in table for table in tables)


@pytest.mark.parametrize("kind", kept.KINDS)
def test_a_saved_result_with_hostile_names_compiles_with_its_details(kind, tmp_path):
    path, out = kept.write(tmp_path / "r.json", kept.hostile(kind)), tmp_path / "out.tex"
    assert main(["report", str(path), "--details", "-o", str(out)]) == 0
    assert "</script>" in typeset(out.read_text("utf-8"), tmp_path)
