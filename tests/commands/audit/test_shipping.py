"""What breaks a model when it ships: each kind is seeded into a real one, and confirmed there."""

import json
import re
import shutil
import struct
import subprocess

import pytest
from gguf import SpecialVocab
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoTokenizer, DataCollatorForLanguageModeling
from transformers import GenerationConfig as Generation

import splitbench as sb
from splitbench.cli.main import main
from splitbench.commands.audit.findings import not_applicable
from tests.commands.audit.test_findings import SHIPPING, chatting
from tools import assets

pytestmark = pytest.mark.slow

ASKS = "{{ '<|im_start|>assistant\n' }}"


@pytest.fixture(autouse=True)
def without_the_slowest_checks(monkeypatch):
    """They are of the vocabulary alone, and have tests of their own."""

    def left_out(*_, **__):
        yield 0
        return not_applicable("It is left out.")

    monkeypatch.setattr("splitbench.commands.audit.job.unreachable", left_out)
    monkeypatch.setattr("splitbench.commands.audit.round_trips.script_loss", left_out)


@pytest.fixture
def copy_of(tmp_path):
    def copy(model):
        return shutil.copytree(assets.hub_folder(model), tmp_path / model)

    return copy


def change(file, **settings):
    file.write_text(json.dumps(json.loads(file.read_bytes()) | settings))


def change_template(folder, old, new):
    template = AutoTokenizer.from_pretrained(folder).chat_template
    assert old in template
    change(folder / "tokenizer_config.json", chat_template=template.replace(old, new))
    return AutoTokenizer.from_pretrained(folder)


def rendered(reference, chat, **changes):
    request = chat | changes
    return reference.apply_chat_template(request.pop("messages"), tokenize=False, **request)


def last_id(reference, chat):
    return reference.encode(rendered(reference, chat).rstrip(), add_special_tokens=False)[-1]


def faults(result):
    return {row.kind for row in result.rows if row.verdict == "fault"}


@pytest.mark.parametrize("has_generation_config", [True, False])
def test_a_tokenizer_whose_eos_ends_no_turn(copy_of, has_generation_config, capsys):
    folder = copy_of("smollm3")
    change(folder / "tokenizer_config.json", eos_token="<|end_of_text|>")
    if not has_generation_config:
        (folder / "generation_config.json").unlink()
    assert main(["audit", "-t", str(folder), "--fail-on", "faults", "--format", "json"]) == 1
    (row,) = (
        row for row in json.loads(capsys.readouterr().out)["results"] if row["verdict"] == "fault"
    )
    assert row["kind"] == "eos-not-turn-end"
    assert row["advice"] == "Set eos_token to '<|im_end|>' in tokenizer_config.json."

    reference = AutoTokenizer.from_pretrained(folder)
    end = last_id(reference, row["chats"][0])
    assert end != reference.eos_token_id == SpecialVocab(folder).special_token_ids["eos"]
    assert end == AutoConfig.from_pretrained(folder).eos_token_id
    assert f"(id {end})" in row["outcomes"][0]
    assert "transformers and vLLM still stop" in row["detail"]


def test_a_wrong_stop_id_is_the_only_fault_where_roles_are_plain_text(copy_of):
    change((folder := copy_of("olmo2")) / "generation_config.json", eos_token_id=5)
    assert faults(sb.audit(folder)) == {"eos-not-turn-end"}


@pytest.mark.parametrize(("stops", "verdict"), [([0], "fault"), ([0, 2], "ok")])
def test_an_eos_after_the_whole_chat_ends_no_turn(copy_of, stops, verdict):
    folder = copy_of("smollm2")
    change(folder / "tokenizer_config.json", eos_token="<|endoftext|>")
    change(folder / "generation_config.json", eos_token_id=stops)
    reference = change_template(folder, ASKS, ASKS + "{% else %}{{ eos_token }}")
    assert reference.convert_ids_to_tokens([0, 2]) == ["<|endoftext|>", "<|im_end|>"]
    assert sb.audit(folder).finding("eos-not-turn-end").verdict == verdict


