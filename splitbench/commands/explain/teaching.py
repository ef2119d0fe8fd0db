"""Explain the teaching tokenizers, and show the tokens of any other without their reasons."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from splitbench.commands.explain.explanation import Explanation, Piece, Step, TrainingMerge
from splitbench.commands.explain.searches import search_lattice
from splitbench.document.walkthrough.blocks import END_MARK
from splitbench.engine.models.trie import ScoredTrie
from splitbench.errors import Message, Remedy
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
    explanation = Explanation(
        tokenizer.name, "BPE", text, tuple(map(pieces.__getitem__, runs)), (), training
    )
    return replace(explanation, training_note=_why_no_merge(tokenizer, pieces.values()))


def _why_no_merge(tokenizer: NaiveBpeTokenizer, pieces: Iterable[Piece]) -> Message | None:
    words = [piece for piece in pieces if piece.has_end]
    if not words or any(len(word.steps) > 1 for word in words):
        return None
    if not tokenizer.num_merges:
        return Message("It learned no merges, as its number of merges is 0.", Remedy.MERGES)
    if not tokenizer.merges:
        cause = "It learned no merges: no pair occurs twice in the text that it learned from."
        return Message(cause, Remedy.TRAINING_TEXT)
    cause = "Nothing merges here: this text has none of the pairs that it learned."
    can_learn_more = len(tokenizer.merges) == tokenizer.num_merges
    return Message(cause, Remedy.MERGES if can_learn_more else Remedy.TRAINING_TEXT)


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
                named = f"[{right.replace(END_OF_WORD, END_MARK)}]"
                named = "the end of the word" if right == END_OF_WORD else named
                yield Step(f"merge [{left}] and {named}", _tokens(symbols), at - 1, rank=rank)


def _tokens(symbols: list[str]) -> tuple[str, ...]:
    return (*symbols[:-1], symbols[-1].removesuffix(END_OF_WORD))


def explain_toy_unigram(tokenizer: ToyUnigramTokenizer, text: str) -> Explanation:
    trie = ScoredTrie.of(tokenizer.scores, UNSEEN_SCORE)
    pieces = (search_lattice(text, trie)[0],) if text else ()
    note = _why_only_characters(tokenizer) if text else None
    return Explanation(tokenizer.name, "Unigram", text, pieces, training_note=note)


def _why_only_characters(tokenizer: ToyUnigramTokenizer) -> Message | None:
    if any(len(token) > 1 for token in tokenizer.scores):
        return None
    lead, characters = "It learned only single characters", len(tokenizer.scores)
    if tokenizer.max_token_length == 1:
        return Message(f"{lead}, as its longest token is set to 1.", Remedy.TOKEN_LENGTH)
    if characters >= tokenizer.vocab_size:
        cause = f"its training text has {characters:,} different ones, which fill its vocabulary"
        return Message(f"{lead}: {cause} of {tokenizer.vocab_size:,}.", Remedy.VOCAB_SIZE)
    return Message(f"{lead}: the text that it learned from has just one.", Remedy.TRAINING_TEXT)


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
