"""Added tokens: strings that are found in the text, and taken out of it, before the model."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from functools import cache, cached_property, partial
from itertools import groupby
from operator import itemgetter
from os.path import commonprefix
from typing import Any, NamedTuple

from splitbench.engine import unicode
from splitbench.engine.memo import Memo
from splitbench.engine.pre_tokenizers.cutting import NOT_TEXT
from splitbench.engine.streaming import HeldText

Segment = tuple[int, int, int | None]  # start, end, and an added token's id or None for plain text

_BLANKS = re.compile(f"[{unicode.WHITESPACE}]*")


class AddedToken(NamedTuple):
    id: int
    content: str
    special: bool = True
    normalized: bool = False
    single_word: bool = False
    lstrip: bool = False
    rstrip: bool = False


def longest_of(words: Iterable[str]) -> re.Pattern[str]:
    """A pattern for the longest of some distinct words, with shared parts written once. It is
    one group, so that its `split` keeps the words.

    >>> longest_of(["<a1>", "<a2>", "<b>"]).pattern
    '(<(?:a[12]>|b>))'
    """

    @cache  # numbered tokens, of which Gemma has 6,000, share nearly all their endings
    def pattern(words: tuple[str, ...]) -> str:
        if stem := commonprefix(words):  # noqa: RUF071 (these are no paths)
            return re.escape(stem) + pattern(_cut_off(len(stem), words))
        heads_by_tail: dict[str, str] = {}
        for head, group in groupby(filter(None, words), itemgetter(0)):
            tail = pattern(_cut_off(1, group))
            heads_by_tail[tail] = heads_by_tail.get(tail, "") + re.escape(head)
        branches = [(f"[{h}]" if len(h) > 1 else h) + tail for tail, h in heads_by_tail.items()]
        if words[0] == "":
            return f"(?:{'|'.join(branches)})?" if branches else ""
        return branches[0] if len(branches) == 1 else f"(?:{'|'.join(branches)})"

    ordered = tuple(sorted(words))
    return re.compile(f"({pattern(ordered)})" if ordered else "(?!)")


def _cut_off(length: int, words: Iterable[str]) -> tuple[str, ...]:
    return tuple(map(itemgetter(slice(length, None)), words))


def _blanks_before(text: str, end: int, floor: int) -> int:
    return floor + len(text[floor:end].rstrip(unicode.WHITESPACE)) if end > floor else floor


def _blanks_after(text: str, start: int) -> int:
    return _BLANKS.match(text, start).end()  # type: ignore[union-attr]


def _touches_word(text: str, start: int, end: int) -> bool:
    neighbours = text[start - 1 : start] + text[end : end + 1]
    return any(unicode.contains("rust_word", char) for char in neighbours)


def _reaches_into(spellings: str, text: str) -> bool:
    """Whether a spelling holds `text`, ends with its start or starts with its end."""
    return text in spellings or any(
        text[:at] + NOT_TEXT in spellings or NOT_TEXT + text[at:] in spellings
        for at in range(1, len(text))
    )


class AddedTokens:
    """Finds tokens by their spellings: the leftmost, then the longest.

    The search goes on where a match ends. With `resumes`, as in `tokenizers` 1.0, it goes on after
    the blanks that a token swallowed, and inside a match that is no word.
    """

    matches_special = True

    def __init__(self, by_spelling: Mapping[str, AddedToken], resumes: bool) -> None:
        self._resumes = resumes
        self._tokens = dict(by_spelling)
        self._sorted = sorted(self._tokens)
        self._longest = max(map(len, self._sorted), default=0)
        self._pattern = longest_of(self._sorted)
        initials = re.escape("".join({spelling[0] for spelling in self._sorted}))
        self._initial = re.compile(f"[{initials}]" if initials else "(?!)")
        self._strips_left = any(token.lstrip for token in self._tokens.values())
        self._looks_around = any(
            t.lstrip or t.rstrip or t.single_word for t in by_spelling.values()
        )

    def __bool__(self) -> bool:
        return bool(self._tokens)

    def may_occur_in(self, text: str) -> bool:
        """Whether `text` holds the spelling of some token."""
        return bool(self._tokens) and self._pattern.search(text) is not None

    def may_overlap(self, text: str) -> bool:
        """Whether a spelling could share a character with `text`, in some text around it."""
        return self._overlaps[text] or self.may_occur_in(text)

    @cached_property
    def _overlaps(self) -> Memo[str, bool]:
        return Memo(partial(_reaches_into, NOT_TEXT.join(["", *self._sorted, ""])))

    def segments(self, text: str, match_special: bool) -> list[Segment]:
        """Cut the whole of `text` into added tokens and the stretches between them."""
        if not self._tokens:
            return [(0, len(text), None)] if text else []
        return self.scan(text, 0, 0, match_special, final=True)[0]

    def parts(self, text: str, match_special: bool) -> list[Any]:
        """`segments` as texts, perhaps empty, with an id between each two. Gemma has a token for
        every line end, and one `split` finds them in a third of the time."""
        if not self._tokens:
            return [text]
        parts: list[Any] = [""]
        if match_special and self.matches_special and not self._looks_around:
            parts = self._pattern.split(text)
            parts[1::2] = [self._tokens[spelling].id for spelling in parts[1::2]]
            return parts
        for start, end, id_ in self.segments(text, match_special):
            if id_ is None:
                parts[-1] = text[start:end]
            else:
                parts += id_, ""
        return parts

    def scan(
        self, text: str, done: int, resume: int, match_special: bool, *, final: bool
    ) -> tuple[list[Segment], int, int]:
        """Segment `text[done:]`, looking for tokens from `resume` on.

        Also returns how far the segments reach and where to go on looking. Unless `final`, that
        is short of anything that more text could turn into a token, or a longer one.
        """
        segments: list[Segment] = []
        limit = len(text) if final else self._unfinished(text, resume)
        while (match := self._pattern.search(text, resume)) and (start := match.start()) < limit:
            token, resume = self._tokens[match[0]], match.end()
            stop = _blanks_after(text, resume) if token.rstrip else resume
            if not final and (token.single_word or token.rstrip):
                overlaps = not self._resumes and self._unfinished(text, resume) < stop
                if stop == len(text) or overlaps:
                    limit = start
                    break
            if token.special and not (match_special and self.matches_special):
                pass
            elif token.single_word and _touches_word(text, start, resume):
                resume = start + 1 if self._resumes else resume
            else:
                start = _blanks_before(text, start, done) if token.lstrip else start
                if start > done:
                    segments.append((done, start, None))
                if stop > start:
                    segments.append((start, stop, token.id))
                done, resume = stop, stop if self._resumes else resume
            if resume > limit:
                limit = self._unfinished(text, resume)
        reach = _blanks_before(text, limit, done) if self._strips_left and not final else limit
        if reach > done:
            segments.append((done, reach, None))
        return segments, max(reach, done), limit

    def _unfinished(self, text: str, start: int) -> int:
        """The first place from `start` on where the rest of `text` begins a longer token."""
        for match in self._initial.finditer(text, max(start, len(text) - self._longest + 1)):
            rest = text[match.start() :]
            following = bisect_right(self._sorted, rest)
            if following < len(self._sorted) and self._sorted[following].startswith(rest):
                return match.start()
        return len(text)


class AddedStream:
    """Turns arriving text into plain text and ids. It holds back the start of a possible token,
    blanks that one might swallow, and one character that tells where a word begins."""

    def __init__(self, tokens: AddedTokens, match_special: bool) -> None:
        self._tokens = tokens
        self._match_special = match_special
        self._held = HeldText()
        self._done = self._resume = 0

    def feed(self, text: str, final: bool) -> list[str | int]:
        if not self._tokens:
            return [text]
        buffer = self._held.add(text, final)
        if not buffer:
            return []
        segments, done, resume = self._tokens.scan(
            buffer, self._done, self._resume, self._match_special, final=final
        )
        keep = len(buffer) if final else max(min(done, resume) - 1, 0)
        self._held.hold(buffer[keep:])
        self._done, self._resume = done - keep, resume - keep
        return [buffer[start:end] if id_ is None else id_ for start, end, id_ in segments]
