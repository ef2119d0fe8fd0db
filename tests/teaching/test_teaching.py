import math
import pickle
import random
import sys
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import splitbench as sb
from splitbench.teaching import naive_bpe
from tests.teaching import twins
from tests.teaching.blocks import use_blocks_of

PANGRAM = "the quick brown fox jumps over the lazy dog"
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)
# Few letters make many repeats and ties; NUL and U+001C sort before the space.
crowded = st.text("aab\0\x1c \n\ud800日", max_size=60)
anything = st.text(st.characters(exclude_categories=()), max_size=40) | crowded


@pytest.fixture(scope="module", autouse=True)
def small_blocks():
    with pytest.MonkeyPatch.context() as patch:
        use_blocks_of(7, patch)
        yield


def test_the_pangram():
    whitespace, char, bpe, unigram = (t.encode(PANGRAM) for t in sb.create_default_tokenizers())
    assert [len(whitespace), len(char), len(bpe), len(unigram)] == [17, 43, 46, 9]
    assert bpe[:9] == ["the", " ", "q", "u", "i", "c", "k", "", " "]
    assert "|".join(unigram) == "the| quic|k bro|wn fo|x jum|ps ov|er th|e laz|y dog"


@pytest.mark.parametrize("name", ["whitespace", "char", "naive-bpe", "toy-unigram"])
@settings(seeded, max_examples=60)
@given(first=anything, second=anything)
def test_any_text_comes_back_whether_or_not_it_was_trained_on(name, first, second):
    tokenizer = sb.load(name)
    assert tokenizer.decode(tokenizer.encode(first)) == first
    assert tokenizer.decode(tokenizer.encode(second)) == second


def test_whitespace_is_unicodes_white_space():
    every = "".join(map(chr, range(sys.maxunicode + 1)))
    tokens = sb.WhitespaceTokenizer().encode(every)
    assert tokens == [run for _, run in twins.runs(every)]
    assert len("".join(tokens[1::2])) == 25


@seeded
@given(corpus=crowded, text=crowded, num_merges=st.integers(0, 20))
def test_naive_bpe_equals_its_twin(corpus, text, num_merges):
    tokenizer = sb.NaiveBpeTokenizer(num_merges)
    tokenizer.train(corpus)
    merges = twins.bpe_merges(corpus, num_merges)
    assert [merge.frequency for merge in tokenizer.merges] == [count for _, count in merges]
    for each in (corpus, text):
        assert tokenizer.encode(each) == twins.bpe_encode(merges, each)


@pytest.mark.parametrize("seed", range(5))
def test_the_fast_bpe_equals_that_of_the_lesson(seed):
    rng = random.Random(seed)
    corpus, text = ("".join(rng.choices("aaabbc\0日 ", k=1000)) for _ in range(2))
    tokenizer = sb.NaiveBpeTokenizer(1000)
    tokenizer.train(corpus)
    assert len(tokenizer.merges) * len("".join(text.split())) > naive_bpe.LESSON_SIZE
    learned = dict(naive_bpe.best_pairs(Counter(corpus.split())))
    assert [*tokenizer.merges] == [(*pair, count) for pair, count in learned.items()]
    for word, tokens in zip(text.split(), tokenizer.cut_words(text.split()), strict=True):
        assert tokens == [s.strip(" ") for s in naive_bpe.apply_merges(word, learned)], ascii(word)


@seeded
@given(corpus=crowded, text=crowded, length=st.integers(1, 6), size=st.integers(1, 40))
def test_toy_unigram_equals_its_twin(corpus, text, length, size):
    tokenizer = sb.ToyUnigramTokenizer(length, size)
    tokenizer.train(corpus)
    scores = twins.unigram_scores(corpus, length, size)
    assert tokenizer.scores == scores
    for each in (corpus, text):
        assert tokenizer.encode(each) == twins.unigram_encode(scores, each)


def test_merges_keep_their_counts_and_the_end_of_a_word_wins_a_tie():
    tokenizer = sb.NaiveBpeTokenizer()
    tokenizer.train("a\0 a\0 a a")
    assert tokenizer.merges == (("\0", " ", 2), ("a", " ", 2), ("a", "\0 ", 2))


def test_no_text_is_mistaken_for_the_end_of_a_word():
    assert sb.NaiveBpeTokenizer().encode("a</w> a</w>") == ["a</w>", " ", "a</w>"]


def test_scores_are_log_shares_of_the_kept_counts():
    tokenizer = sb.ToyUnigramTokenizer(max_token_length=2, vocab_size=3)
    tokenizer.train("abab")
    assert tokenizer.scores == dict.fromkeys(["a", "b", "ab"], math.log(2 / 6))


@pytest.mark.parametrize("kind", [sb.NaiveBpeTokenizer, sb.ToyUnigramTokenizer])
def test_only_the_first_text_trains_and_training_again_forgets(kind):
    tokenizer = kind()
    assert tokenizer.encode("") == []
    assert tokenizer.encode("ab ab")[-1].endswith("ab")
    assert tokenizer.encode("xy xy")[:2] == ["x", "y"]
    tokenizer.train("xy xy")
    assert tokenizer.encode("ab")[:2] == ["a", "b"]
    assert pickle.loads(pickle.dumps(tokenizer)).encode("xy xy")[-1].endswith("xy")


@pytest.mark.parametrize("kind", [sb.NaiveBpeTokenizer, sb.ToyUnigramTokenizer])
def test_training_pauses_often_and_giving_up_changes_nothing(kind):
    tokenizer = kind()
    tokenizer.train("ab ab")
    before = tokenizer.encode("ab xy")
    during = [tokenizer.encode("ab xy") for _ in tokenizer.train_steps("xy " * 70)]
    assert during.count(before) == len(during) > 20
    assert tokenizer.encode("ab xy") != before


@pytest.mark.parametrize(
    ("kind", "option", "value"),
    [
        (sb.NaiveBpeTokenizer, "num_merges", -1),
        (sb.NaiveBpeTokenizer, "num_merges", 1.5),
        (sb.ToyUnigramTokenizer, "max_token_length", 0),
        (sb.ToyUnigramTokenizer, "vocab_size", 0),
    ],
)
def test_a_bad_option_is_named(kind, option, value):
    with pytest.raises(sb.SplitbenchError, match=f"{option} .* not {value}"):
        kind(**{option: value})
