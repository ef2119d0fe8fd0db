"""Other libraries' tokenizers, each compared with itself."""

import pickle
import subprocess
import sys

import pytest
import sentencepiece
import tiktoken
import tokenizers
import transformers
from tiktoken.load import load_tiktoken_bpe
from transformers.models.bert.tokenization_bert_legacy import BertTokenizerLegacy

import splitbench as sb
from tests.engine.inputs import udhr_in_every_script
from tests.formats import samples
from tests.formats.split_patterns import PATTERNS
from tools import assets

TEXT = "The harbour's <tide> is calm, low<|ebb|>high 港."
CHAT = [{"role": "user", "content": "Low <tide>?"}]


def grown(tokenizer):
    tokenizer.add_tokens(["<tide>"])
    tokenizer.add_special_tokens({"extra_special_tokens": ["<|ebb|>"]})
    tokenizer.chat_template = (
        "{{ unk_token }}{% for m in messages %}<|ebb|>{{ m.content }}{% endfor %}"
    )
    return tokenizer, lambda text: tokenizer.encode(text, add_special_tokens=False)


def fast(**options):
    file = str(assets.tokenizer_json("bert"))
    return grown(transformers.TokenizersBackend(tokenizer_file=file, unk_token="[UNK]", **options))


def slow_bert(folder):
    (path,) = tokenizers.Tokenizer.from_file(str(assets.tokenizer_json("bert"))).model.save(
        str(folder)
    )
    return grown(BertTokenizerLegacy(path))


def slow_pieces(folder):
    (folder / "m.model").write_bytes(samples.sentencepiece_model())
    return grown(transformers.BertGenerationTokenizer(str(folder / "m.model")))


def plain(_):
    tokenizer = tokenizers.Tokenizer.from_file(str(assets.tokenizer_json("gpt2")))
    tokenizer.add_tokens(["<tide>"])
    tokenizer.add_special_tokens(["<|ebb|>"])
    return tokenizer, lambda text: tokenizer.encode(text).ids


def encoding(folder):
    (folder / "ranks").write_bytes(samples.rank_file([b"ha", b"ar"]))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TIKTOKEN_CACHE_DIR", "")
        ranks = load_tiktoken_bpe(str(folder / "ranks"))
    special = {"<|ebb|>": 900, "<tide>": 900}
    made = tiktoken.Encoding(
        "mine", pat_str=PATTERNS["o200k"], mergeable_ranks=ranks, special_tokens=special
    )
    return made, lambda text: made.encode(text, allowed_special="all")


def processor(_):
    made = sentencepiece.SentencePieceProcessor(model_proto=samples.sentencepiece_model())
    return made, made.encode


OF_TRANSFORMERS = {
    "fast": lambda _: fast(),
    "fast, splitting special tokens": lambda _: fast(split_special_tokens=True),
    "slow WordPiece": slow_bert,
    "slow SentencePiece": slow_pieces,
    "slow bytes": lambda _: grown(transformers.ByT5Tokenizer()),
}
OBJECTS = OF_TRANSFORMERS | {"tokenizers": plain, "tiktoken": encoding, "sentencepiece": processor}


@pytest.mark.slow
@pytest.mark.parametrize("kind", OBJECTS)
def test_an_object_gives_its_own_ids_everywhere(kind, tmp_path):
    given, encode = OBJECTS[kind](tmp_path)
    tokenizer = pickle.loads(pickle.dumps(sb.load(given)))
    for text in (TEXT, *(text[:200] for text in udhr_in_every_script())):
        assert tokenizer.encode_ids(text) == encode(text)
    ids, spans = encode(TEXT), sb.token_spans(given, TEXT)
    assert [span.id for span in spans] == ids
    assert "".join(span.text for span in spans).replace(" ", "").startswith("Theharbour's<tide>is")
    stream = tokenizer.stream_encoder()
    assert [id_ for letter in TEXT for id_ in stream.feed(letter)] + stream.finish() == ids
    (row,) = sb.run_survey(given, {"english": [TEXT]}, workers=1, cache=False).rows
    assert row.tokens == sb.run_benchmark(given, TEXT, iterations=1)[0].token_count == len(ids)
    assert None not in (row.vocab_used, row.lost_rate, row.partial_char_rate)
    assert f"({len(ids)} tokens)" in sb.render_comparison(given, TEXT)
    assert len(sb.explain(given, TEXT).tokens) == len(ids)


