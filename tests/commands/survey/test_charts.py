"""The specs are drawn with Vega itself, and the tests read what it drew."""

import json
import re
import sys
from dataclasses import replace
from functools import partial
from itertools import combinations, pairwise
from xml.etree import ElementTree

import pytest
import vl_convert

from splitbench import SplitbenchError, run_survey, survey_chart
from tests.results import kept
from tests.results.opening import merged, opened, reported, reranked

CHARTS = ("heatmap", "bars", "ranking", "size", "scripts", "scripts-used")
FORMATS = {"tokens": ",.0f", "premium": ".2f", "fragmented_word_ratio": ".1%", "vocab_used": ".2%"}
SURVEY = opened(kept.document_of("survey"))
CELLS = {(row.language_name, row.tokenizer): row for row in SURVEY.rows}


def drawn(spec, mark, role="mark"):
    def walk(node):
        if (node.get("marktype"), node.get("role")) == (mark, role):
            yield from node["items"]
        for item in node.get("items", ()):
            yield from walk(item)

    return list(walk(vl_convert.vegalite_to_scenegraph(spec)["scenegraph"]))


def luminance(colour):
    colour = {"white": "#ffffff", "black": "#000000"}.get(colour, colour)
    channels = bytes.fromhex(colour[1:]) if colour[0] == "#" else colour[4:-1].split(",")
    linear = [((int(channel) / 255 + 0.055) / 1.055) ** 2.4 for channel in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize("chart", ["heatmap", "bars"])
@pytest.mark.parametrize("key", FORMATS)
def test_every_cell_shows_its_figure_as_python_writes_it(chart, key):
    expected = [
        "n/a"
        if value is None
        else format(value, FORMATS[key]) + " !" * row.lossy + " *" * (row.tokenizer == "char")
        for row in SURVEY.rows
        if (chart, key, row.language) != ("bars", "premium", row.reference)
        for value in [getattr(row, key)]
    ]
    texts = drawn(survey_chart(SURVEY, chart, metric=key), "text")
    assert sorted(item["text"] for item in texts) == sorted(expected)


def test_a_screen_reader_finds_every_cell_once():
    svg = vl_convert.vegalite_to_svg(survey_chart(SURVEY, "heatmap", metric="tokens"))
    labels = re.findall(r'aria-label="([^"]*Tokenizer: [^"]*)"', svg)
    assert len(labels) == len(SURVEY.rows)
    assert any(label.endswith(" *") for label in labels)


def test_the_best_is_the_fewest_tokens_that_keep_the_text():
    records = survey_chart(SURVEY, "heatmap")["datasets"]["records"]
    assert CELLS["Japanese", "bert"].lossy
    for record in records:
        rivals = [row for (name, _), row in CELLS.items() if name == record["language"]]
        fewest = min(row.tokens for row in rivals if not row.lossy and row.tokenizer != "char")
        own = CELLS[record["language"], record["tokenizer"]].tokens
        assert record["relative_tokens"] == pytest.approx(own / fewest)


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_cells_contrast_with_their_figures_and_lossy_ones_are_not_shaded(theme):
    flags = f"--chart heatmap --theme {theme} --format svg"
    image = ElementTree.fromstring(reported(flags, saved=SURVEY.to_dict()))

    def marks(kind):
        groups = image.iterfind(".//{*}g[@class]")
        return [one for g in groups if f"mark-{kind} role-mark" in g.get("class") for one in g]

    cells = marks("rect")
    figures = [item for item in marks("text") if not item.text.endswith(("!", "*"))]
    assert (
        len(cells)
        == sum(not row.lossy and row.tokenizer != "char" for row in SURVEY.rows)
        < len(SURVEY.rows)
    )
    for cell, figure in zip(cells, figures, strict=True):
        darker, lighter = sorted(luminance(item.get("fill")) for item in (cell, figure))
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_ramp_can_be_read_by_lightness_alone(theme, without_vega):
    (data,) = re.findall(r'(?s)id="sb-charts">(.*?)</script>', SURVEY.write("html"))
    ramp = json.loads(data)["themes"][theme]["range"]["heatmap"]
    steps = [b - a for a, b in pairwise(map(luminance, ramp))]
    assert all(step > 0.03 for step in steps) or all(step < -0.03 for step in steps)


def test_figures_per_word_and_per_character_are_kept_apart():
    blocks = survey_chart(SURVEY, "heatmap", metric="subword_fertility")["concat"]
    titles = [block["title"]["text"] for block in blocks]
    assert titles == ["texts, per word", "texts, per character", "code, per word"]


def test_bars_and_intervals_are_in_proportion_to_the_premiums():
    survey = reranked(SURVEY, "-l hin_Deva")
    spec = survey_chart(survey, "bars")
    bars, lines = drawn(spec, "rect"), drawn(spec, "rule")
    pixels = bars[0]["width"] / survey.rows[0].premium
    for row, bar, line in zip(survey.rows, bars, lines, strict=True):
        figures = [row.premium, row.premium_low, row.premium_high]
        assert [bar["width"], line["x"], line["x2"]] == pytest.approx([f * pixels for f in figures])


@pytest.mark.parametrize(("languages", "shortest"), [(12, 1 / 50), (13, 1)])
def test_only_many_languages_get_scales_of_their_own(languages, shortest):
    rows = [
        replace(SURVEY.rows[0], language=f"l{n}", language_name=f"l{n}", tokens=10 if n else 500)
        for n in range(languages)
    ]
    spec = survey_chart(reranked(replace(SURVEY, rows=tuple(rows))), "bars", metric="tokens")
    widths = [bar["width"] for bar in drawn(spec, "rect")]
    assert min(widths) / max(widths) == pytest.approx(shortest)
    assert ("its own scale" in spec["description"]) == (shortest == 1)


def test_names_of_tokenizers_that_coincide_do_not_overlap():
    gpt2 = [row for row in SURVEY.rows if row.tokenizer == "gpt2"]
    rows = tuple(replace(row, tokenizer=f"twin {n}") for n in range(4) for row in gpt2)
    labels = drawn(survey_chart(reranked(replace(SURVEY, rows=rows)), "size"), "text")
    assert len(labels) == 4
    assert all(abs(a["y"] - b["y"]) > a["fontSize"] for a, b in combinations(labels, 2))


@pytest.mark.parametrize(("chart", "scope"), [("scripts", "vocabulary"), ("scripts-used", "used")])
def test_the_shares_of_scripts_add_up(chart, scope):
    records = survey_chart(SURVEY, chart)["datasets"]["records"]
    shares = {r["script"]: r["share"] for r in records if r["panel"].startswith("bert")}
    composition = next(m for m in SURVEY.vocabulary if (m.tokenizer, m.scope) == ("bert", scope))
    assert shares["Latin"] == composition.scripts["Latin"]
    assert sum(shares.values()) == pytest.approx(1, abs=1e-4)


@pytest.mark.slow
@pytest.mark.parametrize("chart", CHARTS)
def test_hostile_names_are_drawn_as_text(chart):
    spec = survey_chart(opened(kept.hostile("survey")), chart)
    tame = opened(kept.with_names("survey", **{"built-in": "mine"}))
    assert len(drawn(spec, "rect")) == len(drawn(survey_chart(tame, chart), "rect"))
    svg = vl_convert.vegalite_to_svg(spec)
    assert re.search(r">(\d\. )?constructor", svg) and re.search(r">(\d\. )?__proto__", svg)
    assert not any(part in svg for part in ("<img", "</script", "\u202e", "\x1b"))


def test_a_notebook_gets_an_image_or_else_the_spec(monkeypatch):
    chart = survey_chart(SURVEY)
    assert ">Japanese<" in chart._repr_mimebundle_(include=None)["image/svg+xml"]
    monkeypatch.setitem(sys.modules, "vl_convert", None)
    assert chart._repr_mimebundle_() == {"application/vnd.vegalite.v5+json": chart}


@pytest.mark.parametrize("chart", CHARTS)
def test_the_specs_also_draw_in_the_vega_lite_5_of_notebooks(chart):
    svg = vl_convert.vegalite_to_svg(survey_chart(SURVEY, chart), vl_version="5.20")
    assert re.search(r">(1\. )?gpt2", svg)


@pytest.mark.parametrize(
    ("chart", "metric", "message"),
    [
        ("pie", None, "It has: heatmap, bars"),
        ("bars", "context_characters", "They have: relative_tokens, tokens"),
        ("size", "tokens", "takes no metric"),
    ],
)
def test_what_cannot_be_drawn_is_refused(chart, metric, message):
    with pytest.raises(SplitbenchError, match=message):
        survey_chart(SURVEY, chart, metric=metric)


def test_bars_show_a_premium_only_where_there_is_one():
    texts = {"eng_Latn": ["a b"], "deu_Latn": ["ab cd"]}
    surveyed = partial(run_survey, ["char", "whitespace"], cache=False)
    survey = merged(
        parallel=surveyed([texts, "code"], "en,de,python", parallel=True).to_dict(),
        own=kept.renamed(surveyed({"hin_Deva": ["abc"]}).to_dict(), texts="own"),
    )
    assert survey_chart(survey, "bars")["title"]["text"] == "Tokens against the best"
    premiums = survey_chart(survey, "bars", metric="premium")
    assert {bar["language"] for bar in premiums["datasets"]["records"]} == {"German"}
    assert "nothing to compare with: Python and Hindi." in premiums["description"]
