"""A library that fails costs speed and never the run, whose signature says what counted."""

import json
import os
import subprocess
import sys

import pytest

from tests.engine.parity import load_both, reference_ids
from tests.sources.native.cases import bpe

# It stands before the real library, which it runs until the step that FAIL_AT names.
STAND_IN = """
import os, sys
def step(name):
    if name == os.environ["FAIL_AT"]:
        exec(os.environ["FAIL_BY"])
step("import")
sys.path.remove(os.path.dirname(__path__[0]))
del sys.modules["gigatoken"]
import gigatoken
sys.path.insert(0, os.path.dirname(__path__[0]))
from_json = gigatoken.Tokenizer.from_json
class Failing:
    def __init__(self, data):
        step("open")
        self.backend, self.real = self, from_json(data)
    def encode(self, text):
        step("encode" if text.startswith("abc 7") else "")
        return self.real.encode(text)
gigatoken.Tokenizer.from_json = Failing
"""
PROGRAM = """
import sys, splitbench as sb
from splitbench.cli.main import main
from splitbench.sources.tokenizers.native import choice
choice._LIBRARIES = [choice.Gigatoken]
choice.Gigatoken.worth_loading = choice.Gigatoken.worth_a_trial_bytes = 0
way, n = sys.argv[1:]
if way == "command":
    sys.exit(main(f"count a.txt b.jsonl -ttokenizer.json --format=json --workers {n}".split()))
from pathlib import Path
import json
if way == "survey":
    corpus = {"en": Path("a.txt").read_text()}
    result = sb.run_survey(["tokenizer.json"], corpus=corpus, workers=int(n), cache=False)
else:
    result = sb.count("tokenizer.json", [Path("a.txt"), Path("b.jsonl")], workers=int(n))
print(json.dumps(result.to_dict()))
"""
TEXTS = [f"abc {number} cab" for number in range(20)]
DIE = "os.kill(os.getpid(), 9)"
PANIC = "raise type('PanicException', (BaseException,), {})"
NAME = "gigatoken 0.10.0"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("failing")
    (folder / "site/gigatoken").mkdir(parents=True)
    (folder / "site/gigatoken/__init__.py").write_text(STAND_IN)
    (folder / "tokenizer.json").write_bytes(bpe())
    (folder / "a.txt").write_text(TEXTS[0])
    (folder / "b.jsonl").write_text("\n".join(json.dumps({"text": text}) for text in TEXTS[1:]))
    assert engine_of(folder, "tried", "never", "") == NAME
    return folder


def engine_of(folder, cache, step, failure, way="command", workers=2):
    result = result_of(folder, cache, step, failure, way, workers)
    reference = load_both(bpe())[1]
    assert result["results"][0]["tokens"] == sum(len(reference_ids(reference, t)) for t in TEXTS)
    return result["signature"]["tokenizers"][0]["engine"]


def result_of(folder, cache, step, failure, way, workers):
    path = os.pathsep.join([str(folder / "site"), *filter(None, sys.path)])
    settings = {"PYTHONPATH": path, "SPLITBENCH_CACHE": str(folder / cache)}
    env = os.environ | settings | {"FAIL_AT": step, "FAIL_BY": failure}
    argv = [sys.executable, "-c", PROGRAM, way, str(workers)]
    return json.loads(subprocess.check_output(argv, cwd=folder, env=env))


@pytest.mark.parametrize(
    ("step", "failure"), [("import", "1 / 0"), ("import", DIE), ("open", PANIC)]
)
def test_in_its_trial(folder, step, failure):
    assert engine_of(folder, "new", step, failure, workers=1) == "python"
    assert not [*folder.glob("new/engines/*")]  # It may be mended.


@pytest.mark.parametrize(
    ("step", "failure", "way", "workers", "engine"),
    [
        ("import", "sys.exit(1)", "command", 1, "python"),
        ("open", PANIC, "command", 2, f"{NAME}, then python"),
        ("import", "raise OSError", "library", 2, f"{NAME}, then python"),
        ("encode", PANIC, "command", 2, NAME),
        ("encode", DIE, "command", 2, f"{NAME}, then python"),
        ("encode", DIE, "library", 2, f"{NAME}, then python"),
    ],
)
def test_after_it_has_passed(folder, step, failure, way, workers, engine):
    assert engine_of(folder, "tried", step, failure, way, workers) == engine


@pytest.mark.parametrize(("workers", "engine"), [(1, "python"), (2, f"{NAME}, then python")])
def test_in_a_survey(folder, workers, engine):
    result = result_of(folder, "tried", "open", PANIC, "survey", workers)
    assert result["results"][0]["tokens"] == len(reference_ids(load_both(bpe())[1], TEXTS[0]))
    assert result["signature"]["tokenizers"][0]["engine"] == engine
