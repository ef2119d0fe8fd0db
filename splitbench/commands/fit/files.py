"""Write the fitted data to files."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from pathlib import PurePosixPath
from typing import IO

from splitbench.commands.fit.forms import form_of
from splitbench.commands.fit.forms.base import NewFile
from splitbench.commands.fit.options import FitOptions
from splitbench.commands.fit.result import FitResult
from splitbench.commands.fit.run import FitRun
from splitbench.jobs.progress import Progress, Steps
from splitbench.sources.texts.documents.file import COMPRESSIONS, library

Streams = Callable[[], AbstractContextManager[Sequence[IO[bytes]]]]


def fit_to_files(
    options: FitOptions, names: Sequence[str], opened: Streams, new_file: NewFile
) -> Steps[FitResult]:
    """`names` are those of the file of the kept rows, and perhaps of one for the dropped ones.

    They are `opened` once the input is listed, so that no draft of theirs is taken for input.
    """
    forms, run = [*map(form_of, names)], FitRun(options)
    outputs = frozenset(map(os.path.realpath, names))
    with ExitStack() as stack:
        dataset = stack.enter_context(
            options.open(options.sources, keep_rows=True, outputs=outputs)
        )
        writers = [
            form.writer(
                stack.enter_context(_compressing(stream, name)),
                lambda: stack.enter_context(new_file()),
            )
            for form, name, stream in zip(forms, names, stack.enter_context(opened()), strict=True)
        ]
        for step in stack.enter_context(closing(run.steps(dataset, forms))):
            if step is None or isinstance(step, Progress):
                yield step
            else:
                _, output = step
                writers[output.number].add(output.encoded)
        for writer in writers:
            yield from writer.finishing(run.tally.notes)
        return run.result(dataset)


@contextmanager
def _compressing(stream: IO[bytes], name: str) -> Iterator[IO[bytes]]:
    """As the name's suffix says. gzip gets no time or name, which would make runs differ."""
    if not (compression := COMPRESSIONS.get(PurePosixPath(name).suffix.lower())):
        yield stream
        return
    module = library(compression, name, "Writing")
    if compression == "gzip":
        packed = module.GzipFile("", "wb", compresslevel=6, fileobj=stream, mtime=0)
    else:
        packed = module.open(stream, "wb")
    with packed:
        yield packed
