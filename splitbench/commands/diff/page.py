"""What the site asks of a diff."""

from typing import Any

from splitbench.commands.diff.job import DiffOptions, diff_steps
from splitbench.commands.diff.result import Diff
from splitbench.jobs import session
from splitbench.jobs.progress import Steps
from splitbench.jobs.reading import Listing, PageFiles


def run(keys: list[str], files: Listing = (), data: bytes = b"", **options: Any) -> Steps[Diff]:
    """Of two tokenizers, with `files` as the corpus."""
    a, b = map(session.tokenizer, keys)
    return diff_steps(DiffOptions(a, b, corpus=PageFiles(files, data) or None, **options))
