"""`explain`, for any tokenizer."""

from collections.abc import Sequence
from dataclasses import replace

from splitbench.engine.pretrained import PretrainedTokenizer
from splitbench.errors import SplitbenchError
from splitbench.jobs.signature import describe_text, make_signature
from splitbench.commands.explain.pretrained import explain_pretrained
from splitbench.commands.explain.explanation import Explanation
from splitbench.commands.explain.teaching import (
    explain_by_rule,
    explain_naive_bpe,
    explain_toy_unigram,
)
from splitbench.result import PlainResult, Result
from splitbench.sources.tokenizers.names import TokenizerSpec
from splitbench.sources.tokenizers.prepare import prepare
from splitbench.teaching import NaiveBpeTokenizer, ToyUnigramTokenizer
from splitbench.tokenizer import Prepared, require_text

# Every step holds its whole piece, so the size of an explanation grows with the square of this.
MAX_CHARACTERS = 1_000


def explain(tokenizer: TokenizerSpec, text: str) -> Explanation:
    """Why `text` becomes its tokens. As with `encode`, an untrained tokenizer trains on `text`.

    The explanation has `tokenizer`, `model`, `text`, `normalized`, `changes`, `pieces`, `training`,
    `tokens`, `stands_for` (the tokens with their bytes as text) and `ids`. Its parts have:

    - a change: `start`, `end`, `new`
    - a piece: `text`, `source` (the same in the original), `added`, `steps`, `tokens`; for Unigram
      also `candidates`, `runner_up`, `search` (the best path up to each character) and `unknown`
    - a step: `note`, `tokens` (the piece afterwards), `focus` (the new one), `rank`, `score`
    - a candidate: `token`, `start`, `end`, `score`, `chosen`
    - a training merge: `rank`, `left`, `right`, `ends_word`, `count`

    >>> steps = explain(NaiveBpeTokenizer(num_merges=2), "low lower").pieces[0].steps
    >>> [step.tokens for step in steps]
    [('l', 'o', 'w', ''), ('lo', 'w', ''), ('low', '')]
    """
    require_text(text)
    if len(text) > MAX_CHARACTERS:
        raise SplitbenchError(
            f"The text has {len(text):,} characters, and an explanation takes at most "
            f"{MAX_CHARACTERS:,}. Give just the sentence that you wonder about."
        )
    prepared = prepare(tokenizer).learn(text)
    match prepared.tokenizer:
        case PretrainedTokenizer() as pretrained:
            explanation = explain_pretrained(pretrained, text)
        case NaiveBpeTokenizer() as bpe:
            explanation = explain_naive_bpe(bpe, text)
        case ToyUnigramTokenizer() as unigram:
            explanation = explain_toy_unigram(unigram, text)
        case other:
            explanation = explain_by_rule(other, text)
    return replace(explanation, tokenizer=prepared.name)


def measure(
    tokenizers: Sequence[Prepared], text: str, source: str = "TEXT", *, shorten: bool = False
) -> Result:
    """Each tokenizer's explanation as a row. `shorten` takes the start of too long a text."""
    warnings = []
    if shorten and len(text) > MAX_CHARACTERS:
        text = text[:MAX_CHARACTERS]
        warnings.append(f"Only the first {MAX_CHARACTERS:,} characters are explained.")
    rows = [explain(tokenizer, text) for tokenizer in tokenizers]
    signature = make_signature(tokenizers, corpora=[describe_text("text", source, text)])
    return PlainResult("explain", signature, rows, warnings)
