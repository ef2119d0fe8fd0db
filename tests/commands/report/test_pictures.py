"""Charts and stripes as files, in each format and theme."""

import re
import subprocess
from xml.etree import ElementTree

import pytest

from splitbench.cli.main import main
from splitbench.sources.texts.languages import language, listed_keys
from tests.document.paper import BACKGROUNDS, background_of, png_background, text_of
from tests.results import kept

pytestmark = pytest.mark.slow

SAMPLES = kept.FOLDER.parent / "release" / "samples" / "0.2.0"
CHARTS = [
    *(
        (kept.path_of("survey"), chart, "gpt2")
        for chart in ("heatmap", "bars", "ranking", "size", "scripts", "scripts-used")
    ),
    (kept.path_of("speed"), "encode", "MB a second"),
    (kept.path_of("compare"), "tokens", "gpt2"),
    (SAMPLES / "saved" / "count-texts-total.json", "histogram", "Documents by length"),
    (SAMPLES / "trained" / "mine" / "train.json", "curve", "ocabulary"),
]


def svg_background(path):
    assert "prefers-color-scheme" not in path.read_text("utf-8")
    return ElementTree.parse(path).find("{*}rect").get("fill")


@pytest.mark.parametrize(("file", "chart", "word"), CHARTS, ids=[one[1] for one in CHARTS])
def test_every_chart_is_one_page_of_real_text_with_its_fonts(file, chart, word, tmp_path):
    pdf = tmp_path / "chart.pdf"
    assert main(["report", str(file), "--chart", chart, "-o", str(pdf)]) == 0
    assert word in text_of(pdf) and text_of(pdf).count("\f") == 1
    fonts = subprocess.check_output(["pdffonts", pdf], text=True).splitlines()[2:]
    assert fonts and all(font.split()[-5] == "yes" and "Type 3" not in font for font in fonts)


@pytest.mark.parametrize("theme", BACKGROUNDS)
@pytest.mark.parametrize(
    "command", [["report", str(kept.path_of("compare"))], ["compare", "-t", "char", "to be"]]
)
def test_the_theme_holds_in_every_format(command, theme, tmp_path):
    readers = {"svg": svg_background, "png": png_background, "pdf": background_of}
    for form, read in readers.items():
        path = tmp_path / f"picture.{form}"
        assert main([*command, "--theme", theme, "-o", str(path)]) == 0
        assert read(path) == BACKGROUNDS[theme], form


def test_every_letter_of_the_languages_names_has_a_glyph(tmp_path, capsys):
    names = "".join(language(key).name for key in listed_keys())
    letters = "".join(sorted({letter for letter in names if not letter.isascii()}))
    file = kept.write(tmp_path / "r.json", kept.with_names("survey", Hindi=letters))
    assert main(["report", str(file), "-o", str(tmp_path / "chart.pdf")]) == 0
    assert letters and letters in text_of(tmp_path / "chart.pdf")
    assert "empty boxes" not in capsys.readouterr().err


@pytest.mark.parametrize("form", ["png", "pdf"])
def test_a_character_that_no_font_has_is_not_lost_in_silence(form, tmp_path, capsys):
    file = kept.write(tmp_path / "r.json", kept.with_names("compare", gpt2="a\U00050000"))
    assert main(["report", str(file), "-o", str(tmp_path / f"chart.{form}")]) == 0
    assert "empty boxes" in capsys.readouterr().err


def test_a_survey_says_before_it_measures_how_to_get_a_pdf(tmp_path, capsys):
    assert main(["survey", "-t", "no/such-model", "-o", str(tmp_path / "r.pdf")]) == 2
    assert re.search(r"\.tex.*splitbench report FILE.json -o chart.pdf", capsys.readouterr().err)


def test_bars_have_no_panel_that_says_nothing(tmp_path):
    document = kept.document_of("survey")
    file, pdf = kept.write(tmp_path / "r.json", document), tmp_path / "bars.pdf"
    assert (
        main(["report", str(file), "--chart", "bars", "--metric", "premium", "-o", str(pdf)]) == 0
    )
    title, *rest = text_of(pdf).splitlines()
    assert title.strip() == "Premium against English"
    assert "German" in "".join(rest) and "English" not in "".join(rest)

    for row in document["results"]:
        if row["language"] == "deu_Latn":
            row["vocab_used"] = None
    kept.write(file, document)
    assert (
        main(["report", str(file), "--chart", "bars", "--metric", "vocab_used", "-o", str(pdf)])
        == 0
    )
    assert re.findall(".*German.*", text_of(pdf)) == ["Left out, having no such figure: German."]
