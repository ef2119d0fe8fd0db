"""Every class and setting that splitbench knows, on small vocabularies, against `transformers`."""

import json
from functools import cache

import pytest
from sentencepiece import SentencePieceProcessor
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, trainers
from transformers import AutoTokenizer, Qwen3_5Tokenizer

from splitbench.formats.folder.classes import CLASSES
from tests.formats import samples
from tests.formats.folder.folders import check, listed, load, write
from tests.formats.packs import can_pack, repacked
from tools import model_types

CAPITALS = ["The Föhr FERRY 船 2024"] * 9
WHISPER = ["<|startoftranscript|>", "<|en|>", "<|zh|>", "<|transcribe|>", "<|notimestamps|>"]


@cache
def trained(kind, suffix=""):
    if kind == "WordPiece":
        tokenizer = Tokenizer(models.WordPiece())
        tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
        special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
        trainer = trainers.WordPieceTrainer(vocab_size=300, special_tokens=special)
    else:
        tokenizer = Tokenizer(models.BPE())
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel()
        options = {"initial_alphabet": pre_tokenizers.ByteLevel.alphabet()}
        options |= {"end_of_word_suffix": suffix} if suffix else {}
        trainer = trainers.BpeTrainer(vocab_size=400, special_tokens=["<|endoftext|>"], **options)
    tokenizer.train_from_iterator(samples.CORPUS + CAPITALS, trainer)
    return json.loads(tokenizer.to_str())["model"]


def word_list():
    vocab = trained("WordPiece")["vocab"]
    return {"vocab.txt": "".join(f"{token}\n" for token in sorted(vocab, key=vocab.get))}


def pair(suffix=""):
    model = trained("BPE", suffix)
    merges = "#version: 0.2\n" + "".join(f"{a} {b}\n" for a, b in model["merges"])
    return {"vocab.json": model["vocab"], "merges.txt": merges}


def pieces(name="tokenizer.model", **options):
    return {name: samples.sentencepiece_model(**options)}


def llama_like():
    return pieces(model_type="bpe", byte_fallback=True, vocab_size=400, user_defined_symbols="<u>")


def mistral_like():
    """It normalizes nothing, as the real ones."""
    options = {"normalization_rule_name": "identity", "remove_extra_whitespaces": False}
    return pieces(model_type="bpe", byte_fallback=True, **options)


def t5_like():
    return pieces("spiece.model", pad_id=0, eos_id=1, unk_id=2, bos_id=-1)


def albert_like(name="spiece.model", unknown="<unk>"):
    ids = {"pad_id": 0, "unk_id": 1, "bos_id": -1, "eos_id": -1, "unk_piece": unknown}
    return pieces(name, control_symbols="[CLS],[SEP],[MASK]", user_defined_symbols="(", **ids)


def fairseq(**options):
    return pieces("sentencepiece.bpe.model", **options)


