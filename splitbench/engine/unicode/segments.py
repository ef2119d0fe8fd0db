"""Scripts and grapheme clusters."""

from bisect import bisect_right
from functools import cache

from splitbench.engine.unicode.tables import charset, class_names

_HANGUL = (
    r"\p{cluster_L}*(?:\p{cluster_V}+|\p{cluster_LV}\p{cluster_V}*|\p{cluster_LVT})\p{cluster_T}*"
    r"|\p{cluster_L}+|\p{cluster_T}+"
)
_FLAG = r"\p{Regional_Indicator}{2}"
_EMOJI = r"\p{cluster_pictograph}(?:\p{cluster_Extend}*\x{200D}\p{cluster_pictograph})*"
_CONJUNCT = (
    r"\p{conjunct_Consonant}(?:\p{conjunct_Extend}*\p{conjunct_Linker}"
    r"[\p{conjunct_Extend}\p{conjunct_Linker}]*\p{conjunct_Consonant})+"
)

# One extended grapheme cluster of Unicode 17.0 (UAX #29), as Precompiled cuts them.
GRAPHEME = (
    r"\r\n|\p{cluster_control}|\p{grapheme_prepend}*"
    rf"(?:{_HANGUL}|{_FLAG}|{_EMOJI}|{_CONJUNCT}|\P{{cluster_control}})\p{{grapheme_joiner}}*"
)


def script_run_pattern() -> str:
    """A pattern whose matches are the pieces of the UnicodeScripts pre-tokenizer.

    The space, and characters that its old table lacks, continue any run and start none.
    """
    return "|".join(
        rf"\p{{{run}}}[\p{{{run}}}\p{{run_any}}]*" for run in class_names("script_runs")
    )


@cache
def _script_starts() -> tuple[list[int], list[str]]:
    starts = sorted(
        (first, name) for name in class_names("scripts") for first, _ in charset(name).ranges()
    )
    return [first for first, _ in starts], [name for _, name in starts]


def script_of(char: str) -> str:
    """The character's script in Unicode 16.0, such as "Latin", "Common" or "Unknown"."""
    starts, names = _script_starts()
    return names[bisect_right(starts, ord(char)) - 1]
