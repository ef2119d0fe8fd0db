import csv
import json

import pytest
from markdown_it import MarkdownIt

from splitbench.document.escape import to_inline_json, to_json
from splitbench.document.html import table_html
from splitbench.document.markdown import markdown
from splitbench.document.page import page
from splitbench.document.spreadsheet import to_csv
from splitbench.document.table import Column, Table
from splitbench.document.text import text

COLUMNS = [Column("name", "name"), Column("share", "share", ".0%")]
HOSTILE = "</script><!-- a|b *c* _d_ [e](f) `g` &amp; \\ \x1b[31m\x9b\u202e\ud800"


def one_row(name):
    return Table(COLUMNS, [{"name": name, "share": -0.5}])


def test_text_is_aligned_by_columns_on_screen():
    table = Table(COLUMNS, [{"name": "日本語", "share": 0.5}, {"name": "a"}])
    assert text([table]) == "name    share\n------  -----\n日本語    50%\na         n/a"


@pytest.mark.parametrize("formula", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "＝1"])
def test_csv_holds_no_formula_but_keeps_negative_numbers(formula):
    rows = list(csv.reader(to_csv(one_row(formula)).splitlines()))
    assert rows == [["name", "share"], ["'" + formula, "-0.5"]]


def test_markdown_and_html_show_the_same_plain_text():
    shown = "&lt;/script&gt;&lt;!-- a|b *c* _d_ [e](f) `g` &amp;amp; \\ "
    cell = rf">{shown}\x1b[31m\x9b\u202e\ud800</td>"
    assert cell in table_html(one_row(HOSTILE))
    assert cell in MarkdownIt().enable("table").render(markdown([one_row(HOSTILE)]))


@pytest.mark.parametrize("dump", [to_json, to_inline_json])
def test_json_keeps_the_value_and_prints_nothing_hidden(dump):
    assert json.loads(dump([HOSTILE, "日"])) == [HOSTILE, "日"]
    assert dump([HOSTILE, "日"]).isprintable()


def test_nothing_can_end_a_script_or_a_title():
    assert "<" not in to_inline_json(HOSTILE)
    assert page("</title>", []).count("</title>") == 1
