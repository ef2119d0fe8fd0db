"""Files that `tokenizers` 1.0 saved give its ids and its decoded text."""

import json
import pickle
import random
from itertools import product
from pathlib import Path

import pytest

from splitbench import SplitbenchError
from splitbench.engine.unicode.tables import mapping
from tests.engine import documents, inputs, regex_cases
from tests.engine.alphabet import ALPHABET
from tests.engine.parity import named
from tests.formats import tokenizers_v1
from tests.formats.loading import load_bytes
from tests.formats.packs import repacked
from tools import assets

SMALL = {path.stem: path for path in inputs.SMALL_FILES}
REFUSED_BY_REFERENCE = {
    "bpe-fallback-partial",
    "order-bert-then-metaspace",
    "order-digits-then-metaspace",
    "order-split-then-bytelevel-prefix",
}


@pytest.fixture(scope="module")
def reference():
    with tokenizers_v1.running(assets.tokenizers_v1()) as running:
        yield running


@pytest.fixture
def resave(reference, tmp_path):
    """Our tokenizer for a file or a document as the reference saves it; None if that refuses."""

    def load(source: Path | dict):
        if isinstance(source, dict):
            (tmp_path / "source.json").write_text(json.dumps(source), encoding="ascii")
            source = tmp_path / "source.json"
        saved = tmp_path / "tokenizer.json"
        if reference.ask("resave", str(source), str(saved)):
            return None
        assert saved.read_bytes().startswith(b'{"version":"2.0"')
        return load_bytes(saved.read_bytes())

    return load


def check_ids(ours, reference, texts, add_special_tokens=False, match_special=True):
    """Returns each text that the reference can encode, with its ids."""
    options = {"add_special_tokens": add_special_tokens, "match_special": match_special}
    answers = reference.ask("encode", [*map(inputs.valid, texts)], *options.values())
    for text, ids in zip(texts, answers, strict=True):
        if ids is None:
            with named(text), pytest.raises(SplitbenchError, match="no unknown token"):
                ours.encode_ids(text, **options)
        else:
            assert ours.encode_ids(text, **options) == ids, ascii(text[:200])
    return [(text, ids) for text, ids in zip(texts, answers, strict=True) if ids is not None]


def check_everything(ours, reference, texts=(), generated=60):
    added = [token.content for token in ours.pipeline.added[:5]]
    short = inputs.generated(generated, added)
    check_ids(ours, reference, short, add_special_tokens=True, match_special=False)
    encoded = check_ids(ours, reference, [*short, *texts])
    for text, ids in encoded[:generated]:
        assert inputs.stream_ids(ours, list(text)) == ids, ascii(text)
        assert [span.id for span in ours.pipeline.spans(text)] == ids, ascii(text)
    rng, known = random.Random(0), ours.pipeline.vocabulary.ids()
    id_lists = [ids for _, ids in encoded] + [rng.choices(known, k=4) for _ in range(30)]
    for skip in (False, True):
        for ids, text in zip(id_lists, reference.ask("decode", id_lists, skip), strict=True):
            assert ours.decode_ids(ids, skip_special_tokens=skip) == text, (skip, ids[:50])


def spelling_document(**parts) -> dict:
    """A tokenizer whose ids spell out every piece and show where it ends."""
    tokens = [*ALPHABET, *(char + "</w>" for char in ALPHABET)]
    vocab = {token: id_ for id_, token in enumerate(tokens)}
    model = {"type": "BPE", "vocab": vocab, "merges": [], "end_of_word_suffix": "</w>"}
    return {"version": "2.0", "added_tokens": [], "model": model | {"byte_level": True}, **parts}


def added_token(content: str, **flags) -> dict:
    names = ("special", "normalized", "single_word", "lstrip", "rstrip", "control")
    return {"id": 0, "content": content} | dict.fromkeys(names, False) | flags


@pytest.mark.slow
@pytest.mark.parametrize("name", SMALL)
def test_small_file(name, resave, reference):
    ours = resave(SMALL[name])
    assert (ours is None) == (name in REFUSED_BY_REFERENCE)
    if ours is not None:
        check_everything(ours, reference, inputs.short_cases())


@pytest.mark.slow
@pytest.mark.parametrize("name", ["roberta", "smollm2", "qwen3", "llama2", "bert", "t5"])
def test_real_file(name, resave, reference):
    ours = resave(assets.tokenizer_json(name))
    texts = [*inputs.short_cases(), "-------", *inputs.udhr_in_every_script(200)]
    check_everything(ours, reference, texts)
    if name in ("roberta", "t5"):
        packed = repacked(ours)
        check_everything(pickle.loads(pickle.dumps(packed)), reference, texts)


