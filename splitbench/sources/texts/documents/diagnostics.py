"""What a reading met on its way, gathered in little memory to tell the user."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from splitbench.errors import Message
from splitbench.sources.texts.documents.place import Place, in_runs

_NAMES_SHOWN = 4
_KINDS_SHOWN = 8


class Diagnostics:
    """Remarks, each with `{}` for the files or lines that it is about, of which a few are named.

    `{count}` in a remark stands for how many there are. A `Message` has both in its first part.
    `fault` says in full why the first thing was left out, for when nothing else is found.
    """

    def __init__(self) -> None:
        self._names: dict[str, list[str | Place]] = defaultdict(list)
        self._kinds: dict[tuple[str, str], list[str]] = {}  # by remark and tokenizer
        self._missed: set[str] = set()
        self.counts: Counter[str] = Counter()
        self.has_text = False
        self.fault = ""

    def add(self, remark: str, name: object) -> None:
        self.counts[remark] += 1
        if len(names := self._names[remark]) < _NAMES_SHOWN:
            names.append(name if isinstance(name, str | Place) else str(name))

    def miss(self, remark: str, name: object, fault: str = "") -> None:
        """A remark on input that may have tokens, and was not measured. No gate passes on that."""
        self.add(remark, name)
        self._missed.add(remark)
        self.fault = self.fault or fault

    def specify(self, remark: str, tokenizer: str, kinds: Iterable[str]) -> None:
        """What a remark is about with one tokenizer. It is said once, for all the documents."""
        known = self._kinds.get((remark, tokenizer), ())
        self._kinds[remark, tokenizer] = [*dict.fromkeys([*known, *kinds])][:_KINDS_SHOWN]

    def named(self, remark: str) -> list[str]:
        return [*map(str, self._names.get(remark, ()))]

    def update(self, other: "Diagnostics") -> None:
        self.counts.update(other.counts)
        self.has_text |= other.has_text
        self.fault = self.fault or other.fault
        self._missed |= other._missed
        for remark, names in other._names.items():
            self._names[remark] = [*self._names[remark], *names][:_NAMES_SHOWN]
        for (remark, tokenizer), kinds in other._kinds.items():
            self.specify(remark, tokenizer, kinds)

    @property
    def missed(self) -> list[str]:
        return [self._written(remark) for remark in self._names if remark in self._missed]

    def __iter__(self) -> Iterator[str]:
        return map(self._written, self._names)

    def _written(self, remark: str) -> Message:
        names, count = [*in_runs(self._names[remark])], self.counts[remark]
        more = count - len(self._names[remark])
        sentence, *advice = Message(remark).parts
        sentence = sentence.replace("{count}", f"{count:,}", 1)
        if sentence.endswith(" {}"):  # The names are whole messages.
            rest = f"And {more:,} more." if more else ""
            return Message(sentence.removesuffix(" {}"), *names, rest, *advice)
        listed = ", ".join(names) + (f" and {more:,} more" if more else "")
        return Message(sentence.replace("{}", listed, 1), *self._specifics(remark), *advice)

    def _specifics(self, remark: str) -> Iterator[str]:
        tokenizers = defaultdict(list)
        for (about, tokenizer), kinds in self._kinds.items():
            if about == remark:
                tokenizers[", ".join(kinds)].append(tokenizer)
        for what, names in tokenizers.items():
            yield f"With {', '.join(names)}: {what}."
