"""A trie finds the same tokens before it is built, once it is, and from a pickle."""

import pickle
from random import Random

import pytest

from splitbench.engine.models.trie import ScoredTrie

UNKNOWN = -99.0


def by_hand(scores, text):
    return [
        (start, end, scores.get(text[start:end], UNKNOWN))
        for start in range(len(text))
        for end in range(start + 1, len(text) + 1)
        if end == start + 1 or text[start:end] in scores
    ]


@pytest.mark.parametrize("seed", range(10))
def test_candidates_do_not_depend_on_how_much_was_searched(seed):
    random = Random(seed)

    def word(letters, longest):
        return "".join(random.choices(letters, k=random.randint(0, longest)))

    scores = {word("aabbc▁字", 6): -random.random() for _ in range(200)}
    scores.pop("b", None)  # it begins tokens and is none
    trie = ScoredTrie.of(scores, UNKNOWN)
    unpickled = pickle.loads(pickle.dumps(ScoredTrie.of(scores, UNKNOWN)))
    for text in (word("aabbc▁字x", 9) for _ in range(60)):
        for one in trie, unpickled, ScoredTrie.of(scores, UNKNOWN):
            assert [*one.candidates(text)] == by_hand(scores, text)
