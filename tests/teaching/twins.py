"""Slow, obvious versions of the teaching tokenizers, written straight from their definitions."""

import math
from collections import Counter
from itertools import groupby, pairwise

END = -1  # A symbol is a tuple of code points, so this sorts before every character.


def runs(text):
    def is_whitespace(character):
        return character.isspace() and character not in "\x1c\x1d\x1e\x1f"

    return [(space, "".join(run)) for space, run in groupby(text, is_whitespace)]


def spell(symbol):
    return "".join(chr(code) for code in symbol if code != END)


def symbols_of(word):
    return [*((ord(character),) for character in word), (END,)]


def merged(symbols, pair):
    result, index = [], 0
    while index < len(symbols):
        step = 2 if tuple(symbols[index : index + 2]) == pair else 1
        result.append(sum(symbols[index : index + step], ()))
        index += step
    return result


def bpe_merges(corpus, num_merges=100):
    """Each pair with its count."""
    words = [symbols_of(run) for space, run in runs(corpus) if not space]
    merges = []
    while len(merges) < num_merges:
        counts = Counter(pair for word in words for pair in pairwise(word))
        best = min(counts, key=lambda pair: (-counts[pair], pair), default=None)
        if counts[best] < 2:
            break
        merges.append((best, counts[best]))
        words = [merged(word, best) for word in words]
    return merges


def bpe_encode(merges, text):
    tokens = []
    for space, run in runs(text):
        symbols = symbols_of(run)
        for pair, _ in merges:
            symbols = merged(symbols, pair)
        tokens += [run] if space else map(spell, symbols)
    return tokens


def unigram_scores(corpus, max_token_length=5, vocab_size=200):
    counts = Counter(
        corpus[start : start + length]
        for length in range(1, max_token_length + 1)
        for start in range(len(corpus) - length + 1)
    )
    kept = set(corpus)
    for token in sorted(counts, key=lambda token: (-counts[token], -len(token), token)):
        if len(kept) < vocab_size:
            kept.add(token)
    total = sum(counts[token] for token in kept)
    return {token: math.log(counts[token] / total) for token in kept}


def unigram_encode(scores, text):
    scores = dict.fromkeys(text, math.log(1e-6)) | scores
    best = [(0.0, [])]
    for end in range(1, len(text) + 1):
        cuts = [
            (total + scores[text[start:end]], [*tokens, text[start:end]])
            for start, (total, tokens) in enumerate(best)
            if text[start:end] in scores
        ]
        best.append(max(cuts, key=lambda cut: (cut[0], len(cut[1][-1]))))
    return best[-1][1]
