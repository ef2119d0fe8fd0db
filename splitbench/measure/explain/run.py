"""`explain`, for any tokenizer."""

from splitbench.engine.pretrained import PretrainedTokenizer
from splitbench.errors import SplitbenchError
from splitbench.measure.explain import teaching
from splitbench.measure.explain.pretrained import explain_pretrained
from splitbench.measure.explain.results import Explanation
from splitbench.measure.given import TokenizerSpec, loaded
from splitbench.teaching import NaiveBpeTokenizer, ToyUnigramTokenizer
from splitbench.teaching.base import TrainableTokenizer

# Every step holds its whole piece, so the size of an explanation grows with the square of this.
MAX_CHARACTERS = 1_000


def explain(tokenizer: TokenizerSpec, text: str) -> Explanation:
    """Why `text` becomes its tokens. As with `encode`, an untrained tokenizer trains on `text`.

    >>> steps = explain(NaiveBpeTokenizer(num_merges=2), "low lower").pieces[0].steps
    >>> [step.tokens for step in steps]
    [('l', 'o', 'w', ''), ('lo', 'w', ''), ('low', '')]
    """
    if not isinstance(text, str):
        raise SplitbenchError(f"The text must be one string, not {type(text).__name__}.")
    if len(text) > MAX_CHARACTERS:
        raise SplitbenchError(
            f"The text has {len(text):,} characters, and an explanation takes at most "
            f"{MAX_CHARACTERS:,}. Give just the sentence that you wonder about."
        )
    tokenizer = loaded(tokenizer)
    if isinstance(tokenizer, PretrainedTokenizer):
        return explain_pretrained(tokenizer, text)
    if isinstance(tokenizer, TrainableTokenizer) and text and not tokenizer.trained:
        tokenizer.train(text)
    if isinstance(tokenizer, NaiveBpeTokenizer):
        return teaching.explain_naive_bpe(tokenizer, text)
    if isinstance(tokenizer, ToyUnigramTokenizer):
        return teaching.explain_toy_unigram(tokenizer, text)
    return teaching.explain_by_rule(tokenizer, text)
