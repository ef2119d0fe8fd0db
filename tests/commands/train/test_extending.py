"""Continuing a tokenizer: old ids and settings stay, and every new token can be reached."""

import json
from operator import eq

import pytest
from tokenizers import Tokenizer

import splitbench as sb
from tests.commands.train.corpora import END, is_held, nasty, prose, reference, unreachable
from tests.engine.alphabet import ALPHABET
from tests.formats import samples
from tests.formats.split_patterns import PATTERNS
from tests.sources.corpora.udhr_texts import udhr_corpus
from tools import assets

TEXTS = {"th": prose(1, 150, "กขคงจฉชซ"), "odd": nasty(5, 150)}
UNSEEN = nasty(5, 200)[150:] + nasty(6, 40) + prose(2, 10, "กขคงจฉชซ")
CHAT = [{"role": "user", "content": "Hello"}]


def check(spec, folder, more=150, **options):
    """Extends it, and returns the result and the folder as `tokenizers` reads it."""
    old = sb.load(spec, pattern=options.get("pattern"))
    result = sb.train(TEXTS, old.vocab_size + more, folder, extend=spec, held_out=0.2, **options)
    new, theirs, tokens = sb.load(folder), reference(result), old.pipeline.vocabulary.tokens
    assert new.vocab_size == theirs.get_vocab_size() == old.vocab_size + more
    assert {id_: theirs.id_to_token(id_) for id_ in tokens} == tokens
    assert unreachable(theirs, max(tokens) + 1) == []
    if old.vocab_size < 1000:
        counts = (sb.audit(one).finding("unreachable").count for one in (new, old))
        assert eq(*counts)
    for text in UNSEEN:
        ids = new.encode_ids(text, add_special_tokens=True)
        before = old.encode_ids(text, add_special_tokens=True)
        assert ids == theirs.encode(text).ids and new.decode_ids(ids) == old.decode_ids(before)
        assert max(ids) > max(tokens) or ids == before
    return result, theirs


@pytest.mark.parametrize("ignore_merges", [False, True])
def test_a_folder_keeps_its_settings_and_the_added_tokens_after_its_vocabulary(
    ignore_merges, tmp_path
):
    from tokenizers import normalizers, processors

    base = reference(sb.train(nasty(1), 300, pattern="gpt2"))
    base.add_special_tokens([END])
    base.add_tokens(["abab", "Ã©"])
    base.normalizer, base.model.ignore_merges = normalizers.NFC(), ignore_merges
    base.post_processor = processors.TemplateProcessing(f"{END} $A", special_tokens=[(END, 300)])
    base.save(str(tmp_path / "tokenizer.json"))
    settings = {"bos_token": END, "chat_template": "{{ bos_token }}{{ messages[0].content }}"}
    (tmp_path / "tokenizer_config.json").write_text(json.dumps(settings))
    result, theirs = check(tmp_path, tmp_path / "new", special_tokens="<new>")
    assert theirs.encode(f"abab{END}<new>").ids == [300, 301, 300, 452]
    assert result.tokenizer.render_chat(CHAT) == f"{END}Hello"
    assert "There is no rank file" in result.warnings[0]
    assert not (tmp_path / "new" / "tokenizer.tiktoken").exists()


@pytest.mark.parametrize("as_object", [False, True])
def test_transformers_pads_and_truncates_as_it_did(as_object, tmp_path):
    from transformers import AutoTokenizer

    sb.train(nasty(1), 300, tmp_path / "made", special_tokens=["<pad>", "<a>"])
    settings = {"model_max_length": 5, "padding_side": "left", "truncation_side": "left"}
    old = AutoTokenizer.from_pretrained(tmp_path / "made", extra_special_tokens=["<a>"], **settings)
    old.save_pretrained(tmp_path / "old")
    check(old if as_object else tmp_path / "old", tmp_path / "new", 20)
    new = AutoTokenizer.from_pretrained(tmp_path / "new")
    texts, options = ["Z", "QWERTYUIOP"], {"padding": True, "truncation": True}
    assert new(texts, **options) == old(texts, **options)
    assert sorted(new.all_special_ids) == sorted(old.all_special_ids) == [298, 299]


def test_a_rank_file_loads_with_the_settings_beside_it(tmp_path):
    theirs = reference(sb.train(nasty(1), 300, tmp_path, pattern="gpt2", special_tokens=END))
    ours = sb.load(path := tmp_path / "tokenizer.tiktoken")
    for text in [*UNSEEN, f"a{END}b"]:
        assert ours.encode_ids(text) == theirs.encode(text).ids
    assert not sb.diff(tmp_path, path).differs
    settings = tmp_path / "tiktoken.json"
    settings.write_text(settings.read_text("utf-8").replace(": 299", ": 400"), "utf-8")
    assert sb.diff(tmp_path, path).differs
    path.write_bytes(b"".join(path.read_bytes().splitlines(True)[:-1]))
    with pytest.raises(sb.SplitbenchError, match="incomplete copy"):
        sb.load(path)


