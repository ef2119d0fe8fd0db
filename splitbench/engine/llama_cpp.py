"""What llama.cpp does otherwise than the other references: overlapping added tokens, and BPE."""

import re
from collections.abc import Container, Iterator, Mapping
from functools import cached_property
from heapq import heapify, heappop, heappush
from itertools import groupby

from splitbench.engine.added_tokens import AddedToken, AddedTokens, Segment, longest_of
from splitbench.engine.models.base import Placement
from splitbench.engine.models.bpe import BPE

_BLANKS = " \t\n\v\f\r"


class LongestFirst(AddedTokens):
    """Takes the token with the most bytes wherever it occurs, then the next in what is left.

    Only ASCII blanks are swallowed. A special token that is not to be matched hides no other.
    """

    def __init__(self, by_spelling: Mapping[str, AddedToken], resumes: bool) -> None:
        super().__init__(by_spelling, resumes)
        self._strips = any(token.lstrip or token.rstrip for token in by_spelling.values())
        self._looks_around = True

    @cached_property
    def _without_special(self) -> re.Pattern[str]:
        return longest_of(text for text, token in self._tokens.items() if not token.special)

    def scan(
        self, text: str, done: int, resume: int, match_special: bool, *, final: bool
    ) -> tuple[list[Segment], int, int]:
        pattern = self._pattern if match_special else self._without_special
        matches = [*_overlapping(pattern, text, done)]
        limit = len(text) if final else self._settled(text, done, matches)
        segments: list[Segment] = []
        for found in sorted(self._chosen(text, done, [m for m in matches if m.start() < limit])):
            if found[0] > done:
                segments.append((done, found[0], None))
            segments.append(found)
            done = found[1]
        if limit > done:
            segments.append((done, limit, None))
        return segments, limit, limit

    def _settled(self, text: str, done: int, matches: list[re.Match[str]]) -> int:
        """The last place that no token can cross, with the blanks that it might swallow."""

        def before_blanks(at: int) -> int:
            while self._strips and at > done and text[at - 1] in _BLANKS:
                at -= 1
            return at

        limit = before_blanks(self._unfinished(text, done))
        for match in reversed(matches):
            if match.start() < limit < match.end() + self._strips:
                limit = before_blanks(match.start())
        return limit

    def _chosen(self, text: str, done: int, matches: list[re.Match[str]]) -> Iterator[Segment]:
        taken = bytearray(len(text) if matches else 0)
        waiting = [*map(self._ranked, matches)]
        heapify(waiting)
        while waiting:
            _, id_, start, match = heappop(waiting)
            token, end = self._tokens[match[0]], match.end()
            if (blocked := taken.find(1, start, end)) >= 0:
                if shorter := match.re.match(text, start, blocked):
                    heappush(waiting, self._ranked(shorter))
                continue
            while token.lstrip and start > done and text[start - 1] in _BLANKS:
                if taken[start - 1]:
                    break
                start -= 1
            while token.rstrip and end < len(text) and text[end] in _BLANKS and not taken[end]:
                end += 1
            taken[start:end] = b"\1" * (end - start)
            yield start, end, id_

    def _ranked(self, match: re.Match[str]) -> tuple[int, int, int, re.Match[str]]:
        return -len(match[0].encode()), self._tokens[match[0]].id, match.start(), match


def _overlapping(pattern: re.Pattern[str], text: str, at: int) -> Iterator[re.Match[str]]:
    while match := pattern.search(text, at):
        yield match
        at = match.start() + 1


class GapKeepingBPE(BPE):
    """Deals with a character that is no token after merging, and not before.

    So nothing merges across such a character, even where it is then dropped.
    """

    def take_whole(self, tokens: Container[str]) -> None:
        """Look these pieces up, whatever merging would make of them."""
        self._taken_whole = tokens

    def place(self, piece: str) -> list[Placement]:
        if piece in self._taken_whole:
            return super().place(piece)
        placed: list[Placement] = []
        at = 0
        for known, chars in groupby(piece, self.ids.__contains__):
            for part in ["".join(chars)] if known else chars:
                placed += [(id_, at + start, at + end) for id_, start, end in self.merged(part)]
                at += len(part)
        return placed
