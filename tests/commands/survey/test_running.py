"""Choosing what to run, and running it through every kind of trouble."""

import errno
import json
import multiprocessing
import os
import shutil
import subprocess
import sys
import weakref
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

import splitbench as sb
from splitbench import web
from splitbench.commands.survey import measuring
from tests.commands.survey.fragile import Fragile
from tests.engine.inputs import CONFORMANCE
from tests.own_tokenizers import Own
from tests.sources.corpora.samples import documents_in, read
from tests.sources.corpora.udhr_texts import udhr_corpus
from tools.assets import rank_file

SMALL = CONFORMANCE / "tokenizers" / "bpe-fallback.json"
TOKENIZERS = [SMALL, "naive-bpe"]
TEXTS = {"a": ["one"], "b": ["fatal"], "c": ["three"], "d": ["four"]}


@pytest.fixture
def measured(monkeypatch):
    """The languages of the cells that this process really measures."""
    languages, measure = [], measuring.measure_cell

    def spy(tokenizer, sample, morphemes):
        languages.append(sample.language)
        return measure(tokenizer, sample, morphemes)

    monkeypatch.setattr(measuring, "measure_cell", spy)
    return languages


def chosen(*names, **options):
    whole = Own("whole", lambda text: [text], "".join)
    survey = sb.run_survey(whole, [udhr_corpus(), "code"], names or None, workers=1, **options)
    return [row.language for row in survey.rows], " ".join(survey.notes)


def test_the_default_is_the_100_that_the_udhr_has_and_the_20_of_code():
    keys, notes = chosen()
    absent = notes.partition(": ")[2].split(", ")
    assert len(keys) + len(absent) == 100 + 20
    assert "Egyptian Arabic" in absent and {"eng_Latn", "pbt_Arab", "powershell"} <= set(keys)


def test_choices_add_up():
    assert chosen("HI", natural=2, code=1) == (["hin_Deva", "eng_Latn", "rus_Cyrl", "python"], "")
    assert set(chosen("all")[0]) == {*udhr_corpus().languages, *read("code")}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"languages": "pyton"}, "Did you mean Python"),
        ({"languages": "hi"}, r"no Hindi \(hin_Deva\) in code"),
        ({"languages": []}, "No language"),
        ({"weights": {"hi": 2}}, "not surveyed"),
        ({"weights": {"coding": 0}}, "weight 0"),
        ({"price": {"gpt9": 1}}, "not among the tokenizers"),
        ({"reference": "en"}, "reference"),
        ({"sample_mb": 1000}, "sample_mb="),
        ({"workers": 0}, "workers"),
    ],
)
def test_bad_options_are_refused_before_any_work(options, message, measured):
    with pytest.raises(sb.SplitbenchError, match=message):
        sb.run_survey("char", "code", **options)
    assert not measured


def test_the_reference_is_measured_without_a_row_and_can_be_chosen():
    (go,) = sb.run_survey("char", "code", "go", reference="rust").rows
    rust = sum(map(len, documents_in("code", "rust")))
    assert (go.reference, go.premium) == ("rust", go.characters / rust)


def test_a_language_or_tokenizer_that_fails_leaves_the_others_to_finish():
    class Picky(Fragile):
        def encode(self, text):
            return [text[: 1 // (text != "fatal")]]

    survey = sb.run_survey([Picky(), "./no-such.json", "char"], TEXTS, "a,b,hi")
    errors = [row.error for row in survey.rows]
    assert errors[0] is errors[6] is errors[7] is None
    assert errors[1].startswith("ZeroDivisionError")
    assert "no Hindi" in errors[2] and all("no-such.json" in error for error in errors[3:6])


def test_a_teaching_tokenizer_is_trained_on_a_stated_text_and_the_callers_is_untouched():
    # Unmerged, each word is z, q and the end-of-word mark.
    given = sb.NaiveBpeTokenizer()
    corpus = {"a": ["zq zq"]}
    plain, taught = (sb.run_survey(given, corpus, train=text) for text in (None, "zq zq zq"))
    assert (plain.rows[0].tokens, taught.rows[0].tokens, given.trained) == (7, 3, False)
    assert "built-in English text" in plain.notes[0]
    assert plain.signature["tokenizers"] != taught.signature["tokenizers"]


def test_tokenizers_with_one_name_are_told_apart():
    survey = sb.run_survey([sb.NaiveBpeTokenizer(1), sb.NaiveBpeTokenizer(50)], "code", "go")
    few, many = survey.rows
    assert (few.tokenizer, many.tokenizer) == ("naive-bpe", "naive-bpe (2)")
    assert few.tokens > many.tokens


def test_every_way_of_running_gives_the_same_result():
    def run(**options):
        return sb.run_survey(TOKENIZERS, "code", code=6, cache=False, **options)

    alone = run()
    assert not alone.failed and run(workers=3) == alone
    with ThreadPoolExecutor(3) as threads:
        assert run(executor=threads) == alone
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as fresh_processes:
        assert run(executor=fresh_processes) == alone


UNGUARDED_SCRIPT = """
import os, threading
import splitbench as sb

class Letters:
    name, decode, home = "letters", "".join, os.getpid()

    def encode(self, text):
        assert os.getpid() != self.home
        return list(text)

os.register_at_fork(before=lambda: print("forked"))
threading.Thread(target=threading.Event().wait, daemon=True).start()
result = sb.run_survey([Letters(), "whitespace"], {"a": ["to be"]}, workers=2, cache=False)
print([row.tokens for row in result.rows])
"""


def test_a_script_needs_no_main_guard_is_never_forked_and_has_its_own_class_sent(tmp_path):
    (tmp_path / "script.py").write_text(UNGUARDED_SCRIPT)
    done = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("[5, 3]\n", "")


def test_the_live_survey_steps_through_the_same_cells_and_writes_nothing(cache, monkeypatch):
    monkeypatch.setattr(web, "SLICE_SECONDS", 0)
    asked = {"tokenizer": "char", "corpora": ["code"], "languages": ["go", "c"]}
    replies = [web.start(1, "survey.measure", json.dumps(asked))]
    while replies[-1][0] == "progress":
        replies.append(web.resume(1))
    *reports, file = (json.loads(text) for _, text in replies)
    assert [report["fraction"] for report in reports] == [0, 1 / 3, 2 / 3, 1]
    assert not cache.exists()
    assert json.loads(file) == sb.run_survey("char", "code", "go,c").to_dict()


@pytest.mark.parametrize("in_a_column", [False, True])
def test_by_default_only_much_work_goes_to_other_processes(
    in_a_column, measured, monkeypatch, tmp_path
):
    def tokens(name, documents):
        corpus, options = {name: ["word " * 1000] * documents}, {}
        if in_a_column:
            rows = (json.dumps({"lang": name, "text": text}) for text in corpus[name])
            (corpus := tmp_path / f"{name}.jsonl").write_text("\n".join(rows))
            options = {"language_column": "lang"}
        return sb.run_survey("char", corpus, cache=False, **options).rows[0].tokens

    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1}, raising=False)
    monkeypatch.setattr("splitbench.jobs.workers._WORTH_WORKERS_BYTES", 1_000_000)
    assert (tokens("few", 1), tokens("many", 200), measured) == (5000, 1_000_000, ["few"])


