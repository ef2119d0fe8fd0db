"""Keep text as text in a terminal, a page, a script, Markdown and a spreadsheet."""

import html
import json
import re
import unicodedata

# Controls, direction marks, invisible characters and surrogates. They are listed, not looked up,
# so that every runtime escapes the same ones. Joiners stay, as Persian and emoji need them,
# unless they are all that there is.
_HIDDEN_ABOVE_ASCII = (
    r"\x7f-\x9f\xad\u061c\u180e\u200b\u200e\u200f\u2028-\u202e\u2060-\u206f"
    r"\ud800-\udfff\ufeff\ufff9-\ufffb\ufffe\uffff"
)
_NOTHING_TO_JOIN = r"\A[\u200c\u200d\ufe00-\ufe0f\U000e0000-\U000e01ef]+\Z"
_HIDDEN = re.compile(rf"[\x00-\x1f{_HIDDEN_ABOVE_ASCII}]|{_NOTHING_TO_JOIN}")
# These are used on whole documents, if at all, so they are not compiled until then.
_HIDDEN_IN_LINES = rf"[\x00-\x09\x0b-\x1f{_HIDDEN_ABOVE_ASCII}]"
_HIDDEN_IN_JSON = f"[{_HIDDEN_ABOVE_ASCII}]"
_HIDDEN_IN_SCRIPT = f"[<>&{_HIDDEN_ABOVE_ASCII}]"
# An underscore between two letters or digits is never emphasis, so `eng_Latn` stays readable.
_MARKDOWN = re.compile(r"[\\`*\[\]|~$#!]|(?<![^\W_])_|_(?![^\W_])")
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def for_terminal(text: str) -> str:
    r"""One line in which every character shows: a newline as `\n`, an escape code as `\x1b`."""
    if text.isascii() and text.isprintable():
        return text
    return _HIDDEN.sub(_python_escape, text)


def for_terminal_lines(text: str) -> str:
    """As `for_terminal`, for a message that has line breaks of its own."""
    return re.sub(_HIDDEN_IN_LINES, _python_escape, text)


def unmistakable(text: str) -> str:
    r"""As `for_terminal`, also escaping each character that could pass for another, or for none.

    >>> print(unmistakable("e\u0301\xa0é\n"))
    e\u0301\xa0é\n
    """
    return "".join(ascii(c)[1:-1] if _is_unclear(c) else c for c in for_terminal(text))


def for_html(text: str) -> str:
    """As `for_terminal`, for an element's content or a quoted attribute."""
    return html.escape(for_terminal(text))


def for_markdown(text: str) -> str:
    """As `for_terminal`, for a Markdown paragraph or table cell."""
    return html.escape(_MARKDOWN.sub(r"\\\g<0>", for_terminal(text)), quote=False)


def for_csv(text: str) -> str:
    """As `for_terminal`, with an apostrophe before what a spreadsheet would take for a formula."""
    shown = for_terminal(text)
    return "'" + shown if shown.lstrip().startswith(_FORMULA_STARTS) else shown


def to_json(value: object, *, indent: int | None = None) -> str:
    """JSON that is safe to print: readable in any script, with hidden characters escaped."""
    text = json.dumps(value, ensure_ascii=False, allow_nan=False, indent=indent)
    return re.sub(_HIDDEN_IN_JSON, _json_escape, text)


def to_inline_json(value: object) -> str:
    """JSON that cannot end the `<script>` element that holds it."""
    text = json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    return re.sub(_HIDDEN_IN_SCRIPT, _json_escape, text)


def _is_unclear(char: str) -> bool:
    if char.isascii():
        return False
    is_accent = "\u0300" <= char <= "\u036f" or "\ufe00" <= char <= "\ufe0f" or char > "\U000e0000"
    is_double = unicodedata.normalize("NFC", char) != char or "\u1100" <= char <= "\u11ff"
    return is_accent or is_double or unicodedata.category(char).startswith(("Z", "C", "Me"))


def _python_escape(match: re.Match[str]) -> str:
    return ascii(match[0])[1:-1]


def _json_escape(match: re.Match[str]) -> str:
    return f"\\u{ord(match[0]):04x}"
