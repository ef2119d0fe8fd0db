"""The intervals of a training: what they equal, and how often they hold the true value."""

import random
from itertools import pairwise
from math import exp, log, sqrt
from statistics import pvariance

import pytest
from tokenizers import Tokenizer

import splitbench as sb
from splitbench.commands.train.curve import counts_of, ratio
from splitbench.commands.train.held_out import HeldOut
from splitbench.commands.train.measured_text import Place, batched
from splitbench.steps import finish
from tests.commands.train.corpora import is_held, prose, reference, tokens

T_AT_4_DEGREES = 2.7764  # from a table of Student's t


def jackknife(counts, bases):
    """Of five batches, written out."""
    assert len(counts) == len(bases) == 5
    pairs = zip(counts, bases, strict=True)
    logs = [log((sum(counts) - count) / (sum(bases) - base)) for count, base in pairs]
    margin = exp(T_AT_4_DEGREES * sqrt(4 * pvariance(logs)))
    value = sum(counts) / sum(bases)
    return pytest.approx((value, value / margin, value * margin), rel=1e-6)


def fifths(lines):
    return [lines[a:b] for a, b in pairwise(len(lines) * at // 5 for at in range(6))]


@pytest.fixture(scope="module")
def rival(tmp_path_factory):
    sb.train(prose(7, 150), 500, folder := tmp_path_factory.mktemp("rival") / "rival")
    return folder, Tokenizer.from_file(str(folder / "tokenizer.json"))


def test_the_held_out_lines_of_one_file_go_in_five_stretches(tmp_path):
    lines = [f"{line}\n" for line in prose(1, 300)]
    (file := tmp_path / "book.txt").write_text("".join(lines))
    batches = fifths([line for line in lines if is_held(line, 0.2)])
    sizes = [len("".join(batch)) for batch in batches]
    for row in sb.train(file, 420, held_out=0.2).rows[1:]:
        cut = reference(sb.train(file, row.vocab_size, held_out=0.2))
        expected = jackknife(sizes, [tokens(cut, batch) for batch in batches])
        assert (row.bytes_per_token, row.bytes_per_token_low, row.bytes_per_token_high) == expected


def test_claims_pair_the_tokenizers_on_the_same_batches(rival):
    folder, theirs = rival
    others = [" ".join(lines) for lines in fifths(prose(2, 50))]
    base = [tokens(theirs, [text]) for text in others]

    def ours(size, **options):
        cut = reference(sb.train(prose(1), size, **options))
        return [tokens(cut, [text]) for text in others]

    result = sb.train(prose(1), 700, eval=others, tokenizers=folder)
    *_, own, row = result.rows
    shown = row.relative_tokens, row.relative_tokens_low, row.relative_tokens_high
    assert shown == jackknife(ours(700), base)
    for point, counts in ((own, ours(700)), (row, base)):
        assert point.figure(is_eval=True)[2:5] == jackknife([*map(len, others)], counts)
    assert row.matched_at_low < row.matched_at < row.matched_at_high
    for end, size in enumerate((row.matched_at, row.matched_at_low, row.matched_at_high)):
        before, at = (jackknife(ours(n), base).expected[end] for n in (size - 1, size))
        assert before > 1 >= at

    (one,) = sb.train(prose(1), 600, eval=others, extend=folder).languages
    kept = 1 - one.gain, 1 - one.gain_high, 1 - one.gain_low
    assert kept == jackknife(ours(600, extend=folder), base)


def test_it_is_too_close_to_call_only_between_the_ends_of_the_interval(rival):
    def trained(size):
        return sb.train(prose(1), size, eval=prose(2, 50), tokenizers=rival[0])

    row = trained(700).rows[-1]
    sizes = row.matched_at_low - 30, row.matched_at, row.matched_at_high + 30
    for size, verdict in zip(sizes, ("more", "too close to call", "fewer"), strict=True):
        shown = trained(size).write("markdown")
        assert f"| {verdict}" in shown and ("too close" in shown) == (size == row.matched_at)


@pytest.mark.parametrize("files", [2, 6])
def test_the_order_of_the_files_changes_nothing(files, rival, tmp_path):
    corpus, others = ([tmp_path / f"{kind}-{n}.txt" for n in range(files)] for kind in "ab")
    for seed, path in enumerate([*corpus, *others]):
        path.write_text("\n".join([*prose(seed, 60), *prose(99, 10)]))
    one, other = (
        sb.train(corpus[::step], 400, eval=others[::step], tokenizers=rival[0], held_out=0.3)
        for step in (1, -1)
    )
    assert one.to_dict() == other.to_dict() and one.rows[-1].relative_tokens_low


def test_one_short_text_has_no_interval_and_no_verdict(rival):
    result = sb.train(prose(1), 400, eval=prose(2, 1), tokenizers=rival[0], held_out=0)
    row = result.rows[-1]
    assert row.relative_tokens and row.eval_bytes_per_token
    assert row.relative_tokens_low is row.eval_bytes_per_token_low is row.matched_at_low is None
    assert "too little text" in str(result) and "yours needs" not in str(result)


def documents(chance):
    """Rows of very unequal lengths, each on a subject of its own."""
    for row in range(300):
        yield Place("rows", row), chance.uniform(-1, 1), 1 + int(chance.lognormvariate(1.5, 1))


def files(chance):
    for file in range(6):
        subject = chance.uniform(-1, 1)
        for line in range(chance.randint(40, 120)):
            yield Place(str(file), 0, 0, line), subject, 10


def drifting(chance):
    """One file, whose subject lasts for about a twentieth of it."""
    for line in range(600):
        if not line or chance.random() < 1 / 30:
            subject = chance.uniform(-1, 1)
        yield Place("book", 0, 0, line), subject, 10


@pytest.mark.parametrize("corpus", [documents, files, drifting])
def test_the_intervals_hold_the_true_value_about_95_times_in_100(corpus):
    """A text's tokens are its x's, which come to half of its letters in the long run."""
    chance, trials, covered = random.Random(1), 300, 0
    for _ in range(trials):
        held_out = HeldOut(0.25)
        for number, (place, subject, length) in enumerate(corpus(chance)):
            share = 0.5 + 0.3 * subject + chance.uniform(-0.1, 0.1)
            exes = int(share * 10 * length + chance.random())
            text = f"{'x' * exes}{'o' * (10 * length - exes)} {number} {chance.random()}"
            held_out.takes(text, place, place.line)
        text = batched(held_out.documents())
        letters = finish(counts_of(text, lambda one: one.index(" ")))
        _, low, high = ratio(letters, finish(counts_of(text, lambda one: one.count("x"))))
        covered += low <= 2 <= high
    print(corpus.__name__, covered / trials)
    assert 0.91 <= covered / trials <= 0.98
