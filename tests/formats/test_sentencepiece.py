"""SentencePiece models give the ids and the text of `sentencepiece` 0.2.3."""

import random

import pytest
import sentencepiece

import splitbench as sb
from tests.engine import inputs
from tests.formats import samples
from tests.formats.loading import load_bytes
from tests.formats.parity import Reference, check_long_text, check_real_file, check_small_file
from tests.formats.samples import BYTE, CONTROL, NORMAL, UNKNOWN, UNUSED, USER_DEFINED
from tools import assets

REAL = {
    "t5": lambda: assets.hub_file("t5", "spiece.model"),
    "xlm-r": lambda: assets.hub_file("xlm-r", "sentencepiece.bpe.model"),
    "mistral-v1": lambda: assets.mistral_data() / "tokenizer.model.v1",
    "mistral-v7": lambda: assets.mistral_data() / "mistral_instruct_tokenizer_241114.model.v7",
}
SYMBOLS = ("<sep>", "<sep>x", "ｶﾞ", "½", "▁▁", "o▁f", "\n")
OPTIONS = {
    "defaults": {},
    "folded": {"normalization_rule_name": "nfkc_cf", "character_coverage": 0.98},
    "llama": {
        "normalization_rule_name": "identity",
        "remove_extra_whitespaces": False,
        "allow_whitespace_only_pieces": True,
        "byte_fallback": True,
        "split_digits": True,
    },
    "no dummy": {"add_dummy_prefix": False},
    "untouched": {"add_dummy_prefix": False, "remove_extra_whitespaces": False},
    "suffix": {"treat_whitespace_as_suffix": True},
    "phrases": {"split_by_whitespace": False},
    "symbols": {"user_defined_symbols": SYMBOLS, "control_symbols": ("<cls>", "Z")},
    "renumbered": {"unk_id": 3, "bos_id": -1, "pad_id": 0, "unk_surface": "▁?"},
}
UNK = ("<unk>", 0, UNKNOWN)
BYTES = [(f"<0x{byte:02X}>", 0, BYTE) for byte in range(256)]


def read(data):
    return load_bytes(data)


def load_both(data):
    processor, ours = sentencepiece.SentencePieceProcessor(model_proto=data), read(data)
    assert ours.vocab_size == processor.get_piece_size()
    return ours, Reference(processor.encode, processor.decode)


def strings(rng, atoms, count, longest):
    return ["".join(rng.choices(atoms, k=rng.randint(1, longest))) for _ in range(count)]


@pytest.mark.slow
@pytest.mark.parametrize("name", REAL)
def test_a_real_model(name):
    ours, reference = load_both(REAL[name]().read_bytes())
    check_real_file(ours, reference, ["</s>", "[INST]", "[REF]", "[REFERENCE_DOC_1]"])


def test_rounding_far_into_a_text_changes_the_tokens_as_in_the_reference():
    ours, reference = load_both(REAL["t5"]().read_bytes())
    rng = random.Random(0)
    words = rng.choices(strings(rng, ["-", "--", ".", "0", "00", "ha", "the"], 400, 6), k=12_000)
    text = " ".join(words)
    word_by_word = [id_ for word in words for id_ in reference.encode(word)]
    assert reference.encode(text) != word_by_word
    check_long_text(ours, reference, text)
    assert [span.id for span in ours.pipeline.spans(text)] == reference.encode(text)


@pytest.mark.slow
@pytest.mark.parametrize("model_type", ["unigram", "bpe"])
@pytest.mark.parametrize("options", OPTIONS)
def test_a_trained_model(model_type, options):
    data = samples.sentencepiece_model(model_type=model_type, **OPTIONS[options])
    texts = [*samples.CORPUS[:10], *inputs.generated(150, [*SYMBOLS, "<cls>", "Z", "of"])]
    check_small_file(*load_both(data), texts + inputs.short_cases())


