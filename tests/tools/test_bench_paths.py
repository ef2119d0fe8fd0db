"""The benchmark's table, from made-up times, and its refusal of sides that disagree."""

import pytest

from tools.bench.paths.cases import TENTH, Case
from tools.bench.paths.table import OVER_LIBRARY, SPEED, rows_of, worst_first
from tools.bench.paths.ways import Timing

CASE = Case("count", "rows.jsonl", 6, scripts=["tokenizers"], target=1)


def runs(*seconds, tokens=7, peak_mb=100):
    """Python takes a second to start."""
    return [Timing(one, one - 1, one, peak_mb, {"tokens": tokens}) for one in seconds]


def test_each_way_is_set_against_the_script_on_its_own_clock_and_the_worst_comes_first():
    timings = {
        "terminal": runs(2, 2, 50),
        "library": runs(7, 7, 7),
        "page": runs(13, 13, 13),
        "tokenizers": runs(4, 4, 4),
    }
    library, terminal, page = worst_first([*rows_of(CASE, timings)])
    assert (library["way"], library[SPEED].median, library["MB/s"]) == ("library", 0.5, "1.00")
    assert (terminal["way"], terminal[SPEED].median, terminal["s"]) == ("terminal", 2, "2.00")
    assert (page["way"], page[OVER_LIBRARY].median) == ("page", 2)
    assert library["note"].endswith("MISSED")
    assert terminal["note"].endswith("met")


@pytest.mark.parametrize(("peak_mb", "verdict"), [(110, "met"), (130, "MISSED")])
def test_a_tenth_of_the_input_is_compared_by_memory(peak_mb, verdict):
    timings = {"terminal": runs(20, tokens=70, peak_mb=peak_mb), TENTH: runs(2)}
    (row,) = rows_of(CASE._replace(scripts=[TENTH], target=1.2), timings)
    assert row["note"].endswith(verdict)


def test_sides_that_count_differently_get_no_ratio():
    timings = {"terminal": runs(2, 2), "tokenizers": runs(4) + runs(4, tokens=8)}
    with pytest.raises(ValueError, match="tokens: tokenizers has 8 and terminal has 7"):
        next(rows_of(CASE, timings))