@pytest.mark.slow
def test_generated_files(resave, reference):
    loaded = 0
    for seed in range(36):
        if ours := resave(documents.document(seed)):
            with named(f"documents.document({seed})"):
                check_everything(ours, reference, generated=40)
            loaded += 1
    assert loaded > 15


@pytest.mark.slow
@pytest.mark.parametrize(
    ("prepend", "blanks", "cut"),
    list(product(["always", "first", "never"], ["only_space", "any_unicode"], [False, True])),
)
def test_metaspace(prepend, blanks, cut, resave, reference):
    piece = {"replacement": "▁", "prepend": prepend, "whitespace_match": blanks}
    split = {"type": "Split", "pattern": {"String": "▁"}, "behavior": "MergedWithNext"}
    document = spelling_document(
        added_tokens=[added_token("<s>", special=True), added_token("ss", normalized=True)],
        normalizer={"type": "Replace", "pattern": {"String": "-"}, "content": ""},
        piece_normalizer={"type": "Metaspace"} | piece,
        pre_tokenizer=split if cut else None,
    )
    check_everything(resave(document), reference, ["-a", " \n a ▁b\t", "ss a <s> b"], 120)


@pytest.mark.parametrize("syntax", ["oniguruma", "fancy_regex"])
def test_pattern_syntax(syntax, resave, reference):
    rng = random.Random(0)
    sources = [r"\p{N}{1,3}+", r"^\p{L}|\p{L}$", "(?i:ss)", "[[:punct:]]+", r"\w+", r"\<", "a{,}"]
    for source in sources + [regex_cases.pattern(rng) for _ in range(15)]:
        split = {"type": "Split", "pattern": {"Regex": {"pattern": source, "syntax": syntax}}}
        ours = resave(spelling_document(pre_tokenizer=split))
        assert ours or source not in sources, source
        if ours:
            with named(source):
                check_ids(
                    ours, reference, [*regex_cases.texts(rng, 40), "".join(regex_cases.TRICKY)]
                )


@pytest.mark.slow
@pytest.mark.parametrize("form", ["NFC", "NFD", "NFKC", "NFKD"])
def test_normalization_is_that_of_unicode_17(form, resave, reference):
    rng = random.Random(0)
    newer = [chr(code) for table in ("newer_NFKD", "newer_combining") for code in mapping(table)]
    pools = (
        newer,
        [*mapping("newer_pairs").values()],
        "aeệか\u3099\u0301\u0307\u0323\u1100\u1161 ",
    )
    texts = ["".join(rng.choice(rng.choice(pools)) for _ in range(5)) for _ in range(500)]
    codes = (*range(0x800, 0x3400), *range(0xA000, 0xAC00), *range(0x10000, 0x12000))
    later = (*range(0x16000, 0x17000), *range(0x1CC00, 0x1CD00), *range(0x1E000, 0x20000))
    every = " ".join(f"{chr(code)}\u0334" for code in codes + later)
    runs = ["e" + "".join(rng.choices(marks, k=400)) for marks in ("\u0301\u0323", "\u0301\u1ac3")]
    ours = resave(spelling_document(normalizer={"type": form}))
    for text, ids in check_ids(ours, reference, [*texts, every, *runs])[:100]:
        assert inputs.stream_ids(ours, list(text)) == ids, ascii(text)


@pytest.mark.parametrize("kind", ["BertPreTokenizer", "Punctuation"])
def test_punctuation_is_that_of_unicode_16(kind, resave, reference):
    text = "a".join(map(chr, (*range(0x3100), *range(0x11000, 0x12000))))
    check_ids(resave(spelling_document(pre_tokenizer={"type": kind})), reference, [text])


def test_search_for_added_tokens_resumes_where_the_reference_does(resave, reference):
    tokens = [
        added_token(" the", rstrip=True),
        added_token("--", single_word=True),
        added_token("<s>", special=True, single_word=True),
        added_token("s>"),
    ]
    ours = resave(spelling_document(added_tokens=tokens))
    check_everything(ours, reference, [" the the the", "a---", "<s>"], 200)


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ({"version": "3.0"}, "version is '3.0'"),
        ({"piece_normalizer": {"type": "Novel"}}, "piece_normalizer.type is 'Novel'"),
        ({"piece_normalizer": {"type": "Metaspace"}}, "piece_normalizer.replacement is missing"),
        (
            {
                "pre_tokenizer": {
                    "type": "Split",
                    "pattern": {"Regex": {"pattern": "", "syntax": "x"}},
                }
            },
            "Regex.syntax is 'x'",
        ),
        (
            {"post_processor": {"type": "TemplateProcessing", "single": [{"ids": [1]}]}},
            "single must have the text in it exactly once",
        ),
    ],
)
def test_refusal_names_the_field(parts, cause):
    with pytest.raises(SplitbenchError, match=cause):
        load_bytes(json.dumps(spelling_document(**parts)).encode())
