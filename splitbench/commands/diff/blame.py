"""Which stage makes two tokenizers cut a text differently.

Formats divide the work differently: SentencePiece's normalizer adds the space that a
tokenizer.json's pre-tokenizer does, and it has no pieces at all. So a stage is blamed only for a
difference that reaches the model and that shows in the tokens.
"""

from itertools import accumulate
from typing import NamedTuple

from splitbench.commands.diff import rows
from splitbench.commands.diff.side import Side
from splitbench.engine.byte_alphabet import unspell
from splitbench.engine.pipeline import Pipeline
from splitbench.engine.stage import place_all
from splitbench.errors import SplitbenchError


class _Trace(NamedTuple):
    """A text's way to the model. Edges count bytes of `given`, which is all that the model gets."""

    added: set[tuple[bytes, int, int]]
    normalized: str
    given: bytes
    piece_edges: set[int]
    token_edges: set[int]
    tokens: set[bytes]


def first_to_diverge(a: Side, b: Side, text: str) -> str:
    """For a text on which their tokens differ."""
    try:
        spaced = a.marks_words and b.marks_words
        first, second = _trace(a, text, spaced), _trace(b, text, spaced)
    except SplitbenchError:
        return rows.MODEL  # it has no token for something
    if _finds_more(first, second) or _finds_more(second, first):
        return rows.ADDED
    if first.given != second.given:
        return rows.SPLIT if first.normalized == second.normalized else rows.NORMALIZER
    if first.piece_edges - second.token_edges or second.piece_edges - first.token_edges:
        return rows.SPLIT
    return rows.MODEL


def _finds_more(one: _Trace, other: _Trace) -> bool:
    """A token that one file lists as added may be an ordinary token of the other's model."""
    return any(token not in other.tokens for token, _, _ in one.added - other.added)


def _trace(side: Side, text: str, spaced: bool) -> _Trace:
    """If `spaced`, where a piece begins matters even where no token crosses."""
    pipeline = side.pipeline
    assert pipeline
    unordinary = {side.unknown_id, *pipeline.vocabulary.special_ids}
    added, normalized, given = set(), "", b""
    piece_edges, token_edges, tokens = {0}, {0}, set()
    for part, id_ in pipeline.placed_parts(text):
        if id_ is not None:
            added.add((side.bytes_by_id[id_], part.starts[0], part.ends[-1]))
            normalized += part.text
            given += side.bytes_by_id[id_]
            token_edges.add(len(given))
            continue
        for normal in place_all(pipeline.normalizers[len(pipeline.early_normalizers) :], part):
            normalized += normal.text
            for piece in place_all(pipeline.pre_tokenizers, normal):
                if spaced:
                    given += b" "
                characters = [_as_bytes(pipeline, character) for character in piece.text]
                edges = [*accumulate(map(len, characters), initial=len(given))]
                for token, _, end in pipeline.model.place(piece.text):
                    tokens.add(b"" if token in unordinary else side.bytes_by_id[token])
                    token_edges.add(edges[end])
                given += b"".join(characters)
                piece_edges.add(len(given))
                token_edges.add(len(given))
    return _Trace(added, normalized.replace("▁", " "), given, piece_edges, token_edges, tokens)


def _as_bytes(pipeline: Pipeline, character: str) -> bytes:
    if pipeline.vocabulary.byte_level:
        return unspell(character)
    return character.replace("▁", " ").encode(errors="surrogatepass")
