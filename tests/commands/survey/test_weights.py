"""Weights in percent, in the library, the command and a report."""

import json

import pytest

from splitbench import SplitbenchError, run_survey
from splitbench.cli.main import main
from tests.results.opening import reranked

# `char` makes a token of each character, so a megabyte is 1, 1/2, 1/3 and 1 million tokens.
TEXTS = {"en": "abc", "ru": "где", "hi": "कमल", "python": "x=1"}
RATES = (1e6, 1e6 / 2, 1e6 / 3, 1e6)


@pytest.mark.parametrize(
    ("weights", "shares"),
    [
        ({"hi": "50%"}, (1 / 6, 1 / 6, 1 / 2, 1 / 6)),
        ({"hi": "40 %", "ru": 4}, (0.1, 0.4, 0.4, 0.1)),
        ({"hi": "70%", "ru": "30%"}, (0, 0.3, 0.7, 0)),
        ({"top100": "60%"}, (0.2, 0.2, 0.2, 0.4)),
        ({"hi": "30%", "ru": "10%", "en": 0, "python": "0%"}, (0, 0.25, 0.75, 0)),
        ({"hi": "33.4%", "ru": "33.4%", "en": "33.4%"}, (1 / 3, 1 / 3, 1 / 3, 0)),
    ],
)
def test_a_percentage_is_of_the_whole_mix(weights, shares, tmp_path, capsys):
    expected = pytest.approx(sum(a * b for a, b in zip(shares, RATES, strict=True)))
    survey = run_survey("char", TEXTS, weights=weights, cache=False)
    assert survey.ranking[0].tokens_per_mb == expected
    typed = ",".join(f"{name}={weight}".replace(" ", "") for name, weight in weights.items())
    again = reranked(run_survey("char", TEXTS, cache=False), f"--weights {typed}")
    assert again.ranking[0].tokens_per_mb == expected
    for name, text in TEXTS.items():
        (tmp_path / f"{name}.txt").write_text(text, encoding="utf-8")
    line = f"survey -t char --no-cache --format json --weights {typed} --corpus"
    assert main([*line.split(), str(tmp_path)]) == 0
    assert json.loads(capsys.readouterr().out)["ranking"][0]["tokens_per_mb"] == expected


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ({"hi": "70%", "ru": "50%"}, "add up to 120%"),
        *(({"hi": bad}, "0% to 100%") for bad in ("150%", "-1%", "nan%", "%", "5%%", "half")),
    ],
)
def test_an_impossible_percentage_is_refused(weights, message):
    with pytest.raises(SplitbenchError, match=message):
        run_survey("char", TEXTS, weights=weights, cache=False)
