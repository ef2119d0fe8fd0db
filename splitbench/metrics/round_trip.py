"""What survives a round trip: the one measure of loss behind every ranking and every stripe.

Characters are counted on both sides, after taking out the differences that leave a text's content
as it was. Those are named as changes. Beyond the counting, all work is on distinct characters.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from splitbench.steps import finish
from splitbench.tokenizer import Prepared

# Above this share of lost text it is marked, and ranked after those that keep the text.
LOSS_LIMIT = 0.01
LOST = ("characters", "marks", "layout")
CHANGES = (
    "case",
    "normalization",
    "spacing",
    "line breaks in prose",
    "invisible characters",
    "other",
)

_BLOCK = 1 << 16
_EXCERPT = 12
_VISIBLE_ASCII = bytes(range(0x21, 0x7F))
_OTHER_BYTES = bytes(range(256)).translate(None, _VISIBLE_ASCII)
_INDENT = re.compile(r"\n([ \t]+)")
_USUAL_UNKNOWN = re.compile(r"[<\[]\|?(?:unk|unknown|oov)\|?[>\]]", re.IGNORECASE)
# A text of no stated language is code if this share of its first lines is indented.
_INDENTED_IN_CODE = 0.2
_CHARACTERS_JUDGED = 20_000


class Loss(NamedTuple):
    """The share of a text that is lost, which of `LOST` that is, and the `CHANGES` to the rest."""

    rate: float = 0.0
    lost: str = ""
    changes: str = ""


class Difference(NamedTuple):
    """Where a decoded text first departs from the original, and how each goes on from there."""

    position: int
    went_in: str
    came_back: str


class RoundTrips:
    """Texts and what one tokenizer decodes them to, taken in one by one."""

    def __init__(self, tokenizer: Prepared, *, is_code: bool) -> None:
        self._is_code = is_code
        unknown = tokenizer.vocabulary.unknown_id if tokenizer.vocabulary else None
        self._unknown = None if unknown is None else tokenizer.text_of([unknown]).strip()
        self._kept: list[str] = []
        self._in, self._out = Counter[str](), Counter[str]()
        self._kept_ascii = 0
        self._differs = False
        self._changes: set[str] = set()
        self._layout = self._layout_lost = 0

    def add(self, text: str, decoded: str) -> Generator[None, None, None]:
        if self._is_code:
            self._layout += sum(layout := _layout(text))
        if decoded == text:
            self._kept.append(text)
            return
        decoded = self._without_unknown(text, decoded)
        if self._is_code:
            self._layout_lost += sum(
                max(0, before - after)
                for before, after in zip(layout, _layout(decoded), strict=True)
            )
        elif decoded.count("\n") != text.count("\n"):
            self._changes.add("line breaks in prose")
        if _squeezed(decoded) == (squeezed := _squeezed(text)):
            self._kept.append(squeezed)
            self._changes.add("spacing")
            return
        self._differs |= bool(text)
        # Counting characters is slow, and what is alike on both sides would only cancel out.
        if (visible := _visible_ascii(text)) == _visible_ascii(decoded):
            self._kept_ascii += len(visible)
            text, decoded = _without_visible_ascii(text), _without_visible_ascii(decoded)
        yield from _count(text, self._in)
        yield from _count(decoded, self._out)

    def missing(self) -> Counter[str]:
        """The `content` that did not come back."""
        return _spelled(self._in, content) - _spelled(self._out, content)

    def loss(self) -> Generator[None, None, Loss]:
        missing = self.missing()
        changes = self._changes.union(self._changes_beside(missing))
        if not missing and not self._layout_lost:
            return Loss(0.0, "", named(CHANGES, changes))
        whole, size = self._in.copy(), self._kept_ascii + self._layout
        for text in self._kept:
            rest = _without_visible_ascii(text)
            size += len(text) - len(rest)
            yield from _count(rest, whole)
        size += _spelled(whole, content).total()
        # A letter that is lost takes its marks with it. They are named where they go alone.
        marks = sum(count for part, count in missing.items() if is_mark(part))
        letters = missing.total() - marks
        lost = {"characters": letters, "marks": marks > letters, "layout": self._layout_lost}
        rate = (missing.total() + self._layout_lost) / size
        return Loss(rate, named(LOST, filter(lost.get, lost)), named(CHANGES, changes))

    def _changes_beside(self, missing: Counter[str]) -> list[str]:
        before, after = self._in, self._out
        gone = _spelled(before, _in_one_case) - _spelled(after, _in_one_case)
        by_case = _spelled(before, _decomposed) - _spelled(after, _decomposed)
        occurs = {
            "case": any(content(part) and _survives(part, missing) for part in by_case),
            "normalization": any(content(c) and _survives(c, missing) for c in gone),
            "spacing": any(c.isspace() and before[c] != after[c] for c in before | after),
            "invisible characters": any(not content(c) and not c.isspace() for c in gone),
        }
        changes = [*filter(occurs.get, occurs)]
        # The characters differ somehow, or they would not have been counted.
        if self._differs and not missing and changes in ([], ["spacing"]):
            changes.append("other")
        return changes

    def _without_unknown(self, text: str, decoded: str) -> str:
        """The letters of `[UNK]` must not pass for the letters that it replaced."""
        spellings = _USUAL_UNKNOWN.findall(decoded) if self._unknown is None else [self._unknown]
        for spelling in filter(None, dict.fromkeys(spellings)):
            decoded = decoded.replace(
                spelling, "", max(0, decoded.count(spelling) - text.count(spelling))
            )
        return decoded


def loss_steps(tokenizer: Prepared, text: str, decoded: str) -> Generator[None, None, Loss]:
    """What one text of no stated language has lost in `decoded`."""
    if decoded == text:
        return Loss()
    trips = RoundTrips(tokenizer, is_code=looks_like_code(text))
    yield from trips.add(text, decoded)
    return (yield from trips.loss())


def loss_of(tokenizer: Prepared, text: str) -> Loss:
    """As `loss_steps`, encoding and decoding the text first."""
    return finish(loss_steps(tokenizer, text, tokenizer.text_of(tokenizer.codes(text))))


def missing_from(tokenizer: Prepared, text: str, codes: list[Any]) -> Counter[str]:
    """The `content` of `text` that its tokens don't give back."""
    if (decoded := tokenizer.text_of(codes)) == text:
        return Counter()
    trips = RoundTrips(tokenizer, is_code=False)
    finish(trips.add(text, decoded))
    return trips.missing()


