"""The examples in the Python manual and in docstrings give what they say."""

import doctest
from importlib import import_module
from pathlib import Path

import pytest

from splitbench.cli.main import main

DOCS = Path(__file__).resolve().parent.parent / "docs"
MODULES = [
    "measure.benchmark",
    "measure.units",
    "render.stripes",
    "teaching.naive_bpe",
    "teaching.simple",
    "teaching.toy_unigram",
    "teaching.words",
    "tokenizer",
]


def test_the_python_manual():
    outcome = doctest.testfile(str(DOCS / "python.md"), module_relative=False, encoding="utf-8")
    assert outcome.attempted and not outcome.failed


@pytest.mark.parametrize("module", MODULES)
def test_docstrings(module):
    outcome = doctest.testmod(import_module(f"splitbench.{module}"))
    assert outcome.attempted and not outcome.failed


def test_the_command_manual_shows_real_stripes(capsys):
    assert main(["compare", "-t", "gpt2,naive-bpe", "Hello, wörld"]) == 0
    stripes, _, _ = capsys.readouterr().out.partition("\n\ntokenizer ")
    assert f'"Hello, wörld"\n{stripes}\n```' in (DOCS / "commands.md").read_text(encoding="utf-8")
