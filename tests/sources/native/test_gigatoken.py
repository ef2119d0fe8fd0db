"""gigatoken is used only where it gives the ids of `tokenizers` 0.23.3, or of tiktoken."""

import base64
import json
import random

import gigatoken
import pytest
import tiktoken

import splitbench as sb
from splitbench.engine.unicode.tables import charset
from splitbench.formats.presets import PRESETS
from splitbench.sources.tokenizers.native.gigatoken_splits import _SPELLINGS
from splitbench.sources.tokenizers.native.with_gigatoken import Gigatoken
from splitbench.sources.tokenizers.prepare import prepare
from tests.engine.alphabet import ALPHABET
from tests.engine.inputs import short_cases
from tests.engine.parity import load_both, reference_ids
from tests.formats.packs import repacked
from tests.sources.native.cases import BYTES, TRAPS, assert_same, bpe, only_in, split, texts
from tools import assets

BYTE_TOKENS = [f"<0x{byte:02X}>" for byte in range(256)]
SPLITS = [sources for sources in _SPELLINGS if "++" not in sources[0]]
KINDS = [*"aAsS1 \n\r\t/.'中あǅʰ\u0301\xa0\x85\x1c²€_", "'ll", "'RE", "  ", "123", "ſ", "🥰"]


@pytest.fixture
def opened(monkeypatch):
    """For each time that the library is opened, the texts that it is given."""
    seen, from_json = [], gigatoken.Tokenizer.from_json

    class Spy:
        def __init__(self, data):
            self.backend, self.real = self, from_json(data)
            seen.append([])

        def encode(self, text):
            seen[-1].append(text)
            return self.real.encode(text)

    monkeypatch.setattr(gigatoken.Tokenizer, "from_json", Spy)
    return seen


def of_characters(merges, more=(), model=(), **fields):
    alphabet = [*BYTE_TOKENS, *"▁abc1"]
    fields = {"pre_tokenizer": None} | fields
    return bpe(merges, more, alphabet, {"byte_fallback": True, **dict(model)}, **fields)


def splits(sources):
    stages = [split(source)["pretokenizers"][0] for source in sources]
    return {"type": "Sequence", "pretokenizers": [*stages, BYTES | {"use_regex": False}]}


def marking(scheme):
    return {"type": "Metaspace", "replacement": "▁", "prepend_scheme": scheme, "split": False}


ACROSS = ["a ▁", "a▁ b", "▁ ▁", "▁ a", "b c", "1 ▁▁"]
CASES = {
    name: TRAPS[name] for name in TRAPS if name not in ("a repeat of a repeat", "a line's end")
}
CASES |= {
    "a token that two would make": bpe(["a b"], ["abc"], model={"ignore_merges": True}),
    "a split before its own": bpe(
        pre_tokenizer={
            "type": "Sequence",
            "pretokenizers": [{"type": "Digits", "individual_digits": True}, BYTES],
        }
    ),
    "merges across words": of_characters(ACROSS, pre_tokenizer=marking("always")),
    "a mark on the first piece": of_characters(
        ACROSS,
        pre_tokenizer=marking("first"),
        added_tokens=json.loads(TRAPS["added tokens"])["added_tokens"][:1],
    ),
    "no token for a byte that no text has": bpe(alphabet=[c for c in ALPHABET if c not in "Àÿ"]),
    "spaces as they are": of_characters(["a b"], [" "]),
}


@pytest.mark.parametrize("name", CASES)
def test_it_is_given_only_what_it_does_alike(name, no_trial, opened):
    ours, reference = load_both(CASES[name])
    for tokenizer in (ours, repacked(ours)):
        assert_same(only_in("gigatoken", tokenizer), reference, ["abc", "a b 1  a", *texts()])
        assert len(opened[-1]) > 100


@pytest.mark.parametrize("name", ["added tokens", "a mark on the first piece"])
def test_a_surveys_words_go_to_it_too(name, no_trial, opened):
    ours, words = load_both(CASES[name])[0], ["abc", "12", "bcab"]
    native = only_in("gigatoken", ours)
    assert [*native.unit_lengths(words)] == [*prepare(ours).unit_lengths(words)]
    assert opened[-1][-1].endswith("b")


@pytest.mark.parametrize("make", [bpe, of_characters])
def test_random_merges_give_the_same_ids(make, no_trial, opened):
    rng = random.Random(1)
    letters = "abc" if make is bpe else "ab▁"
    for _ in range(40):
        tokens, merges = [*letters], []
        for _ in range(12):
            merges.append(" ".join(pair := rng.choices(tokens[:8], k=2)))
            tokens.append("".join(pair))
        rng.shuffle(merges)
        whole = make is bpe and rng.random() < 0.5
        ours, reference = load_both(make(merges, model={"ignore_merges": whole}))
        words = ["".join(rng.choices(letters, k=rng.randrange(1, 40))) for _ in range(60)]
        assert_same(only_in("gigatoken", ours), reference, tokens + words)
        assert len(opened[-1]) > 100


def mixed(count):
    """Some are long, as the library splits 64 bytes at a time."""
    rng = random.Random(2)
    kinds = [KINDS, KINDS[:-2], KINDS[:12]]
    return ["".join(rng.choices(rng.choice(kinds), k=rng.choice((3, 8, 90)))) for _ in range(count)]