def test_own_rules_apply_longest_first_in_both_directions(tmp_path):
    rules = {"a": "b", "abc": "x  y", "ab ": " ", "c": "", "x": "  ", "  b": "a ", "y": " a"}
    path = tmp_path / "rules.tsv"
    path.write_text(
        "".join(
            "\t".join(" ".join(f"{ord(char):X}" for char in side) for side in rule) + "\n"
            for rule in rules.items()
        )
    )
    texts = strings(random.Random(0), "aabbcxy  ", 300, 10)
    for options in OPTIONS["defaults"], OPTIONS["suffix"], OPTIONS["untouched"]:
        both = {"normalization_rule_tsv": str(path), "denormalization_rule_tsv": str(path)}
        check_small_file(*load_both(samples.sentencepiece_model(**both, **options)), texts)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(60))
def test_a_model_of_random_pieces(seed):
    """What no trainer makes: tied and huge scores, unused pieces, spaces inside pieces."""
    rng = random.Random(seed)
    tokens = dict.fromkeys([*rng.sample("abcé▁ ", 5), *strings(rng, "aabbcé▁▁ ", 25, 4)])
    scale = rng.choice([1, 1, 0.1, 9000.1])
    roles = [NORMAL] * 10 + [UNUSED, UNUSED, USER_DEFINED, CONTROL]
    pieces = [(token, -rng.randint(-1, 6) * float(scale), rng.choice(roles)) for token in tokens]
    fallback = rng.random() < 0.3
    trainer = [(3, 1 + seed % 2), (24, rng.random() < 0.3), (35, fallback)]
    normalizer = [(field, rng.random() < 0.7) for field in (3, 4, 5)]
    data = samples.written_model([UNK, *pieces, *BYTES * fallback], trainer, normalizer)
    check_small_file(*load_both(data), strings(rng, "aabbcé▁  x", 60, 24))


def test_spans_point_into_the_text_before_normalization():
    text = "  Ｔhe  ﬁrst\x01 cafe\u0301 狐狸 "
    tokenizer = sb.load(REAL["t5"]())
    spans = [(span.token, span.text) for span in sb.token_spans(tokenizer, text)]
    assert spans == [
        ("▁The", "Ｔhe"),
        ("▁first", "  ﬁrst"),
        ("▁café", " cafe\u0301"),
        ("▁", " "),
        ("<unk>", "狐狸"),
    ]
    assert tokenizer.pipeline.lost_characters(text) == 2


@pytest.mark.parametrize("model_type", ["unigram", "bpe"])
def test_a_stream_holds_back_only_the_last_word(model_type):
    ours, reference = load_both(samples.sentencepiece_model(model_type=model_type))
    assert ours.stream_encoder().feed("the quick brown fo") == reference.encode("the quick brown")


@pytest.mark.parametrize(
    ("pieces", "trainer", "cause"),
    [
        ([UNK], [(3, 3)], "model_type is word"),
        ([UNK], [(3, 4)], "model_type is char"),
        ([("a", 0, NORMAL)], [], "0 unknown pieces"),
        ([UNK, ("a", 0, NORMAL), ("a", 0, UNUSED)], [], "'a' twice"),
        ([UNK, ("", 0, NORMAL)], [], "piece 1"),
        ([UNK, ("a", "nan", NORMAL)], [], "score nan"),
        ([UNK, ("a", 0, 9)], [], "piece 1 has no valid score or type"),
        ([UNK, *BYTES[1:]], [(35, True)], "byte_fallback"),
    ],
)
def test_what_is_wrong_is_named(pieces, trainer, cause):
    with pytest.raises(sb.SplitbenchError, match=cause):
        read(samples.written_model(pieces, trainer))


def test_a_model_cut_anywhere_is_called_truncated():
    data = samples.written_model([UNK, ("a", -1, NORMAL), ("▁", -2, NORMAL)], [(3, 2)], [(3, 0)])
    for length in range(4, len(data)):
        with pytest.raises(sb.SplitbenchError, match="truncated"):
            read(data[:length])
