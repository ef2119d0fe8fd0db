"""Settings that change what a model does, though no text has other ids."""

import json
import shutil

import pytest
from gguf import GGUFWriter, SpecialVocab
from tokenizers import Tokenizer
from transformers import AutoTokenizer, GenerationConfig

import splitbench as sb
from splitbench.cli.main import main
from tests.commands.diff.changes import real, saved
from tools import assets

GENERATION = "generation_config.json"
SPECIAL = ["<|endoftext|>", "<|im_end|>", "<start>", "<stop>"]


@pytest.fixture
def folders(tmp_path):
    """Two equal models. Only config.json names a BOS, as in Qwen's."""
    (first := tmp_path / "a").mkdir()
    tokenizer = Tokenizer.from_str(json.dumps(real("gpt2")))
    tokenizer.add_special_tokens(SPECIAL)
    tokenizer.save(str(first / "tokenizer.json"))
    text_end, turn_end, start, _ = map(tokenizer.token_to_id, SPECIAL)
    saved({"eos_token": SPECIAL[1], "pad_token": SPECIAL[0]}, first / "tokenizer_config.json")
    ids = {"bos_token_id": start, "eos_token_id": turn_end, "pad_token_id": text_end}
    saved(ids, first / "config.json")
    saved(ids, first / GENERATION)
    return first, shutil.copytree(first, tmp_path / "b")


def change(path, **fields):
    saved(json.loads(path.read_bytes()) | fields, path)


def id_of(folder, token):
    return Tokenizer.from_file(str(folder / "tokenizer.json")).token_to_id(token)


def kinds(a, b):
    result = sb.diff(a, b)
    assert not result.examples
    assert result.differs == bool(result.settings)
    return [row.kind for row in result.settings]


def not_compared(a, b):
    return [row["what"] for row in sb.diff(a, b).rows if row["kind"] == "not-compared"]


@pytest.mark.slow
def test_smollm3_with_another_eos_token(tmp_path, capsys):
    original = assets.hub_folder("smollm3")
    seeded = shutil.copytree(original, tmp_path / "seeded")
    change(seeded / "tokenizer_config.json", eos_token="<|end_of_text|>")
    assert main(["diff", str(original), str(seeded), "--format", "json"]) == 1
    rows = json.loads(capsys.readouterr().out)["results"]
    (row,) = (row for row in rows if row["kind"] != "tried")
    ids = [[AutoTokenizer.from_pretrained(one).eos_token_id] for one in (original, seeded)]
    assert [row["kind"], row["ids_a"], row["ids_b"]] == ["eos-id", *ids]


@pytest.mark.parametrize("role", ["bos", "eos", "pad"])
def test_a_tokenizers_own_token(folders, role):
    change(folders[1] / "tokenizer_config.json", **{f"{role}_token": "<stop>"})
    (row,) = sb.diff(*folders).failed
    assert row.kind == f"{role}-id"
    for folder, ids in zip(folders, (row.ids_a, row.ids_b), strict=True):
        expected = getattr(AutoTokenizer.from_pretrained(folder), f"{role}_token_id")
        assert ids == ([] if expected is None else [expected])
    assert row.b == f'"<stop>" #{row.ids_b[0]} ({role}_token in tokenizer_config.json)'


@pytest.mark.parametrize("file", ["config.json", GENERATION])
@pytest.mark.parametrize("role", ["bos", "pad"])
def test_a_models_id(folders, file, role):
    change(folders[1] / file, **{f"{role}_token_id": 99999})
    (row,) = sb.diff(*folders).failed
    assert (row.kind, row.ids_b) == (f"{role}-id", [99999])
    assert f"which is no token ({role}_token_id in {file})" in row.b


def test_stop_ids_are_a_set_wherever_they_are_written(folders, tmp_path, capsys):
    a, b = folders
    (b / GENERATION).unlink()
    assert kinds(a, b) == not_compared(a, b) == []
    stops = [id_of(a, "<stop>"), id_of(a, "<|im_end|>")]
    change(a / GENERATION, eos_token_id=stops)
    (row,) = sb.diff(a, b).failed
    assert (row.kind, row.ids_a) == ("stop-ids", GenerationConfig.from_pretrained(a).eos_token_id)
    assert main(["diff", str(a), str(b), "-o", str(tmp_path / "saved.json")]) == 1
    assert main(["report", str(tmp_path / "saved.json")]) == 0
    assert "a and b differ in their stop ids." in capsys.readouterr().out
    GenerationConfig(eos_token_id=stops[::-1]).save_pretrained(b)
    assert kinds(a, b) == []


