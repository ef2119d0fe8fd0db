"""Work on many distinct words at once, where a call to the pipeline for each would cost most."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice

from splitbench.engine.encoder import WordEncoder
from splitbench.engine.pipeline import SURROGATES, Pipeline

_BATCH = 128


def encode_words(pipeline: Pipeline, words: Iterable[str]) -> Iterator[list[int]]:
    """`pipeline.encode(" " + word)` for each word, looking for added tokens a batch at a time."""
    spaced = map(" ".__add__, words)
    encode = pipeline.encoder.encode
    while batch := list(islice(spaced, _BATCH)):
        if not _goes_straight_to_encoder(pipeline, batch):
            yield from map(pipeline.encode, batch)
            continue
        for text in batch:
            ids: list[int] = []
            encode(text, ids)
            yield ids


def lost_in_texts(pipeline: Pipeline, texts: Iterable[str]) -> int:
    """The sum of `pipeline.lost_characters`, looking at a word only once if words stand alone."""
    unknown, encoder = pipeline.vocabulary.unknown_id, pipeline.encoder
    if unknown is None or not isinstance(encoder, WordEncoder):
        return sum(map(pipeline.lost_characters, texts))
    words: Counter[str] = Counter()
    lost = 0
    for text in texts:
        first, *others = encoder.words(text)
        lost += pipeline.lost_characters(first)
        words.update(others)
    encoded = zip(words, encode_words(pipeline, words), strict=True)
    losing = [word for word, ids in encoded if unknown in ids]
    direct = _goes_straight_to_encoder(pipeline, losing)
    by_count = defaultdict(list)
    for word in losing:
        if direct and (count := encoder.lost_in_plain_word(word)) is not None:
            lost += count * words[word]
        else:
            by_count[words[word]].append(" " + word)
    return lost + sum(n * pipeline.lost_characters("".join(alike)) for n, alike in by_count.items())


def _goes_straight_to_encoder(pipeline: Pipeline, texts: list[str]) -> bool:
    if pipeline.early_normalizers or pipeline.origin_probe():
        return False
    # Like the edge of a text, NUL is neither whitespace nor part of a word.
    joined = "\0".join(texts)
    return SURROGATES.apply(joined) == joined and all(
        added.segments(joined, True) == [(0, len(joined), None)]
        for added in (pipeline.raw_added, pipeline.normalized_added)
    )
