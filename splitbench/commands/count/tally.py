"""What is kept of the documents that are counted. Tallies merge by addition, so exactly."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from splitbench.commands.count.lengths import percentiles
from splitbench.commands.count.result import Counted, CountedDocument

_LONGEST_KEPT = 5
_PRICED_TOKENS = 1_000_000


class Size(NamedTuple):
    """One document's tokens, and its `length`: the same, or that of the longer of two sequences.

    `inputs` are the lengths of what a model takes in, special tokens and all, the longest first.
    """

    tokens: int
    length: int
    inputs: tuple[int, ...]
    dropped: int | None = None  # of a chat, by its template

    @classmethod
    def of(cls, contents: Sequence["Size"], *, separate: bool) -> "Size":
        tokens = sum(one.tokens for one in contents)
        inputs = sorted((one.inputs[0] for one in contents), reverse=True)
        chats = [one.dropped for one in contents if one.dropped is not None]
        dropped = sum(chats) if chats else None
        if separate:
            return cls(tokens, max(one.length for one in contents), tuple(inputs), dropped)
        return cls(tokens, tokens, (sum(inputs),), dropped)


@dataclass
class LengthTally:
    """One tokenizer's: how many documents have each length, and the first of the `longest`.

    Each document's longest input is among `inputs`, and any other among `shorter_inputs`.
    """

    tokens: int = 0
    bytes: int = 0
    lengths: Counter[int] = field(default_factory=Counter)
    inputs: Counter[int] = field(default_factory=Counter)
    shorter_inputs: Counter[int] = field(default_factory=Counter)
    longest: list[CountedDocument] = field(default_factory=list)
    roles: Counter[str] = field(default_factory=Counter)
    overhead: int | None = None
    dropped: Counter[str] = field(default_factory=Counter)
    estimate: str = ""

    def add(self, size: Size, text_bytes: int) -> bool:
        """Take in a document. True if it is long enough to be given to `keep` too."""
        tokens, length, inputs, _ = size
        self.tokens += tokens
        self.bytes += text_bytes
        self.lengths[length] += 1
        self.inputs[inputs[0]] += 1
        if len(inputs) > 1:
            self.shorter_inputs.update(inputs[1:])
        return len(self.longest) < _LONGEST_KEPT or inputs[0] > (self.longest[-1].input_length or 0)

    def keep(self, *documents: CountedDocument) -> None:
        ranked = sorted([*self.longest, *documents], key=lambda one: -(one.input_length or 0))
        self.longest = ranked[:_LONGEST_KEPT]

    def add_chat(
        self, roles: Counter[str], overhead: int, dropped: Counter[str], estimate: str
    ) -> None:
        self.roles.update(roles)
        self.overhead = (self.overhead or 0) + overhead
        self.dropped.update(dropped)
        self.estimate = self.estimate or estimate

    def update(self, later: "LengthTally") -> None:
        self.tokens += later.tokens
        self.bytes += later.bytes
        self.lengths.update(later.lengths)
        self.inputs.update(later.inputs)
        self.shorter_inputs.update(later.shorter_inputs)
        self.keep(*later.longest)
        if later.overhead is not None:
            self.add_chat(later.roles, later.overhead, later.dropped, later.estimate)

    def figures(
        self, tokenizer: str, file: str | None, max_length: int | None, price: float | None
    ) -> Counted:
        lengths, documents, tokens = self.lengths, self.lengths.total(), self.tokens
        median, p95, p99 = percentiles(lengths, 50, 95, 99)
        too_long = truncated = None
        if max_length:
            too_long = sum(n for length, n in self.inputs.items() if length > max_length)
            inputs = (self.inputs + self.shorter_inputs).items()
            truncated = sum(n * max(0, length - max_length) for length, n in inputs)
        cost = None if price is None else tokens * price / _PRICED_TOKENS
        return Counted(
            tokenizer,
            file,
            tokens,
            documents,
            self.bytes,
            bytes_per_token=self.bytes / tokens if tokens else None,
            mean=sum(length * n for length, n in lengths.items()) / documents,
            median=median,
            p95=p95,
            p99=p99,
            max=max(lengths),
            too_long=too_long,
            truncated=truncated,
            cost=cost,
            cost_per_1000=None if cost is None else 1000 * cost / documents,
            overhead=self.overhead,
            roles=dict(self.roles),
            dropped_tokens=None if self.overhead is None else self.dropped.total(),
            dropped=dict(self.dropped),
            estimate=self.estimate or None,
        )
