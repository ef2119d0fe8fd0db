"""A reading position in a pattern's source, and the error that points at it."""

import re

from splitbench.errors import SplitbenchError

SYNTAXES = ("oniguruma", "tiktoken", "fancy-oniguruma")
MAX_DEPTH = 40
_SHOWN_CHARACTERS = 200


class Cursor:
    """Steps through `source`.

    `rust` is true for the syntax of fancy-regex, and `ruby` for Oniguruma's line anchors, word
    characters and counted repeats. "fancy-oniguruma", the imitation of Oniguruma in `tokenizers`
    1.0, is both.
    """

    def __init__(self, source: str, syntax: str) -> None:
        if syntax not in SYNTAXES:
            raise SplitbenchError(
                f"Unknown pattern syntax {syntax!r}. Use one of {', '.join(SYNTAXES)}."
            )
        self.source = source
        self.rust = syntax != "oniguruma"
        self.ruby = syntax != "tiktoken"
        self.position = 0

    def at(self, prefix: str | tuple[str, ...]) -> bool:
        """Whether the unread source starts with `prefix`."""
        return self.source.startswith(prefix, self.position)

    def at_end(self) -> bool:
        """Whether everything has been read."""
        return self.position == len(self.source)

    def take(self, prefix: str) -> bool:
        """Step over `prefix` if it comes next."""
        if found := self.at(prefix):
            self.position += len(prefix)
        return found

    def take_match(self, expression: str) -> re.Match[str] | None:
        """Step over a match of a Python regular expression if one comes next."""
        found = re.compile(expression).match(self.source, self.position)
        if found:
            self.position = found.end()
        return found

    def take_char(self, unfinished: str) -> str:
        """The next character. `unfinished` names the construct that needs one."""
        if self.at_end():
            raise self.error(f"{unfinished} is not finished")
        self.position += 1
        return self.source[self.position - 1]

    def check_depth(self, depth: int) -> None:
        """Refuse nesting that would exhaust Python's stack."""
        if depth > MAX_DEPTH:
            raise self.error(f"it nests more than {MAX_DEPTH} levels deep")

    def error(self, problem: str) -> SplitbenchError:
        """The error to raise for a problem at this position."""
        shown = repr(self.source[:_SHOWN_CHARACTERS])
        if len(self.source) > _SHOWN_CHARACTERS:
            shown += "..."
        return SplitbenchError(
            f"Can't translate the pattern {shown}: {problem} (at character {self.position}). "
            "Correct the pattern, or write it without that construct."
        )
