import json

import pytest

from splitbench.errors import SplitbenchError
from splitbench.measure.saved import SIZE_LIMIT, parse_saved, read_saved
from tests.results import kept


@pytest.mark.parametrize("kind", kept.KINDS)
def test_a_format_1_file_opens(kind):
    saved = read_saved(kept.path_of(kind))
    assert (saved.kind, saved.results) == (kind, kept.document_of(kind)["results"])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_windows_has_saved_gives_the_same_rows(encoding):
    text = kept.path_of("survey").read_text(encoding="utf-8").replace("\n", "\r\n")
    assert parse_saved(text.encode(encoding), "r").results == kept.document_of("survey")["results"]


def changed(**changes):
    return json.dumps(kept.document_of("survey") | changes).encode()


REFUSED = {
    "newer": (changed(format=2, results=None), "is in result format 2, .* Upgrade splitbench"),
    "zero": (changed(format=0), "there is no format 0"),
    "true": (changed(format=True), "not a splitbench result"),
    "foreign": (b'{"version": "1.0", "model": {}}', "not a splitbench result"),
    "list": (b"[]", "not a splitbench result"),
    "kind": (changed(kind="explain"), "of kind 'explain', which has no report"),
    "signature": (changed(signature={"corpora": [1]}), "signature is missing or malformed"),
    "rows": (changed(results=[{"tokens": 1}]), "each name a tokenizer"),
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
def test_anything_else_is_refused_with_its_name_and_the_cause(case):
    data, message = REFUSED[case]
    with pytest.raises(SplitbenchError, match=f"^r.json .*{message}"):
        parse_saved(data, "r.json")


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.json").open("wb") as file:
        file.truncate(SIZE_LIMIT + 1)
    with pytest.raises(SplitbenchError, match="limit of 64 MB"):
        read_saved(tmp_path / "huge.json")
