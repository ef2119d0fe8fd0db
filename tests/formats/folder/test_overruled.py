"""Settings that overrule a tokenizer.json, and code that overrules a template."""

import json
from base64 import b64decode

import pytest
import tiktoken
from transformers import AutoTokenizer
from transformers.integrations.mistral.tokenizer import MistralConverter

import splitbench as sb
from tests.commands.survey.cached import measured_apart
from tests.formats import samples
from tests.formats.folder.folders import check, load, write
from tests.formats.packs import can_pack
from tools import assets

CHAT = [{"role": "user", "content": "Low tide"}]
GENERIC = {"tokenizer_class": "PreTrainedTokenizerFast"}
OLD = {"model_type": "mistral", "transformers_version": "4.43.0.dev0"}
TEXT = "'The' harbour's DataFrame, नमस्ते"


@pytest.mark.parametrize("name", ["gpt2", "bert"])
def test_split_special_tokens(name, tmp_path):
    saved = AutoTokenizer.from_pretrained(assets.hub_folder(name), split_special_tokens=True)
    saved.add_tokens(["<ebb>"])
    saved.chat_template = "{{ unk_token }}{{ messages[0].content }}<ebb>"
    saved.save_pretrained(tmp_path)
    ours, reference = check(tmp_path)
    ids = reference.apply_chat_template(CHAT)["input_ids"]
    assert ours.encode_chat(CHAT) == ids and reference.unk_token_id not in ids
    assert sb.count(ours, [{"messages": CHAT}]).totals[0].tokens == len(ids)
    assert [span.id for span in sb.token_spans(ours, ours.render_chat(CHAT))] == ids
    assert measured_apart(ours, tmp_path / "tokenizer.json")
    assert not can_pack(ours)


@pytest.fixture(scope="module")
def mistral(tmp_path_factory):
    """Mistral's tekken.json, and a conversion of it that has Llama 3's pattern and a new token."""
    document = json.loads((assets.mistral_data() / "tekken_240911.json").read_bytes())
    names = enumerate(["<unk>", "<s>", "</s>", "[INST]"])
    document["special_tokens"] = [{"rank": n, "token_str": s, "is_control": True} for n, s in names]
    tekken = write(tmp_path_factory.mktemp("mistral"), {"tekken.json": document}) / "tekken.json"
    converter = MistralConverter(str(tekken))
    converter.pattern = (
        r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}"
        r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
    )
    faulty = converter.converted().to_str().replace("<SPECIAL_9>", "<|im_end|>")
    return {"tokenizer.json": faulty, "tekken.json": tekken}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("config", "fix", "warns"),
    [
        (OLD, True, False),
        (OLD, False, False),
        (OLD, None, True),
        (OLD | {"transformers_version": "5.0.0"}, True, False),
        (OLD | {"model_type": "llama"}, True, False),
    ],
)
def test_fix_mistral_regex(mistral, config, fix, warns, tmp_path):
    files = {"tokenizer.json": mistral["tokenizer.json"], "config.json": config}
    write(tmp_path, files, **GENERIC, **{} if fix is None else {"fix_mistral_regex": fix})
    ours, alone = load(tmp_path), load(tmp_path / "tokenizer.json")
    ids = AutoTokenizer.from_pretrained(tmp_path).encode(TEXT, add_special_tokens=False)
    assert ours.encode_ids(TEXT) == ids
    assert (ids != alone.encode_ids(TEXT)) == (config == OLD and fix is True)
    assert any("faulty" in warning for warning in ours.warnings) == warns


@pytest.mark.slow
def test_tekken_json_takes_the_place_of_a_faulty_conversion(mistral, tmp_path):
    write(tmp_path, mistral | {"config.json": OLD}, **GENERIC, chat_template="[INST]<|im_end|>")
    document = json.loads(mistral["tekken.json"].read_bytes())
    entries = document["vocab"][: document["config"]["default_vocab_size"] - 1000]
    ranks = {b64decode(entry["token_bytes"]): entry["rank"] + 1000 for entry in entries}
    pattern = document["config"]["pattern"]
    right = tiktoken.Encoding("", pat_str=pattern, mergeable_ranks=ranks, special_tokens={})
    ours = load(tmp_path)
    assert ours.encode_ids(TEXT) == right.encode(TEXT)
    assert ours.encode_ids(TEXT) != load(tmp_path / "tokenizer.json").encode_ids(TEXT)
    assert ours.encode_chat(CHAT) == [3, 9]
    assert ours.decode_ids([9, *right.encode(TEXT)]) == f"<|im_end|>{TEXT}"
    assert (ours.provenance.format, "tekken.json is followed" in ours.warnings[0]) == (
        "tekken",
        True,
    )


@pytest.mark.parametrize(
    ("template", "exact"),
    [
        ("{{ tools_ts_str or tools | tojson }}", [True, False]),
        ("{{ tools | tojson }}", [True, True]),
    ],
)
def test_tools_that_a_models_code_rewrites_are_an_estimate(template, exact, tmp_path):
    files = {"tiktoken.model": samples.rank_file(), "chat_template.jinja": template}
    tokenizer = load(write(tmp_path, files), pattern="kimi-k2")
    tool = {"type": "function", "function": {"name": "tide"}}
    chats = CHAT, {"messages": CHAT, "tools": [tool]}
    assert [not sb.count(tokenizer, [chat]).totals[0].estimate for chat in chats] == exact