SPACE, NO_SPACE = {"add_prefix_space": True}, {"add_prefix_space": False}
ENDS = {"add_bos_token": True, "add_eos_token": True}
CODES = {"additional_special_tokens": ["eng_Latn", "deu_Latn"]}
BERT = [{"do_lower_case": False}, {"strip_accents": False}, {"tokenize_chinese_chars": False}]
# For each class: its files, and settings to try beside the defaults.
CASES = {
    "Albert": (albert_like, [{"do_lower_case": False}, {"keep_accents": True}, NO_SPACE]),
    "Bert": (word_list, BERT),
    "Camembert": (fairseq, [NO_SPACE]),
    "CLIP": (lambda: pair("</w>"), []),
    "Cohere": (pair, [SPACE]),
    "Deberta": (pair, [SPACE]),
    "DebertaV2": (
        lambda: albert_like("spm.model", "[UNK]"),
        [{"do_lower_case": True}, {"split_by_punct": True}, NO_SPACE],
    ),
    "Gemma": (llama_like, [ENDS]),
    "GPT2": (pair, [SPACE, ENDS]),
    "GPTNeoX": (pair, [SPACE]),
    "Llama": (llama_like, [{"legacy": True}, NO_SPACE, ENDS]),
    "MBart": (fairseq, [{"src_lang": "de_DE"}]),
    "MBart50": (fairseq, [{"src_lang": "sl_SI"}]),
    "MPNet": (word_list, BERT[:1]),
    "Nllb": (
        lambda: fairseq(model_type="bpe"),
        [{"src_lang": "deu_Latn"}, {"legacy_behaviour": True}],
    ),
    "Qwen2": (pair, [SPACE]),
    "Roberta": (pair, [SPACE]),
    "T5": (t5_like, [{"extra_ids": 3}]),
    "Whisper": (pair, [{"language": "zh", "task": "transcribe"}, {"predict_timestamps": True}]),
    "XLMRoberta": (fairseq, [NO_SPACE]),
}
ALWAYS = {"Nllb": CODES, "Whisper": {"additional_special_tokens": WHISPER}}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "settings"),
    [(name, one) for name, (_, more) in CASES.items() for one in [{}, *more]],
    ids=str,
)
def test_a_class_with_its_older_files_and_with_a_tokenizer_json(name, settings, tmp_path):
    base = {"tokenizer_class": f"{name}Tokenizer", **ALWAYS.get(name, {})}
    ours, _ = check(write(tmp_path / "old", CASES[name][0](), **base, **settings))
    if can_pack(ours):
        check(tmp_path / "old", repacked(ours))

    # The setting is changed after saving, so the tokenizer.json knows nothing of it.
    saved = tmp_path / "saved"
    AutoTokenizer.from_pretrained(write(tmp_path / "old", {}, **base)).save_pretrained(saved)
    config = json.loads((saved / "tokenizer_config.json").read_bytes())
    if "extra_ids" not in settings:
        ours, _ = check(write(saved, {}, **config | settings))
        assert len(ours.warnings) == (2 if settings is ENDS else 0)


def test_every_other_name_is_one_of_those_classes(tmp_path):
    families = {id(CLASSES[f"{name}Tokenizer"]): name for name in CASES}
    for name, kind in CLASSES.items():
        if name.removesuffix("Tokenizer") not in (*CASES, "Marian", "Qwen3_5"):
            files = CASES[families[id(kind)]][0]()
            check(write(tmp_path / name, files, tokenizer_class=f"{name}Fast", **SPACE))


def test_blank_lines_and_windows_line_ends_in_a_vocab_txt(tmp_path):
    text = word_list()["vocab.txt"].replace("\n", "\r\n") + " \r\n"
    check(write(tmp_path, {"vocab.txt": text}, tokenizer_class="BertTokenizer", eos_token="<e>"))


def test_qwen3_5_whose_class_reads_no_vocab_json(tmp_path):
    model = trained("BPE")
    reference = Qwen3_5Tokenizer(vocab=model["vocab"], merges=[*map(tuple, model["merges"])])
    reference.save_pretrained(tmp_path / "saved")
    assert not check(tmp_path / "saved")[0].warnings
    check(write(tmp_path, pair(), tokenizer_class="Qwen3_5Tokenizer"), reference=reference)


def test_the_table_of_model_types_is_that_of_transformers():
    assert json.loads(model_types.TARGET.read_bytes()) == model_types.model_types()


@pytest.mark.parametrize(
    ("files", "model_type", "settings"),
    [
        (word_list, "distilbert", {}),
        (pair, "qwen2", {"tokenizer_class": "GPT2Tokenizer"}),
        (pair, "llama", {"tokenizer_class": "GPT2Tokenizer"}),
        (mistral_like, "mistral", {"tokenizer_class": "LlamaTokenizer", "legacy": False, **ENDS}),
        (llama_like, "phi3", {"added_tokens_decoder": listed({3: "<new>", 400: "<|end|>"})}),
        (llama_like, "llama", {}),
        (pieces, "umt5", {}),
    ],
)
def test_the_models_type_names_or_overrules_the_class(files, model_type, settings, tmp_path):
    check(write(tmp_path, files() | {"config.json": {"model_type": model_type}}, **settings))


