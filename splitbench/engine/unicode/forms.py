"""Normalization forms and lower case, at the Unicode versions of `tokenizers` 0.23.3."""

import re
import unicodedata
from functools import cache
from typing import Literal

from splitbench.engine.unicode.tables import charset, mapping

Form = Literal["NFC", "NFD", "NFKC", "NFKD"]


@cache
def newer_character() -> re.Pattern[str]:
    """Captures one character that Unicode 9.0 lacks."""
    newer = ~charset("form_known")
    # `re` tries astral ranges one by one, so only astral characters are shown the full list.
    quick = newer.between(0, 0x10000).bracket_body() + "\U00010000-\U0010ffff"
    return re.compile(f"([{quick}](?<=[{newer.bracket_body()}]))")


def normalize(form: Form, text: str) -> str:
    """Normalize as Unicode 9.0 does, where later characters stay put and combine with nothing."""
    result = unicodedata.normalize(form, text)
    if result == text or not newer_character().search(text):
        return result
    parts = newer_character().split(text)
    parts[::2] = [unicodedata.normalize(form, part) for part in parts[::2]]
    return "".join(parts)


def lowercase(text: str) -> str:
    """Lower-case each character on its own, as Unicode 17.0 does: there is no final sigma."""
    return text.lower() if text.isascii() else text.translate(mapping("lowercase"))
