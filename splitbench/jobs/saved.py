"""Result files as they are opened: the envelope that every kind shares."""

import json
import os
from pathlib import Path
from typing import Any

from splitbench.errors import Remedy, SplitbenchError
from splitbench.jobs.upgrade import upgraded
from splitbench.sources.texts.textfile import MIB, check_size, read_bytes, readable
from splitbench.version import RESULT_FORMAT, __version__

SIZE_LIMIT = 64 * MIB
# Nothing measured lies outside these, and within them no sum or ratio overflows.
_SMALLEST = 1e-60
_LARGEST = 1e60

Saved = dict[str, Any]


def read_saved(path: str | os.PathLike[str]) -> Saved:
    return parse_saved(read_bytes(path, limit=SIZE_LIMIT), readable(path))


def is_saved(path: Path) -> bool:
    """Whether a file is a result in JSON."""
    try:
        read_saved(path)
    except SplitbenchError:
        return False
    return True


def parse_saved(data: bytes, name: str) -> Saved:
    """The result in the bytes of a file that messages call `name`."""
    check_size(len(data), name, SIZE_LIMIT)
    if not data.strip():
        raise SplitbenchError(f"{name} is empty.", Remedy.SAVE_RESULT)
    try:
        document = json.loads(data, parse_int=_whole, parse_float=_real, parse_constant=_real)
    except json.JSONDecodeError as error:
        raise SplitbenchError(
            f"{name} is not JSON, or is cut short or damaged: see line {error.lineno}, "
            f"column {error.colno}. A result file is needed.",
            Remedy.SAVE_RESULT,
        ) from error
    except UnicodeDecodeError as error:
        raise SplitbenchError(
            f"{name} is not a result file: the byte at position {error.start} is not "
            f"{error.encoding} text.",
            Remedy.SAVE_RESULT,
        ) from error
    except RecursionError as error:
        raise damaged(name, "it is nested too deeply") from error
    except ValueError as error:
        raise damaged(name, "it holds a number that is out of range or not finite") from error
    return _with_sound_envelope(document, name)


def current(document: object, name: str, kind: str) -> Saved:
    """A result of any release, as this one would have written it. Its rows are not yet checked."""
    saved = _with_sound_envelope(document, name)
    if saved["kind"] != kind:
        raise SplitbenchError(f"{name} is a result of {saved['kind']:.40}, not of {kind}.")
    try:
        return upgraded(saved)
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise damaged(name, "it is not as any release wrote it") from error


def damaged(name: str, reason: str) -> SplitbenchError:
    """The error for a file that splitbench can't have written as it is."""
    return SplitbenchError(f"{name} is damaged: {reason}. Measure and save it again.")


def _with_sound_envelope(document: object, name: str) -> Saved:
    if not isinstance(document, dict) or type(document.get("format")) is not int:
        raise SplitbenchError(f"{name} is JSON, but not a splitbench result.", Remedy.SAVE_RESULT)
    if document["format"] > RESULT_FORMAT:
        raise SplitbenchError(
            f"{name} is in result format {document['format']!r:.20}, and splitbench {__version__} "
            f"reads up to format {RESULT_FORMAT}. Upgrade splitbench to open it."
        )
    if document["format"] < 1:
        raise damaged(name, f"there is no format {document['format']!r:.20}")
    if not isinstance(document.get("kind"), str):
        raise damaged(name, "it does not say what kind of result it is")
    if not is_signature(document.get("signature")):
        raise damaged(name, "its signature is missing or malformed")
    if not _are_objects(document.get("results")):
        raise damaged(name, 'its "results" are not a list of rows')
    return document


def is_signature(signature: object) -> bool:
    if not isinstance(signature, dict) or not isinstance(signature.get("options", {}), dict):
        return False
    return all(
        _are_objects(entries) and all(isinstance(entry.get("name"), str) for entry in entries)
        for entries in (signature.get("tokenizers", []), signature.get("corpora", []))
    )


def _are_objects(items: object) -> bool:
    return isinstance(items, list) and all(isinstance(item, dict) for item in items)


def _real(literal: str) -> float:
    value = float(literal)
    if value and not _SMALLEST < abs(value) < _LARGEST:
        raise ValueError(literal)
    return value


def _whole(literal: str) -> int:
    _real(literal)
    return int(literal)
