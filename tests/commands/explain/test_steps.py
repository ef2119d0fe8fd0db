"""Explanations end where `encode` does, by steps that are right."""

import json
import math
import re
from collections import Counter
from itertools import combinations, pairwise

import pytest

import splitbench as sb
from tests.engine import documents, inputs
from tests.formats.loading import load_bytes
from tests.formats.packs import repacked
from tools import assets

SMALL = {path.stem: path for path in inputs.SMALL_FILES if path.stem != "unigram-no-unk"}
OTHERS = {
    "ranks": lambda: assets.rank_file("r50k"),
    "sentencepiece-unigram": lambda: assets.hub_file("t5", "spiece.model"),
    "sentencepiece-bpe": lambda: (
        assets.mistral_data() / "mistral_instruct_tokenizer_240323.model.v3"
    ),
}
FILES = ["gpt2", "smollm2", "bert", "t5", "llama2", *OTHERS, *SMALL]


def file(name):
    return OTHERS[name]() if name in OTHERS else SMALL.get(name) or assets.tokenizer_json(name)


def check_ends_at_encode(tokenizer, text):
    explanation = sb.explain(tokenizer, text)
    last_steps = [token for piece in explanation.pieces for token in piece.steps[-1].tokens]
    assert last_steps == tokenizer.encode(text), ascii(text)


@pytest.mark.slow
@pytest.mark.parametrize("name", FILES)
def test_the_last_step_is_encode(name):
    tokenizer = sb.load(str(file(name)))
    for text in [*inputs.short_cases(), *inputs.generated(60, ["<s>", "[MASK]"])]:
        check_ends_at_encode(tokenizer, text)


@pytest.mark.slow
def test_the_last_step_is_encode_in_generated_pipelines():
    for seed in range(100):
        document = documents.document(seed) | {"added_tokens": []}
        tokenizer = load_bytes(json.dumps(document).encode())
        for text in inputs.generated(5, documents.LETTERS * 3, seed):
            check_ends_at_encode(tokenizer, text)


def test_the_last_step_is_encode_for_teaching_tokenizers():
    texts = [*inputs.generated(150, "ab" * 40, longest=40), "", "a\udc80a\udc80"]
    for corpus, text in pairwise(texts):
        for tokenizer in sb.create_default_tokenizers():
            check_ends_at_encode(tokenizer, corpus)
            check_ends_at_encode(tokenizer, text)


@pytest.mark.slow
def test_merges_have_their_place_in_the_file_as_rank_also_in_a_pack():
    merges = json.loads(file("gpt2").read_bytes())["model"]["merges"]
    tokenizer = sb.load(str(file("gpt2")))
    (piece,) = sb.explain(tokenizer, " unbelievably").pieces
    assert piece.steps[0].tokens == tuple("Ġunbelievably")
    assert len(piece.steps) == 13
    for before, step in pairwise(piece.steps):
        assert merges[step.rank] == " ".join(before.tokens[step.focus : step.focus + 2])
    packed = repacked(tokenizer)
    assert sb.explain(packed, " unbelievably").pieces == (piece,)


def test_the_two_best_unigram_paths_are_those_of_an_exhaustive_search():
    scores = dict(json.loads(file("t5").read_bytes())["model"]["vocab"])
    (piece,) = sb.explain(sb.load(str(file("t5"))), "tokenizers").pieces
    word = "▁tokenizers"
    cuts = (c for n in range(len(word)) for c in combinations(range(1, len(word)), n))
    paths = [tuple(word[a:b] for a, b in pairwise((0, *c, len(word)))) for c in cuts]
    totals = {path: sum(map(scores.get, path)) for path in paths if set(path) <= scores.keys()}
    ranked = sorted(totals, key=totals.get, reverse=True)
    for step, path in zip((piece.steps[0], piece.runner_up), ranked, strict=False):
        assert step.tokens == path
        assert math.isclose(step.score, totals[path])
    inner = {word[a:b] for a, b in combinations(range(len(word) + 1), 2)} & scores.keys()
    assert {candidate.token for candidate in piece.candidates} == inner
    assert tuple(c.token for c in piece.candidates if c.chosen) == ranked[0]


@pytest.mark.parametrize("name", ["gpt2", "ranks", "llama2", "sentencepiece-bpe"])
def test_tokens_in_bytes_stand_for_the_text(name):
    explanation = sb.explain(sb.load(str(file(name))), "é🦩ꙮ")
    shares = {"½": 6, "⅓": 4, "⅔": 8, "¼": 3, "¾": 9, "": 12}
    twelfths = Counter()
    for share, character in re.findall("(?:‹(.) )?([^›▁])", "".join(explanation.stands_for)):
        twelfths[character] += shares[share]
    assert twelfths == {"é": 12, "🦩": 12, "ꙮ": 12}
    assert "é" in str(explanation).split("Pieces")[1].splitlines()[1]


def test_unigram_steps_through_the_best_path_of_each_beginning():
    t5 = sb.load(str(file("t5")))
    (piece,) = sb.explain(t5, "tokenizers").pieces
    for end, step in enumerate(piece.search[1:], 1):
        assert [*step.tokens] == [*t5.encode("tokenizers"[:end]), "tokenizers"[end:]]
    assert len(piece.search) == len("tokenizers")


def test_an_unknown_character_is_no_candidate():
    toy = sb.ToyUnigramTokenizer()
    toy.train("a b")
    for tokenizer in (sb.load(str(file("t5"))), toy):
        (piece,) = sb.explain(tokenizer, "a🦩b").pieces
        assert "🦩" not in [candidate.token for candidate in piece.candidates]
        assert [one.token for one in piece.unknown] == ["🦩"]


def test_wordpiece_says_why_a_word_is_unknown():
    explanation = sb.explain(sb.load(str(file("bert"))), "Café[SEP] ab🦩 " + "a" * 101)
    assert [(c.start, c.end, c.new) for c in explanation.changes] == [(0, 1, "c"), (3, 4, "e")]
    assert explanation.normalized.startswith("cafe[SEP] ab")
    cafe, added, odd, long = explanation.pieces
    assert (cafe.source, cafe.added, added.added) == ("Café", False, True)
    assert [step.tokens for step in odd.steps] == [("ab", "🦩"), ("[UNK]",)]
    assert "not even [##🦩]" in odd.steps[-1].note
    assert "more than 100 characters" in long.steps[-1].note


def test_naive_bpe_shows_its_training():
    # ab occurs three times, then twice before the end of a word.
    training = sb.explain(sb.NaiveBpeTokenizer(), "ab ab abc").training
    assert [(m.rank, m.left, m.right, m.ends_word, m.count) for m in training] == [
        (0, "a", "b", False, 3),
        (1, "ab", "", True, 2),
    ]


def test_a_users_own_tokenizer_gives_its_tokens():
    class Shouting:
        name, decode = "shouting", staticmethod(" ".join)

        def encode(self, text):
            return text.upper().split()

    explanation = sb.explain(Shouting(), "to be")
    assert [(piece.source, piece.tokens) for piece in explanation.pieces] == [
        ("to", ("TO",)),
        ("be", ("BE",)),
    ]


def test_a_long_text_is_refused():
    with pytest.raises(sb.SplitbenchError, match=r"1,001 characters.*at most 1,000"):
        sb.explain(sb.CharTokenizer(), "a" * 1001)


def test_it_draws_itself_in_a_notebook():
    html = sb.explain(sb.NaiveBpeTokenizer(), "<i> <i>")._repr_html_()
    assert "<style>" in html
    assert 'data-count="3"' in html
    assert "<i>" not in html
