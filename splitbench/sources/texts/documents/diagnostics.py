"""What a reading met on its way, gathered in little memory to tell the user."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from splitbench.errors import Message

_NAMES_SHOWN = 4


class Diagnostics:
    """Remarks, each with `{}` for the files or lines that it is about, of which a few are named.

    `{count}` in a remark stands for how many there are. A `Message` has both in its first part.
    `fault` says in full why the first thing was left out, for when nothing else is found.
    """

    def __init__(self) -> None:
        self._names: dict[str, list[str]] = defaultdict(list)
        self._missed: set[str] = set()
        self.counts: Counter[str] = Counter()
        self.has_text = False
        self.fault = ""

    def add(self, remark: str, name: object) -> None:
        self.counts[remark] += 1
        if len(names := self._names[remark]) < _NAMES_SHOWN:
            names.append(name if isinstance(name, str) else str(name))

    def miss(self, remark: str, name: object, fault: str = "") -> None:
        """A remark on input that may have tokens, and was not measured. No gate passes on that."""
        self.add(remark, name)
        self._missed.add(remark)
        self.fault = self.fault or fault

    def named(self, remark: str) -> list[str]:
        return self._names.get(remark, [])

    def update(self, other: "Diagnostics") -> None:
        self.counts.update(other.counts)
        self.has_text |= other.has_text
        self.fault = self.fault or other.fault
        self._missed |= other._missed
        for remark, names in other._names.items():
            self._names[remark] = [*self._names[remark], *names][:_NAMES_SHOWN]

    @property
    def missed(self) -> list[str]:
        return [self._written(remark) for remark in self._names if remark in self._missed]

    def __iter__(self) -> Iterator[str]:
        return map(self._written, self._names)

    def _written(self, remark: str) -> Message:
        names, count = self._names[remark], self.counts[remark]
        more = count - len(names)
        sentence, *advice = Message(remark).parts
        sentence = sentence.replace("{count}", f"{count:,}", 1)
        if sentence.endswith(" {}"):  # The names are whole messages.
            rest = f"And {more:,} more." if more else ""
            return Message(sentence.removesuffix(" {}"), *names, rest, *advice)
        listed = ", ".join(names) + (f" and {more:,} more" if more else "")
        return Message(sentence.replace("{}", listed, 1), *advice)