def test_a_template_with_no_generation_prompt_has_no_fault_of_one(copy_of):
    template = "{{ messages | map(attribute='content') | join('  ') }}{{ eos_token }}"
    change((folder := copy_of("smollm2")) / "tokenizer_config.json", chat_template=template)
    assert sb.audit(folder).finding("generation-prompt").verdict == "note"


def test_a_tokenizer_that_is_saved_alone_with_another_eos(tmp_path):
    reference = AutoTokenizer.from_pretrained(assets.hub_folder("smollm3"))
    reference.eos_token = "<|end_of_text|>"
    reference.save_pretrained(tmp_path)
    result = sb.audit(tmp_path)
    assert faults(result) == {"eos-not-turn-end"}
    assert last_id(reference, result.finding("eos-not-turn-end").chats[0]) != reference.eos_token_id
    assert result.finding("ids-beyond-model").verdict == "n/a"


def test_stop_ids_that_lack_the_end_of_a_turn_and_the_advice_that_mends_it(copy_of):
    folder = copy_of("smollm2")
    change(folder / "generation_config.json", eos_token_id=[0])
    row = sb.audit(folder).finding("eos-not-turn-end")
    reference = AutoTokenizer.from_pretrained(folder)
    assert last_id(reference, row.chats[0]) not in Generation.from_pretrained(folder).eos_token_id
    assert (row.verdict, "vLLM does" in row.detail) == ("fault", True)

    advised = json.loads(re.search(r"\[.*\]", row.advice)[0])
    change(folder / "generation_config.json", eos_token_id=advised)
    # As in Gemma, the EOS may be another of the stop ids.
    change(folder / "tokenizer_config.json", eos_token="<|endoftext|>")
    assert sb.audit(folder).finding("eos-not-turn-end").verdict == "ok"


def test_a_generation_config_with_no_stop_id(copy_of):
    folder = copy_of("smollm2")
    (folder / "generation_config.json").write_text('{"do_sample": true}')
    assert Generation.from_pretrained(folder).eos_token_id is None
    row = sb.audit(folder).finding("eos-not-turn-end")
    assert (row.verdict, "has no eos_token_id" in row.detail) == ("fault", True)


def test_a_template_that_closes_no_turn_of_the_assistant(copy_of):
    folder = copy_of("smollm2")
    reference = change_template(folder, "'<|im_end|>' +", "")
    row = sb.audit(folder).finding("eos-not-turn-end")
    assert "Yes, very.<|im_end|>" not in rendered(reference, row.chats[0])
    assert row.verdict == "fault"


def test_more_tokens_than_the_model_has_embeddings(copy_of):
    folder = copy_of("smollm3")
    reference = AutoTokenizer.from_pretrained(folder)
    reference.add_tokens(["<new>", "<newer>"])
    reference.save_pretrained(folder)
    result = sb.audit(folder)
    row, size = result.finding("ids-beyond-model"), AutoConfig.from_pretrained(folder).vocab_size
    assert (faults(result), row.count) == ({"ids-beyond-model"}, len(reference) - size)
    assert [reference.encode(text) for text in row.examples] == [[size], [size + 1]]
    assert f"resize_token_embeddings({len(reference)})" in row.advice


@pytest.mark.parametrize(("pad", "verdict"), [("<|im_end|>", "note"), ("<|endoftext|>", "ok")])
def test_padding_that_hides_the_end_of_a_turn(copy_of, pad, verdict):
    folder = copy_of("smollm2")
    change(folder / "tokenizer_config.json", pad_token=pad)
    row, reference = sb.audit(folder).finding("pad-is-eos"), AutoTokenizer.from_pretrained(folder)
    chat = row.chats[0] if row.chats else {"messages": [{"role": "assistant", "content": "Hi"}]}
    collate = DataCollatorForLanguageModeling(reference, mlm=False, return_tensors="np")
    (labels,) = collate([reference(rendered(reference, chat).rstrip())])["labels"]
    assert (row.verdict, labels[-1] == -100) == (verdict, verdict == "note")


