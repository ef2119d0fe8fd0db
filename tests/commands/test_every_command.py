"""What every command has alike: progress, cancelling, its JSON, reopening and each format."""

import csv
import io
import json
import re
import shlex
import shutil
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest

import splitbench as sb
from splitbench import commands
from splitbench.cli.main import main
from splitbench.cli.progress import ProgressBar
from tests.document.paper import typeset
from tests.web.page import ask

TOKENIZERS = Path(__file__).parents[1] / "release" / "samples" / "tokenizers"
TEXT = "the lower slower flowers\n" * 200
# It must come out as text: not as markup, a formula, an escape code or the end of a cell.
NAME = "@<i>|\x1b[2J"
NAMED = shlex.quote(f"{NAME}=bpe.json")
LINES = {
    "audit": f"audit -t {NAMED} --corpus en.txt",
    "compare": f"compare -t {NAMED},char 'the lower'",
    "count": f"count -t {NAMED} en.txt --max-length 8",
    "diff": f"diff {NAMED} fallback.json",
    "explain": f"explain -t {NAMED} 'the lower'",
    "fit": f"fit -t {NAMED} en.txt --max-length 8 -o out",
    "list": "list gpt",
    "report": "report counted.json",
    "speed": f"speed -t {NAMED} -f en.txt --quick --filter decode/1kB",
    "survey": f"survey -t {NAMED},char --corpus en.txt --no-cache",
    "train": f"train en.txt ranks.tiktoken --held-out 0.2 --vocab-size 260 -t {NAMED}",
    "vocab": f"vocab -t {NAMED},wordpiece.json",
}
CALLS = {
    "audit": lambda **more: sb.audit("bpe.json", **more),
    "count": lambda **more: sb.count("bpe.json", "en.txt", **more),
    "diff": lambda **more: sb.diff("bpe.json", "fallback.json", **more),
    "explain": lambda **more: sb.explain("bpe.json", "the lower", **more),
    "run_benchmark": lambda **more: sb.run_benchmark("bpe.json", TEXT, **more),
    "run_speed": lambda **more: sb.run_speed("bpe.json", filter="decode/1kB", quick=True, **more),
    "run_survey": lambda **more: sb.run_survey("bpe.json", "en.txt", cache=False, **more),
    "train": lambda **more: sb.train("en.txt", 260, tokenizers="bpe.json", **more),
}
FORMATS = ("text", "json", "csv", "markdown", "html")


@pytest.fixture(autouse=True)
def run(tmp_path, monkeypatch, capsys):
    shutil.copytree(TOKENIZERS, tmp_path, dirs_exist_ok=True)
    (tmp_path / "en.txt").write_text(TEXT)
    monkeypatch.chdir(tmp_path)
    counted = sb.count({NAME: "bpe.json"}, "en.txt").to_dict()
    (tmp_path / "counted.json").write_text(json.dumps(counted))

    def run(line, form):
        status = main([*shlex.split(line), "--format", form])
        out, err = capsys.readouterr()
        assert status == (1 if line.startswith("diff") else 0), err
        return out

    return run


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.words = []
        self.feed(html)

    def handle_data(self, data):
        if self.lasttag not in ("script", "style"):
            self.words += data.split()


def expect_sound(reports):
    assert reports
    assert len({type(report) for report in reports}) == 1
    assert all(0 <= one.fraction <= 1 and isinstance(one.label, str) for one in reports)
    assert all(one.total is None or 0 <= one.done <= one.total for one in reports)


def test_no_command_or_function_is_left_out_of_these():
    assert sorted(LINES) == commands.names()
    takes_progress = [
        name
        for name in sb.__all__
        if "progress" in getattr(getattr(sb, name), "__annotations__", ())
    ]
    assert sorted(takes_progress) == sorted([*CALLS, "fit"])  # which gives rows, not a result


@pytest.mark.parametrize("command", LINES)
def test_it_reports_progress_and_can_be_cancelled(command, run, monkeypatch, tmp_path):
    reports = []
    monkeypatch.setattr(ProgressBar, "show", lambda _, report: reports.append(report))
    run(LINES[command], "json")
    expect_sound(reports)

    def interrupt(*_):
        raise KeyboardInterrupt

    before = set(tmp_path.iterdir())
    monkeypatch.setattr(ProgressBar, "show", interrupt)
    assert main([*shlex.split(LINES[command]), "-o", "out"]) == 130
    assert set(tmp_path.iterdir()) == before


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("command", LINES)
def test_every_format_has_the_tokenizers_name_as_text(command, form, run):
    out = run(LINES[command], form)
    assert "\x1b" not in out
    if command == "list":
        assert "gpt2" in out
    elif form == "json":
        assert NAME in [one["name"] for one in json.loads(out)["signature"]["tokenizers"]]
    elif form == "csv":
        cells = [cell for row in csv.reader(io.StringIO(out)) for cell in row]
        assert any(cell.startswith(r"'@<i>|\x1b[2J") for cell in cells)
        assert not any(cell.startswith("@") for cell in cells)
    elif form == "html":
        assert r"@<i>|\x1b[2J" in " ".join(Page(out).words)
    else:
        assert (r"@<i>|\x1b[2J" if form == "text" else r"@&lt;i&gt;\|") in out


