"""Stop a template that loops or grows without end. Jinja's sandbox bounds neither time nor size.

Work is counted, not timed, so a template that passes here passes on a slow machine too.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, chain
from math import inf, prod
from typing import Any

from splitbench.chat.messages import ChatError

_CHARACTERS_IN_A_STEP = 1000
_LARGEST_BITS = 1 << 12
_SIZED = (str, bytes, list, tuple)
_WIDE_FIELD = re.compile(r"%[^a-zA-Z%]*(\d{7}|\*)|\{[^}]*:[^}]*(\d{7}|\{)")
# What makes text or lists as long as a number, or the product of its arguments' lengths, says.
_PADDING = {"center", "ljust", "rjust", "zfill", "expandtabs", "batch", "slice", "to_bytes"}
# What does not go through its subject.
_INSTANT = {"length", "count", "first", "last", "default", "d", "startswith", "endswith"}
_REPEATING = {"replace", "join", "indent", "tojson", "wordwrap", "translate", "expandtabs"}


class Limits:
    """What one run of a template may spend: far more than any real one needs for this input."""

    def __init__(self, names: Mapping[str, Any]) -> None:
        self._unmeasured: Mapping[str, Any] | None = names
        self._size = 2_000_000
        self._steps = 500_000

    def _allow_for_the_input(self) -> None:
        """Few runs need more than any input gets, and to measure one costs a fifth of a run."""
        if names := self._unmeasured:
            self._unmeasured = None
            items = len(names["messages"]) + len(names["tools"] or ())
            given = sum(_sizes(names))
            self._size += 20 * given
            # Some templates look through all messages for each one, and some go letter by letter.
            self._steps += 20 * items**2 + 10 * given

    def step(self, cost: int = 1) -> None:
        self._steps -= cost
        if self._steps < 0:
            self._allow_for_the_input()
            if self._steps < 0:
                raise ChatError("its chat template was stopped, because it loops without end.")

    def fit(self, size: float) -> None:
        if size > self._size:
            self._allow_for_the_input()
            if size > self._size:
                raise ChatError("its chat template was stopped, because it grows without end.")

    def counted(self, items: Iterable[Any]) -> Iterator[Any]:
        for item in items:
            self.step()
            yield item

    def made(self, value: Any) -> Any:
        """Pay for a new value."""
        if isinstance(value, _SIZED):
            if (size := len(value)) >= _CHARACTERS_IN_A_STEP:
                self.fit(size)
            self.step(1 + size // _CHARACTERS_IN_A_STEP)
        elif type(value) is int and value.bit_length() > _LARGEST_BITS:
            self.fit(inf)
        else:
            self.step()
        return value

    def nested(self, value: Any) -> Any:
        """Pay for a new list or dict as if written out: `[x, x]` doubles with no copy."""
        for total in accumulate(self.counted(_sizes(value))):
            self.fit(total)
        return value

    def before_operator(self, operator: str, left: Any, right: Any) -> None:
        if operator == "%" and isinstance(left, str):
            self.before_call("format", [left])
        elif isinstance(left, int) and isinstance(right, int):
            bits = left.bit_length()
            bits = bits * right if operator == "**" else bits + right.bit_length()
            self.fit(inf if bits > _LARGEST_BITS else 0)
        elif operator == "*":
            self.fit(prod(x if isinstance(x, int) else sum(_sizes(x)) for x in (left, right)))

    def before_call(self, name: str, arguments: Sequence[Any]) -> None:
        """Refuse what would outgrow the limit in one call. The first argument is the subject."""
        subject, *others = arguments or [None]
        if name not in _INSTANT and isinstance(subject, (str, list, range)):
            self.step(len(subject) // (_CHARACTERS_IN_A_STEP if isinstance(subject, str) else 1))
        if name.startswith("format") and _WIDE_FIELD.search(str(subject)):
            self.fit(inf)
        if name in _PADDING:
            self.fit(max((x for x in others if isinstance(x, int)), default=0))
        if name in _REPEATING and others:
            if name == "join" and isinstance(subject, str) and isinstance(others[0], list):
                subject, others = others[0], [subject]  # the method has its separator first
            unit = max(x if isinstance(x, int) else sum(_sizes(x)) for x in others)
            self.fit(_repeats(name, subject, others) * unit)


def _repeats(name: str, subject: Any, others: Sequence[Any]) -> int:
    """How often a call may put one of its arguments into its subject."""
    if name == "replace":
        return str(subject).count(str(others[0]))
    return str(subject).count("\n") + 1 if name == "indent" else _count(subject)


def _count(value: Any) -> int:
    return len(value) if isinstance(value, str) else sum(1 for _ in _sizes(value))


def _sizes(value: Any) -> Iterator[int]:
    """The length of each thing in a value."""
    waiting = [value]
    while waiting:
        if isinstance(item := waiting.pop(), dict):
            waiting += chain(*item.items())
        elif isinstance(item, (list, tuple)):
            waiting += item
        yield len(item) if isinstance(item, (str, bytes)) else 1
