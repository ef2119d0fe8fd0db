"""`fit` for a program, which takes the rows as they come."""

from collections.abc import Generator, Iterator
from contextlib import closing
from typing import Any

from splitbench.commands.fit.batches import Batch
from splitbench.commands.fit.forms.dicts import Dicts, decoded
from splitbench.commands.fit.options import FitOptions
from splitbench.commands.fit.result import FitResult
from splitbench.commands.fit.run import FitRun
from splitbench.errors import SplitbenchError
from splitbench.jobs.options import with_options
from splitbench.jobs.progress import Progress


class FittedRows(Iterator[dict[str, Any]]):
    """The rows that fit, made as they are asked for. `close` gives up the rest."""

    def __init__(self, options: FitOptions) -> None:
        self._result: FitResult | None = None
        self._rows = self._fitting(options)
        next(self._rows)

    def __next__(self) -> dict[str, Any]:
        return next(self._rows)

    def close(self) -> None:
        self._rows.close()

    @property
    def result(self) -> FitResult:
        """What was kept, cut and dropped, with notes on anything that was skipped."""
        if self._result is None:
            raise SplitbenchError("The result is known only once the last row has been taken.")
        return self._result

    def _fitting(self, options: FitOptions) -> Generator[dict[str, Any], None, None]:
        """Its first item is no row: it marks that the arguments are sound."""
        run = FitRun(options)
        forms = [Dicts(), Dicts()] if options.on_drop else [Dicts()]
        with (
            options.open(options.sources, keep_rows=True) as dataset,
            closing(run.steps(dataset, forms, keeps_originals=True)) as steps,
        ):
            next(steps)
            yield {}
            for step in filter(None, steps):
                if isinstance(step, Progress):
                    if options.progress:
                        options.progress(step)
                    continue
                part, output = step
                originals = part.originals if isinstance(part, Batch) else ()
                rows = decoded(output.encoded, originals, run.tally.notes)
                if output.number and options.on_drop:
                    for row in rows:
                        options.on_drop(row)
                else:
                    yield from rows
            self._result = run.result(dataset)


@with_options(FitOptions)
def fit(options: FitOptions) -> FittedRows:
    """Yield rows that fit `max_length`, from whatever `count` takes, in order and as they are made.

    To split, each row must hold one text: a chat is refused even if it fits, a text that fits is
    one chunk, and a row with no text is dropped. A chunk loses the column that was split, and gains
    `text`, `file`, `row`, `start`, `end` and `tokens`, the length of the model's whole input.

    >>> rows = fit("gpt2", [{"id": 7, "text": "One two. Three four."}], max_length=4)
    >>> [(row["id"], row["text"], row["start"]) for row in rows]
    [(7, 'One two.', 0), (7, 'Three four.', 9)]
    >>> rows.result.totals.chunks
    2

    The options are those of `splitbench fit`. With several tokenizers a row fits them all. A bare
    text gets the column `text`, and a bare chat `messages`. `on_drop` is called with each row that
    is dropped. After the last row, `result` says what was kept, cut, dropped and skipped.
    """
    return FittedRows(options)
