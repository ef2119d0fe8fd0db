"""A verdict is no stronger than its evidence."""

import csv
import io

import pytest

import splitbench as sb
from tests.commands.speed.clocks import FakeClock, Metered, hurried
from tests.commands.speed.inputs import plain_text
from tests.commands.speed.results import document_of, result_of, timed
from tests.results.opening import opened

SYNTHETIC = {"name": "synthetic-1000", "source": "built-in", "format": "tokenizer.json"}


def said(result, form="text"):
    return " ".join(result.write(form).split())


def ours(name, values, **fields):
    return timed("splitbench", values, tokenizer=name, **fields)


def stopped_after(cases):
    """Three tokenizers with two cases each, of which the last would have won."""
    clock, reports = FakeClock(), []
    costs = {"slow": 4e-6, "quick": 2e-6, "quickest": 1e-6}
    sb.run_speed(
        [Metered(clock, cost, name) for name, cost in costs.items()],
        text=plain_text(10_000),
        filter="encode/100B/first,encode/1kB/first",
        clock=clock,
        progress=reports.append,
    )
    return next(report.partial for report in reports if report.done == cases)


@pytest.mark.parametrize(
    ("cases", "missing"),
    [(3, "quick (in part), quickest"), (4, "quickest"), (5, "quickest (in part)")],
)
def test_a_stopped_run_says_what_it_lacks_in_every_form(cases, missing):
    result = opened(stopped_after(cases).to_dict())
    assert said(result).startswith(f"Not measured: {missing}.")
    for form in ("markdown", "html", "svg"):
        assert f"Not measured: {missing}." in said(result, form)
    rows = csv.DictReader(io.StringIO(result.write("csv")))
    assert {row["not_measured"] for row in rows} == {missing}
    answer = (
        "quick is the fastest of those compared: 2.00× the speed of slow, and clearly ahead in 2 "
        "of 2 cases. Left out: quickest (not measured)."
    )
    assert answer in said(result) if cases > 3 else "fastest" not in said(result)


def test_a_stopped_run_of_an_earlier_release_counts_what_it_lacks():
    document = stopped_after(3).to_dict()
    del document["signature"]["partial"]["unreached"]
    assert "quick (in part), 1 more that the file does not name." in said(opened(document))


def test_engines_have_no_winner_in_a_scenario_that_was_cut_short():
    rows = timed("splitbench", [1, 1, 1]), timed("tiktoken", [2, 2, 2])
    options = {"cases": ["decode/1kB", "decode/10kB"]}
    result = result_of(*rows, options=options, partial={"done": 1, "total": 2, "unreached": []})
    assert "is the fastest" not in said(result)
    assert "is the fastest" in said(result_of(*rows))


def test_what_failed_is_named_and_left_out():
    failed = {"scenario": "decode", "case": "1 kB", "status": "failed", "note": "no"}
    result = result_of(
        ours("a", [1, 1, 1]),
        ours("b", [2, 2, 2]),
        failed | {"tokenizer": "c", "engine": "splitbench"},
        failed | {"tokenizer": "a", "engine": "tokie"},
    )
    assert said(result).startswith("Not measured: c, tokie with a. At decode, a is the fastest of")


@pytest.mark.parametrize(
    ("rival_ms", "wins"),
    [
        ([1.2, 0.9, 0.99], False),  # a lead of 1.02, and clear in one case
        ([3, 1, 1], False),  # a long lead, all from one case
        ([1.1, 1.1, 0.9], False),  # clear in most cases, but 1.03 over all
        ([1.2, 1.2, 1], True),
    ],
)
def test_a_scenario_is_won_by_a_lead_over_all_and_in_most_cases(rival_ms, wins):
    rows = [ours("a", [1] * 3, case=str(case)) for case in range(3)]
    rows += [ours("b", [ms] * 3, case=str(case)) for case, ms in enumerate(rival_ms)]
    text = said(result_of(*rows))
    assert ("a is the fastest" in text, "×" in text.partition("decode:")[0]) == (wins, wins)


def test_the_winner_must_be_clear_of_every_other():
    result = result_of(ours("a", [1, 1, 1]), ours("b", [2, 2, 2]), ours("c", [0.9, 3, 5]))
    assert "no tokenizer is clearly the fastest: a and c can't be told apart." in said(result)


def test_a_synthetic_vocabulary_stands_apart_and_never_wins_among_the_users():
    rows = [ours("a", [2, 2, 2]), ours("synthetic-1000", [1, 1, 1])]
    assert "fastest" not in said(result_of(*rows, tokenizers=[SYNTHETIC]))
    text = said(result_of(*rows, ours("b", [3, 3, 3]), tokenizers=[SYNTHETIC]))
    assert text.startswith("At decode, a is the fastest: 1.50× the speed of b")
    own, apart = text.split("with synthetic vocabularies")
    assert ("synthetic-1000" in own, "synthetic-1000" in apart) == (False, True)


def test_synthetic_vocabularies_race_each_other_under_that_name():
    rows = ours("synthetic-1000", [1, 1, 1]), ours("large", [2, 2, 2])
    result = result_of(*rows, tokenizers=[SYNTHETIC, SYNTHETIC | {"name": "large"}])
    assert "synthetic-1000 is the fastest synthetic vocabulary: 2.00×" in said(result)


def test_a_baseline_with_other_ids_gives_no_verdict():
    old = result_of(ours("char", [900] * 3, matches=False))
    (row,) = sb.run_speed("char", filter="decode/1kB", baseline=old, clock=hurried())
    assert (row.verdict, row.speedup) == ("not comparable", None)


@pytest.mark.parametrize(
    ("stored", "verdict"),
    [
        ({"speedup": 1.1}, "no clear difference"),
        ({"speedup": 2}, "faster"),
        ({"speedup": 2, "matches": False}, "not comparable"),
    ],
)
def test_a_stored_verdict_goes_if_its_own_row_refutes_it(stored, verdict):
    (row,) = opened(document_of(ours("a", [0.8, 1, 1.2], verdict="faster", **stored)))
    assert row.verdict == verdict
