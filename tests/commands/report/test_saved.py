"""Result files that have been through other hands. tests/release opens them as they were saved."""

import json
import re
from pathlib import Path

import pytest

from splitbench import web
from tests.release.released import output, run
from tests.results import kept


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Path("r.json")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_windows_has_saved_gives_the_same_rows(file, encoding):
    text = kept.path_of("survey").read_text(encoding="utf-8")
    file.write_text(text, encoding="utf-8")
    expected = output("report r.json --format csv")
    file.write_text(text, encoding=encoding, newline="\r\n")
    assert output("report r.json --format csv") == expected


def changed(**changes):
    return json.dumps(kept.document_of("survey") | changes).encode()


REFUSED = {
    "newer": (changed(format=2, results=None), "is in result format 2, .* Upgrade splitbench"),
    "zero": (changed(format=0), "there is no format 0"),
    "true": (changed(format=True), "not a splitbench result"),
    "foreign": (b'{"version": "1.0", "model": {}}', "not a splitbench result"),
    "list": (b"[]", "not a splitbench result"),
    "kind": (changed(kind="poem"), "of kind 'poem', which no command here gives"),
    "signature": (changed(signature={"corpora": [1]}), "signature is missing or malformed"),
    "rows": (changed(results=[{"tokens": 1}]), "row 1 has an impossible 'tokenizer'"),
    "no rows": (changed(results=[]), "holds no rows"),
    "empty": (b"\r\n", "is empty"),
    "csv": (b"tokenizer,tokens\ngpt2,3\n", "is not JSON"),
    "cut": (changed()[:500], "cut short"),
    "binary": (b"\x89PNG\r\n\x1a\n", "position 0 is not utf-8 text"),
    "deep": (b"[" * 200_000, "nested too deeply"),
    "nan": (b'{"format": 1, "x": NaN}', "not finite"),
    "overflow": (b'{"format": 1, "x": 1e999}', "out of range"),
    "digits": (b'{"format": ' + b"9" * 100_000 + b"}", "out of range"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_anything_else_is_refused_with_its_name_and_the_cause(file, case):
    data, message = REFUSED[case]
    file.write_bytes(data)
    done = run("report r.json")
    assert done.status == 2
    assert re.search(f"r.json .*{message}", done.err), done.err


def test_a_file_past_the_limit_is_refused_unread(file):
    with file.open("wb") as huge:
        huge.truncate(64 * 2**20 + 1)
    assert "limit of 64 MiB" in run("report r.json").err


def test_a_result_of_another_kind_is_named():
    asked = json.dumps({"key": "r", "name": "r.json"})
    kind, reply = web.start(1, "survey.hold_survey", asked, kept.path_of("speed").read_bytes())
    assert kind == "error" and "r.json is a result of speed, not of survey." in reply
