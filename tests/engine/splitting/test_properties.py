"""What holds for any text, by the reference libraries' counts and `regex`'s graphemes."""

import random
from itertools import pairwise

import pytest
import regex

import splitbench as sb
from splitbench.engine.splitting import Splitter
from splitbench.sources.tokenizers.prepare import prepare
from tests.engine.splitting.references import KINDS, mixed_text, pair
from tests.engine.work import assert_linear, lines_run, peak_bytes
from tests.sources.corpora.udhr_texts import translations

CASES = 60
PREFIXES = ("", "", "passage: ", "Q:")
BLANK = r"[^\S\xa0\u2007\u202f]"


def cases(kind):
    """A text, a prefix and a limit that holds any one character."""
    chance, count = random.Random(kind), pair(kind).count
    for _ in range(CASES):
        text, prefix = mixed_text(chance), chance.choice(PREFIXES)
        least = max(count(prefix + char) for char in {*text, "a"})
        yield text, prefix, least + chance.choice((1, 3, 10, 30, 100))


def assert_sound(chunks, text, prefix, limit, count):
    for chunk in chunks:
        assert chunk.text == prefix + text[chunk.start : chunk.end]
        assert chunk.tokens == count(chunk.text) <= limit
        assert chunk.start < chunk.end


def assert_whole_if_fitting(pattern, chunks, text, prefix, limit, count):
    cuts = {at for chunk in chunks for at in (chunk.start, chunk.end)}
    for unit in regex.finditer(pattern, text):
        if unit[0].strip() and cuts.intersection(range(unit.start() + 1, unit.end())):
            assert count(prefix + unit[0]) > limit, unit


@pytest.mark.parametrize("kind", KINDS)
def test_chunks_fit_lose_only_whitespace_and_keep_graphemes(kind):
    tok, count = pair(kind)
    for text, prefix, limit in cases(kind):
        chunks = tok.split(text, limit, prefix=prefix)
        assert_sound(chunks, text, prefix, limit, count)
        edges = [0, *(at for chunk in chunks for at in (chunk.start, chunk.end)), len(text)]
        assert edges == sorted(edges)
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            assert regex.fullmatch(f"{BLANK}*", text[start:end])
        assert_whole_if_fitting(r"\X", chunks, text, prefix, limit, count)
        if count(prefix + text) <= limit:
            assert [chunk.text for chunk in chunks] == [prefix + text]


@pytest.mark.parametrize("kind", KINDS)
def test_chunks_with_an_overlap_fit_advance_and_repeat_no_more_than_that(kind):
    tok, count = pair(kind)
    repeats = 0
    for text, prefix, limit in cases(kind):
        overlap = (limit - count(prefix)) // 3
        chunks = tok.split(text, limit, prefix=prefix, overlap=overlap)
        assert_sound(chunks, text, prefix, limit, count)
        assert_whole_if_fitting(r"\X", chunks, text, prefix, limit, count)
        for one, following in pairwise(chunks):
            assert one.start < following.start
            assert one.end < following.end
            assert not text[one.end : following.start].strip()
            assert count(text[following.start : one.end]) - count("") <= overlap
            repeats += following.start < one.end
        assert not chunks or not (text[: chunks[0].start] + text[chunks[-1].end :]).strip()
    assert repeats > CASES


@pytest.mark.parametrize("kind", KINDS)
def test_a_truncated_text_is_a_start_that_fits(kind):
    tok, count = pair(kind)
    for text, prefix, limit in cases(kind):
        kept = tok.truncate(text, limit, prefix=prefix)
        assert count(kept) <= limit
        assert kept.startswith(prefix)
        assert text.lstrip().startswith(kept.removeprefix(prefix).lstrip())
        assert (kept == prefix + text) == (count(prefix + text) <= limit)


@pytest.mark.parametrize("kind", KINDS)
def test_truncation_keeps_every_word_that_fits(kind):
    (tok, count), text = pair(kind), translations()["deu_1996"][:1500]
    ends = [word.end() for word in regex.finditer(r"\S+", text)]
    counts = [count(text[:end]) for end in ends]
    for limit in range(20, 250, 7):
        last = max(end for end, tokens in zip(ends, counts, strict=True) if tokens <= limit)
        assert tok.truncate(text, limit) == text[:last]


