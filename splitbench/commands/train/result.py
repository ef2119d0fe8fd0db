"""What a training gives, and how it is read back from a file."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from splitbench.metrics.round_trip import LOSS_LIMIT
from splitbench.result import Displayable, Result, Saved, Signature, damaged

if TYPE_CHECKING:
    from splitbench.engine.pretrained import PretrainedTokenizer


class TrainProgress(NamedTuple):
    """`stage` is "reading" bytes, "merging", "measuring" languages, or "comparing" on them."""

    stage: str
    done: int
    total: int | None


@dataclass(frozen=True)
class CurvePoint:
    """A tokenizer on a language's held-out text: the `trained` one at some size, or another.

    A language with no held-out text has no figures. `matched_at` is the least size at which the
    trained tokenizer needs no more tokens than this other one.
    """

    tokenizer: str
    trained: bool
    language: str
    vocab_size: int | None
    tokens: int | None = None
    bytes: int | None = None
    bytes_per_token: float | None = None
    round_trip_loss: float | None = None
    matched_at: int | None = None

    @property
    def lossy(self) -> bool:
        return (self.round_trip_loss or 0) > LOSS_LIMIT


@dataclass(frozen=True)
class TrainedLanguage:
    """`share` is its part of the training text, weights included. `gain` is the share of its
    held-out tokens that the new merges save."""

    language: str
    trained_bytes: int
    share: float
    held_out_bytes: int
    held_out_documents: int
    gain: float | None


@dataclass(frozen=True)
class EarlyMerge:
    """Two tokens in the byte alphabet, and how often they were neighbours.

    A saved result of release 0.2.0 may have no counts.
    """

    left: str
    right: str
    count: float | None


@dataclass(frozen=True, repr=False)
class Training(Result):
    """`rows` has the curve and the other tokenizers' points, and `merges` the first hundred."""

    kind = "train"
    signature: Signature
    rows: Sequence[CurvePoint]
    languages: Sequence[TrainedLanguage]
    merges: Sequence[EarlyMerge]
    warnings: Sequence[str] = ()

    @property
    def extends(self) -> str | None:
        """The name of the tokenizer that was continued."""
        name = self.signature.get("options", {}).get("extend")
        return None if name is None else str(name)

    def _beside_rows(self) -> dict[str, Any]:
        lists = {key: [dict(vars(x)) for x in vars(self)[key]] for key in ("languages", "merges")}
        return lists | super()._beside_rows()


@dataclass(frozen=True, repr=False, kw_only=True)
class Trained(Training):
    """A training that still has its `tokenizer`, as `load` would give it."""

    tokenizer: "PretrainedTokenizer"
    _files: Mapping[str, bytes] = field(compare=False)
    _inputs: frozenset[str] = field(default=frozenset(), compare=False)

    def files(self) -> dict[str, bytes]:
        """What `save` writes, by name."""
        from splitbench.commands.train.folder import RESULT

        return {**self._files, RESULT: Displayable.write(self, "json").encode()}

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the tokenizer and this result to a folder, whole or not at all.

        Only an unchanged earlier training is replaced. A folder with a model, with another
        tokenizer or with an input of this training is refused.
        """
        from splitbench.commands.train.saving import write

        write(Path(folder), self.files(), self._inputs)


def training_of(saved: Saved) -> Training:
    """A saved training, checked."""
    rows, languages = saved.records(CurvePoint), saved.records(TrainedLanguage, "languages")
    for number, row in enumerate(rows, 1):
        if (row.trained or row.vocab_size is not None) and (row.vocab_size or 0) < 1:
            raise saved.impossible(number, "vocab_size", row.vocab_size)
    keys = {one.language for one in languages}
    if keys != {row.language for row in rows}:
        raise damaged(saved.name, "its languages are not those of its rows")
    if keys != {row.language for row in rows if row.trained}:
        raise damaged(saved.name, "a language has no curve")
    merges = saved.records(EarlyMerge, "merges")
    return Training(saved.signature, rows, languages, merges, saved.warnings)
