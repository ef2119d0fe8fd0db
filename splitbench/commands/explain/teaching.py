"""Explain the teaching tokenizers, and show the tokens of any other without their reasons."""

from collections.abc import Iterator

from splitbench.commands.explain.explanation import Explanation, Piece, Step, TrainingMerge
from splitbench.commands.explain.searches import search_lattice
from splitbench.engine.models.trie import ScoredTrie
from splitbench.sources.tokenizers.prepare import token_spans
from splitbench.teaching import (
    CharTokenizer,
    NaiveBpeTokenizer,
    ToyUnigramTokenizer,
    WhitespaceTokenizer,
)
from splitbench.teaching.simple import RUN
from splitbench.teaching.toy_unigram import UNSEEN_SCORE
from splitbench.teaching.words import END_OF_WORD
from splitbench.tokenizer import WHITESPACE, Tokenizer


def explain_naive_bpe(tokenizer: NaiveBpeTokenizer, text: str) -> Explanation:
    training = tuple(
        TrainingMerge(rank, left, right.removesuffix(END_OF_WORD), right[-1] == END_OF_WORD, count)
        for rank, (left, right, count) in enumerate(tokenizer.merges)
    )
    runs = RUN.findall(text)
    pieces = {run: Piece(run, run, tuple(_word_steps(run, tokenizer))) for run in set(runs)}
    return Explanation(
        tokenizer.name, "BPE", text, tuple(map(pieces.__getitem__, runs)), (), training
    )


def _word_steps(word: str, tokenizer: NaiveBpeTokenizer) -> Iterator[Step]:
    """Try every learned merge in turn, from left to right."""
    if word[0] in WHITESPACE:
        yield Step("a run of whitespace is one token", (word,))
        return
    symbols = [*word, END_OF_WORD]
    yield Step("start from single characters and the end of the word", _tokens(symbols))
    for rank, (left, right, _) in enumerate(tokenizer.merges):
        at = 0
        while left in symbols[at:]:
            at = symbols.index(left, at) + 1
            if symbols[at : at + 1] == [right]:
                symbols[at - 1 : at + 1] = [left + right]
                named = f"[{right.removesuffix(END_OF_WORD)}]"
                named = "the end of the word" if right == END_OF_WORD else named
                yield Step(f"merge [{left}] and {named}", _tokens(symbols), at - 1, rank=rank)


def _tokens(symbols: list[str]) -> tuple[str, ...]:
    return (*symbols[:-1], symbols[-1].removesuffix(END_OF_WORD))


def explain_toy_unigram(tokenizer: ToyUnigramTokenizer, text: str) -> Explanation:
    trie = ScoredTrie.of(tokenizer.scores, UNSEEN_SCORE)
    pieces = (search_lattice(text, trie)[0],) if text else ()
    return Explanation(tokenizer.name, "Unigram", text, pieces)


def explain_by_rule(tokenizer: Tokenizer, text: str) -> Explanation:
    """For a tokenizer with one rule, or one whose inside can't be seen: each token is a piece."""
    note = "this tokenizer does not show its steps"
    if isinstance(tokenizer, WhitespaceTokenizer):
        note = "a run of whitespace, or of anything else, is one token"
    elif isinstance(tokenizer, CharTokenizer):
        note = "a character is one token"
    spans = token_spans(tokenizer, text)
    pieces = tuple(Piece(span.text, span.text, (Step(note, (span.token,)),)) for span in spans)
    return Explanation(tokenizer.name, "", text, pieces)