@pytest.mark.parametrize("kind", KINDS)
def test_no_unit_is_cut_that_fits_by_itself(kind):
    (tok, count), chance = pair(kind), random.Random(kind)
    words = regex.findall(r"\p{Ll}{4,}", translations()["eng"] + translations()["fin"])

    def some(make, gap, most):
        return gap.join(make() for _ in range(chance.randint(1, most)))

    def sentence():
        return some(lambda: chance.choice(words), " ", 12).capitalize() + chance.choice(".?!")

    def paragraph():
        return some(lambda: some(sentence, " ", 3), "\n", 3)

    def section():
        return f"## {chance.choice(words)}\n\n{some(paragraph, chr(10) * 2, 3)}"

    units = (r"(?s)## .*?(?=\n\n## |\Z)", r".+(\n.+)*", r".+", r"\w[\w ]*[.?!]", r"\S+")
    for _ in range(CASES // 2):
        text, limit = some(section, "\n\n", 5), chance.choice((8, 20, 50, 120, 300))
        chunks = tok.split(text, limit)
        assert_sound(chunks, text, "", limit, count)
        for unit in units:
            assert_whole_if_fitting(unit, chunks, text, "", limit, count)


@pytest.mark.parametrize("kind", KINDS)
def test_a_chunk_takes_every_paragraph_that_fits(kind):
    tok, count = pair(kind)
    paragraphs = [line.strip() for line in translations()["eng"].split("\n") if line.strip()]
    limit, expected = max(map(count, paragraphs)) + 20, [paragraphs[0]]
    for paragraph in paragraphs[1:]:
        longer = f"{expected[-1]}\n\n{paragraph}"
        expected[-1:] = [longer] if count(longer) <= limit else [expected[-1], paragraph]
    assert [chunk.text for chunk in tok.split("\n\n".join(paragraphs), limit)] == expected


def test_a_chunk_fits_every_tokenizer_and_either_reading_of_a_special_token():
    chance, pairs = random.Random(0), [pair("gpt2"), pair("bert")]
    splitter = Splitter([(prepare(pairs[0].ours), 40), (prepare(pairs[1].ours), 25)])
    for _ in range(CASES):
        for chunk in splitter.split(mixed_text(chance)):
            ordinary = [
                len(one.ours.encode_ids(chunk.text, add_special_tokens=True, match_special=False))
                for one in pairs
            ]
            assert max(pairs[0].count(chunk.text), ordinary[0]) <= 40
            assert max(pairs[1].count(chunk.text), ordinary[1]) <= 25
            assert chunk.tokens == max(ordinary)


def test_a_matched_special_token_may_be_the_longer_reading():
    (tok, count), text = pair("llama2"), "<s>".join(["1"] * 40)

    class Spelled(type(prepare(tok))):
        def count(self, text, *, match_special=True):
            return super().count(text) if match_special else len(text) // 4

    chunks = [*Splitter([(Spelled(tok), 20)]).split(text)]
    assert max(count(chunk.text) for chunk in chunks) in range(17, 21)


@pytest.mark.parametrize("overlap", [0, 12])
def test_chunks_do_not_depend_on_how_a_text_arrives(overlap):
    chance = random.Random(overlap)
    text = "".join(mixed_text(chance) for _ in range(270)) + " " * 3000 + "\n\n# End\n" + " " * 3000
    assert len(text) > 150_000  # so that the start is let go
    splitter = Splitter([(prepare(pair("gpt2").ours), 60)], overlap=overlap)
    expected = [*splitter.split([text])]
    assert_sound(expected, text, "", 60, lambda one: splitter.tokens(one))
    assert [*splitter.split(text)] == expected
    for size in (7, 1500):
        assert [
            *splitter.split(text[at : at + size] for at in range(0, len(text), size))
        ] == expected


@pytest.mark.parametrize("kind", ["gpt2", "bert"])
@pytest.mark.parametrize(
    "unit", ["a", "ab1", "語", "\u0301", "🇩🇪", "\u1112", " ", "\n", ". ", "# a\n\n", "\n=="]
)
def test_work_is_linear_in_a_text_with_no_break_or_nothing_else(kind, unit):
    ours = prepare(pair(kind).ours)

    def work(size):
        counted = []

        class Watched(type(ours)):
            def count(self, text, **options):
                counted.append(len(text))
                return super().count(text, **options)

        chunks = Splitter([(Watched(ours.tokenizer), 64)], overlap=8).split(f"x{unit * size}x")
        ours.clear_cache()
        return lines_run(list, chunks) + sum(counted)

    assert_linear(work, 4000)


def test_memory_does_not_grow_with_a_text_that_comes_in_blocks():
    splitter, block = Splitter([(prepare(sb.CharTokenizer()), 500)]), translations()["eng"]

    def peak(blocks):
        return peak_bytes(lambda: sum(1 for _ in splitter.split(block for _ in range(blocks))))

    peak(1)
    assert peak(200) < 1.3 * peak(40)
