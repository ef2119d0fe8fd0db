"""Bring a stored result up to date as it is opened. No other code knows of an earlier release.

Every release so far wrote format 1, and later ones added keys to it. A key that an older file
lacks needs nothing here if its field has a default. Each step leaves a current result as it is.
"""

from collections.abc import Callable
from typing import Any

from splitbench.jobs.signature import teaching_names

_Saved = dict[str, Any]


def _compare(saved: _Saved) -> _Saved:
    teaching = teaching_names(saved["signature"])
    rows = [{"teaching": row["tokenizer"] in teaching} | row for row in saved["results"]]
    for row in rows:
        if row.get("correct_round_trip"):  # 0.1.0 did not measure what a round trip loses.
            row.setdefault("round_trip_loss", 0.0)
        if row.get("method") and "dropped" not in row:  # 0.2.0 had no figure for it.
            left_out = [f"role {row['ignores_roles']}"] if row.get("ignores_roles") else []
            if row.get("ignores_tools") and row["method"] == "template":
                left_out.append("tools")
            row["dropped"] = ", ".join(left_out) or None
            if not row.get("exact"):
                row["estimate"] = "it leaves out tools, calls and all that is not text"
    return saved | {"results": rows}


def _survey(saved: _Saved) -> _Saved:
    signature = saved["signature"]
    options = dict(signature.get("options", {}))
    # Until 0.2.0 `text_field` named the column, and options that were not given were left out.
    if (field := options.pop("text_field", None)) is not None:
        column = None if field == "text" else [field]
        lacking = {"column": column, "language_column": None, "whole_files": False}
        signature = signature | {"options": lacking | options}
    # 0.1.0 did not mark the rows of teaching tokenizers.
    teaching = teaching_names(signature)
    rows = [
        {"teaching": row.get("error") is None and row.get("tokenizer") in teaching} | row
        for row in saved["results"]
    ]
    return saved | {"signature": signature, "results": rows}


_STEPS: dict[str, Callable[[_Saved], _Saved]] = {
    "compare": _compare,
    "survey": _survey,
}


def upgraded(saved: _Saved) -> _Saved:
    step = _STEPS.get(saved["kind"])
    return step(saved) if step else saved
