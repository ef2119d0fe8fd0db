"""Unreachable tokens against the reference libraries: none is listed wrongly, none is missed."""

import json
from base64 import b64decode, b64encode

import pytest
import sentencepiece
import tiktoken
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers
from tokenizers.trainers import BpeTrainer
from transformers.convert_slow_tokenizer import bytes_to_unicode

import splitbench as sb
from tests.engine import documents
from tools import assets

BYTE_OF = {char: byte for byte, char in bytes_to_unicode().items()}
# Letters, digits and signs of several scripts, one of which a token will follow without joining it.
NEIGHBOURS = "ʔɨᴬ₈qzx7ŋ⁴Ж☃$"


def audited(spec, **options):
    return sb.audit(spec, examples=0, **options)


def text_or_none(data):
    try:
        return data.decode()
    except UnicodeDecodeError:
        return None


def byte_level_findings(path):
    """Straight from the definitions."""
    reference = Tokenizer.from_file(str(path))
    reference.no_padding()
    added = reference.get_added_tokens_decoder()
    tokens = {
        id_: bytes(map(BYTE_OF.get, token))
        for token, id_ in reference.get_vocab(with_added_tokens=False).items()
        if id_ not in added
    }
    texts = {id_: text for id_, data in tokens.items() if (text := text_or_none(data))}
    encoded = reference.encode_batch_fast([*texts.values()], add_special_tokens=False)
    return (
        {id_ for id_, one in zip(texts, encoded, strict=True) if one.ids != [id_]},
        {id_ for id_, data in tokens.items() if id_ not in texts and len(data) > 1},
    )


def never_given(encode, texts):
    """The ids that `encode` gives neither for their text nor for it beside a neighbour."""

    def contexts(text):
        yield from (text.removeprefix(" "), text)
        for other in NEIGHBOURS:
            yield from (other + text, text + other, other + text + other)

    return {id_ for id_, text in texts.items() if all(id_ not in encode(c) for c in contexts(text))}


def piece_text(piece):
    is_byte = len(piece) == 6 and piece.startswith("<0x")
    return text_or_none(bytes.fromhex(piece[3:5])) if is_byte else piece.replace("▁", " ")


def never_given_by_tokenizers(path, text_of):
    reference = Tokenizer.from_file(str(path))
    added = reference.get_added_tokens_decoder()
    texts = {
        id_: text_of(token) for token, id_ in reference.get_vocab().items() if id_ not in added
    }
    return never_given(
        lambda text: reference.encode(text, add_special_tokens=False).ids,
        {id_: text for id_, text in texts.items() if text},
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "counts"),
    [("gpt2", [0, 216, 0]), ("modernbert", [221, 369, 13]), ("qwen3", [1909, 1320, 0])],
)
def test_byte_level_vocabularies_have_the_published_counts(name, counts):
    in_folder = name == "modernbert"
    path = assets.hub_folder(name) / "tokenizer.json" if in_folder else assets.tokenizer_json(name)
    result = audited(path)
    unreachable, partial, missing = map(
        result.finding, ("unreachable", "partial-utf8", "missing-bytes")
    )
    assert [unreachable.count, partial.count, missing.count] == counts
    assert (set(unreachable.ids), set(partial.ids)) == byte_level_findings(path)
    assert missing.verdict == ("harmless" if missing.count else "ok")
    if name == "qwen3":
        # Land and Bartolo file an unreachable token in brackets as special, and so count 1,906.
        bracketed = [text for text in unreachable.examples if text[0] in "<[" and text[-1] in ">]"]
        assert sorted(bracketed) == ["</s>", "<s>", "<unk>"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "text_of"),
    [
        ("llama2", piece_text),
        ("t5", piece_text),
        ("bert", lambda token: token[2:] if token.startswith("##") else f" {token}"),
    ],
    ids=["byte fallback", "Unigram", "WordPiece"],
)
def test_pieces_are_tried_in_the_context_that_they_need(name, text_of):
    path = assets.tokenizer_json(name)
    found = audited(path).finding("unreachable")
    assert found.ids
    assert set(found.ids) == never_given_by_tokenizers(path, text_of)
    assert found.verdict == ("harmless" if name == "llama2" else "note")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["t5", "mistral"])
