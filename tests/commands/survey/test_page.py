"""What the Languages view asks of Python, on saved surveys."""

import csv
import html
import io
import json
import re

from tests.results import kept
from tests.web.page import ask


def held(document):
    ask("survey.hold_survey", json.dumps(document).encode(), key="key", name="saved.json")
    languages = [*dict.fromkeys(row["language"] for row in document["results"])]
    return {"surveys": ["key"], "languages": languages, "weights": {}}


def with_copies_of_german(copies):
    document = kept.document_of("survey")
    german = [row for row in document["results"] if row["language"] == "deu_Latn"]
    document["results"] = [
        row | {"language": f"l{n}", "language_name": f"L{n}"}
        for n in range(copies)
        for row in german
    ]
    return document


def test_only_the_chosen_metrics_are_drawn_and_an_unknown_choice_gives_the_default():
    choice = held(kept.document_of("survey"))
    asked = {"heatmap": "bytes_per_token", "bars": "nonsense", "versus": "nobody"}
    drawn = ask("survey.draw", choice=choice, asked=asked, phone=False)
    names = re.findall('<figure [^>]*data-name="(.*?)"', drawn["html"])
    assert names == ["ranking", "heatmap", "bars", "size", "scripts", "scripts-used"]
    assert drawn["charts"][1]["title"]["text"] == "Bytes per token"
    defaults = ask("survey.draw", choice=choice, asked={}, phone=False)["chosen"]
    assert drawn["chosen"] == defaults | {"heatmap": "bytes_per_token"}
    narrow = ask("survey.draw", choice=choice, asked=asked, phone=True)
    assert narrow["html"] == drawn["html"]
    assert narrow["charts"][0]["width"] < 390 < drawn["charts"][0]["width"]


def test_a_large_survey_has_fewer_rows_and_panels_on_show_and_all_in_its_csv():
    choice = held(with_copies_of_german(400))
    drawn = ask("survey.draw", choice=choice, asked={"bars": "tokens"}, phone=False)
    _, heat_map, bars, *_ = (chart["datasets"]["records"] for chart in drawn["charts"])
    assert (len(heat_map), len(bars)) == (3 * 400, 3 * 120)
    assert "The last 280 languages are in the heat map only." in drawn["html"]
    assert "and 200 more." in drawn["html"]
    sheet = ask("survey.export", choice=choice, chosen=drawn["chosen"], form="csv", table="rows")
    assert len([*csv.DictReader(io.StringIO(sheet))]) == 3 * 400


def test_a_failure_is_marked_and_a_preview_shows_every_character_as_text():
    document = with_copies_of_german(2)
    first, second, *_ = document["results"]
    first["preview"] = "<b>│a\u202eb│\u200b"
    names = {key: second[key] for key in ("tokenizer", "corpus", "language", "language_name")}
    document["results"][1] = names | {"error": "<i>broken"}
    choice = held(document)
    cell = {"choice": choice, "corpus": first["corpus"], "language": "l0"}
    shown = ask("survey.previews", tokenizers=[first["tokenizer"], second["tokenizer"]], **cell)
    words = html.unescape(re.sub("<[^>]*>", "", shown))
    assert r"<b>a\u202eb\u200b" in words and "<i>broken" in words
    assert ask("survey.previews", tokenizers=["nobody"], **cell) == ""
    drawn = ask("survey.draw", choice=choice, asked={}, phone=False)["html"]
    (fault,) = re.findall('<li data-tone="fault">(.*?)</li>', drawn)
    assert fault == f"{second['tokenizer']} on L0 failed. &lt;i&gt;broken"


def test_weights_of_zero_are_named_as_the_reason_for_no_ranking():
    choice = held(kept.document_of("survey"))
    choice["weights"] = dict.fromkeys(choice["languages"], 0)
    drawn = ask("survey.draw", choice=choice, asked={}, phone=False)
    assert "No ranking: every language has a weight of 0." in drawn["html"]
