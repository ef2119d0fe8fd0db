"""Read back the JSON that `survey`, `speed` and `compare` save."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from splitbench.errors import SplitbenchError
from splitbench.sources import textfile
from splitbench.version import RESULT_FORMAT, __version__

KINDS = ("survey", "speed", "compare")
SIZE_LIMIT = 64 * textfile.MB

# Nothing measured lies outside these, and within them no sum or ratio overflows.
_SMALLEST, _LARGEST = 1e-60, 1e60
_HOW_TO_SAVE = "Save one with `splitbench survey`, `speed` or `compare` and `-o FILE.json`."


@dataclass(frozen=True)
class Saved:
    """A result whose envelope is sound. The reader of its `kind` checks what the rows hold."""

    name: str
    kind: str
    signature: dict[str, Any]
    results: list[dict[str, Any]]
    document: Mapping[str, Any]

    def entries(self, key: str) -> list[dict[str, Any]]:
        """The signature's "tokenizers" or "corpora"."""
        entries: list[dict[str, Any]] = self.signature.get(key, [])
        return entries


def read_saved(path: str | os.PathLike[str]) -> Saved:
    """The result in the file at `path`."""
    return parse_saved(textfile.read_bytes(path, limit=SIZE_LIMIT), os.fspath(path))


def parse_saved(data: bytes, name: str) -> Saved:
    """The result in the bytes of a file that messages call `name`."""
    textfile.check_size(len(data), name, SIZE_LIMIT)
    if not data.strip():
        raise SplitbenchError(f"{name} is empty. {_HOW_TO_SAVE}")
    try:
        document = json.loads(data, parse_int=_whole, parse_float=_real, parse_constant=_real)
    except json.JSONDecodeError as error:
        raise SplitbenchError(
            f"{name} is not JSON, or is cut short or damaged: see line {error.lineno}, "
            f"column {error.colno}. A result file is needed. {_HOW_TO_SAVE}"
        ) from error
    except UnicodeDecodeError as error:
        raise SplitbenchError(
            f"{name} is not a result file: the byte at position {error.start} is not "
            f"{error.encoding} text. {_HOW_TO_SAVE}"
        ) from error
    except RecursionError as error:
        raise damaged(name, "it is nested too deeply") from error
    except ValueError as error:
        raise damaged(name, "it holds a number that is out of range or not finite") from error
    return saved_from(document, name)


def saved_from(document: object, name: str) -> Saved:
    """Check the envelope of a result that is already parsed."""
    if not isinstance(document, dict) or type(document.get("format")) is not int:
        raise SplitbenchError(f"{name} is JSON, but not a splitbench result. {_HOW_TO_SAVE}")
    if document["format"] > RESULT_FORMAT:
        raise SplitbenchError(
            f"{name} is in result format {document['format']!r:.20}, and splitbench {__version__} "
            f"reads up to format {RESULT_FORMAT}. Upgrade splitbench to open it."
        )
    if document["format"] < 1:
        raise damaged(name, f"there is no format {document['format']!r:.20}")
    kind, signature, results = (document.get(key) for key in ("kind", "signature", "results"))
    if not isinstance(kind, str) or kind not in KINDS:
        raise SplitbenchError(
            f"{name} holds a result of kind {kind!r:.40}, which has no report. {_HOW_TO_SAVE}"
        )
    if not isinstance(signature, dict) or not _is_signature(signature):
        raise damaged(name, "its signature is missing or malformed")
    if not isinstance(results, list) or not _all_have_text(results, "tokenizer"):
        raise damaged(name, 'its "results" are not a list of rows that each name a tokenizer')
    if not results:
        raise SplitbenchError(f"{name} holds no rows, so there is nothing to show.")
    return Saved(name, kind, signature, results, document)


def damaged(name: str, reason: str) -> SplitbenchError:
    """The error for a file that splitbench can't have written as it is."""
    return SplitbenchError(f"{name} is damaged: {reason}. Run the command that made it again.")


def _real(literal: str) -> float:
    value = float(literal)
    if value and not _SMALLEST < abs(value) < _LARGEST:
        raise ValueError(literal)
    return value


def _whole(literal: str) -> int:
    _real(literal)
    return int(literal)


def _is_signature(signature: Mapping[str, Any]) -> bool:
    lists = (signature.get(key, []) for key in ("tokenizers", "corpora"))
    return isinstance(signature.get("options", {}), dict) and all(
        isinstance(entries, list) and _all_have_text(entries, "name") for entries in lists
    )


def _all_have_text(items: list[Any], key: str) -> bool:
    return all(isinstance(item, dict) and isinstance(item.get(key), str) for item in items)
