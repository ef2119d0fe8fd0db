"""What a native library must say of itself to stand in for the engine's last stages."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from splitbench.engine.pipeline import Pipeline
from splitbench.engine.unicode.charset import CharSet

Encode = Callable[[str], list[int]]


class UnfitError(Exception):
    """A library is not known to give a tokenizer's ids. The message is the reason, as a clause."""


class Plan(NamedTuple):
    """We run so many of the encoder's `front` stages, and the library does the rest to each piece.

    `tables` are what `open` needs and is slow to work out, fit for JSON.
    """

    our_stages: int
    tables: Any


class Opened(NamedTuple):
    encode: Encode
    count: Callable[[str], int]

    @classmethod
    def of(cls, encode: Encode) -> "Opened":
        return cls(encode, lambda text: len(encode(text)))


class Library(ABC):
    """An installed library. It gets only the text between added tokens, which we find ourselves.

    It is imported only by the process that opens it, as an import may be slow, or fatal.
    """

    name: ClassVar[str]
    # Bytes of text for each token of a vocabulary. On less, our engine is done before this loads.
    worth_loading: ClassVar[int]
    # A trial takes two or three seconds with a large vocabulary, which less does not repay at once.
    worth_a_trial_bytes: ClassVar[int] = 16_000_000
    # Where its cache has no limit, it is opened anew after so many tokens.
    lifetime_tokens: ClassVar[float] = float("inf")
    quick_characters: ClassVar[int] = 0  # as `Prepared` has it
    fears_giants: ClassVar[bool] = True

    def __init__(self) -> None:
        try:
            self.version = installed_version(self.name)
        except (ImportError, ValueError):
            raise UnfitError("it is not installed, and comes with the extra `native`") from None

    def __str__(self) -> str:
        return f"{self.name} {self.version}"

    @property
    def module(self) -> Any:
        return import_module(self.name)

    @property
    def is_quicker(self) -> bool:
        """Whether it beats our own engine on new text."""
        return True

    @abstractmethod
    def plan(self, pipeline: Pipeline) -> Plan:
        """Raises UnfitError."""

    @abstractmethod
    def open(self, pipeline: Pipeline, plan: Plan) -> Opened:
        """Functions that do the rest of the work of `pipeline.encoder`."""

    @property
    def doubtful(self) -> CharSet:
        """The characters that make a text better left to our own engine. None is ASCII."""
        return CharSet()


def installed_version(name: str) -> str:
    """Of the package that `import name` would find. Raises ImportError."""
    if not (spec := find_spec(name)) or not spec.origin:
        raise ImportError(name)
    records = [*Path(spec.origin).parent.parent.glob(f"{name}-*.dist-info")]
    if len(records) == 1:
        return records[0].stem.removeprefix(f"{name}-")
    from importlib.metadata import version  # It takes 30 ms to import.

    return version(name)
