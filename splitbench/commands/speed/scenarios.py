"""What is timed: six scenarios, each in a few cases, and the filter that selects among them."""

from collections.abc import Iterable
from typing import NamedTuple

from splitbench.errors import SplitbenchError

SCENARIOS = {
    "encode": "One text a call",
    "batch": "Several texts a call",
    "stream-encode": "A text fed in chunks",
    "cold-start": "Loading the tokenizer, then its first 1 kB",
    "decode": "The ids of one text a call",
    "stream-decode": "Ids fed a few at a time",
}


class Case(NamedTuple):
    """One row of the plan, before a tokenizer and an engine are chosen."""

    scenario: str
    label: str
    text_bytes: int
    per_call: int = 1
    """Texts in a batch, characters in a chunk, or tokens in a step of a decode stream."""
    pass_name: str | None = None
    """`first` or `repeat`. Only encoding has a cache, and so two passes."""

    @property
    def path(self) -> str:
        """The name by which a filter selects it, such as `encode/1kB/first`."""
        parts = (self.scenario, self.label.replace(" ", ""), self.pass_name)
        return "/".join(filter(None, parts))


def size_label(size: int) -> str:
    return f"{size // 1000} kB" if size >= 1000 else f"{size} B"


def _both_passes(cases: list[Case]) -> list[Case]:
    return [case._replace(pass_name=name) for name in ("first", "repeat") for case in cases]


_SIZES = (100, 1_000, 10_000, 100_000)
_BATCHES = ((8, 1_000), (32, 100), (128, 100))
_CHUNKS = ((10_000, 64), (10_000, 256), (10_000, 1_024), (10_000, 4_096), (100_000, 1_024))
_STEPS = ((10_000, 1), (10_000, 10), (10_000, 100), (100_000, 10_000))

CASES = (
    *_both_passes([Case("encode", size_label(size), size) for size in _SIZES]),
    *_both_passes([Case("batch", f"{n} x {size_label(size)}", size, n) for n, size in _BATCHES]),
    *_both_passes(
        [Case("stream-encode", f"{size_label(size)} by {n}", size, n) for size, n in _CHUNKS]
    ),
    Case("cold-start", "load + 1 kB", 1_000),
    *(Case("decode", size_label(size), size) for size in _SIZES),
    *(Case("stream-decode", f"{n} tokens" if n > 1 else "1 token", size, n) for size, n in _STEPS),
)


def select_cases(terms: Iterable[str]) -> list[Case]:
    """The cases that any term selects, in their usual order; with no term, all of them.

    A term is a scenario, a case or a pass, or several joined by `/`. A part that is no whole name
    selects the names that contain it: `decode` is one scenario, and `stream` is two.
    """
    chosen: set[Case] = set()
    for term in terms:
        parts = term.lower().replace(" ", "").split("/")
        if not (cases := set.intersection(*map(_cases_named, parts))):
            raise SplitbenchError(
                f"The filter {term!r} selects nothing. Name a scenario ({', '.join(SCENARIOS)}), "
                "or narrow one down, as in encode/1kB/first."
            )
        chosen |= cases
    return [case for case in CASES if case in chosen or not chosen]


def _cases_named(part: str) -> set[Case]:
    whole = {case for case in CASES if part in _names(case)}
    return whole or {case for case in CASES if part in case.path.lower()}


def _names(case: Case) -> list[str]:
    """The parts of its path. `100 kB by 1024` also goes by its size alone."""
    names = case.path.split("/")
    if case.scenario == "stream-encode":
        names.append(size_label(case.text_bytes).replace(" ", ""))
    return [name.lower() for name in names]
