"""Weights as people give them: by a language's or a preset's name, as numbers or percentages."""

from collections.abc import Callable, Collection, Iterable, Mapping
from math import fsum

from splitbench.errors import SplitbenchError
from splitbench.jobs.flags import figures, name_list
from splitbench.jobs.prices import check_figures

Shares = Mapping[str, float | str]

_WHOLE = 100
# Thirds and the like are rounded, and may then add up to a little more.
_ROUNDING = 1


def typed_shares(value: str) -> Shares:
    """`hindi=3,coding=20%`."""
    items = name_list(value)
    numbers = figures(",".join(item.removesuffix("%") for item in items))
    in_percent = {item.rpartition("=")[0].strip() for item in items if item.endswith("%")}
    return {name: f"{n}%" if name in in_percent else n for name, n in numbers.items()}


def check_weights(given: Shares) -> None:
    for weight in given.values():
        check_figures(weight=percent_of(weight) if isinstance(weight, str) else weight)


def weights_by_key(
    given: Shares, keys_of: Callable[[str], Collection[str]], languages: Iterable[str]
) -> dict[str, float]:
    """Plain weights by language key, in which a language that has none weighs 1.

    A percentage is of the whole mix, and a preset's is divided among its languages. The other
    `languages` share the rest by their weights.

    >>> weights_by_key({"hi": "50%", "de": 2}, lambda name: [name], ["hi", "de", "ja"])
    {'hi': 3.0, 'de': 2}
    """
    weights: dict[str, float] = {}
    in_percent: set[str] = set()
    for name, weight in given.items():
        keys = keys_of(name)
        if isinstance(weight, str):
            weights |= {key: percent_of(weight) / len(keys) for key in keys}
            in_percent.update(keys)
        else:
            weights |= dict.fromkeys(keys, weight)
            in_percent.difference_update(keys)
    taken = fsum(weights[key] for key in in_percent)
    if taken > _WHOLE + _ROUNDING:
        raise SplitbenchError(f"The weights in percent add up to {taken:g}%, which is over 100%.")
    others = {key: weights.get(key, 1) for key in languages if key not in in_percent}
    if round(taken, 6) >= _WHOLE:
        return weights | dict.fromkeys(others, 0)
    # With no others to fill the rest, the percentages keep their proportions.
    unit = fsum(others.values()) / (_WHOLE - taken) or 1
    return weights | {key: round(weights[key] * unit, 9) for key in in_percent}


def percent_of(weight: str) -> float:
    number, sign, rest = weight.strip().partition("%")
    try:
        if sign and not rest and 0 <= float(number) <= _WHOLE:
            return float(number)
    except ValueError:
        pass
    raise SplitbenchError(
        f"The weight can't be {weight!r:.60}. Give a number, or a percentage from 0% to 100%."
    )