@pytest.mark.parametrize("kind", OF_TRANSFORMERS)
def test_special_tokens_and_chats_are_those_of_transformers(kind, tmp_path):
    given, _ = OF_TRANSFORMERS[kind](tmp_path)
    tokenizer = sb.load(given)
    assert tokenizer.encode_ids(TEXT, add_special_tokens=True) == given.encode(TEXT)
    assert tokenizer.encode_chat(CHAT) == given.apply_chat_template(CHAT, return_dict=False)
    assert tokenizer.vocab_size == len(given)


@pytest.mark.parametrize("kind", OF_TRANSFORMERS)
def test_a_special_token_s_spelling_can_be_ordinary_text(kind, tmp_path):
    given, encode = OF_TRANSFORMERS[kind](tmp_path)
    usual = encode(TEXT)
    # In a fast tokenizer, this call leaves the switch set on its backend.
    split = given.encode(TEXT, add_special_tokens=False, split_special_tokens=True)
    assert given.convert_tokens_to_ids("<|ebb|>") not in split
    tokenizer = sb.load(given)
    stream = tokenizer.stream_encoder(match_special=False)
    assert tokenizer.encode_ids(TEXT, match_special=False) == split
    assert stream.feed(TEXT) + stream.finish() == split
    assert sb.count(given, [TEXT]).totals[0].tokens == len(split)
    assert tokenizer.encode_ids(TEXT) == usual


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["fast", "slow WordPiece"])
def test_a_named_one_has_the_figures_of_its_file(kind, tmp_path):
    given, _ = OF_TRANSFORMERS[kind](tmp_path)
    given.name = "mine"
    texts = {"english": ["Ferries leave the harbour unbelievably early ☃🚢"]}
    mine, bert = sb.run_survey([given, "bert"], texts, workers=1, cache=False).rows
    assert mine.tokenizer == "mine"
    for metric in "tokens", "avg_tokens_per_word", "continued_word_rate", "lost_rate":
        assert getattr(mine, metric) == getattr(bert, metric) > 0


@pytest.mark.slow
def test_a_slow_tokenizers_bytes_are_parts_of_characters():
    file = str(assets.tokenizer_json("gpt2"))
    asked = transformers.TokenizersBackend(tokenizer_file=file, split_special_tokens=True)
    given = [transformers.ByT5Tokenizer(), "gpt2", asked]
    byt5, gpt2, spelled = sb.run_survey(given, {"ja": ["a日本"]}, workers=1, cache=False).rows
    assert byt5.partial_char_rate == 6 / 7
    assert spelled.partial_char_rate == gpt2.partial_char_rate > 0


def test_a_subclass_with_a_name_and_an_encode_is_its_users_own():
    class Words(sentencepiece.SentencePieceProcessor):
        name, encode, decode = "words", staticmethod(str.split), staticmethod(" ".join)

    assert [span.token for span in sb.token_spans(Words(), "to be")] == ["to", "be"]
    with pytest.raises(sb.SplitbenchError, match="is empty"):
        sb.load(sentencepiece.SentencePieceProcessor())


def test_no_library_is_imported():
    program = """import sys, splitbench as sb
sb.run_benchmark([sb.load("gpt2"), sb.CharTokenizer()], "a")
assert not {"transformers", "tokenizers", "tiktoken", "sentencepiece"} & {*sys.modules}"""
    subprocess.run([sys.executable, "-c", program], check=True)
