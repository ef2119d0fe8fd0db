"""Keep a user's text out of an error's message, before that is stored in a result."""

import re
from collections.abc import Iterable
from itertools import groupby

_QUOTED = re.compile(r"""(?<!\w)b?(['"])(?:\\.|(?!\1).)*(?:\1(?!\w)|$)""", re.DOTALL)
# A message and a text share shorter stretches by chance.
_TELLING_CHARACTERS = 12
_LONGEST_MESSAGE = 400


def without_quotations(message: str, documents: Iterable[str]) -> str:
    r"""`message` less what it puts in quotes, and less any long stretch of the documents.

    What is in quotes may have been normalized, so it is not looked for in them.

    >>> without_quotations("can't spell '▁hunter2'", [])
    "can't spell […]"
    >>> without_quotations("no id for key=swordfish42 here", ["a key=swordfish42\n"])
    'no id for[…] here'
    """
    message, text = _QUOTED.sub("[…]", message)[:_LONGEST_MESSAGE], "\0".join(documents)
    hidden = {
        place
        for start in range(len(message) - _TELLING_CHARACTERS + 1)
        if message[start : start + _TELLING_CHARACTERS] in text
        for place in range(start, start + _TELLING_CHARACTERS)
    }
    runs = groupby(range(len(message)), hidden.__contains__)
    return "".join("[…]" if hide else "".join(message[at] for at in run) for hide, run in runs)
