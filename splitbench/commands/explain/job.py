"""An explanation's options, and the choice of who explains each kind of tokenizer."""

from dataclasses import replace

from splitbench.commands.explain.explanation import Explanation
from splitbench.commands.explain.result import Explanations, step_rows
from splitbench.commands.explain.teaching import (
    explain_by_rule,
    explain_naive_bpe,
    explain_toy_unigram,
)
from splitbench.engine.pretrained import PretrainedTokenizer
from splitbench.errors import SplitbenchError
from splitbench.jobs.options import JobOptions, job
from splitbench.jobs.progress import Progress, Steps
from splitbench.jobs.signature import describe_text, make_signature
from splitbench.jobs.tokenizers import TokenizerSet
from splitbench.sources.tokenizers.names import TokenizerSpec
from splitbench.teaching import NaiveBpeTokenizer, ToyUnigramTokenizer
from splitbench.tokenizer import Prepared, require_text

# Every step holds its whole piece, so the size of an explanation grows with the square of this.
MAX_CHARACTERS = 1_000


class ExplainOptions(JobOptions):
    tokenizer: TokenizerSpec
    text: str


@job(ExplainOptions)
def explain(options: ExplainOptions) -> Steps[Explanations]:
    """Why `text` becomes its tokens. As with `encode`, an untrained tokenizer trains on `text`.

    The explanation has `tokenizer`, `model`, `text`, `normalized`, `changes`, `pieces`, `training`,
    `tokens`, `stands_for` (the tokens with their bytes as text) and `ids`, and a `training_note` if
    a teaching tokenizer learned nothing of use. Its parts have:

    - a change: `start`, `end`, `new`
    - a piece: `text`, `source` (the same in the original), `added`, `steps`, `tokens`; for Unigram
      also `candidates`, `runner_up`, `search` (the best path up to each character) and `unknown`
    - a step: `note`, `tokens` (the piece afterwards), `focus` (the new one), `rank`, `score`
    - a candidate: `token`, `start`, `end`, `score`, `chosen`
    - a training merge: `rank`, `left`, `right`, `ends_word`, `count`

    Its `rows` are the steps of all pieces, as in the command's CSV.

    >>> from splitbench import NaiveBpeTokenizer
    >>> steps = explain(NaiveBpeTokenizer(num_merges=2), "low lower").pieces[0].steps
    >>> [step.tokens for step in steps]
    [('l', 'o', 'w', ''), ('lo', 'w', ''), ('low', '')]
    """
    require_text(options.text)
    return explain_steps(TokenizerSet([options.tokenizer], options.pattern), options.text)


def explain_steps(tokenizers: TokenizerSet, text: str, source: str = "TEXT") -> Steps[Explanations]:
    if len(text) > MAX_CHARACTERS:
        raise SplitbenchError(
            f"The text has {len(text):,} characters, and an explanation takes at most "
            f"{MAX_CHARACTERS:,}. Give just the sentence that you wonder about."
        )
    explanations = []
    for done, tokenizer in enumerate(tokenizers):
        yield Progress(done, len(tokenizers), f"explaining {tokenizer.name}")
        yield from tokenizer.learning(text)
        explanations.append(explanation_of(tokenizer, text))
    return Explanations(
        signature=make_signature(tokenizers, corpora=[describe_text("text", source, text)]),
        rows=[row for explanation in explanations for row in step_rows(explanation)],
        explanations=explanations,
    )


def explanation_of(prepared: Prepared, text: str) -> Explanation:
    """For a tokenizer that has been trained, if it needs to be."""
    match prepared.tokenizer:
        case PretrainedTokenizer() as pretrained:
            from splitbench.commands.explain.pretrained import explain_pretrained

            explanation = explain_pretrained(pretrained, text)
        case NaiveBpeTokenizer() as bpe:
            explanation = explain_naive_bpe(bpe, text)
        case ToyUnigramTokenizer() as unigram:
            explanation = explain_toy_unigram(unigram, text)
        case other:
            explanation = explain_by_rule(other, text)
    return replace(explanation, tokenizer=prepared.name)
