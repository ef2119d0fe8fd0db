"""Bring a stored result up to date as it is opened. No other code knows of an earlier release.

Every release so far wrote format 1, and later ones added keys to it. A key that an older file
lacks needs nothing here if its field has a default. Each step leaves a current result as it is.
"""

import json
from collections.abc import Callable
from contextlib import suppress
from math import log2
from os.path import commonprefix
from pathlib import Path
from typing import Any

from splitbench.document.grouping import grouped
from splitbench.errors import SplitbenchError
from splitbench.jobs.signature import teaching_names

_Saved = dict[str, Any]


def _compare(saved: _Saved) -> _Saved:
    """0.1.0 had no share for a round trip's loss, and 0.2.0 no figure for what a prompt drops."""
    teaching, rows = teaching_names(saved["signature"]), [*map(dict, saved["results"])]
    for row in rows:
        if "correct_round_trip" in row:
            row.setdefault("teaching", row["tokenizer"] in teaching)
            row.setdefault("round_trip_loss", 0.0 if row["correct_round_trip"] else None)
        elif row.get("method") and "dropped" not in row:
            left_out = [f"role {row['ignores_roles']}"] if row.get("ignores_roles") else []
            if row.get("ignores_tools") and row["method"] == "template":
                left_out.append("tools")
            row["dropped"] = ", ".join(left_out) or None
            if not row.get("exact"):
                row["estimate"] = "it leaves out tools, calls and all that is not text"
    return saved | {"results": rows}


def _count(saved: _Saved) -> _Saved:
    """0.2.0 took one maximum length, and had its figures only in the totals."""
    max_length = saved["signature"].get("options", {}).get("max_length")
    if max_length is None or "limits" in saved:
        return saved
    kept = ("tokenizer", "too_long", "truncated")
    limits = [{key: total[key] for key in kept} for total in saved["totals"]]
    return saved | {"limits": [limit | {"max_length": max_length} for limit in limits]}


def _explain(saved: _Saved) -> _Saved:
    """Up to 0.2.0 the steps were stored only as rows, with their tokens in one string."""
    return saved | {
        "explanations": [
            one if "byte_level" in one else _explanation(one, saved["results"])
            for one in saved["explanations"]
        ]
    }


def _explanation(old: _Saved, all_rows: list[_Saved]) -> _Saved:
    rows = [row for row in all_rows if row["tokenizer"] == old["tokenizer"]]
    by_piece = grouped(rows, lambda row: row["piece_number"])
    pieces = [
        _explained_piece(piece, by_piece[number]) for number, piece in enumerate(old["pieces"])
    ]
    # 0.1.0 did not say what tokens stand for, so its tokens are shown as they are spelled.
    byte_level = any(row.get("piece_stands_for", row["piece"]) != row["piece"] for row in rows)
    has_bytes = any(row.get("state_stands_for", row["state"]) != row["state"] for row in rows)
    flags = {"byte_level": byte_level, "byte_fallback": has_bytes and not byte_level}
    return old | flags | {"pieces": pieces}


def _explained_piece(old: _Saved, rows: list[_Saved]) -> _Saved:
    runner_up = None
    if len(rows) > 1 and rows[1]["score"] is not None:  # It follows the best path.
        runner_up = rows[1] | {"tokens": _tokens_in(rows[1]["state"])}
        rows = [rows[0], *rows[2:]]
    states = [*(_tokens_in(row["state"]) for row in rows[:-1]), old["tokens"]]
    steps = []
    for row, before, tokens in zip(rows, [[], *states], states, strict=False):
        step = row | {"same_before": 0, "new": tokens, "same_after": 0}
        # Where no token was left out of either state, a merge is where they first differ.
        if row["rank"] is not None and "…" not in before + tokens:
            same = commonprefix([before, tokens])  # noqa: RUF071 (no paths)
            step["focus"] = min(len(same), len(tokens) - 1)
        steps.append(step)
    return old | {"source": "", "steps": steps, "runner_up": runner_up}


