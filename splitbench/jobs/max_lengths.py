"""The maximum lengths that a job is asked about: as they are typed, given, and meant."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from splitbench.jobs.flags import name_list, whole_tokens
from splitbench.tokenizer import MODEL, Limit, MaxLength, Prepared, limit_for, require_length

_LONGEST = 10**12
_GROUPED = re.compile(r"[1-9]\d{0,2}(,\d{3})+")


def typed_lengths(value: str) -> list[MaxLength]:
    """
    >>> typed_lengths("1k, 1500,model"), typed_lengths("256,512"), typed_lengths("8,192")
    ([1000, 1500, 'model'], [256, 512], [8192])
    """
    if _is_one_number(value.strip()):
        value = value.replace(",", "")
    return [*map(_typed_length, name_list(value) or [value])]


def _is_one_number(value: str) -> bool:
    """Whether its commas mark thousands, as in 1,500, 128,000 and 40,960, but not in 64,512."""
    if not _GROUPED.fullmatch(value):
        return False
    is_usual_window = int(value.replace(",", "")) % 1024 == 0 and not value.endswith(",512")
    return value[1] == "," or ",0" in value or is_usual_window


def _typed_length(value: str) -> MaxLength:
    if value.lower() == MODEL:
        return MODEL
    with suppress(ValueError):
        if 1 <= (tokens := whole_tokens(value)) <= _LONGEST:
            return tokens
    raise ValueError(
        f"expected a whole number of tokens from 1 up, as in 2048 or 2k, or {MODEL}, "
        f"not {value!r:.40}"
    )


def listed_lengths(given: Any) -> list[MaxLength]:
    """Each once, from one length, several or None."""
    if given is None:
        return []
    is_list = isinstance(given, Sequence) and not isinstance(given, str)
    lengths: Sequence[Any] = given if is_list else [given]
    return [*dict.fromkeys(map(require_length, lengths))]


def limits_for(tokenizer: Prepared, lengths: Sequence[MaxLength]) -> list[Limit]:
    """The shortest first."""
    limits = (limit_for(tokenizer, length) for length in lengths)
    return sorted(limits, key=lambda limit: limit.tokens)
