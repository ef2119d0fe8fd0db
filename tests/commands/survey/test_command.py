import csv
import json
import os
import re
import signal
import subprocess
import sys
import time

import pytest

from splitbench.cli.main import main
from tests.engine.inputs import CONFORMANCE

COMMAND = [sys.executable, "-m", "splitbench", "survey"]
LOSSY = str(CONFORMANCE / "tokenizers" / "wordlevel.json")


@pytest.fixture(autouse=True)
def texts(tmp_path, monkeypatch, without_vega):
    monkeypatch.setenv("SPLITBENCH_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts" / "en.txt").write_text("good morning\nthank you\n", encoding="utf-8")
    (tmp_path / "texts" / "ja.txt").write_text("おはよう\nありがとう\n", encoding="utf-8")
    return tmp_path / "texts"


@pytest.fixture
def survey(capsys):
    def run(arguments, *more, status=0):
        assert main(["survey", "--workers", "1", *arguments.split(), *more]) == status
        return capsys.readouterr()

    return run


def words(text):
    return [" ".join(line.split()) for line in text.splitlines()]


def test_the_answer_comes_first_then_the_ranking_and_each_language(survey):
    # char has 21 and 9 tokens; whitespace has 6 and 2. English has 21 bytes.
    lines = words(survey("-t char,whitespace --corpus texts --parallel --price 2 --context 1k").out)
    answer = " ".join(lines[: lines.index("")])
    assert re.fullmatch(
        r"For English and Japanese, whitespace needs the fewest tokens. Next is char, with 3.75× "
        r"as many \(95% interval: .*\). The cheapest is whitespace, at 0.381 per MB.",
        answer,
    )
    assert "1 whitespace 1.00× none best in all 0.25 0.381 5.2 kB" in lines
    assert re.search(
        r"\n2 char 3.75× \S+ to \S+ none Japanese 4.50× 0.20 1.43 1.4 kB\n", "\n".join(lines)
    )
    assert "Japanese 9 (0.43×) 2 (0.33×) whitespace" in lines


def test_a_long_table_says_where_each_tokenizer_is_best(survey, texts):
    for number in range(6):
        (texts / f"letter{number}.txt").write_text("a")
    out = survey("-t char,whitespace --corpus texts").out
    assert "whitespace in English and Japanese." in " ".join(out.split())


def test_the_first_tokenizer_is_set_against_the_others(survey, texts):
    # whitespace and char need 8 and 23 tokens for English, 4 and 11 for Japanese, and tie on "a".
    for number in range(5):
        (texts / f"letter{number}.txt").write_text("a")
    lines = words(survey("-t whitespace,char --corpus texts").out)
    assert "char 2 5 0 English 0.35× letter4 1.00×" in lines
    # The lossy one keeps only "a", and trails where it loses the text.
    (texts / "letter0.txt").write_text("a a")
    lines = words(survey("--corpus texts -t", f"{LOSSY},gpt2").out)
    assert "gpt2 0 5 2 letter0 1.00× letter4 1.00×" in lines
    # A teaching tokenizer trails a real one everywhere, though it has fewer tokens for Japanese.
    assert "gpt2 0 0 7 n/a n/a" in words(survey("--corpus texts -t whitespace,gpt2").out)


def test_a_tiny_sample_that_counts_in_full_is_pointed_out(survey, texts):
    (texts / "app.py").write_text("x = 1\n" * 200)
    out = " ".join(survey("-t char --corpus texts").out.split())
    assert "texts has little English (23 B)." in out
    assert "has little" not in survey("-t char --corpus texts --weights en=0.1").out


def test_figures_per_unit_are_not_shown_together(survey):
    out = survey("-t char --corpus texts --metric subword_fertility").out
    _, english, japanese = out.split("Fertility in texts")
    assert "English word 5.75" in words(english) and "Japanese character 1.22" in words(japanese)