def test_a_generation_config_that_lost_its_stop_ids_does_not_take_config_json_s(folders):
    saved({"do_sample": True}, folders[1] / GENERATION)
    assert GenerationConfig.from_pretrained(folders[1]).eos_token_id is None
    (row,) = sb.diff(*folders).failed
    assert (row.kind, row.ids_a, row.ids_b) == ("stop-ids", [id_of(folders[0], "<|im_end|>")], [])


@pytest.mark.parametrize(
    ("method", "options", "has_proof"),
    [
        ("truncation", {"max_length": 16}, True),
        ("truncation", {"max_length": 512, "direction": "left"}, True),
        ("truncation", {"max_length": 100_000}, False),
        ("truncation", {"max_length": 16, "strategy": "only_second"}, False),
        ("padding", {"length": 10, "pad_to_multiple_of": 8, "pad_id": 3}, True),
        ("padding", {"pad_to_multiple_of": 8, "direction": "left"}, True),
        ("padding", {}, False),
    ],
)
def test_saved_truncation_and_padding(folders, method, options, has_proof):
    files = [folder / "tokenizer.json" for folder in folders]
    around = {"type": "BertProcessing", "cls": ["x", 1], "sep": ["y", 2]}
    for file in files:
        change(file, post_processor=around)
    tokenizer = Tokenizer.from_file(str(files[1]))
    getattr(tokenizer, f"enable_{method}")(**options)
    tokenizer.save(str(files[1]))
    result = sb.diff(*files)
    (row,) = (row for row in result.rows if row.kind != "tried")
    assert (result.differs, row.kind, row.text is not None) == (True, f"saved-{method}", has_proof)
    if has_proof:
        ids = [Tokenizer.from_file(str(file)).encode(row.text).ids for file in files]
        assert ids[0] == row.ids_a != row.ids_b == ids[1]
        assert f"{len(ids[1])} ids: [" in str(result)


def test_what_one_side_has_no_file_for_is_not_compared(folders):
    a, b = folders
    assert kinds(a, b / "tokenizer.json") == []
    said = [what.partition(":")[0] for what in not_compared(a, b / "tokenizer.json")]
    assert said == ["BOS, EOS and pad ids", "Stop ids"]
    assert not_compared(a / "tokenizer.json", b / "tokenizer.json") == []
    (b / GENERATION).write_text("{")
    assert kinds(a, b) == []
    (what,) = not_compared(a, b)
    assert what.startswith(f"Stop ids: the {GENERATION} of b can't be read")


def test_a_tokenizer_of_transformers_is_its_folder_whatever_its_last_call_was(folders):
    reference = AutoTokenizer.from_pretrained(folders[0])
    reference("a text", truncation=True, max_length=2)
    assert kinds(folders[0], reference) == []


def converted(folder, name, **ids):
    """As llama.cpp's converter writes it, with `ids` in place of those that it finds."""
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokens = [*map(tokenizer.id_to_token, range(tokenizer.get_vocab_size()))]
    writer = GGUFWriter(path := folder.parent / f"{name}.gguf", "llama")
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("gpt-2")
    writer.add_token_list(tokens)
    writer.add_token_types([3 if token in SPECIAL else 1 for token in tokens])
    special = SpecialVocab(folder, load_merges=True)
    special.special_token_ids |= ids
    special.add_to_gguf(writer)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.close()
    return path


def test_a_folder_and_its_gguf(folders):
    a, b = folders
    gguf, stop = converted(a, "sound"), id_of(a, "<stop>")
    assert kinds(a, gguf) == kinds(gguf, a) == []
    assert '"<|endoftext|>"' in not_compared(a, gguf)[-1]
    for original in a, gguf:
        assert kinds(original, converted(a, "eos", eos=stop)) == ["eos-id", "stop-ids"]
        assert kinds(original, converted(a, "eot", eot=stop)) == ["stop-ids"]
        assert kinds(original, converted(a, "bos", bos=stop)) == ["bos-id"]
    # The converter doesn't read generation_config.json, so this GGUF runs past the new stop.
    change(b / GENERATION, eos_token_id=[id_of(a, "<|im_end|>"), stop])
    assert kinds(b, converted(b, "lossy")) == ["stop-ids"]
    assert kinds(b, converted(b, "mended", eot=stop)) == []
