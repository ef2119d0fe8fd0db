"""What the Train view asks of Python, where a browser can't look."""

import json

import splitbench as sb
from splitbench import web
from splitbench.commands.train.merges import Merges
from tests.commands.train.corpora import END, drawn_charts, nasty, prose
from tests.document.drawn import stripes_html
from tests.web.page import ask

DATA = "\n".join(prose(1, 100)).encode()
REQUEST = {
    "question": "q",
    "vocab_size": 400,
    "files": [("a.txt", len(DATA), len(DATA))],
}


def slider_at(size, text):
    return ask("train.at", question="q", size=size, keys=[], text=text)


def test_cancel_stops_the_merging_and_keeps_nothing(monkeypatch):
    ask("train.run", **REQUEST, data=DATA)
    added, add = [], Merges.add
    monkeypatch.setattr(Merges, "add", lambda *given: added.append(given) or add(*given))
    monkeypatch.setattr(web, "SLICE_SECONDS", 0)
    web.start(1, "train.run", json.dumps(REQUEST), DATA)
    while len(added) < 5:
        _, progress = web.resume(1)
    web.cancel(1)
    assert json.loads(progress)["label"] == "Merging: 5 of 144"
    assert len(added) == 5 and slider_at(300, "text") is None


def test_the_slider_s_stripes_are_those_of_the_whole_tokenizer_of_that_size():
    texts, unseen = nasty(2, 150), "".join(nasty(2, 160)[150:]) + END
    options = {"vocab_size": 400, "special_tokens": [END]}
    data = "\n".join(json.dumps({"text": text}) for text in texts).encode()
    ask("train.run", question="q", files=[("a.jsonl", len(data), len(data))], data=data, **options)
    for size in 258, 300, 399, 400:
        whole = sb.train(texts, size, special_tokens=END).tokenizer
        shown = slider_at(size, unseen)["stripes"]
        assert stripes_html([whole], unseen) == f'<div class="sb-document sb-report">{shown}</div>'


def test_a_language_with_no_figure_has_no_panel_and_no_mark():
    files = {"de.txt": b"Hallo", "en.txt": DATA}
    listing = [(name, len(data), len(data)) for name, data in files.items()]
    ask("train.run", **REQUEST | {"files": listing}, data=b"".join(files.values()))
    (chart,) = ask("results.draw", file=ask("train.result", question="q", size=400, keys=[]))[
        "charts"
    ]
    records = chart["datasets"]["records"]
    assert {(record["language"], record["panel"]) for record in records} == {("English", 0)}
    on_curve = records[2]
    assert slider_at(on_curve["size"], "")["marks"] == [on_curve["figure"]]


def test_a_page_draws_the_first_languages_and_says_so():
    result = sb.train({f"tongue {n:02}": prose(n, 20) for n in range(30)}, 270, held_out=0.5)
    (chart,) = drawn_charts(result)
    drawn = {record["language"] for record in chart["datasets"]["records"]}
    assert drawn == {f"tongue {n:02}" for n in range(24)}
    assert "the first 24 of 30 panels" in json.dumps(chart["title"])
    assert "tongue 29" in result.write("markdown")
