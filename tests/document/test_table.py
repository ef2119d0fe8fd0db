import csv
import json
import re
from dataclasses import replace

import pytest
from markdown_it import MarkdownIt

import splitbench as sb
from splitbench.document.page import page
from tests.commands.speed.results import result_of, timed

HOSTILE = "</script><!-- a|b *c* _d_ [e](f) `g` &amp; \\ \x1b[31m\x9b\u202e\ud800"


def one_row(name):
    return result_of(timed("splitbench", [1, 1, 1], tokenizer=name, overhead=-0.5))


def test_text_is_aligned_by_columns_on_screen():
    (row,) = sb.run_benchmark("char", "to be")
    rates = {"encode_chars_per_second": 50, "decode_tokens_per_second": None}
    rows = [replace(row, tokenizer=name, **rates) for name in ("日本語日本語", "a")]
    assert sb.render_summary_table(rows).split("\n") == [
        "tokenizer     tokens  avg tokens/word  encode chars/s  decode tokens/s",
        "------------  ------  ---------------  --------------  ---------------",
        "日本語日本語       5             2.00              50              n/a",
        "a                  5             2.00              50              n/a",
    ]


@pytest.mark.parametrize("formula", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "＝1"])
def test_csv_holds_no_formula_but_keeps_negative_numbers(formula):
    (row,) = csv.DictReader(one_row(formula).write("csv").splitlines())
    assert (row["tokenizer"], row["overhead"]) == ("'" + formula, "-0.5")


def test_markdown_and_html_show_the_same_plain_text():
    shown = "&lt;/script&gt;&lt;!-- a|b *c* _d_ [e](f) `g` &amp;amp; \\ "
    cell = rf">{shown}\x1b[31m\x9b\u202e\ud800</td>"
    assert cell in one_row(HOSTILE)._repr_html_()
    assert cell in MarkdownIt().enable("table").render(one_row(HOSTILE).write("markdown"))


def test_json_keeps_the_value_and_prints_nothing_hidden():
    written = one_row(HOSTILE + "日").write("json")
    assert json.loads(written)["results"][0]["tokenizer"] == HOSTILE + "日"
    assert all(map(str.isprintable, written.split("\n")))


def test_nothing_can_end_a_script_or_a_title(without_vega):
    written = one_row(HOSTILE + "日").write("html")
    (data,) = re.findall(r'(?s)<script type="application/json"[^>]*>(.*?)</script>', written)
    assert "<" not in data and data.isprintable()
    ((record,),) = json.loads(data)["datasets"]
    assert any(re.match("</script><!-- .*日", str(value)) for value in record.values())
    assert page("</title>", []).count("</title>") == 1
