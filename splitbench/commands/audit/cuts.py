"""How numbers and indents are cut."""

from collections.abc import Callable
from functools import partial

from splitbench.commands.audit.findings import CheckResult, Instance, not_applicable
from splitbench.commands.audit.round_trips import round_trip
from splitbench.errors import SplitbenchError
from splitbench.tokenizer import Prepared

# Round numbers and years, which vocabularies favour, then ten of each length that they don't.
_NUMBERS = [
    *("1234567", "1000000", "2024", "12345", "987654321", "100", "1999", "65536", "42", "250000"),
    *(str(7**power)[:length] for length in range(2, 11) for power in range(20, 30)),
]
_INDENTS = {
    **{f"{width} spaces": " " * width for width in (4, 8, 16, 2, 12, 24, 32)},
    **{"1 tab": "\t", "2 tabs": "\t\t", "4 tabs": "\t" * 4},
}


def _from_left(size: int, length: int) -> set[int]:
    return set(range(size, length, size))


def _from_right(size: int, length: int) -> set[int]:
    return set(range(length - size, 0, -size))


# Each rule's short name, its words, and where it cuts a number of some length.
_RULES: list[tuple[str, str, Callable[[int], set[int]]]] = [
    ("single", "are cut into single digits", partial(_from_left, 1)),
    *(
        (f"{side}-{size}", f"are cut into groups of {word} from the {side}", partial(cuts, size))
        for size, word in ((3, "three"), (2, "two"), (4, "four"))
        for side, cuts in (("left", _from_left), ("right", _from_right))
    ),
    ("whole", "are kept whole", lambda _: set()),
]


def digits(tokenizer: Prepared) -> CheckResult:
    """A rule holds if every number is cut where it says. A vocabulary may lack some groups."""
    if any(number not in round_trip(tokenizer, number).replace(" ", "") for number in _NUMBERS):
        return not_applicable("It loses some numbers altogether.")
    cuts = {number: _cuts(tokenizer, number) for number in _NUMBERS}
    fits = [
        ([number for number in cuts if cuts[number] != rule(len(number))], style, words)
        for style, words, rule in _RULES
        if all(rule(len(number)) <= cuts[number] for number in cuts)
    ]
    odd, style, words = min(fits, key=lambda fit: (fit[1] == "whole" and bool(fit[0]), len(fit[0])))
    detail = f"Numbers {words}"
    if odd and style == "whole":
        misfits = ([n for n in cuts if cuts[n] != rule(len(n))] for _, _, rule in _RULES)
        odd, style = min(misfits, key=len), "irregular"
        detail = (
            "Where a number is cut depends on its digits. Even the rule that fits best is wrong "
            f"for {len(odd)} of the {len(cuts)} numbers tried"
        )
    elif odd:
        detail += (
            f". A group with no token of its own is cut further, as in {len(odd)} of the "
            f"{len(cuts)} numbers tried"
        )
    instances = (Instance(number, _cut_at(number, cuts[number])) for number in odd or cuts)
    return CheckResult(len(odd), "note" if odd else "ok", detail + ".", instances, style)


def _cuts(tokenizer: Prepared, number: str) -> set[int]:
    return {span.start for span in tokenizer.spans(number)} - {0, len(number)}


def _cut_at(number: str, cuts: set[int]) -> str:
    return "".join(f" {digit}" if at in cuts else digit for at, digit in enumerate(number))


def indentation(tokenizer: Prepared) -> CheckResult:
    """An indent's cost is what it adds to a line of code."""
    try:
        flat = tokenizer.count(_code(""))
        costs = {name: tokenizer.count(_code(indent)) - flat for name, indent in _INDENTS.items()}
    except SplitbenchError:
        return not_applicable("It refuses a line of code, and has no unknown token.")
    lost = [
        name
        for name, indent in _INDENTS.items()
        if f"{indent}return" not in round_trip(tokenizer, _code(indent))
    ]
    dear = [name for name in _INDENTS if name in lost or costs[name] > 1]
    if "4 spaces" in lost:
        style, detail = (
            "lost",
            "Even an indent of four spaces is gone once code is encoded and decoded.",
        )
    elif costs["16 spaces"] >= 15:
        style, detail = "per-space", "Each space of an indent is a token."
    elif any(" " in _INDENTS[name] for name in dear):
        style, detail = "in-parts", "A token can hold several spaces, but some indents need more."
    else:
        style, detail = "one-token", "An indent of up to 32 spaces adds one token at most."
        if dear:
            detail += " Some indents of tabs add more, or are lost."
    instances = (
        Instance(name, "lost" if name in lost else f"adds {costs[name]} to a line's tokens")
        for name in dear or _INDENTS
    )
    return CheckResult(len(dear), "note" if dear else "ok", detail, instances, style)


def _code(indent: str) -> str:
    return f"if x\n{indent}return x"
