"""The examples in the README, the manual and docstrings run, and give what they say."""

import doctest
import re
import shlex
from importlib import import_module
from pathlib import Path

import pytest

import splitbench as sb
from splitbench.cli.main import main

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MODULES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted((ROOT / "splitbench").rglob("*.py"))
    if re.search(r"^ *>>> ", path.read_text(encoding="utf-8"), re.MULTILINE)
]


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/explain.md"])
def test_python_sessions(page):
    outcome = doctest.testfile(str(ROOT / page), module_relative=False, encoding="utf-8")
    assert outcome.attempted and not outcome.failed


@pytest.mark.parametrize("module", MODULES)
def test_docstrings(module):
    public = {name: getattr(sb, name) for name in sb.__all__}
    outcome = doctest.testmod(import_module(module), extraglobs=public)
    assert outcome.attempted and not outcome.failed


def test_the_readme_commands(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SPLITBENCH_CACHE", str(tmp_path / "cache"))
    commands = re.findall(r"^\$ splitbench (.*)\n((?:[^$`].*\n)*)", read("README.md"), re.MULTILINE)
    assert len(commands) == 8
    for command, shown in commands:
        assert main(shlex.split(command)) == 0, command
        assert capsys.readouterr().out.startswith(shown.removesuffix("...\n"))


def test_the_command_manual_shows_real_stripes(capsys):
    assert main(["compare", "-t", "gpt2,naive-bpe", "Hello, wörld"]) == 0
    stripes, _, _ = capsys.readouterr().out.partition("\n\ntokenizer ")
    assert f'"Hello, wörld"\n{stripes}\n```' in read("docs/commands.md")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`.*?`", "", read(page), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
