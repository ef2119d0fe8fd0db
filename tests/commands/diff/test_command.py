"""`splitbench diff`: its exit status, its formats, and its saved result."""

import csv
import io
import json
import re
import sys

import pytest
from rich.cells import cell_len

import splitbench as sb
from splitbench.cli.main import main
from tests.commands.diff.changes import added, real, saved
from tests.own_tokenizers import Own

HOSTILE = "=<script>\x1b[2J\u202e|```" + "山" * 60


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("diff")
    added(HOSTILE)(tuned := real("gpt2"))
    for name, document in ("base", real("gpt2")), ("tuned", tuned), ("other", real("bert")):
        (folder / name).mkdir()
        saved(document, folder / name / "tokenizer.json")
    (folder / "rows.csv").write_text("id,text\n1,one\n2,two\n3,three\n")
    files = [str(folder / name / "tokenizer.json") for name in ("base", "tuned")]
    assert main(["diff", *files, "-o", str(folder / "saved.json")]) == 1
    return folder


@pytest.fixture
def run(folder, capsys, monkeypatch):
    monkeypatch.chdir(folder)

    def run(line, status):
        capsys.readouterr()
        assert main(line.split()) == status
        return capsys.readouterr()

    return run


def test_agreement_says_how_much_was_tried(run):
    out = run("diff base base --corpus rows.csv --column text", 0).out
    total, *parts = (int(n.replace(",", "")) for n in re.findall(r"(?:all|:) ([\d,]+)", out))
    assert total == sum(parts)
    assert "Documents of the corpus: 3\n" in out
    assert "may still differ" in out


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("base ./nowhere.json", "nowhere.json"),
        ("base base --corpus nowhere", "No file or folder matches"),
        ("base base --corpus rows.csv --column txet", "txet"),
        ("base base --corpus rows.csv -o rows.csv", "one of the inputs"),
        ("base base --column text", "--corpus"),
    ],
)
def test_refusals(run, line, said):
    out, err = run(f"diff {line}", 2)
    assert said in err
    assert not out


@pytest.mark.slow
@pytest.mark.parametrize("on_a_screen", [False, True])
def test_the_text_is_short_and_within_80_columns(run, monkeypatch, on_a_screen):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: on_a_screen)
    monkeypatch.setenv("COLUMNS", "80")
    out = re.sub("\x1b\\[[0-9;]*m", "", run("diff tuned other", 1).out)
    assert len(out.splitlines()) < 75
    assert "--details" in out
    assert "山" in out
    assert max(map(cell_len, out.splitlines())) <= 80


@pytest.mark.slow
def test_a_page_folds_what_the_text_leaves_out(run):
    run("diff base other -o all.json", 1)
    text = run("report all.json --format markdown", 0).out
    page = run("report all.json --format html", 0).out
    assert re.findall(r"and (\d+) more\.", text) == re.findall(r"<summary>(\d+) more<", page) != []
    assert "... and" not in run("diff base other --details", 1).out


@pytest.mark.parametrize("form", ["text", "markdown", "html", "csv", "json"])
def test_a_token_stays_text(run, form):
    out = run(f"diff base tuned --format {form}", 1).out
    assert "2J" in out
    assert "\x1b" not in out
    assert "\u202e" not in out
    assert form != "html" or "=<script>" not in out
    assert form != "markdown" or "\n````text\n" in out
    cells = (cell for row in csv.reader(io.StringIO(out)) for cell in row)
    assert form != "csv" or not any(cell.startswith("=") for cell in cells)


def test_what_the_eye_would_miss_is_spelled_out_and_odd_tokens_have_a_legend(folder):
    files = [folder / name / "tokenizer.json" for name in ("base", "other")]
    result = sb.diff(*files)
    assert result.examples[0]["ids_a"] == result.examples[0].ids_a
    assert str(result).count("{dropped:x} are in no token") == 1
    assert f'"{result.examples[0].text}"' in str(result)
    normalizer = result._repr_html_().split("<h2>Normalizer")[1].split("<details")[0]
    assert 'class="sb-dropped"' in normalizer
    assert "is in no token" in normalizer

    strict = Own("strict", lambda text: [*text.replace("\xa0", " ")])
    result = sb.diff("char", strict)
    assert "\xa0" in [row.text for row in result.examples]
    for form in ("text", "markdown", "html"):
        assert r"\xa0" in result.write(form)
        assert "\xa0" not in result.write(form)


def test_json_and_csv_have_the_same_rows(run, folder):
    result = json.loads((folder / "saved.json").read_bytes())
    names = [tokenizer["name"] for tokenizer in result["signature"]["tokenizers"]]
    assert (result["kind"], names) == ("diff", ["base", "tuned"])
    (example,) = (row for row in result["results"] if row["kind"] == "text")
    assert (example["text"], example["ids_b"]) == (HOSTILE, [4000])
    rows = [*csv.DictReader(io.StringIO(run("report saved.json --format csv", 0).out))]
    assert [row["kind"] for row in rows] == [row["kind"] for row in result["results"]]
    assert [json.loads(row["ids_a"]) for row in rows if row["ids_a"]] == [example["ids_a"]]


def test_report_opens_a_saved_diff_and_refuses_a_damaged_one(run, folder):
    direct = run("diff base tuned --format markdown", 1).out
    run("diff base tuned -o again.json", 1)
    assert run("report again.json --format markdown", 0).out == direct
    assert "base and tuned differ" in run("report saved.json", 0).out
    result = json.loads((folder / "saved.json").read_bytes())
    empty = [["token", "a", [], []], ["dropped", "", [], []]]
    damages = [{"stripes": []}, *({"stripes": [[[cell], []]]} for cell in empty)] + [
        {"results": [row | {key: value} for row in result["results"]]}
        for key, value in (("ids_a", [None]), ("count", "1"), ("kind", 1), ("examples", [1]))
    ]
    for damage in damages:
        saved(result | damage, folder / "bad.json")
        assert "is damaged" in run("report bad.json", 2).err
    saved(result | {"results": [result["results"][-1] | {"count": "1"}]}, folder / "bad.json")
    assert "row 1 has an impossible 'count'" in run("report bad.json", 2).err
