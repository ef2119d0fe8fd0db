"""What the Count view asks for its download."""

import io
from base64 import b64encode
from contextlib import nullcontext
from typing import Any

from splitbench.commands.fit.files import fit_to_files
from splitbench.commands.fit.options import FitOptions
from splitbench.jobs import session
from splitbench.jobs.progress import Steps
from splitbench.jobs.reading import Listing, PageFiles


def run(
    keys: list[str], files: Listing, data: bytes, form: str, **given: Any
) -> Steps[dict[str, object]]:
    """The `file` that `splitbench fit` writes of these files, in base64, and its `summary`.

    `form` is "jsonl" or "csv". `given` has `max_length` (one number, or "model") and any other
    option of `sb.fit`, such as `over`, `overlap`, `prefix`, `column`, `skip_bad` and `encoding`.
    The summary is a result of kind `fit`, and so arrives as the text of its file.

    A row must fit all the tokenizers, so pass only those that counted the input. Chats, prompts
    with answers and preferences need `over` to be "drop" or "truncate": otherwise the error has
    the remedy `over`. A chunk's `file` is the path in `files`.
    """
    chosen = [*map(session.tokenizer, keys)]
    options = FitOptions(chosen, PageFiles(files, data), engine="python", workers=1, **given)
    file = io.BytesIO()
    summary = yield from fit_to_files(
        options, [f"fitted.{form}"], lambda: nullcontext([file]), io.BytesIO
    )
    return {"file": b64encode(file.getbuffer()).decode(), "summary": summary}
