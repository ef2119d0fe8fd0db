"""A user's text stays out of results and of the cache, and the cache is the user's alone."""

import json
import os
import shutil
import stat
from base64 import b64decode
from pathlib import Path

import pytest
from tokenizers import Tokenizer, models, pre_tokenizers

import splitbench as sb
from splitbench.sources.store import Store
from tests.own_tokenizers import Own
from tests.release.cases_020 import STORED
from tests.release.released import SAMPLES, output, run, users_folder, without_plots
from tests.release.test_command import as_json
from tests.web.page import ask

SECRET = "zqx7hunter2swordfish"
SURVEY = "survey --workers 1 --corpus own"


@pytest.fixture(autouse=True)
def folder(tmp_path):
    usual = os.umask(0o022)
    with users_folder(tmp_path):
        Path("own").mkdir()
        Path("own/en.txt").write_text(f"{SECRET} is the lowest key\n" * 80)
        yield tmp_path
    os.umask(usual)


def has_secret(text):
    return "zqx7" in text.replace("│", "")


def modes(folder):
    paths = [Path(folder), *Path(folder).rglob("*")]
    return {(path.is_dir(), stat.S_IMODE(path.stat().st_mode)) for path in paths}


PRIVATE = {(True, 0o700), (False, 0o600)}


@pytest.mark.parametrize("form", ["json", "csv", "markdown", "html", "text"])
def test_a_survey_of_own_files_quotes_them_in_no_format(form):
    with without_plots():
        line = f"{SURVEY} -t bpe.json,whitespace,naive-bpe --train own/en.txt --details"
        assert not has_secret(output(f"{line} --format {form}"))


def test_first_tokens_come_when_asked_for_and_from_a_built_in_corpus():
    def previews(options=""):
        rows = as_json(f"{SURVEY} code -l en,go -t char {options}")["results"]
        return {row["corpus"]: row["preview"] for row in rows}

    for _ in ("measured", "cached"):
        assert previews()["own"] is None
        assert previews()["code"].count("│") == 15
        assert previews("--preview")["own"] == "│".join(SECRET[:16])


def test_nor_are_texts_in_python_or_files_in_the_page_quoted():
    assert sb.run_survey("char", {"en": SECRET}).rows[0].preview is None
    assert sb.run_survey("char", {"en": "ab"}, preview=True).rows[0].preview == "a│b"
    files = [("en.txt", len(SECRET), len(SECRET))]
    ask("survey.hold_files", SECRET.encode(), key="mine", files=files, root="")
    saved = ask("survey.measure", tokenizer="char", corpora=["mine"], languages=["eng_Latn"])
    (row,) = json.loads(saved)["results"]
    assert (row["tokens"], row["preview"]) == (len(SECRET), None)
    place = {"corpus": "mine", "language": "eng_Latn", "document": 0}
    assert ask("survey.stripes", tokenizers=["char"], **place)["text"] == SECRET


@pytest.mark.parametrize("options", ["", "--preview"])
def test_the_cache_tells_neither_tokens_nor_ids_and_still_spares_the_work(options):
    first = as_json(f"{SURVEY} -t bpe.json {options}")
    entries = {path: path.stat().st_ino for path in Path("cache/measurements").iterdir()}
    ids = Tokenizer.from_file("bpe.json").encode(SECRET, add_special_tokens=False).ids
    for path in entries:
        text = path.read_text()
        masked = json.loads(text.partition("\n")[2])["value"].get("masked", "")
        text += b64decode(masked).decode("latin-1")
        assert not has_secret(text) and "preview" not in text and str(ids[:3])[1:-1] not in text
    assert as_json(f"{SURVEY} -t bpe.json {options}") == first
    assert len(entries) == 2 and {path: path.stat().st_ino for path in entries} == entries


@pytest.fixture
def wordless():
    """It raises an error that quotes any word but one."""
    tokenizer = Tokenizer(models.WordLevel({"key": 0}, unk_token="<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save("wordless.json")
    return "wordless.json"


def test_a_tokenizer_s_error_quotes_the_text_only_when_asked(wordless):
    line = f"{SURVEY} -t {wordless},char --format json"
    done = run(line)
    assert (done.status, "has no unknown token" in done.out) == (1, True)
    assert not has_secret(done.out) and has_secret(run(f"{line} --preview").out)


@pytest.mark.parametrize("error", [KeyError, ValueError])
def test_nor_does_an_error_of_the_user_s_own_code(error):
    def fail(text):
        raise error(text)

    (row,) = sb.run_survey(Own("fails", fail), {"en": f"{SECRET} is it"}).rows
    assert row.error == f"{error.__name__}: […]"


@pytest.mark.parametrize(
    "line",
    [
        "count -t bpe.json own rows.jsonl --by document --max-length 1 --skip-bad",
        "survey --workers 1 -t char --corpus own rows.jsonl",
        "speed -t bpe.json,wordless.json -f own/en.txt --quick --filter decode/1kB",
        "train own rows.jsonl --skip-bad --vocab-size 257 --held-out 0 -t bpe.json",
    ],
)
def test_no_other_result_quotes_the_text_or_a_broken_row(line, wordless):
    rows = [{"text": "low"}, {"text": {"key": SECRET}}, {"text": [SECRET, 1]}, {SECRET: 1}, 7]
    Path("rows.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows) + SECRET)
    done = run(f"{line} --format json")
    assert json.loads(done.out)["results"] and not has_secret(done.out)


@pytest.mark.parametrize("variable", ["SPLITBENCH_CACHE", "XDG_CACHE_HOME"])
def test_a_new_cache_is_private(variable, monkeypatch):
    monkeypatch.delenv("SPLITBENCH_CACHE")
    monkeypatch.setenv(variable, "a/splitbench" if variable == "SPLITBENCH_CACHE" else "a")
    Path("large.json").write_text(Path("bpe.json").read_text() + " " * 100_000)
    output(f"{SURVEY} -t large.json")
    assert {path.name for path in Path("a/splitbench").iterdir()} >= {"tokenizers", "measurements"}
    assert modes("a/splitbench") == PRIVATE
    assert stat.S_IMODE(Path("a").stat().st_mode) == 0o755


def released_cache(release, folder):
    shutil.copytree(release / "cache", folder, dirs_exist_ok=True)
    for path in (Path(folder), *Path(folder).rglob("*")):
        path.chmod(0o755 if path.is_dir() else 0o644)


@pytest.mark.parametrize("release", [SAMPLES, STORED], ids=["0.1.0", "0.2.0"])
def test_an_earlier_release_s_cache_is_closed(release):
    released_cache(release, "cache")
    output(f"{SURVEY} -t char")
    assert modes("cache") == PRIVATE


def test_the_user_s_own_folder_keeps_its_mode():
    Path("cache").mkdir()
    for _ in range(2):
        output(f"{SURVEY} -t char")
    assert stat.S_IMODE(Path("cache").stat().st_mode) == 0o755
    assert modes("cache/measurements") == PRIVATE


def test_so_does_what_the_user_keeps_beside_an_old_cache():
    released_cache(STORED, "cache")
    Path("cache/tokenizers").mkdir()
    shutil.copyfile("bpe.json", "cache/tokenizers/mine.json")
    output(f"{SURVEY} -t char")
    Store("tokenizers").trim(0)
    assert stat.S_IMODE(Path("cache").stat().st_mode) == 0o755
    assert modes("cache/tokenizers") == {(True, 0o755), (False, 0o644)}
    assert modes("cache/measurements") == PRIVATE
