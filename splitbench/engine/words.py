"""Work on many distinct words at once, where a call to the pipeline for each would cost most."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from splitbench.engine.pipeline import Pipeline
from splitbench.engine.word_encoder import WordEncoder

_BATCH = 128


def encode_words(pipeline: Pipeline, words: Iterable[str]) -> Iterator[Sequence[int]]:
    """`pipeline.encode(" " + word)` for each word, looking for added tokens a batch at a time."""
    waiting = iter(words)
    while batch := [*islice(waiting, _BATCH)]:
        if pipeline.is_plain(" " + " ".join(batch)):
            yield from pipeline.encoder.encode_words(batch)
        else:
            yield from (pipeline.encode(" " + word) for word in batch)


def lost_in_texts(pipeline: Pipeline, texts: Iterable[str]) -> int:
    """The sum of `pipeline.lost_characters`, looking at a word only once if words stand alone."""
    unknown, encoder = pipeline.vocabulary.unknown_id, pipeline.encoder
    if unknown is None or not isinstance(encoder, WordEncoder):
        return sum(map(pipeline.lost_characters, texts))
    words: Counter[str] = Counter()
    lost = 0
    for text in texts:
        first, *others = encoder.words(text) if pipeline.is_plain(text) else [text]
        lost += pipeline.lost_characters(first)
        words.update(others)
    for word, ids in zip(words, encoder.encode_words([*words]), strict=True):
        if unknown in ids:
            count = encoder.count_unknown(word, ids)
            lost += words[word] * (pipeline.layout.lost(" " + word) if count is None else count)
    return lost
