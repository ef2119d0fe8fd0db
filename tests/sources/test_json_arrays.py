"""A broken item of a JSON array costs that item, and no other."""

import json
import re
from random import Random

import pytest

from tests.sources.table_rows import is_broken, numbered_rows, refused_as_damaged, saved, texts_of

AWKWARD = 'a }, {"text": "b"}, [c], \\'
SHAPES = {
    "flat": lambda text: {"text": text, "more": AWKWARD},
    "last": lambda text: {"id": 1, "text": text},
    "chat": lambda text: {
        "messages": [{"role": "user", "content": each} for each in ("a", AWKWARD, text, "b", text)],
        "id": 1,
    },
    "nested": lambda text: {"text": text, "spans": [{"text": "a"}, {"text": "b"}, {"text": "c"}]},
    "list": lambda text: [{"role": "user", "content": each} for each in ("a", text, "b")],
    "string": lambda text: text,
}
LAYOUTS = {
    "compact": lambda items: "[" + ",".join(items) + "]",
    "lines": lambda items: "[\n" + ",\n".join(items) + "\n]\n",
    "indented": lambda items: "[\n  " + ",\n".join(items).replace("\n", "\n  ") + "\n]",
}
FAULTS = {
    "escape": lambda item: item.replace("HERE", r"C:\dir"),
    "control": lambda item: item.replace("HERE", "a\nb\tc"),
    "unclosed quote": lambda item: item.replace('HERE"', "a", 1),
    "unopened quote": lambda item: item.replace('"HERE', "a", 1),
    "odd quote": lambda item: item.replace("HERE", 'a 5" nail'),
    "quotation": lambda item: item.replace("HERE", 'she said "hi", twice'),
    "comma": lambda item: item.replace('"HERE"', '"a" "b": "c"'),
    "deep": lambda item: item.replace('"HERE"', "[" * 20_000 + "]" * 20_000),
    "unclosed": lambda item: item[:-1],
    "unopened": lambda item: re.sub('[{"]', "", item, count=1),
    "word": lambda item: item.replace('"HERE"', "None"),
}


def array(tmp_path, shape, layout, faults, count):
    """The file, and its items with None for the broken ones."""
    values = [SHAPES[shape]("HERE" if at in faults else f"item {at}") for at in range(count)]
    items = [json.dumps(value, indent=2 if layout == "indented" else None) for value in values]
    for at, fault in faults.items():
        items[at], values[at] = FAULTS[fault](items[at]), None
    return saved(tmp_path / "a.json", LAYOUTS[layout](items)), [*enumerate(values, 1)]


def items_of(path):
    return [(at, None if is_broken(row) else row) for at, row in numbered_rows(path)]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("shape", SHAPES)
def test_one_broken_item_is_lost_alone(tmp_path, shape, layout):
    for fault in FAULTS:
        for at in (0, 1, 17, 29):
            path, expected = array(tmp_path, shape, layout, {at: fault}, 30)
            assert items_of(path) == expected, (fault, at)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("shape", ["flat", "last", "chat"])
def test_many_broken_items_in_an_array_longer_than_the_window(tmp_path, shape, layout):
    chance = Random(shape + layout)
    kinds = [fault for fault in FAULTS if fault not in ("deep", "unopened")]
    faults = {at: chance.choice(kinds) for at in [*chance.sample(range(6000), 200), 7, 8, 9]}
    path, expected = array(tmp_path, shape, layout, faults, 6000)
    assert items_of(path) == expected


def test_a_missing_comma_between_items_and_a_spare_one_at_the_end(tmp_path):
    path = saved(tmp_path / "a.json", '[{"text": "a"}\n\n{"text": "b"}, {"text": "c"},]')
    assert texts_of(path) == [None, "b", "c"]
    assert items_of(saved(tmp_path / "b.json", '["a" "b", "c"]')) == [(1, None), (2, "b"), (3, "c")]
    assert numbered_rows(path)[0][1].cause == "is not JSON (line 3)"


def test_an_item_that_leaves_a_list_open_takes_in_no_other(tmp_path):
    content = '[{"text": "a", "tags": [{"b": 1}, {"b": 2}, {"text": "b"}, {"text": "c"}]'
    assert [row for _, row in items_of(saved(tmp_path / "a.json", content))][-2:] == [
        {"text": "b"},
        {"text": "c"},
    ]


def test_values_that_follow_one_another_go_on_after_a_broken_one(tmp_path):
    values = "\n".join(json.dumps({"text": text}, indent=1) for text in "abc")
    assert texts_of(saved(tmp_path / "a.json", values.replace('"b"', '"b'))) == ["a", None, "c"]


@pytest.mark.parametrize(
    "content",
    [
        '[{"text": "a"}, {"text": "b',
        '[{"text": "a"},',
        '[{"text": "a"}, {"text": "b", "tags": [1]',
        '[{"text": "a"}], {"text": "b"}, {"text": "c"}]',
        '[{"text": "a"}]\n[{"text": "b"}]',
    ],
)
def test_an_array_whose_rest_is_lost_is_damaged(tmp_path, content):
    with refused_as_damaged(r"a\.json is damaged.*line \d"):
        numbered_rows(saved(tmp_path / "a.json", content))
