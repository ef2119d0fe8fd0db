"""Added tokens: strings that are found in the text, and taken out of it, before the model."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import groupby
from operator import itemgetter
from os.path import commonprefix
from typing import NamedTuple

from splitbench.engine import unicode
from splitbench.engine.held import HeldText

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


def trie_pattern(words: Iterable[str]) -> str:
    """A pattern for the longest of some sorted, distinct words, with shared parts written once.

    >>> trie_pattern(["<a1>", "<a2>", "<b>"])
    '<(?:a[12]>|b>)'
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

    return pattern(tuple(words))


def _cut_off(length: int, words: Iterable[str]) -> tuple[str, ...]:
    return tuple(map(itemgetter(slice(length, None)), words))


def blanks_before(text: str, end: int, floor: int) -> int:
    return floor + len(text[floor:end].rstrip(unicode.WHITESPACE)) if end > floor else floor


def blanks_after(text: str, start: int) -> int:
    return _BLANKS.match(text, start).end()  # type: ignore[union-attr]


def is_word(char: str) -> bool:
    return bool(char) and unicode.contains("rust_word", char)


class AddedTokens:
    """Finds tokens by their spellings: the leftmost, then the longest."""

    def __init__(self, by_spelling: Mapping[str, AddedToken]) -> None:
        self._tokens = dict(by_spelling)
        self._sorted = sorted(self._tokens)
        self._longest = max(map(len, self._sorted), default=0)
        self._pattern = re.compile(trie_pattern(self._sorted) if self._sorted else "(?!)")
        initials = re.escape("".join({spelling[0] for spelling in self._sorted}))
        self._initial = re.compile(f"[{initials}]" if initials else "(?!)")
        self._strips_left = any(token.lstrip for token in self._tokens.values())

    def __bool__(self) -> bool:
        return bool(self._tokens)

    def may_occur_in(self, text: str) -> bool:
        """Whether `text` holds the spelling of some token."""
        return bool(self._tokens) and self._pattern.search(text) is not None

    def segments(self, text: str, match_special: bool) -> list[Segment]:
        """Cut the whole of `text` into added tokens and the stretches between them."""
        if not self._tokens:
            return [(0, len(text), None)] if text else []
        return self.scan(text, 0, 0, match_special, final=True)[0]

    def scan(
        self, text: str, done: int, resume: int, match_special: bool, *, final: bool
    ) -> tuple[list[Segment], int, int]:
        """Segment `text[done:]`, looking for tokens from `resume` on.

        Also returns how far the segments reach and where to go on looking. Unless `final`, that
        is short of anything that more text could turn into a token, or a longer one.
        """
        segments: list[Segment] = []
        limit = len(text) if final else self._unfinished(text, resume)
        for match in self._pattern.finditer(text, resume):
            start, end = match.span()
            if start >= limit:
                break
            token = self._tokens[match[0]]
            stop = blanks_after(text, end) if token.rstrip else end
            if not final:
                after = limit if end <= limit else self._unfinished(text, end)
                if (token.single_word and end == len(text)) or (
                    token.rstrip and (stop == len(text) or stop > after)
                ):
                    limit = start
                    break
                limit = after
            if token.special and not match_special:
                continue
            if token.single_word and (
                is_word(text[start - 1 : start]) or is_word(text[end : end + 1])
            ):
                continue
            if token.lstrip:
                start = blanks_before(text, start, done)
            if start > done:
                segments.append((done, start, None))
            if stop > start:
                segments.append((start, stop, token.id))
            done = stop
        return self._with_last_stretch(segments, text, done, limit, final)

    def _with_last_stretch(
        self, segments: list[Segment], text: str, done: int, limit: int, final: bool
    ) -> tuple[list[Segment], int, int]:
        reach = blanks_before(text, limit, done) if self._strips_left and not final else limit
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