def _tokens_in(state: str) -> list[str]:
    """
    >>> _tokens_in("…[to][[][]]")
    ['…', 'to', '[', ']']
    """
    before, _, rest = state.partition("[")
    inside, _, after = rest.rpartition("]")
    tokens = inside.split("][") if rest else []
    return [*before, *tokens, *after]


def _speed(saved: _Saved) -> _Saved:
    """Earlier releases named no tokenizer that a stopped run did not reach, and asked less of a
    verdict. The baseline's values are not stored, so only a row's own can refute one."""
    if runs := saved.get("runs"):
        saved = saved | {"runs": {name: _speed_signature(one) for name, one in runs.items()}}
    rows = [*map(_speed_row, saved["results"])]
    return saved | {"signature": _speed_signature(saved["signature"]), "results": rows}


def _speed_signature(signature: _Saved) -> _Saved:
    stopped = signature.get("partial")
    if stopped is None or "unreached" in stopped:
        return signature
    begun, cases = len(signature["tokenizers"]), len(signature["options"]["cases"])
    count = stopped["total"] // max(1, cases) - begun
    unnamed = [{"name": f"{count} more that the file does not name"}] if count > 0 else []
    return signature | {"partial": stopped | {"unreached": unnamed}}


def _speed_row(row: _Saved) -> _Saved:
    if row.get("verdict") not in ("faster", "slower"):
        return row
    if row.get("matches") is False:
        return row | {"verdict": "not comparable", "speedup": None}
    speedup = row.get("speedup") or 1
    is_noise = max(speedup, 1 / speedup) < 1 + (row.get("deviation") or 0)
    return row | {"verdict": "no clear difference"} if is_noise else row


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
    return saved | {"signature": signature, "results": [*map(_survey_row, rows)]}


def _survey_row(row: _Saved) -> _Saved:
    """Up to 0.2.0, whose rows had no batches, the Rényi entropy was set against the tokens seen."""
    if "batch_tokens" in row:
        return row
    seen, size, old = map(row.get, ("unique_tokens", "vocab_size", "renyi_efficiency"))
    if not seen or not size or min(seen, size - 1) < 1 or (old is None and seen > 1):
        return row | {"renyi_efficiency": None}
    return row | {"renyi_efficiency": (old or 0.0) * log2(seen) / log2(size)}


_STEPS: dict[str, Callable[[_Saved], _Saved]] = {
    "compare": _compare,
    "count": _count,
    "explain": _explain,
    "speed": _speed,
    "survey": _survey,
}


def upgraded(saved: _Saved) -> _Saved:
    step = _STEPS.get(saved["kind"])
    return step(saved) if step else saved


def trained_hashes(signature: _Saved, folder: Path) -> dict[str, Any]:
    """The hashes of the files that a training wrote to `folder`, by name.

    Release 0.2.0 hashed only tokenizer.json. The other files are made again from that, which
    takes the folder and so can't be done as the result is opened.
    """
    if isinstance(recorded := signature.get("files"), dict):
        return recorded
    from splitbench.formats.byte_bpe import TOKENIZER, ByteBpe
    from splitbench.formats.folder.config import CONFIG
    from splitbench.formats.tokenizer_json.reader import build
    from splitbench.sources.tokenizers.folder import Folder
    from splitbench.sources.tokenizers.native.library import UnfitError
    from splitbench.sources.tokenizers.trained import hashes, tiktoken_files

    files: dict[str, bytes] = {}
    with suppress(SplitbenchError, UnfitError, LookupError):
        tokenizer = {TOKENIZER: Folder(folder).read(TOKENIZER, None)}
        if hashes(tokenizer)[TOKENIZER] == signature["tokenizers"][0]["sha256"]:
            bare = ByteBpe.of_bytes("").grown([], signature["options"]["special_tokens"])
            files = tokenizer | {CONFIG: bare.files()[CONFIG]}
            files |= tiktoken_files(build(json.loads(tokenizer[TOKENIZER])))
    return hashes(files)
