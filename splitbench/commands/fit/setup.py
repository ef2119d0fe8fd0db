"""What a worker is told of a run."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING

from splitbench.commands.fit.options import FitOptions
from splitbench.engine.splitting import Splitter
from splitbench.tokenizer import Prepared

if TYPE_CHECKING:
    from splitbench.commands.fit.forms.base import Form


class WorkerSetup:
    """All that a worker needs beside its part of the input. It is sent to each once.

    `forms` has that of the kept rows and, if they are wanted, that of the dropped ones.
    """

    def __init__(
        self,
        options: FitOptions,
        limits: Sequence[tuple[Prepared, int]],
        forms: Sequence["Form"],
        part_bytes: int,
    ) -> None:
        # Without what is large, or can't leave this process.
        self.options = replace(
            options, tokenizer=(), sources=(), executor=None, progress=None, on_drop=None
        )
        self.limits, self.forms, self.part_bytes = limits, forms, part_bytes
        self.today = date.today().isoformat()

    @cached_property
    def splitter(self) -> Splitter:
        """It counts as it is made, which opens a native library. So each worker makes its own."""
        return splitter_for(self.options, self.limits)


def splitter_for(options: FitOptions, limits: Sequence[tuple[Prepared, int]]) -> Splitter:
    return Splitter(
        limits, overlap=options.overlap, prefix=options.prefix, match_special=options.match_special
    )
