import csv
import io
import json
import random
import re
import shutil
import sys
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest

from splitbench.cli.main import main
from tests.results import kept
from tests.results.opening import opened


class Page(HTMLParser):
    """A page's tags, its text outside scripts and styles, and each table row as a line."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.text, self.lines = [], "", []
        self.feed(html)

    def handle_starttag(self, tag, _):
        self.tags.append(tag)
        self.lines += [""] * (tag == "tr")

    def handle_data(self, data):
        if self.cdata_elem is None and data.strip():
            self.text += f"{data}\n"
            if self.tags[-1] in ("td", "th"):
                self.lines[-1] += f"{data}|"


@pytest.fixture(autouse=True)
def results(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for kind in kept.KINDS:
        shutil.copy(kept.path_of(kind), tmp_path)


@pytest.fixture
def plain_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "vl_convert", None)


@pytest.fixture
def report(capsys):
    def run(arguments, status=0):
        assert main(["report", *arguments.split()]) == status
        return capsys.readouterr()

    return run


def test_a_plain_install_gets_the_ranking_and_shaded_tables(report, plain_install):
    assert "vl-convert-python" in report("survey.json -o r.html").err
    html = Path("r.html").read_text(encoding="utf-8")
    page, survey = Page(html), opened(kept.document_of("survey"))
    assert "To add charts, install the `plots` extra" in page.text and "figure" not in page.tags
    order = [standing.tokenizer for standing in survey.ranking]
    assert [line.split("|")[1] for line in page.lines[1:4]] == order
    german = {row.tokenizer: row.premium for row in survey.rows if row.language == "deu_Latn"}
    assert (
        "German|" + "".join(f"{german[n]:.2f}{' *' * (n == 'char')}|" for n in order) in page.lines
    )
    assert {"0", "16"} <= set(re.findall(r'<td [^>]*"shade-(\d+)"', html))
    assert "Bars of" not in page.text


@pytest.mark.slow
def test_format_1_files_of_every_kind_make_one_page(report):
    page = Page(report("survey.json speed.json compare.json").out)
    assert {"Survey", "Speed", "Comparison on the text of compare.json"} <= set(
        page.text.split("\n")
    )
    assert "figure" in page.tags and "To add charts" not in page.text
    assert any(line.startswith("char|25|") for line in page.lines)


@pytest.mark.slow
@pytest.mark.parametrize("kind", kept.KINDS)
def test_names_stay_text(report, kind):
    kept.write(Path("<b>.json"), kept.hostile(kind))
    html = report("<b>.json").out
    page = Page(html)
    assert page.tags.count("script") == 3 and not {"img", "b"} & set(page.tags)
    assert "<img src=x" in page.text and "\u202e" not in html


def test_different_samples_are_refused_or_shown_apart(report, plain_install):
    other = kept.survey_part(["bert"])
    other["signature"]["corpora"][0]["samples"]["hin_Deva"] = "f" * 64
    kept.write(Path("b.json"), other)
    assert "different samples of Hindi" in report("survey.json b.json -o r.html", status=2).err
    assert not Path("r.html").exists()
    text = Page(report("survey.json b.json --separate").out).text
    assert "Survey in survey.json\n" in text and "Survey in b.json\n" in text


def test_comparisons_share_a_table_only_on_the_same_text(report, plain_install):
    shutil.copy("compare.json", "same.json")
    other = kept.document_of("compare")
    other["signature"]["corpora"][0]["sha256"] = "f" * 64
    kept.write(Path("other.json"), other)
    text = Page(report("compare.json other.json same.json").out).text
    assert "the text of compare.json, same.json\n" in text and "gpt2 (same.json)\n" in text
    assert "the text of other.json\n" in text
    assert "different texts" in report("compare.json other.json -o c.svg", status=2).err


def test_a_ranking_of_some_languages_with_a_new_price(report):
    arguments = "survey.json -l Hindi,de --weights de=3 --price char=4 --format"
    document = json.loads(report(f"{arguments} json").out)
    assert {row["language"] for row in document["results"]} == {"hin_Deva", "deu_Latn"}
    costs = {standing["tokenizer"]: standing["cost_per_mb"] for standing in document["ranking"]}
    # 73 characters of Hindi and 105 of German say what 91 bytes of English do.
    assert costs == {"gpt2": None, "bert": None, "char": pytest.approx((73 + 3 * 105) / 91)}
    assert len(list(csv.DictReader(io.StringIO(report(f"{arguments} csv").out)))) == 6
    assert "shares of the content: German 75.0%" in report(f"{arguments} markdown").out


def test_a_speed_run_as_a_table(report):
    first = next(csv.DictReader(io.StringIO(report("speed.json --format csv").out)))
    assert (first["case"], first["latency_ms"]) == ("1 kB", "0.0368015")
    assert "36.8 µs" in report("speed.json --format markdown").out


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        ("survey.json", "Tokens against the best"),
        ("survey.json --chart bars --metric bytes_per_token --theme dark", "Bytes per token"),
        ("survey.json --chart size", "Vocabulary size against efficiency"),
        ("speed.json --chart encode", "whitespace"),
        ("compare.json", "25"),
    ],
)
def test_a_chart_as_svg(report, arguments, text):
    report(f"{arguments} -o chart.SVG")
    assert text in ElementTree.parse("chart.SVG").getroot().itertext()


def test_a_chart_as_png(report):
    report("survey.json -o chart.png")
    assert Path("chart.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing.json", "Cannot read missing.json"),
        ("survey.json -o c.svg", "needs vl-convert"),
        ("survey.json -o r.eps", "can't be a .eps file"),
        ("survey.json -o survey.json", "is one of the inputs"),
        ("survey.json --chart bars", "--chart is for one picture"),
        ("survey.json --metric tokens", "--metric is for one picture"),
        ("survey.json -l french", "'french' is not among the languages"),
        ("survey.json -l hindu", "Did you mean Hindi"),
        ("survey.json --price gpt3=1", "'gpt3' is not among gpt2, bert, char"),
        ("survey.json --weights de=-1", "can't be -1"),
        ("survey.json speed.json -o c.svg", "Only a .html report"),
        ("speed.json --price 0", "--price is for surveys"),
        ("speed.json --chart pie -o c.svg", "It has: encode"),
    ],
)
def test_refusals_name_the_cause(report, plain_install, arguments, message):
    assert message in report(arguments, status=2).err
    assert len(list(Path().iterdir())) == len(kept.KINDS)


def slots(node):
    """Every (container, key) of a document; of a long list only the ends."""
    keys = node if isinstance(node, dict) else sorted({0, len(node) - 1}) if node else ()
    for key in keys:
        yield node, key
        if isinstance(node[key], dict | list):
            yield from slots(node[key])


@pytest.mark.slow
@pytest.mark.parametrize("kind", kept.KINDS)
def test_no_damage_to_a_file_crashes_the_command(kind, without_vega, capsys):
    chance = random.Random(1)
    statuses = set()
    for _ in range(120):
        document = kept.document_of(kind)
        node, key = chance.choice(list(slots(document)))
        node[key] = chance.choice([None, 0, -1, 0.5, 1e59, True, "", "\ud800", [], [{}], {}])
        if isinstance(node, dict) and chance.random() < 0.2:
            del node[key]
        kept.write(Path("bad.json"), document)
        others = chance.choice([[], [f"{kind}.json"]])
        form = chance.choice(["html", "markdown", "csv"] if kind == "survey" else ["html"])
        statuses.add(main(["report", "bad.json", *others, "--format", form]))
        capsys.readouterr()
    assert statuses == {0, 2}


def test_survey_writes_the_same_page_and_shows_itself_in_a_notebook(report, plain_install, capsys):
    arguments = ["survey", "-t", "char", "-l", "go,sql", "--workers", "1", "--no-cache", "-o"]
    assert main([*arguments, "r.json"]) == main([*arguments, "r.html"]) == 0
    direct = Page(Path("r.html").read_text(encoding="utf-8"))
    reported = Page(report("r.json").out).text.replace("\nSurvey\n", "\n")
    assert direct.text == reported.replace("Tokenizer report", "Tokenizer survey")
    assert "Model-written for splitbench." in direct.text.partition("How this was made")[0]
    notebook = Page(opened(json.loads(Path("r.json").read_bytes()))._repr_html_())
    assert "script" not in notebook.tags and notebook.lines[:2] == direct.lines[:2]
    assert sum(line.startswith("Go|") for line in notebook.lines) == 1
    assert "select" not in notebook.tags