def test_a_screen_gets_wide_tables_in_parts_and_long_ones_cut_short(survey, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setenv("COLUMNS", "50")
    arguments = "-t char,whitespace,naive-bpe --corpus code --price 1"
    shown = survey(f"{arguments} -l go,c --details").out.partition("\nname ")[0]
    assert max(map(len, shown.splitlines())) <= 50
    assert "Distinct tokens" in shown
    assert "... and 8 more. --details shows them all." in survey(arguments).out


def test_a_table_that_was_asked_for_may_be_empty(survey):
    assert len(survey("-t char --corpus texts --table vocabulary --format csv").out.split()) == 1


def test_every_format_holds_the_rows_and_the_signature(survey, tmp_path):
    for name in ("r.json", "r.CSV", "r.md", "r.html"):
        assert survey(f"-t char --corpus texts --weights ja=3 -o {name}").out == ""
    saved = json.loads((tmp_path / "r.json").read_bytes())
    assert (saved["format"], saved["kind"]) == (1, "survey")
    assert [(row["tokenizer"], row["tokens"]) for row in saved["results"]] == [
        ("char", 23),
        ("char", 11),
    ]
    assert saved["signature"]["options"]["weights"] == {"jpn_Jpan": 3}
    (corpus,) = saved["signature"]["corpora"]
    rows = list(csv.DictReader((tmp_path / "r.CSV").read_text("utf-8").splitlines()))
    assert [row["tokens"] for row in rows] == ["23", "11"]
    assert rows[1]["sample_sha256"] == corpus["samples"]["jpn_Jpan"]
    assert corpus["sha256"] in (tmp_path / "r.md").read_text("utf-8")
    assert "Japanese" in (tmp_path / "r.html").read_text("utf-8")


def test_a_failed_language_is_a_row_a_message_and_status_1(survey, texts):
    (texts / "de.txt").write_bytes("Grüße".encode("cp1252"))
    (texts / "fr.txt").touch()
    out, err = survey("-t char --corpus texts --format json", status=1)
    assert [row["tokens"] for row in json.loads(out)["results"]] == [None, 23, None, 11]
    assert "German failed. de.txt is not utf-8 text" in err and "no text for French" in err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--corpus code", "-t smollm3"),
        ("-t char -l germna", "Did you mean German"),
        ("-t char --preset asia", "Unknown preset"),
        ("-t char --price 2,50", "comma"),
        ("-t char --weights 3", "NAME=NUMBER"),
        ("-t ./absent.json --corpus code", "absent.json"),
    ],
)
def test_refused_input_is_status_2(survey, arguments, message):
    out, err = survey(arguments, status=2)
    assert out == "" and message in err


def test_languages_can_be_listed(survey):
    assert "hin_Deva Hindi udhr hi" in words(survey("--list-languages").out)
    assert "hin_Deva,Hindi,udhr,hi" in survey("--list-languages --format csv").out.split()


@pytest.mark.parametrize("form", ["text", "json", "csv", "markdown", "html"])
def test_file_names_and_text_stay_text(survey, texts, form):
    (texts / "=1+1<img src=x>\x1b[31m\u202e.txt").write_text("=2</script>\x1b[0m", encoding="utf-8")
    out, err = survey(f"-t whitespace --corpus texts --details --format {form}")
    assert "1+1" in out and not {"\x1b", "\u202e"} & set(out + err)
    if form == "csv":
        assert not any(cell[:1] == "=" for row in csv.reader(out.splitlines()) for cell in row)
    if form in ("markdown", "html"):
        assert "<img src=x" not in out and "=2</script>" not in out


def test_an_ascii_locale_changes_nothing(survey, texts):
    (texts / "отзывы.txt").write_text("да", encoding="utf-8")
    texts.rename("тексты")
    arguments = "-t char --corpus тексты -l отзывы,ja --format json"
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    out = subprocess.check_output([*COMMAND, *arguments.split()], env=os.environ | locale)
    assert out.decode() == survey(arguments).out


def test_two_runs_at_once_share_a_cache_and_an_output_file(survey, tmp_path):
    arguments = "-t char,whitespace --corpus code --format json"
    runs = [subprocess.Popen([*COMMAND, *arguments.split(), "-o", "r.json"]) for _ in range(2)]
    assert [run.wait() for run in runs] == [0, 0]
    assert (tmp_path / "r.json").read_text("utf-8") == survey(arguments, "--no-cache").out
    assert not list(tmp_path.rglob("*.tmp"))


@pytest.mark.slow
@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "crash"])
def test_an_ended_run_keeps_its_cells_and_leaves_no_worker(sent, texts, tmp_path):
    for number in range(300):
        (texts / f"part{number}.txt").write_text(f"{number} word " * 20_000)
    run = subprocess.Popen(
        [*COMMAND, *["-t", "char", "--corpus", "texts", "--workers", "2", "-o", "r.json"]],
        stderr=subprocess.PIPE,
        start_new_session=True,
        # A shell starts a background job with Ctrl-C ignored, which children would inherit.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while len(finished := list(tmp_path.glob("cache/measurements/[!.]*"))) < 3:
        assert run.poll() is None
        time.sleep(0.01)
    (os.killpg if sent == signal.SIGINT else os.kill)(run.pid, sent)
    # The pipe closes only when the workers have gone too.
    err = run.communicate(timeout=60)[1].decode()
    assert "Traceback" not in err and not (tmp_path / "r.json").exists()
    assert all(path.exists() for path in finished)
    if sent == signal.SIGINT:
        assert run.returncode == 130 and "run again for the rest" in err


def test_a_language_is_not_set_against_itself(survey):
    out = survey("-t char --corpus texts --parallel -l en").out
    assert "Tokens in texts (and bytes per token)" in out and "against English" not in out
