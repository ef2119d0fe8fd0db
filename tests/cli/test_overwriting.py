"""No command's output replaces or shadows something of the user's."""

import json
import shutil
from pathlib import Path

import pytest
from transformers import AutoTokenizer

import splitbench as sb
from tests.commands.train.test_command import contents
from tests.release.cases_020 import STORED, TRAINED
from tests.release.released import output, run, users_folder

TRAIN = "train texts --vocab-size 262 --held-out 0"


@pytest.fixture(autouse=True)
def folder(tmp_path):
    """A user's folder, with an earlier training in mine/."""
    with users_folder(tmp_path):
        sb.train("texts", 260, "mine", special_tokens="<eos>")
        yield tmp_path


def assert_refused(message, target="mine", **options):
    """By the function before it reads any text, and by `save`."""
    before, steps = contents(), []
    with pytest.raises(sb.SplitbenchError, match=message):
        sb.train("texts", 262, target, progress=steps.append, **options)
    assert steps == []
    result = sb.train("texts", 262, **options)
    with pytest.raises(sb.SplitbenchError, match=message):
        result.save(target)
    assert contents() == before


def edit(path):
    path.write_bytes(path.read_bytes() + b"\n")


@pytest.mark.parametrize("release", ["this", "0.2.0"])
@pytest.mark.parametrize(
    "name", ["tokenizer.json", "tokenizer_config.json", "tokenizer.tiktoken", "tiktoken.json"]
)
def test_an_edited_file_stays(name, release):
    if release == "0.2.0":
        shutil.copytree(STORED / "trained" / "mine", "mine", dirs_exist_ok=True)
    edit(Path("mine", name))
    assert_refused(f"{name}.* not as the earlier training left it")


def test_a_tokenizer_that_transformers_saved_again_stays():
    tokenizer = AutoTokenizer.from_pretrained("mine")
    tokenizer.model_max_length = 512
    tokenizer.save_pretrained("mine")
    assert_refused("tokenizer_config.json")


@pytest.mark.parametrize("target", ["mine", "empty"])
@pytest.mark.parametrize(
    "name", ["model.safetensors", "pytorch_model-00001-of-00002.bin", "ckpt.pt", "config.json"]
)
def test_a_model_keeps_its_tokenizer(name, target):
    Path(target).mkdir(exist_ok=True)
    Path(target, name).write_text(json.dumps({"model_type": "llama"}))
    assert_refused(f"{name}, of a model", target)


def test_so_does_a_checkpoint():
    Path("mine/checkpoint-500").mkdir()
    Path("mine/checkpoint-500/model.safetensors").touch()
    assert_refused("checkpoint-500/model.safetensors")


@pytest.mark.parametrize(
    "file", ["pieces.model", "ranks.tiktoken", "bpe.json", "tekken/tekken.json", "pair/vocab.json"]
)
def test_a_tokenizer_of_another_name_is_not_shadowed(file):
    Path("theirs").mkdir()
    shutil.copy(file, "theirs")
    assert_refused(f"{Path(file).name}, which belongs to another tokenizer", "theirs")


def test_links_are_not_written_through():
    Path("linked").mkdir()
    for path in Path("mine").iterdir():
        Path("linked", path.name).symlink_to(path.resolve())
    assert_refused("not as the earlier training left it", "linked")


@pytest.mark.parametrize("option", ["tokenizers", "extend"])
@pytest.mark.parametrize(
    "given",
    [
        "mine",
        "old=./mine/",
        "link",
        "mine/tokenizer.tiktoken",
        sb.load,
        AutoTokenizer.from_pretrained,
    ],
)
def test_a_baseline_and_a_base_stay(option, given):
    Path("link").symlink_to("mine")
    assert_refused(
        "which this training reads", **{option: given("mine") if callable(given) else given}
    )


def test_a_corpus_stays():
    result = sb.train("mine/tokenizer.tiktoken", 262)
    with pytest.raises(sb.SplitbenchError, match="which this training reads"):
        result.save("mine")


def test_the_command_refuses_with_status_2():
    before, done = contents("mine"), run(f"{TRAIN} -o mine -t mine")
    assert (done.status, done.out, contents("mine")) == (2, "", before)
    assert "Write to another folder" in done.err


def test_an_unchanged_training_is_replaced_and_may_be_measured_against_its_copy():
    shutil.copytree("mine", "copy")
    Path("mine/notes.txt").write_text("mine")
    output("report mine/train.json -o mine/curve.md")
    output(f"{TRAIN} -o mine -t copy")
    assert (sb.load("mine").vocab_size, sb.load("copy").vocab_size) == (262, 260)
    assert Path("mine/notes.txt").read_text() == "mine"


def test_of_0_2_0_s_trainings_only_what_is_provably_unchanged_is_replaced():
    for name in TRAINED:
        shutil.copytree(STORED / "trained" / name, f"old-{name}")
    output(f"{TRAIN} -o old-mine")
    assert sb.load("old-mine").vocab_size == 262
    # Its settings came from the base, and nothing records them.
    assert_refused("tokenizer_config.json", "old-extended")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("speed -t char --quick --baseline speed.json -o speed.json", "one of the inputs"),
        ("vocab -t bpe.json -o pair/vocab.json", "part of the tokenizer"),
        ("vocab -t pair -o pair/tokenizer.json", "part of the tokenizer"),
        ("audit -t mine -o mine/config.json", "part of the tokenizer"),
        ("count -t char texts -o mine/tokenizer_config.json", "part of the tokenizer"),
    ],
)
def test_another_command_s_result_spoils_no_baseline_and_no_tokenizer(line, message):
    before, done = contents(), run(line)
    assert (done.status, message in done.err, contents()) == (2, True, before)


def test_those_names_are_free_elsewhere():
    output("vocab -t mine -o mine/vocab.json")
    output("vocab -t mine -o mine/vocab.json")
    output("vocab -t mine -o texts/tokenizer.json")
