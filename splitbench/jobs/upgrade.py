"""Bring a stored result up to date as it is opened. No other code knows of an earlier release.

Every release so far wrote format 1, and later ones added keys to it. A key that an older file
lacks needs nothing here if its field has a default. Each step leaves a current result as it is.
"""

from collections.abc import Callable
from typing import Any

_Saved = dict[str, Any]

_STEPS: dict[str, Callable[[_Saved], _Saved]] = {}


def upgraded(saved: _Saved) -> _Saved:
    step = _STEPS.get(saved["kind"])
    return step(saved) if step else saved
