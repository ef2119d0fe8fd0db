"""Generated corpora, and a slow, obvious trainer to hold ours against."""

import json
import random
from collections import Counter
from hashlib import sha256
from itertools import pairwise

import regex
from tokenizers import Tokenizer

from splitbench import web
from tests.engine.alphabet import ALPHABET, unspell

END = "<|endoftext|>"
# Runs, contractions, marks and digits: what patterns cut otherwise when it stands alone.
_BITS = (
    *("a", "a", "b", "ab", "aaaa", "abab", "A", "B", "Ab", "n", "r", "e", "l", "t", "ſ"),
    *(" ", " ", " ", "  ", "\n", "\n\n", "\r\n", "\t", " \n ", "\u00a0"),
    *("'", "'re", "'ll", "'ve", "n't", "'S", "1", "12", "0000", ".", "/", "...", "#version"),
    *("é", "e\u0301", "की", "日本", "🍓", "Ã©", "Ġ", "\0", END, "<|", "|>"),
)


def nasty(seed, documents=60):
    chance = random.Random(seed)
    bits = chance.sample(_BITS, chance.randint(6, len(_BITS)))
    return ["".join(chance.choices(bits, k=chance.randint(1, 40))) for _ in range(documents)]


def prose(seed, lines=400, letters="etaoinshrdlu"):
    """Lines of made-up words, of which a few are common. No line comes twice."""
    words = random.Random(letters)
    lexicon = ["".join(words.choices(letters, k=words.randint(2, 9))) for _ in range(1500)]
    chance, weights = random.Random(seed), [1 / rank for rank in range(1, 1501)]
    return [" ".join(chance.choices(lexicon, weights, k=12)) + "." for _ in range(lines)]


def twin(weighted_texts, pattern, wanted):
    """(left, right, count) for each merge, with every pair counted afresh each time."""
    pieces, tokens, merges = Counter(), [bytes([byte]) for byte in range(256)], []
    for text, weight in weighted_texts:
        for stretch in text.split(END):
            for piece in regex.findall(pattern, stretch):
                for at in range(0, len(data := piece.encode()), 256):
                    pieces[tuple(data[at : at + 256])] += weight

    def is_allowed(pair):
        try:
            text = (tokens[pair[0]] + tokens[pair[1]]).decode()
        except UnicodeDecodeError:
            return True
        return regex.findall(pattern, text) == [text]

    while len(merges) < wanted:
        counts = Counter()
        for piece, times in pieces.items():
            for pair in pairwise(piece):
                counts[pair] += times
        best = next(filter(is_allowed, sorted(counts, key=lambda p: (-counts[p], p))), None)
        if best is None:
            break
        merges.append((tokens[best[0]], tokens[best[1]], counts[best]))
        pieces = {_joined(piece, best, len(tokens)): times for piece, times in pieces.items()}
        tokens.append(tokens[best[0]] + tokens[best[1]])
    return merges


def _joined(piece, pair, new):
    joined = []
    for id_ in piece:
        if joined and (joined[-1], id_) == pair:
            joined[-1] = new
        else:
            joined.append(id_)
    return tuple(joined)


def is_held(text, share):
    return int(sha256(text.strip().encode()).hexdigest(), 16) < share * 2**256


def reference(result):
    return Tokenizer.from_str(result.files()["tokenizer.json"].decode())


def tokens(tokenizer, texts):
    return sum(len(tokenizer.encode(text).ids) for text in texts)


def unreachable(tokenizer, first_id=0):
    """By `tokenizers` itself: the tokens that their own text, or their own bytes, don't give."""
    added, missed = tokenizer.get_added_tokens_decoder(), []
    for token, id_ in tokenizer.get_vocab().items():
        if id_ < first_id or id_ in added:
            continue
        assert set(token) <= set(ALPHABET)
        try:
            ids = tokenizer.encode(unspell(token).decode(), add_special_tokens=False).ids
        except UnicodeDecodeError:
            ids = [one.id for one in tokenizer.model.tokenize(token)]
        missed += [token] * (ids != [id_])
    return missed


def drawn_charts(result):
    """As the page is given them."""
    parameters = json.dumps({"file": json.dumps(result.to_dict())})
    return json.loads(web.start(1, "results.draw", parameters)[1])["charts"]