def test_saved_truncation_and_padding(copy_of):
    folder = copy_of("bert")
    saved = Tokenizer.from_file(file := str(folder / "tokenizer.json"))
    saved.enable_truncation(16)
    saved.enable_padding(length=9, pad_to_multiple_of=4)
    saved.save(file)
    row, reference = sb.audit(folder).finding("saved-truncation"), Tokenizer.from_file(file)
    assert (row.verdict, row.examples) == ("note", ["'a ' × 17", "'a '"])
    texts, whole = ["a " * 17, "a "], AutoTokenizer.from_pretrained(folder)
    assert [[*map(int, re.findall(r"\d+", outcome))] for outcome in row.outcomes] == [
        [len(whole.encode(text)), len(reference.encode(text))] for text in texts
    ]


def test_a_template_that_drops_the_system_message(copy_of):
    folder, loop = copy_of("smollm2"), "{% for message in messages"
    before = sb.audit(folder, examples=0).finding("template-drops")
    reference = change_template(folder, loop, f"{loop} if message.role != 'system'")
    row = sb.audit(folder, examples=0).finding("template-drops")
    assert (row.verdict, row.count) == ("note", before.count + 1)
    parts = {
        "system message": "Be brief",
        "tools": "weather",
        "call": "Oslo",
        "reasoning": "winter",
    }
    for (part, word), chat, outcome in zip(parts.items(), row.chats, row.outcomes, strict=True):
        assert part in outcome
        assert word in json.dumps(chat)
        assert word not in rendered(reference, chat)


def test_a_template_that_refuses_drops_nothing_in_silence(copy_of):
    folder, loop = copy_of("smollm2"), "{% for message in messages %}"
    refusal = "{{ raise_exception('No') if tools or message.thinking or message.role == 'system' }}"
    change_template(folder, loop, loop + refusal)
    assert sb.audit(folder).finding("template-drops").verdict == "ok"


def test_a_template_that_drops_the_question_has_a_fault(copy_of):
    folder, loop = copy_of("smollm2"), "{% for message in messages"
    reference = change_template(folder, loop, f"{loop} if message.role != 'user'")
    row = sb.audit(folder).finding("template-drops")
    assert row.verdict == "fault"
    assert row.chats[0]["messages"][0]["content"] not in rendered(reference, row.chats[0])


def test_a_later_turn_that_rewrites_the_start(copy_of):
    folder = copy_of("smollm2")
    assert sb.audit(folder).finding("unstable-prefix").verdict == "ok"
    reference = change_template(
        folder, "message['content']", "(messages | length ~ message.content)"
    )
    row = sb.audit(folder).finding("unstable-prefix")
    assert row.verdict == "note"
    for chat in row.chats:
        earlier = rendered(
            reference, chat, messages=chat["messages"][:-1], add_generation_prompt=False
        )
        assert not rendered(reference, chat).startswith(earlier)


@pytest.mark.parametrize(
    ("opening", "verdict"),
    [
        ("<|im_start|>model\n", "fault"),
        ("<|im_start|>model\n<think>", "fault"),
        ("<|im_start|>assistant ", "fault"),
        ("<|im_start|>assistant\n\n", "fault"),
        ("<|im_start|>assistant\n<think>\n", "note"),
    ],
)
def test_a_generation_prompt_that_no_finished_turn_begins_with(copy_of, opening, verdict):
    folder = copy_of("smollm2")
    reference = change_template(folder, ASKS, f"{{{{ '{opening}' }}}}")
    row = sb.audit(folder).finding("generation-prompt")
    (chat,) = row.chats
    asked = rendered(reference, chat, messages=chat["messages"][:-1], add_generation_prompt=True)
    assert not rendered(reference, chat).startswith(asked)
    assert row.verdict == verdict


