"""What the site asks of an audit."""

from typing import Any

from splitbench.commands.audit.job import AuditOptions, audit_steps
from splitbench.commands.audit.result import Audit
from splitbench.jobs import session
from splitbench.jobs.progress import Steps
from splitbench.jobs.reading import Listing, PageFiles

_EXAMPLES = 50


def run(keys: list[str], files: Listing = (), data: bytes = b"", **options: Any) -> Steps[Audit]:
    """With `files` as the corpus."""
    tokenizers, corpus = [*map(session.tokenizer, keys)], PageFiles(files, data) or None
    return audit_steps(AuditOptions(tokenizers, corpus, examples=_EXAMPLES, **options))