@pytest.mark.parametrize("sources", SPLITS, ids=range(len(SPLITS)))
def test_it_splits_as_the_pattern_does(sources, no_trial):
    some, cut = mixed(1500), load_both(bpe([], pre_tokenizer=splits(sources)))[1].pre_tokenizer
    # With each true piece as a token, and no merges, any other cut gives other ids.
    pieces = sorted({piece for text in some for piece, _ in cut.pre_tokenize_str(text)})
    data = bpe([], pieces, model={"ignore_merges": True}, pre_tokenizer=splits(sources))
    ours, reference = load_both(data)
    assert_same(only_in("gigatoken", ours), reference, some)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["r50k", "cl100k", "o200k"])
def test_rank_files(name):
    path = assets.rank_file(name)
    ranks = {
        base64.b64decode(line.split()[0]): int(line.split()[1])
        for line in path.read_bytes().splitlines()
    }
    reference = tiktoken.Encoding(
        "", pat_str=PRESETS[name].pattern, mergeable_ranks=ranks, special_tokens={}
    )
    native = only_in("gigatoken", str(path))
    for text in short_cases() + mixed(3000):
        assert native.ordinary_codes(text) == reference.encode_ordinary(text), ascii(text)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["roberta", "llama3_1", "deepseek_v3", "llama2", "gemma3"])
def test_real_vocabularies(name):
    ours, reference = load_both(assets.tokenizer_json(name).read_bytes())
    assert_same(only_in("gigatoken", ours), reference, short_cases() + texts() + mixed(500))


@pytest.mark.slow
@pytest.mark.parametrize("sources", SPLITS, ids=range(len(SPLITS)))
def test_every_character_that_it_is_given_is_of_the_same_class(sources, no_trial):
    # A character's first and last bytes merge with a neighbour, unless a split comes between.
    high = [char for char in ALPHABET if not char.isascii() and char != "Ġ"]
    merges = [
        pair for near in "Aa1.Ġ" for far in high for pair in (f"{near} {far}", f"{far} {near}")
    ]
    ours, reference = load_both(bpe(merges, pre_tokenizer=splits(sources)))
    native = only_in("gigatoken", ours)
    given = ~Gigatoken().doubtful - charset("Cs") - charset("Co").between(0xF0100, 0x110000)
    chars = [chr(code) for first, last in given.ranges() for code in range(first, last + 1)]
    for start in range(0, len(chars), 200):
        text = "".join(f"a{c}A{c}1{c}.{c} {c}a" for c in chars[start : start + 200])
        assert native.codes(text) == reference_ids(reference, text), ascii(chars[start])


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (bpe(alphabet=ALPHABET[1:]), "each of the 256 bytes"),
        (bpe([], model={"end_of_word_suffix": "</w>"}), "end of a word"),
        (bpe(pre_tokenizer={"type": "Whitespace"}), "keeps spaces"),
        (bpe(pre_tokenizer=BYTES | {"use_regex": False}), "this way to split"),
        (bpe(pre_tokenizer=split(SPLITS[1][0], "Contiguous")), "this way to split"),
        (bpe(pre_tokenizer=split(SPLITS[1][0], "Removed")), "this way to split"),
        (bpe(pre_tokenizer=split(PRESETS["cl100k"].pattern)), "this way to split"),
        (TRAPS["a line's end"], "this way to split"),
        (of_characters([], model={"ignore_merges": True}), "looks up only"),
        (of_characters(["<0xC3> <0xA9>"]), "a byte's token"),
        (
            bpe([], model={"vocab": {char: 9_000_000 + n for n, char in enumerate(ALPHABET)}}),
            "small id",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_it_cannot_do_is_refused(data, reason, no_trial):
    with pytest.raises(sb.SplitbenchError, match=f"Not gigatoken: [^.]*{reason}"):
        only_in("gigatoken", load_both(data)[0])


def test_the_trial_finds_a_split_that_is_not_the_one_it_claims(monkeypatch):
    llama3 = PRESETS["llama3"].pattern
    monkeypatch.setitem(_SPELLINGS, (llama3,), (llama3.replace("{1,3}", ""),))
    with pytest.raises(sb.SplitbenchError, match="gigatoken: it gave other ids in a trial"):
        only_in("gigatoken", load_both(bpe(pre_tokenizer=split(llama3)))[0])


@pytest.mark.parametrize("before", ["", "a b " * 100, "中" * 300])
def test_it_is_given_new_emoji_but_no_new_letter(before, no_trial, opened):
    native = only_in("gigatoken", load_both(bpe())[0])
    for char in "é🥰\u1c89\u0295ſ\U00010d50\U000e0080":
        native.count(before + char)
    assert opened[-1][1:] == [before + "é", before + "🥰"]


def test_it_is_opened_anew_to_empty_its_cache(no_trial, opened, monkeypatch):
    monkeypatch.setattr(Gigatoken, "lifetime_tokens", 250)
    native = only_in("gigatoken", load_both(bpe())[0])
    opened.clear()
    assert [native.count("x" * 100) for _ in range(7)] == [100] * 7
    assert [given.count("x" * 100) for given in opened] == [3, 3, 1]
