"""What the page has open for all its views: tokenizers, a text file, and libraries."""

import sys
from typing import Any

from splitbench.errors import SplitbenchError
from splitbench.jobs import session
from splitbench.sources.texts.textfile import MIB, check_size, decode_text

_TEXT_LIMIT = 16 * MIB


def remove(key: str) -> None:
    session.remove(key)


def configure(**settings: int | str) -> None:
    session.configure(**settings)


def has_templates(keys: list[str]) -> bool:
    """Whether a job with these may take Jinja."""
    return any(session.tokenizer(key).chat.templates for key in keys)


def open_file(data: bytes, name: str, **decoding: Any) -> dict[str, Any]:
    """Read a file as the command does. Its text goes back to the page, if a text box can hold it.

    `decoding` has the options for reading a text file. A text box turns each CR into LF.
    """
    check_size(len(data), name, _TEXT_LIMIT)
    notes: list[str] = []
    text = decode_text(data, name, notes=notes, **decoding)
    if not text:
        raise SplitbenchError(f"{name} is empty. Give a text of one character or more.")
    opened = session.OpenText(text, name)
    stays = opened.is_long or "\r" in text
    session.hold_file(opened if stays else None)
    return {"characters": len(text), "text": None if stays else text, "notes": notes}


def close_file() -> None:
    session.hold_file(None)


def install(data: bytes) -> None:
    """Take the zip of a library, such as Jinja, which the page fetches when it first needs it."""
    import tempfile

    with tempfile.NamedTemporaryFile(suffix=".zip", delete=False) as archive:
        archive.write(data)
    sys.path.append(archive.name)