def test_sentencepiece_models(name):
    is_t5 = name == "t5"
    path = (
        assets.hub_file(name, "spiece.model")
        if is_t5
        else assets.mistral_data() / "tokenizer.model.v1"
    )
    model = sentencepiece.SentencePieceProcessor(model_file=str(path))
    ordinary = (i for i in range(len(model)) if not (model.is_control(i) or model.is_unknown(i)))
    texts = {id_: text for id_ in ordinary if (text := piece_text(model.id_to_piece(id_)))}
    found = audited(path).finding("unreachable")
    assert found.ids
    assert set(found.ids) == never_given(model.encode, texts)


@pytest.mark.slow
def test_a_rank_file_with_a_pattern_that_is_not_its_own(tmp_path):
    lines = assets.rank_file("r50k").read_bytes().splitlines()[:5000]
    lines.append(b64encode(b"two words") + b" 5000")
    (path := tmp_path / "ranks.tiktoken").write_bytes(b"\n".join(lines))
    ranks = {b64decode(token): int(rank) for token, rank in map(bytes.split, lines)}
    pattern = r" ?\p{L}+|\p{N}|\s+|."
    reference = tiktoken.Encoding(
        "ranks", pat_str=pattern, mergeable_ranks=ranks, special_tokens={}
    )
    texts = {id_: text for data, id_ in ranks.items() if (text := text_or_none(data))}
    expected = {id_ for id_, text in texts.items() if reference.encode(text) != [id_]}
    assert set(audited(path, pattern=pattern).finding("unreachable").ids) == expected > {5000}


def test_each_cause_is_named_and_a_prefix_space_is_none(tmp_path):
    tokens = [*sorted(pre_tokenizers.ByteLevel.alphabet()), "ab", "bc", "abc", "a1", "xy", "Ġa", ""]
    merges = [("a", "b"), ("b", "c"), ("a", "bc"), ("a", "1"), ("x", "y"), ("Ġ", "a")]
    made = Tokenizer(models.BPE({token: id_ for id_, token in enumerate(tokens)}, merges))
    made.normalizer = normalizers.Replace("Q", "q")
    made.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=True)
    made.decoder = decoders.ByteLevel()
    made.add_tokens(["y"])
    made.save(str(path := tmp_path / "tokenizer.json"))
    found = audited(path).finding("unreachable")
    causes = {
        text: said.partition(":")[0]
        for text, said in zip(found.examples, found.outcomes, strict=True)
    }
    assert causes.pop("") == "empty"
    assert causes == {"abc": "model", "a1": "split", "Q": "normalizer", "xy": "added token"}


@pytest.mark.parametrize(
    "marks", [{"end_of_word_suffix": "</w>"}, {"continuing_subword_prefix": "##"}]
)
def test_bpe_that_marks_the_edges_of_words(tmp_path, marks):
    made = Tokenizer(models.BPE(**marks))
    made.pre_tokenizer = pre_tokenizers.Whitespace()
    made.train_from_iterator(
        [sb.DEFAULT_CORPUS, " ".join(c * 3 for c in "ʔɨqzx7$")], BpeTrainer(vocab_size=200, **marks)
    )
    document = json.loads(made.to_str())
    vocabulary = document["model"]["vocab"]
    vocabulary["unmade"] = seeded = len(vocabulary)
    (path := tmp_path / "tokenizer.json").write_text(json.dumps(document))

    def text_of(token):
        return token.replace("</w>", " ").replace("##", "")

    found = set(audited(path).finding("unreachable").ids)
    assert seeded in found
    assert found == never_given_by_tokenizers(path, text_of)


@pytest.mark.slow
def test_no_generated_pipeline_gives_a_listed_token_for_its_text(tmp_path):
    listed = 0
    for seed in range(195, 210):
        document = documents.document(seed)
        for token in document["added_tokens"]:
            token["normalized"] &= not token["content"].isspace()
        (path := tmp_path / f"{seed}.json").write_text(json.dumps(document))
        ours, reference = sb.load(path), Tokenizer.from_file(str(path))
        for id_ in audited(ours).finding("unreachable").ids:
            text = ours.pipeline.vocabulary.token_bytes(id_).decode()
            encoded = reference.encode_batch([text, text.strip(" ")], add_special_tokens=False)
            assert [id_] not in [one.ids for one in encoded], (seed, text)
            listed += 1
    assert listed > 100
