import csv
import io
import json
from hashlib import sha256

import pytest
import tokenizers

import splitbench as sb
from splitbench.cli.main import main
from splitbench.commands.speed import hosts, job
from tests.commands.speed.clocks import hurried
from tests.commands.speed.inputs import plain_text
from tests.commands.speed.results import file_of, timed


@pytest.fixture
def run(capsys, monkeypatch, without_vega, tmp_path):
    """Run the command in a folder that has text.txt, where every value takes 125 ms."""
    usual = job.Schedule  # No flag sets the clock.
    monkeypatch.setattr(job, "Schedule", lambda values, _, *rest: usual(values, hurried(), *rest))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "text.txt").write_text(plain_text(10_000))

    def call(arguments):
        status = main(["speed", "--quick", *arguments.split()])
        return status, *capsys.readouterr()

    return call


def test_json_has_flat_rows_and_a_signature(run):
    status, out, _ = run("-t char --filter decode/100kB --format json")
    document = json.loads(out)
    (row,) = document["results"]
    assert (status, document["format"], document["kind"]) == (0, 1, "speed")
    assert (row["tokenizer"], row["scenario"], row["bytes_per_second"]) == ("char", "decode", 8e5)
    assert not any(isinstance(value, list | dict) for value in row.values())
    assert document["signature"]["machine"]["python"].startswith("CPython 3.")
    assert document["signature"]["corpora"][0]["name"] == "pseudo-English"


@pytest.mark.parametrize("name", ["text", "markdown", "html"])
def test_every_readable_format_has_the_figures(run, name):
    status, out, _ = run(f"-t char -f text.txt --filter decode/10kB --format {name}")
    assert status == 0
    assert all(part in out for part in ("0.0800", "125 ms", "±0%"))


def test_csv_has_the_spread(run):
    _, out, _ = run("-t char -f text.txt --filter decode/10kB --format csv")
    (row,) = csv.DictReader(io.StringIO(out))
    assert (row["latency_ms_high"], row["values_ms"]) == ("125.0", "125.0 125.0 125.0")


def test_which_engine_decodes_a_stream_fastest(run):
    status, out, err = run("-t gpt2 --engines --filter stream-decode -f text.txt")
    assert status == 0
    assert "stream-decode" in out.partition("The fastest engine in each scenario")[2]
    assert "n/a: tiktoken with gpt2 in stream-decode (it has no such stream)." in err


def test_a_saved_run_is_a_baseline(run, tmp_path):
    options = "-t char -f text.txt --filter decode/10kB"
    assert run(f"{options} -o old.json")[:2] == (0, "")
    assert run(f"{options} --baseline old.json")[1].rstrip().endswith("no clear difference")
    slow = timed("splitbench", [250, 250, 251], tokenizer="char", case="10 kB")
    (tmp_path / "slow.json").write_text(file_of(slow), encoding="utf-8-sig")
    _, out, err = run(f"{options} --baseline slow.json")
    assert "2.00× faster" in out
    assert "another machine" in err


def test_a_file_as_windows_saves_it_is_the_same_text(run, tmp_path):
    clean = (tmp_path / "text.txt").read_text()
    (tmp_path / "WIN.TXT").write_text(clean, encoding="utf-8-sig", newline="\r\n")
    first, second = (
        json.loads(run(f"-t char --filter decode/1kB --format json -f {name}")[1])
        for name in ("text.txt", "WIN.TXT")
    )
    assert len({one["signature"]["corpora"][0]["sha256"] for one in (first, second)}) == 1


def test_a_corpus_is_a_text(run):
    status, out, _ = run("-t char --corpus code --languages rust,go --filter decode/1kB")
    assert (status, out.partition(",")[0]) == (0, "Medians of 3 values on code")