def test_a_template_with_no_generation_prompt(copy_of):
    change_template(folder := copy_of("smollm2"), ASKS, "")
    row = sb.audit(folder).finding("generation-prompt")
    assert (row.verdict, r"'<|im_start|>assistant\n'" in row.advice) == ("note", True)


def llama_cpp_stops(path):
    command = [assets.llama_tokenize(), "-m", path, "-p", "a"]
    log = subprocess.run(command, capture_output=True, check=True).stderr.decode(errors="replace")
    return {int(id_) for id_ in re.findall(r"EOG token\s+= (\d+)", log)}


def with_number(data, key, value):
    """After a key come four bytes for its type, then its value."""
    at = data.index(key.encode()) + len(key) + 4
    return data[:at] + struct.pack("<I", value) + data[at + 4 :]


@pytest.mark.parametrize(
    ("spelling", "eos", "verdict"),
    [(b"<|fin|>", 32000, "fault"), (b"<|end|>", 32000, "note"), (b"<|fin|>", 32007, "ok")],
)
def test_a_gguf_against_where_llama_cpp_stops(tmp_path, spelling, eos, verdict):
    data = (assets.llama_cpp_models() / "ggml-vocab-phi-3.gguf").read_bytes()
    data = with_number(data.replace(b"<|end|>", spelling), "tokenizer.ggml.eos_token_id", eos)
    (path := tmp_path / "phi.gguf").write_bytes(data)
    row = sb.audit(path).finding("eos-not-turn-end")
    assert "(id 32007)" in row.detail
    assert (row.verdict, 32007 in llama_cpp_stops(path)) == (verdict, verdict != "fault")


def test_a_gguf_with_more_tokens_than_its_vocab_size(tmp_path):
    data = (assets.llama_cpp_models() / "ggml-vocab-llama-spm.gguf").read_bytes()
    (path := tmp_path / "llama.gguf").write_bytes(with_number(data, "llama.vocab_size", 31998))
    row = sb.audit(path).finding("ids-beyond-model")
    assert (row.verdict, row.ids) == ("fault", [31998, 31999])


def test_a_hub_id_is_audited_as_its_folder_is():
    by_id, by_path = (
        [(row.verdict, row.detail) for row in sb.audit(spec).rows if row.kind in SHIPPING]
        for spec in (assets.HUB_FOLDERS["smollm2"], assets.hub_folder("smollm2"))
    )
    assert by_id == by_path
    assert "n/a" not in dict(by_id)


def test_no_published_template_has_a_fault(tmp_path):
    folders = (assets.llama_cpp_models() / "templates", assets.trl() / "chat_templates")
    files = [file for folder in folders for file in folder.glob("*.jinja")]
    chatting().save(str(tmp_path / "tokenizer.json"))
    config = {"tokenizer_class": "PreTrainedTokenizerFast", "bos_token": "<s>", "eos_token": "<s>"}
    (tmp_path / "tokenizer_config.json").write_text(json.dumps(config))
    # This vocabulary lacks the tokens that end their turns.
    kinds = ("template-drops", "unstable-prefix", "generation-prompt")
    verdicts = {}
    for file in files:
        if file.stem.endswith("_training"):  # TRL's twin of another
            continue
        shutil.copy(file, tmp_path / "chat_template.jinja")
        rows = sb.audit(tmp_path).rows
        verdicts |= {(file.stem, row.kind): row.verdict for row in rows if row.kind in kinds}
    assert [found for found, verdict in verdicts.items() if verdict == "fault"] == []
    assert verdicts["qwen3", "unstable-prefix"] == "note"
    assert verdicts["qwen2_5", "unstable-prefix"] == "ok"
    assert verdicts["deepseek_r1_distill", "generation-prompt"] == "note"