def first_difference(text: str, decoded: str) -> Difference | None:
    """None if the two are equal.

    >>> first_difference("to Be", "to be")
    Difference(position=3, went_in='Be', came_back='be')
    """
    if text == decoded:
        return None
    at = 0
    for step in (_BLOCK, 1 << 8, 1):
        while text[at : at + step] == decoded[at : at + step]:
            at += step
    return Difference(at, text[at : at + _EXCERPT], decoded[at : at + _EXCERPT])


def looks_like_code(text: str) -> bool:
    lines = [line for line in text[:_CHARACTERS_JUDGED].split("\n") if line.strip()]
    indented = sum(line.startswith(("  ", "\t")) for line in lines[1:])
    return indented > 0 and indented >= _INDENTED_IN_CODE * len(lines)


def precedence(tokens: float, loss: float, *, lossy: bool, teaching: bool) -> tuple[float, ...]:
    """The key of every ranking, lowest first: real tokenizers that keep the text, by their tokens,
    then those that lose some, by their loss as it is shown, then the teaching tokenizers."""
    return teaching, lossy, round(loss, 3) if lossy else 0, tokens


@lru_cache(maxsize=1 << 14)
def content(character: str) -> str:
    """What must come back of a character: its letters and marks apart, in one case and form.

    >>> [content(character) for character in "Aﬁ \\u200b"], len(content("é"))
    (['a', 'fi', '', ''], 2)
    """
    parts = _decomposed(_decomposed(character).casefold())
    return "".join(
        c for c in parts if not c.isspace() and unicodedata.category(c) not in ("Cc", "Cf")
    )


def is_mark(character: str) -> bool:
    return unicodedata.category(character).startswith("M")


def named(order: Iterable[str], names: Iterable[str]) -> str:
    """Some of `LOST` or of `CHANGES`, as a field holds them. `names` may be such fields too."""
    given = {name for field in names for name in field.split(", ")}
    return ", ".join(name for name in order if name in given)


def _survives(character: str, missing: Counter[str]) -> bool:
    return not any(part in missing for part in content(character))


def _in_one_case(character: str) -> str:
    """Case folding alone would also take a ligature apart."""
    return folded if len(folded := character.casefold()) == 1 else character.lower()


def _decomposed(text: str) -> str:
    return unicodedata.normalize("NFKD", text)


def _spelled(counts: Mapping[str, int], spell: Callable[[str], str]) -> Counter[str]:
    parts: Counter[str] = Counter()
    for character, count in counts.items():
        for part in spell(character):
            parts[part] += count
    return parts


def _count(text: str, counts: Counter[str]) -> Generator[None, None, None]:
    for start in range(0, len(text), _BLOCK):
        counts.update(text[start : start + _BLOCK])
        yield


def _visible_ascii(text: str) -> bytes:
    return text.encode("ascii", "ignore").translate(None, _OTHER_BYTES)


def _without_visible_ascii(text: str) -> str:
    rest = text.encode("utf-8", "surrogatepass").translate(None, _VISIBLE_ASCII)
    return rest.decode("utf-8", "surrogatepass")


def _squeezed(text: str) -> str:
    return text.replace(" ", "").replace("\n", "").replace("\t", "").replace("\r", "")


def _layout(text: str) -> tuple[int, int]:
    """The line breaks, and the characters of indentation after them."""
    return text.count("\n"), sum(map(len, _INDENT.findall(text)))
