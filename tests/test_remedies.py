"""A message names flags and commands only where the command prints it."""

import ast
import json
import re
import traceback
from pathlib import Path

import pytest

import splitbench as sb
from splitbench import commands, web
from splitbench.cli.main import main
from splitbench.cli.remedies import WORDS
from splitbench.errors import Remedy

PACKAGE = Path(sb.__file__).parent
# A custom property of CSS starts as a flag does, but follows a bracket or ends in a colon.
OF_THE_COMMAND = re.compile(
    rf"[\s`]--[a-z][a-z-]*+(?!:)|[\s`]-[flot]\b|`(splitbench )?({'|'.join(commands.names())})[ `]"
)


# What is typed in a terminal is declared and read here.
OF_THE_TERMINAL = {"cli", "call.py", "flags.py", "command.py", "report.py"}


def messages(source):
    """Every string but the docstrings, and what an option's declaration says of its flag."""
    nodes = list(ast.walk(ast.parse(source)))
    passed = {node.value for node in nodes if isinstance(node, ast.Expr)}
    for node in nodes:
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "option":
            passed.update(ast.walk(node))
    constants = (node for node in nodes if isinstance(node, ast.Constant))
    return [n.value for n in constants if isinstance(n.value, str) and n not in passed]


def test_no_string_below_the_command_names_a_flag_or_a_command():
    assert all(map(OF_THE_COMMAND.search, (f" {words}" for words in WORDS.values())))
    found = [
        (path.name, text)
        for path in PACKAGE.rglob("*.py")
        if not {*OF_THE_TERMINAL, "data"} & set(path.relative_to(PACKAGE).parts)
        for text in messages(path.read_text(encoding="utf-8"))
        if OF_THE_COMMAND.search(text)
    ]
    assert found == []


def test_the_command_has_words_for_every_remedy():
    assert set(WORDS) == set(Remedy)


def test_the_command_the_page_and_python_each_say_it_their_own_way(tmp_path, capsys):
    (tmp_path / "de.txt").write_bytes(b"Gr\xfc\xdfe")
    survey = ["survey", "-t", "char", "--corpus", str(tmp_path), "--no-cache", "--format", "json"]
    assert main(survey) == 1
    out, err = capsys.readouterr()
    assert "--encoding" in err
    assert json.loads(out)["results"][0]["error"].endswith(Remedy.ENCODING)

    _, reply = web.start(1, "session.open_file", '{"name": "de.txt"}', b"Gr\xfc\xdfe")
    assert json.loads(reply)["remedy"] == "encoding"
    assert json.loads(reply)["message"].endswith("Choose its encoding, or save it as UTF-8.")

    with pytest.raises(sb.SplitbenchError) as raised:
        sb.run_survey("char", "code", sample_mb=0)
    assert "sample_mb=" in traceback.format_exception(raised.value)[-1]
