"""The public names, and what a newcomer hands to them."""

import ast
import json
from pathlib import Path

import pytest

import splitbench as sb
from splitbench.measure.saved import parse_saved
from tools.environment import ROOT


def test_every_public_name_is_in_the_manual_and_known_to_type_checkers():
    manual = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    assert [name for name in sb.__all__ if f"sb.{name}" not in manual] == []
    source = ast.parse(Path(sb.__file__).read_text(encoding="utf-8"))
    assert set(sb.__all__) <= {
        node.name for node in ast.walk(source) if isinstance(node, ast.alias)
    }


@pytest.mark.parametrize("given", ["char", ["char"], sb.CharTokenizer(), (sb.CharTokenizer(),)])
def test_tokenizers_are_names_or_objects_and_one_or_several(given):
    assert [result.token_count for result in sb.run_benchmark(given, "to be")] == [5]
    assert [row.tokens for row in sb.run_survey(given, {"a": "to be"}, cache=False).rows] == [5]


def test_explain_takes_a_name():
    assert sb.explain("whitespace", "to be").tokens == ["to", " ", "be"]


def test_a_speed_result_can_be_saved():
    result = sb.run_speed("char", text="too short", filter="decode/1kB")
    saved = parse_saved(json.dumps(result.to_dict()).encode(), "speed.json")
    assert (saved.kind, [row["status"] for row in saved.results]) == ("speed", ["n/a"])


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: sb.run_benchmark([5], "to be"), "int has no name or encode or decode"),
        (lambda: sb.run_survey(object(), "code"), "object has no name"),
        (lambda: sb.run_survey("char", "code", price="2"), "price can't be '2'"),
        (lambda: sb.run_survey("char", "code", weights=[1]), "weights by language"),
        (lambda: sb.explain("char", ["to be"]), "one string, not list"),
        (lambda: sb.NaiveBpeTokenizer().train(["to be"]), "one string, not list"),
    ],
)
def test_a_mistake_is_named(mistake, message):
    with pytest.raises(sb.SplitbenchError, match=message):
        mistake()
