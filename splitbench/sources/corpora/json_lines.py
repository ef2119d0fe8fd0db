"""The texts in a JSON Lines file."""

import json
import re
from collections.abc import Iterable, Iterator

from splitbench.errors import SplitbenchError

_SURROGATE = re.compile(r"[\ud800-\udfff]")


def record_texts(lines: Iterable[str], field: str, filename: str) -> Iterator[str]:
    """The `field` of each record. Blank lines are passed over."""
    for number, line in enumerate(lines, 1):
        if line.strip():
            yield _record_text(line, field, f"Line {number} of {filename}")


def _record_text(line: str, field: str, where: str) -> str:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        cause = error.msg if isinstance(error, json.JSONDecodeError) else "too large or too deep"
        raise SplitbenchError(
            f"{where} is not JSON ({cause}). A .jsonl file holds one object on each line."
        ) from error
    if not isinstance(record, dict):
        raise SplitbenchError(f'{where} is not an object such as {{"{field}": "..."}}.')
    text = record.get(field)
    if not isinstance(text, str):
        fields = ", ".join(key for key, value in record.items() if isinstance(value, str))
        raise SplitbenchError(
            f"{where} has no text in {field!r}. Name the right field with --text-field "
            f"(it has text in: {fields[:200] or 'none'})."
        )
    if _SURROGATE.search(text):
        raise SplitbenchError(
            f"{where} holds half of a surrogate pair, which is not text. Mend or remove that line."
        )
    return text
