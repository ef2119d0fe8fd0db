"""Explanations end where `encode` does, by steps that are right."""

import json
import math
from itertools import combinations, pairwise

import pytest

import splitbench as sb
from splitbench.formats import pack_writer
from splitbench.formats.detect import read_tokenizer
from tests.engine import documents, inputs
from tools import assets

FILES = {
    **{name: assets.tokenizer_json(name) for name in ("gpt2", "smollm2", "bert", "t5", "llama2")},
    "ranks": assets.rank_file("r50k"),
    "sentencepiece-unigram": assets.hub_file("t5", "spiece.model"),
    "sentencepiece-bpe": assets.mistral_data() / "mistral_instruct_tokenizer_240323.model.v3",
    **{path.stem: path for path in inputs.SMALL_FILES if path.stem != "unigram-no-unk"},
}


def check_ends_at_encode(tokenizer, text):
    explanation = sb.explain(tokenizer, text)
    last_steps = [token for piece in explanation.pieces for token in piece.steps[-1].tokens]
    assert last_steps == tokenizer.encode(text), ascii(text)


@pytest.mark.parametrize("name", FILES)
def test_the_last_step_is_encode(name):
    tokenizer = sb.load(str(FILES[name]))
    for text in [*inputs.short_cases(), *inputs.generated(60, ["<s>", "[MASK]"])]:
        check_ends_at_encode(tokenizer, text)


def test_the_last_step_is_encode_in_generated_pipelines():
    for seed in range(100):
        document = documents.document(seed) | {"added_tokens": []}
        tokenizer = read_tokenizer(json.dumps(document).encode(), name="t", source="t")
        for text in inputs.generated(5, documents.LETTERS * 3, seed):
            check_ends_at_encode(tokenizer, text)


def test_the_last_step_is_encode_for_teaching_tokenizers():
    texts = [*inputs.generated(150, "ab" * 40, longest=40), "", "a\udc80a\udc80"]
    for corpus, text in pairwise(texts):
        for tokenizer in sb.create_default_tokenizers():
            check_ends_at_encode(tokenizer, corpus)
            check_ends_at_encode(tokenizer, text)


def test_merges_have_their_place_in_the_file_as_rank_also_in_a_pack():
    merges = json.loads(FILES["gpt2"].read_bytes())["model"]["merges"]
    tokenizer = sb.load(str(FILES["gpt2"]))
    (piece,) = sb.explain(tokenizer, " unbelievably").pieces
    assert piece.steps[0].tokens == tuple("Ġunbelievably")
    assert len(piece.steps) == 13
    for before, step in pairwise(piece.steps):
        assert merges[step.rank] == " ".join(before.tokens[step.focus : step.focus + 2])
    packed = read_tokenizer(pack_writer.write_pack(tokenizer), name="gpt2", source="pack")
    assert sb.explain(packed, " unbelievably").pieces == (piece,)


def test_the_two_best_unigram_paths_are_those_of_an_exhaustive_search():
    scores = dict(json.loads(FILES["t5"].read_bytes())["model"]["vocab"])
    (piece,) = sb.explain(sb.load(str(FILES["t5"])), "tokenizers").pieces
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


def test_wordpiece_says_why_a_word_is_unknown():
    explanation = sb.explain(sb.load(str(FILES["bert"])), "Café[SEP] ab🦩 " + "a" * 101)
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