@pytest.mark.parametrize("workers", [1, 2])
def test_each_sample_is_read_once_and_few_are_held(workers):
    corpus, samples, held = udhr_corpus(), [], []
    usual = corpus.sample

    def watched(language):
        samples.append(weakref.ref(sample := usual(language)))
        held.append(sum(reference() is not None for reference in samples))
        return sample

    corpus.sample = watched
    languages = {"eng_Latn", *sorted(corpus.languages)[:39]}
    sb.run_survey(["char", "whitespace"], corpus, languages, workers=workers, cache=False)
    assert len(samples) == 40 and max(held) <= 8


@pytest.mark.parametrize("workers", [1, 2])
def test_after_ctrl_c_a_rerun_does_only_the_rest(workers, measured):
    def interrupt(progress):
        if progress.done == 5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        sb.run_survey("char", "code", workers=workers, progress=interrupt)
    measured.clear()
    resumed = sb.run_survey("char", "code")
    assert 10 <= len(measured) <= 15
    assert resumed == sb.run_survey("char", "code", cache=False)


def test_a_changed_text_or_split_pattern_is_measured_again(measured):
    def tokens(text, pattern):
        tokenizer = sb.load(rank_file("r50k"), pattern=pattern)
        return sb.run_survey(tokenizer, {"a": [text]}).rows[0].tokens

    assert [tokens("the", r"\w+"), tokens("the", r"\w"), tokens("them", r"\w")] == [1, 3, 4]
    assert len(measured) == 3


@pytest.mark.slow
def test_changed_code_or_tables_are_measured_again_but_not_for_a_new_look(cache, tmp_path):
    package = shutil.copytree(sb.__path__[0], tmp_path / "copy" / "splitbench")

    def entries_after(*changed):
        for name in changed:
            with (package / name).open("a") as file:
                file.write("\n")
        program = "import splitbench; splitbench.run_survey('char', {'a': 'text'})"
        environment = os.environ | {"PYTHONPATH": str(package.parent)}
        subprocess.run([sys.executable, "-c", program], cwd=tmp_path, env=environment, check=True)
        return len([*(cache / "measurements").iterdir()])

    assert (
        entries_after()
        == entries_after("version.py", "document/__init__.py", "commands/audit/job.py")
        == 1
    )
    assert entries_after("engine/unicode/tables.json") == 2
    assert entries_after("a_later_module.py") == 3
    assert entries_after("commands/survey/formulas.py") == 4


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:-9],
        lambda _: b"",
        lambda data: data.replace(b'"tokens": ', b'"tokens": 9'),
    ],
    ids=["cut short", "emptied", "a digit added"],
)
def test_a_corrupt_cache_entry_is_measured_again(damage, cache, measured):
    first = sb.run_survey("char", TEXTS)
    entry = next((cache / "measurements").iterdir())
    entry.write_bytes(damage(entry.read_bytes()))
    assert sb.run_survey("char", TEXTS) == first
    assert len(measured) == 5


def test_a_full_disk_loses_no_row_and_leaves_no_half_written_file(cache, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    survey = sb.run_survey("char", TEXTS)
    assert [row.tokens for row in survey.rows] == [3, 5, 5, 4]
    assert len(survey.notes) == 1 and "could not be cached" in survey.notes[0]
    assert not list((cache / "measurements").iterdir())


def test_a_worker_that_is_killed_once_costs_no_row(tmp_path):
    survey = sb.run_survey(Fragile(tmp_path / "died"), TEXTS, workers=2)
    assert (tmp_path / "died").exists()
    assert [row.tokens for row in survey.rows] == [3, 5, 5, 4]


def test_a_cell_that_always_kills_its_worker_is_the_only_one_to_fail():
    survey = sb.run_survey([Fragile(), "char"], TEXTS, workers=2)
    assert [(row.tokenizer, row.language) for row in survey.failed] == [("fragile", "b")]
    assert "worker process died" in survey.failed[0].error
