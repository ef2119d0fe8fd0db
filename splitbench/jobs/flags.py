"""How an option is typed on a command line. The command's parser is made from these."""

from collections.abc import Callable
from typing import Any, Literal

from splitbench.jobs.amounts import read_amount, read_count

# What else is read with it: nothing, a model's settings, all of a folder, or its text by language.
# Morphemes are all of a folder too, and may have a language before them.
InputKind = Literal["file", "tokenizer", "documents", "corpus", "morphemes"]


class Flag:
    """The arguments of argparse's `add_argument`, whose `type` may raise ValueError with a reason.

    A `group` is a title in the help, and on a second line a description. Of the flags that share
    an `exclusive` name, only one may be given. What a flag `reads`, no result is written over.
    One that `writes` names a file of data, which `Call.open_files` opens; - is stdout.
    """

    def __init__(
        self,
        *names: str,
        group: str = "",
        exclusive: str = "",
        reads: InputKind | None = None,
        writes: bool = False,
        **settings: Any,
    ) -> None:
        self.names = names
        self.group = group
        self.exclusive = exclusive
        self.reads = reads
        self.writes = writes
        self.settings = settings


def whole_number(least: int) -> Callable[[str], int]:
    def parse(value: str) -> int:
        if not value.isdecimal() or int(value) < least:
            raise ValueError(f"expected a whole number from {least} up, not {value!r}")
        return int(value)

    return parse


def typed_text(value: str) -> str:
    """Text as it was typed, even where the locale could not decode it."""
    try:
        return value.encode("utf-8", "surrogateescape").decode("utf-8")
    except UnicodeError as error:
        raise ValueError(
            "the text is not UTF-8; put it in a file and name its --encoding"
        ) from error


def name_list(value: str) -> list[str]:
    """Names with commas between them."""
    return list(filter(None, map(str.strip, typed_text(value).split(","))))


def figures(value: str, read: Callable[[str], float] = read_amount) -> dict[str, float]:
    """`a=1,b=2k`."""
    pairs = [item.rpartition("=") for item in name_list(value)]
    if not all(name for name, _, _ in pairs):
        raise ValueError(f"expected NAME=NUMBER,NAME=NUMBER, not {value!r}")
    given = [(name.strip(), read(figure)) for name, _, figure in pairs]
    if len(dict(given)) < len(set(given)):
        raise ValueError(f"a name has two different numbers in {value!r}")
    return dict(given)


def figure_or_figures(
    value: str, read: Callable[[str], float] = read_amount
) -> float | dict[str, float]:
    """One number for all, or `figures`."""
    return figures(value, read) if "=" in value else read(value)


def whole_tokens(value: str) -> int:
    """8192, or 128k for 128,000."""
    return round(read_count(value))
