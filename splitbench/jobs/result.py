"""What every command gives: typed rows, the signature of what they were made from, and warnings.

A kind of result says which blocks show it, and gets every format from them.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar

from splitbench.document.display import PLAINLY, Display
from splitbench.jobs.records import MisfitError, plain, stored, typed
from splitbench.jobs.signature import Signature
from splitbench.version import RESULT_FORMAT

# A count that prints only its number should not wait for the writers, so they are imported late.
if TYPE_CHECKING:
    from splitbench.document.blocks import Block
    from splitbench.document.table import Table

_PRINTED_HEAD = 30
_PRINTED_TAIL = 8

_Row = TypeVar("_Row")


def rows_field() -> Any:
    """For a subclass, which gives its `rows` their type."""
    return stored(key="results")


@dataclass(frozen=True, repr=False, kw_only=True)
class Result:
    """A subclass is a dataclass like this one. Its fields are stored as `records` says."""

    kind: ClassVar[str]  # the name of its command
    title: ClassVar[str]
    # The width of its text in a pipe or a file, unless a table may be as wide as it likes.
    text_width: ClassVar[int | None] = None

    signature: Signature
    rows: Sequence[Any] = rows_field()
    warnings: Sequence[str] = stored(default=(), optional=True)

    # What a kind of result may say for itself.

    def blocks(self, display: Display) -> Iterable["Block"]:
        """All that is shown of it, but for the notes and the signature."""
        raise NotImplementedError

    def headline(self) -> Iterable["Block"]:
        """The answer in brief, if there is one: for `print`, and for a screen beside a file."""
        return ()

    @property
    def failed(self) -> Sequence[Any]:
        """The rows that could not be measured, or for which a check does not hold."""
        return ()

    def errors(self) -> Sequence[str]:
        """Why each of those failed."""
        return ()

    def remarks(self) -> Sequence[str]:
        """What is said beside the figures."""
        return self.warnings

    def flaws(self) -> Iterable[str]:
        """Why a stored one can't be sound, though all of its values have the right types."""
        return () if self.rows else ["it holds no rows"]

    def table(self) -> "Table":
        """What its CSV holds."""
        from splitbench.document.table import data_table

        return data_table(self.to_rows())

    def charts(self, display: Display) -> dict[str, Callable[[], dict[str, Any]]]:
        """By name. An image is of the first, unless another is chosen."""
        from splitbench.document.blocks import Chart, unfolded

        blocks = unfolded(self.blocks(display))
        return {block.name: block.spec for block in blocks if isinstance(block, Chart)}

    def provenance(self) -> Iterable["Block"]:
        from splitbench.jobs.signature import signature_blocks

        return signature_blocks(self.signature)

    # What all have alike.

    def option(self, name: str) -> Any:
        return self.signature.get("options", {}).get(name)

    def _rows_of(self, kind: type[_Row]) -> list[_Row]:
        """For a result that has rows of several types."""
        return [row for row in self.rows if isinstance(row, kind)]

    def with_warnings(self, warnings: Iterable[str]) -> Self:
        """The same result, with these before its own."""
        return replace(self, warnings=(*warnings, *self.warnings))

    def to_rows(self) -> list[dict[str, Any]]:
        """The rows as a result file holds them, and as `pandas.DataFrame` takes them."""
        return [*map(plain, self.rows)]

    def to_dict(self) -> dict[str, Any]:
        """The document that the command writes as JSON."""
        return {"format": RESULT_FORMAT, "kind": self.kind, **plain(self)}

    @classmethod
    def from_dict(cls, document: object, name: str = "The result") -> Self:
        """The way back from `to_dict` of any release. Messages call it `name`."""
        from splitbench.jobs.saved import current, damaged

        saved = current(document, name, cls.kind)
        try:
            result = typed(cls, saved)
        except MisfitError as misfit:
            raise damaged(name, _described(misfit)) from None
        for flaw in result.flaws():
            raise damaged(name, flaw)
        return result

    def document(self, display: Display = PLAINLY) -> Iterator["Block"]:
        """What every format shows. The notes follow the first section, which has the answer."""
        from splitbench.document.blocks import Notes, sections

        parts = sections(self.blocks(display))
        yield from next(parts, ())
        if not display.notes_apart:
            errors = self.errors()
            yield Notes([*errors, *self.remarks()], faults=errors)
        for section in parts:
            yield from section
        yield from self.provenance()

    def write(self, form: str, display: Display = PLAINLY) -> str:
        """As "text", "json", "csv", "markdown", "latex", "html" or "svg"."""
        from splitbench.jobs.writing import write

        return write(self, form, display).removesuffix("\n") + "\n"

    def __str__(self) -> str:
        """No more than a screenful."""
        from splitbench.document.blocks import Notes
        from splitbench.document.text import text

        blocks = [*self.headline()] or self.blocks(PLAINLY)
        notes = Notes([*self.errors(), *self.remarks()])
        lines = text([*blocks, notes], width=self.text_width).split("\n")
        if (left_out := len(lines) - _PRINTED_HEAD - _PRINTED_TAIL) > 1:
            lines[_PRINTED_HEAD:-_PRINTED_TAIL] = [f"... {left_out:,} more lines ..."]
        return "\n".join(lines)

    def __repr__(self) -> str:
        names = ", ".join(entry["name"] for entry in self.signature.get("tokenizers", []))
        failed = f", {len(self.failed):,} failed" if self.failed else ""
        return f"<{type(self).__name__} of {names!r}: {len(self.rows):,} rows{failed}>"

    def _repr_html_(self) -> str:
        from splitbench.document.page import notebook

        return notebook(self.document())


def _described(misfit: MisfitError) -> str:
    match misfit.path:
        case [_, int(index), key, *_]:
            return f"row {index + 1} has an impossible {key!r}: {misfit.value!r:.60}"
    return f"its {misfit.path[0]!r} can't hold {misfit.value!r:.60}"