def test_a_corpus_gives_its_languages_in_turn(run, tmp_path):
    one, two, three = "eins " * 20, "zwei " * 20, "three " * 20
    for name, text in {"de/1.txt": one, "de/2.txt": two, "en/1.txt": three}.items():
        (path := tmp_path / "mine" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    options = "-t char --corpus mine --filter decode/100B --format json"
    for chosen, texts in (("", [one, three, two]), ("-l English", [three])):
        (corpus,) = json.loads(run(f"{options} {chosen}")[1])["signature"]["corpora"]
        assert corpus["sha256"] == sha256("\n".join(texts).encode()).hexdigest()
    status, _, err = run(f"{options} -l hi")
    assert (status, "mine has no Hindi" in err) == (2, True)


def test_a_failed_engine_gives_status_1_and_the_other_rows(run, monkeypatch):
    monkeypatch.setattr(hosts, "HAS_PROCESSES", False)
    monkeypatch.setattr(tokenizers.Tokenizer, "decode", lambda *_, **__: 1 / 0)
    status, out, err = run("--vocab-sizes 300 --engines tokenizers --filter decode/1kB -f text.txt")
    assert (status, "synthetic-300" in out) == (1, True)
    assert "failed: tokenizers with synthetic-300 in decode (division by zero)." in err


def test_ctrl_c_prints_the_finished_cases_and_leaves_the_file(run, monkeypatch, tmp_path):
    def interrupt_second_case(tokenizer, tokens):
        if len(tokens) == 1000:
            raise KeyboardInterrupt
        return decode(tokenizer, tokens)

    decode = sb.CharTokenizer.decode
    monkeypatch.setattr(sb.CharTokenizer, "decode", interrupt_second_case)
    (tmp_path / "r.json").write_text("old")
    status, out, err = run("-t char --filter decode -f text.txt -o r.json")
    assert (status, "100 B" in out, "1 kB" in out) == (130, True, False)
    assert "Only 1 of" in err and (tmp_path / "r.json").read_text() == "old"

    _, out, _ = run("-t char --filter decode -f text.txt --format json")
    assert json.loads(out)["signature"]["partial"] == {"done": 1, "total": 4, "unreached": []}
    (tmp_path / "part.json").write_text(out)
    assert main(["report", "part.json", "-o", "part.md"]) == 0
    assert "partial. Only 1 of 4 cases" in (tmp_path / "part.md").read_text(encoding="utf-8")
    header, row = run("-t char --filter decode -f text.txt --format csv")[1].splitlines()
    assert header.endswith(",partial") and row.endswith(",True")
    assert "partial" not in run("-t char --filter decode/100B --format csv")[1]
    status, out, err = run("-t char --filter decode/100B --baseline part.json --format json")
    assert (status, "part.json is a partial run" in err) == (0, True)
    assert "partial" not in json.loads(out)["signature"]


def test_saved_runs_stand_side_by_side_and_reopen_so(run, tmp_path, capsys):
    (tmp_path / "a.json").write_text(file_of(timed("splitbench", [1, 1, 1])))
    (tmp_path / "b.json").write_text(file_of(timed("splitbench", [4, 4, 4])))
    assert main(["report", "a.json", "b.json", "-o", "both.json"]) == 0
    assert main(["report", "both.json", "a.json", "--format", "csv"]) == 0
    rows = csv.DictReader(io.StringIO(capsys.readouterr().out))
    assert [(row["run"], row["latency_ms"]) for row in rows] == [
        ("both.json: a.json", "1"),
        ("both.json: b.json", "4"),
        ("a.json", "1"),
    ]
    assert main(["report", "both.json", "--format", "markdown"]) == 0
    out = capsys.readouterr().out
    assert all(part in out for part in ("b.json: Medians of 3", "4.00 ms", "not comparable"))
    status, _, err = run("-t char --baseline both.json")
    assert (status, "both.json holds several runs" in err) == (2, True)


def test_a_full_disk_leaves_the_figures_on_stdout(run):
    status, out, err = run("-t char --filter decode/10kB -f text.txt --format json -o /dev/full")
    assert (status, "125 ms" in out, "No space left" in err) == (1, True, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--filter encoed", "'encoed' selects nothing"),
        ("--vocab-sizes 10k", "not '10k'"),
        ("--vocab-sizes 10,000", "not 10"),
        ("--languages hi", "--corpus"),
        ("--baseline text.txt", "text.txt is not JSON"),
        ("-f missing.txt", "missing.txt"),
        ("-t char --filter batch -f text.txt", "Nothing could be timed"),
    ],
)
def test_refusals(run, arguments, message):
    status, out, err = run(arguments)
    assert (status, out) == (2, "")
    assert message in err