def test_ranks_that_no_merge_makes_give_the_same_ids_in_both_libraries(tmp_path, in_tiktoken):
    unmade = [b"aaa", b"abab", b"bab", "กข".encode(), b"\n\n\n"]
    (old := tmp_path / "old.tiktoken").write_bytes(samples.rank_file([b"ll", *unmade]))
    _, theirs = check(old, tmp_path / "new", 300, pattern="cl100k")
    ranked = in_tiktoken(tmp_path / "new")
    for text in [*UNSEEN, *TEXTS["odd"], "xaaa xabab"]:
        assert ranked(text) == theirs.encode(text).ids


def test_the_gain_is_what_the_two_tokenizers_make_of_the_text_that_is_compared_on(tmp_path):
    before = reference(sb.train(prose(1), 500, tmp_path / "old"))
    result = sb.train(TEXTS, 600, extend=tmp_path / "old", tokenizers=tmp_path / "old")
    for given, language in zip(sorted(TEXTS), result.languages, strict=True):
        first, *_, last, old = (row for row in result.rows if row.language == language.language)
        assert (first.vocab_size, first.tokens) == (500, old.tokens)
        on_udhr = language.language != "odd"
        assert language.compared_on == ("udhr" if on_udhr else "held-out")
        held = {text for text in TEXTS[given] if is_held(text, 0.05)}
        for point, tokenizer in ((first, before), (last, reference(result))):
            assert point.tokens == sum(len(tokenizer.encode(text).ids) for text in held)
        texts = udhr_corpus().sample(language.language).documents if on_udhr else held
        was, now = (sum(map(len, t.encode_batch([*texts]))) for t in (before, reference(result)))
        assert language.gain == 1 - now / was


def test_a_prefix_space_and_stages_after_the_bytes(tmp_path):
    from tokenizers import models, pre_tokenizers

    base = Tokenizer(models.BPE({char: at for at, char in enumerate(sorted(ALPHABET))}, []))
    stages = [pre_tokenizers.ByteLevel(add_prefix_space=True), pre_tokenizers.Digits(True)]
    base.pre_tokenizer = pre_tokenizers.Sequence(stages)
    base.save(str(tmp_path / "old.json"))
    sb.train(TEXTS, 500, tmp_path / "new", extend=tmp_path / "old.json")
    assert sb.audit(tmp_path / "new").finding("unreachable").count == 0


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:model-smollm2. its tokenizer.json")
@pytest.mark.parametrize("name", ["smollm2", "modernbert", "gguf", "r50k"])
def test_real_tokenizers(name, tmp_path, in_tiktoken):
    from transformers import AutoTokenizer

    if name == "gguf":
        spec = assets.llama_cpp_models() / "ggml-vocab-starcoder.gguf"
    else:
        spec = assets.rank_file(name) if name == "r50k" else assets.hub_folder(name)
    result, theirs = check(spec, tmp_path)
    auto = AutoTokenizer.from_pretrained(tmp_path)
    assert auto(UNSEEN)["input_ids"] == [one.ids for one in theirs.encode_batch(UNSEEN)]
    first, *_, last = (row for row in result.rows if row.language == "tha_Thai")
    assert last.tokens < first.tokens / 2
    if name == "smollm2":
        prompt = AutoTokenizer.from_pretrained(spec).apply_chat_template(CHAT, tokenize=False)
        assert auto.apply_chat_template(CHAT, tokenize=False) == prompt
    if name == "r50k":
        assert [*map(in_tiktoken(tmp_path), UNSEEN)] == auto(UNSEEN)["input_ids"]


@pytest.mark.parametrize(
    ("spec", "options", "message"),
    [
        ("bert", {}, "bert can't be extended: its model is WordPiece"),
        ("naive-bpe", {}, "it is not a pretrained tokenizer"),
        ("tests/conformance/tokenizers/bpe-fallback.json", {}, "merges characters, not bytes"),
        ("gpt2", {"pattern": PATTERNS["o200k"]}, "keeps its own pattern"),
        ("gpt2", {}, "includes gpt2's 50,257 tokens. Choose a size of 50,258"),
    ],
)
def test_refusals(spec, options, message):
    with pytest.raises(sb.SplitbenchError, match=message):
        sb.train(TEXTS, 1000, extend=spec, **options)
