"""A diff's rows, and reading them from a file."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, get_args

from splitbench.metrics.cells import Kind
from splitbench.result import Record, Result, Saved, Signature, damaged

# Where two tokenizers may part, in the order that a text passes through.
ADDED, NORMALIZER, SPLIT, MODEL = "special-tokens", "normalizer", "split-pattern", "model"
IDS, AROUND, DECODER, CHAT = "ids", "post-processor", "decoder", "chat-template"
STAGES = (ADDED, NORMALIZER, SPLIT, MODEL, IDS, AROUND, DECODER, CHAT)
UNKNOWN_STAGE = "unknown"  # of a tokenizer that runs code of its own

EXAMPLE, TRIED, NOT_COMPARED = "text", "tried", "not-compared"
PROBES = "probes: "  # begins the name of each sort of generated text

# A cell of a stripe as a file holds it: its kind, its text, its tokens with their ids, and the
# bytes of each in hex.
SavedCell = tuple[str, str, Sequence[tuple[str, int | None]], Sequence[str]]
Drawing = Sequence[Sequence[SavedCell]]  # A's cells, then B's


@dataclass(repr=False)
class Diff(Result):
    """How two tokenizers, A and B, differ. Each row has a `kind`:

    - "text": they differ on its `text`, from its `stage` on, giving `ids_a` and `ids_b`;
    - "tried": `count` texts of some sort were tried, and `differing` of them differ;
    - "not-compared": a file has no place for something;
    - any other names a part of the files that differs, which need not change any id.
    """

    signature: Signature
    rows: Sequence[Record]
    drawings: Sequence[Drawing]  # one for each example
    warnings: Sequence[str] = ()
    kind = "diff"

    @property
    def examples(self) -> list[Record]:
        """The rows of the texts on which they differ."""
        return [row for row in self.rows if row["kind"] == EXAMPLE]

    @property
    def differs(self) -> bool:
        """Whether such a text was found. Finding none is no proof that there is none."""
        return bool(self.examples)

    @property
    def failed(self) -> list[Record]:
        return self.examples

    def _beside_rows(self) -> dict[str, Any]:
        return super()._beside_rows() | {"stripes": self.drawings}


_TEXT, _CODES = str | None, [int | str]
_SHAPES: dict[str, dict[str, object]] = {
    EXAMPLE: {"stage": str, "text": str, "count": int, "minimal": bool, "place": _TEXT}
    | dict.fromkeys(("ids_a", "ids_b"), _CODES)
    | dict.fromkeys(("output_a", "output_b", "error_a", "error_b", "what"), _TEXT),
    TRIED: {"what": str, "count": int, "differing": int, "complete": bool},
    NOT_COMPARED: {"what": str},
}
_STRUCTURE = {"what": str, "a": _TEXT, "b": _TEXT, "count": int | None, "examples": [str]}
_CELL = (str, str, [(str, int | None)], [str])


def diff_of(saved: Saved) -> Diff:
    """The diff in a result file."""
    if len(saved.signature.get("tokenizers", ())) != 2:
        raise damaged(saved.name, "it does not name two tokenizers")
    for number, row in enumerate(saved.rows, 1):
        if not isinstance(kind := row.get("kind"), str):
            raise saved.impossible(number, "kind", kind)
        for key, shape in _SHAPES.get(kind, _STRUCTURE).items():
            if key not in row or not _has_shape(row[key], shape):
                raise saved.impossible(number, key, row.get(key))
    diff = Diff(saved.signature, saved.rows, saved.more.get("stripes", []), saved.warnings)
    shaped = _has_shape(diff.drawings, [([_CELL], [_CELL])])
    if not (shaped and len(diff.drawings) == len(diff.examples) and _are_drawable(diff.drawings)):
        raise damaged(saved.name, "its stripes do not fit its rows")
    return diff


def _has_shape(value: Any, shape: Any) -> bool:
    """`[x]` is a list of any number of x, and `(x, y)` a list of these two."""
    if not isinstance(shape, list | tuple):
        return isinstance(value, shape)
    if not isinstance(value, list):
        return False
    shapes = shape * len(value) if isinstance(shape, list) else shape
    return len(value) == len(shapes) and all(map(_has_shape, value, shapes))


def _are_drawable(drawings: Sequence[Drawing]) -> bool:
    return all(
        kind in get_args(Kind)
        and bool(tokens or kind == "dropped")
        and not any(len(part) % 2 or part.strip("0123456789abcdef") for part in parts)
        for drawing in drawings
        for cells in drawing
        for kind, _, tokens, parts in cells
    )