def test_the_files_that_older_releases_wrote(tmp_path):
    size = len(trained("BPE")["vocab"])
    mask = {"content": "<gap>", "lstrip": True, "normalized": False}
    files = {
        "added_tokens.json": {"<|sea|>": size + 1, "Tide": size},
        "special_tokens_map.json": {"pad_token": "<|sea|>", "mask_token": mask}
        | {"additional_special_tokens": ["<|one|>"]},
    }
    bos = {"__type": "AddedToken", "content": "<go>", "rstrip": True}
    write(
        tmp_path, pair() | files, tokenizer_class="GPT2Tokenizer", bos_token=bos, image_token="<i>"
    )
    assert not check(tmp_path)[0].warnings


def test_a_marker_after_a_special_token_that_saving_loses_is_warned_of(tmp_path):
    write(tmp_path, mistral_like(), tokenizer_class="LlamaTokenizer", legacy=True)
    AutoTokenizer.from_pretrained(tmp_path).save_pretrained(saved := tmp_path / "saved")
    ours, theirs = load(saved), AutoTokenizer.from_pretrained(saved)
    assert ours.encode_ids("<unk>Low") != theirs.encode("<unk>Low", add_special_tokens=False)
    assert "'<unk>Low' otherwise than `transformers`" in ours.warnings[0]


@pytest.mark.parametrize("settings", [{"legacy": False}, {"legacy": True}, NO_SPACE])
def test_llamas_older_tokenizer_json_takes_the_settings(settings, tmp_path):
    write(tmp_path, llama_like(), tokenizer_class="LlamaTokenizer")
    old = AutoTokenizer.from_pretrained(tmp_path).backend_tokenizer
    old.normalizer = normalizers.Sequence([normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")])
    old.pre_tokenizer = None
    write(tmp_path, {"tokenizer.json": old.to_str()})
    (warning,) = load(tmp_path).warnings
    assert "' Low tide' otherwise than `transformers`" in warning
    ours, _ = check(write(tmp_path, {}, tokenizer_class="LlamaTokenizer", **settings))
    assert not ours.warnings


@pytest.mark.parametrize("model_type", ["unigram", "bpe"])
def test_marian_numbers_the_sources_pieces_by_its_vocab_json(model_type, tmp_path):
    files = pieces("source.spm", model_type=model_type) | pieces("target.spm", vocab_size=90)
    source = SentencePieceProcessor(model_proto=files["source.spm"])
    tokens = [source.id_to_piece(id_) for id_ in reversed(range(6, len(source)))]
    vocab = dict.fromkeys(["</s>", "<unk>", ">>fra<<", "山", *tokens, "<pad>"])
    files["vocab.json"] = {token: id_ for id_, token in enumerate(vocab)}
    ours, reference = check(write(tmp_path, files, tokenizer_class="MarianTokenizer"))
    for text in (">>fra<< the fox", "the 山 fox"):
        assert ours.encode_ids(text, add_special_tokens=True) == reference.encode(text)
    assert [span.text for span in ours.pipeline.spans("山")] == ["", "山"]
    assert ours.decode(ours.encode("the fox")) == "the fox"


def test_a_rank_files_special_tokens_are_the_configs(tmp_path):
    size = len(samples.ranks())
    tokens = listed({size: "[BOS]", size + 3: "<|im_end|>"})
    settings = {"added_tokens_decoder": tokens, "bos_token": "[BOS]", "add_bos_token": True}
    ours, _ = check(write(tmp_path, {"tiktoken.model": samples.rank_file()}, **settings))
    assert ours.encode_ids("<|im_end|>", add_special_tokens=True) == [size, size + 3]
    assert "Llama 3's pattern" in ours.warnings[0]
    assert not load(tmp_path, pattern="kimi-k2").warnings