@pytest.mark.slow
@pytest.mark.parametrize("command", LINES)
def test_its_latex_compiles_and_prints_the_tokenizers_name(command, run, tmp_path):
    printed = typeset(run(LINES[command], "latex"), tmp_path)
    assert ("gpt2" if command == "list" else r"@<i>|\x1b[2J") in printed


@pytest.mark.parametrize("command", LINES)
def test_its_json_opens_whole_in_report_and_in_the_page(command, run):
    file = run(LINES[command], "json")
    Path("saved.json").write_text(file, "utf-8")
    saved = json.loads(file)
    assert json.loads(run("report saved.json", "json")) == saved
    rows = [*csv.DictReader(io.StringIO(run("report saved.json", "csv")))]
    assert len(rows) == len(saved["results"])
    for form in ("json", "csv"):
        assert ask("results.export", file=file, form=form) == run("report saved.json", form)
    # What the screen shows, in order, is in its export and in a report.
    screen = Page(ask("results.draw", file=file)["html"]).words
    assert screen
    for html in (ask("results.export", file=file, form="html"), run("report saved.json", "html")):
        written = iter(Page(html).words)
        assert all(word in written for word in screen if word != "Figures")


@pytest.mark.parametrize("function", CALLS)
def test_a_function_takes_names_and_gives_a_regular_result(function, run):
    reports = []
    result = CALLS[function](progress=reports.append)
    expect_sound(reports)
    document = json.loads(json.dumps(result.to_dict(), allow_nan=False))
    assert document == result.to_dict()
    assert len(document["results"]) == len(result.rows) > 0
    assert "bpe.json" in " ".join(Page(result._repr_html_()).words)
    Path("saved.json").write_text(json.dumps(document))
    assert json.loads(run("report saved.json", "json")) == document

    with pytest.raises(ZeroDivisionError):
        CALLS[function](progress=lambda _: 1 / 0)


def test_options_may_come_from_numpy():
    counted = sb.count("char", ["a b"], price=np.float64(2.5), skip_bad=np.True_)
    texts = {"english": ["a"], "german": ["b"]}
    survey = sb.run_survey("char", texts, weights={"de": np.int64(2)}, price=np.float32(2))
    for result in (counted, survey):
        assert "char" in result._repr_html_()
    assert json.loads(json.dumps(counted.to_dict()))["results"][0]["cost"] == 3 * 2.5 / 1e6
    assert json.loads(json.dumps(survey.to_dict()))["signature"]["options"]["price"] == 2


@pytest.mark.parametrize("command", ["count chat.jsonl", "compare --chat chat.jsonl --window 0"])
def test_a_document_does_not_hold_the_template_or_its_variables(command, run):
    Path("chat.jsonl").write_text('{"messages": [{"role": "user", "content": "the lower"}]}\n')
    Path("t.jinja").write_text("SECRET {{ key }} {{ messages[0].content }}")
    line = f"{command} -t bpe.json --chat-template t.jinja --chat-variable key=SECRET"
    Path("saved.json").write_text(run(line, "json"))
    for form in ("text", "markdown", "html", "latex"):
        assert "SECRET" not in run(line, form) + run("report saved.json", form)


@pytest.mark.slow
@pytest.mark.parametrize("deleted", ["audit", "survey", "compare"])
def test_deleting_a_command_leaves_the_others_working(deleted, tmp_path):
    shutil.copytree(Path(sb.__file__).parent, tmp_path / "splitbench")
    shutil.rmtree(tmp_path / "splitbench" / "commands" / deleted)
    lines = {name: shlex.split(line) for name, line in LINES.items()}
    program = f"""
import json, sys
from splitbench.cli.main import main
statuses = {{name: main([*line, "--format", "html"]) for name, line in {lines!r}.items()}}
print(json.dumps(statuses), file=sys.stderr)
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    expected = dict.fromkeys(LINES, 0) | {"diff": 1, deleted: 2}
    assert json.loads(done.stderr.splitlines()[-1]) == expected, done.stderr


@pytest.mark.parametrize("command", sorted(LINES.keys() - {"list", "fit"}))
def test_a_cell_that_shows_a_figure_has_it_for_sorting(command, run):
    lossy = {"compare": " -t wordpiece.json", "survey": " --corpus code -t wordpiece.json"}
    line = LINES[command] + lossy.get(command, "")
    cells = re.findall(r"<td([^>]*)>([^<]*)</td>", run(line, "html"))
    # A token's bytes, such as 20 6c, are no figure.
    figure = re.compile(r"^(?![0-9a-f]{2}( [0-9a-f]{2})*$)[\d,.–]*\d( |$)|\d[%×]")
    shown = [(marks, text) for marks, text in cells if figure.search(text)]
    assert [text for marks, text in shown if not re.search("data-value|sb-exact", marks)] == []
