"""Templates, warnings and refusals, and what follows from a folder for results and for the site."""

import json

import pytest
from sentencepiece import SentencePieceProcessor
from transformers import AutoTokenizer

import splitbench as sb
from splitbench.cli.main import main
from splitbench.formats.pack.bundle import write_bundle
from tests.commands.speed.clocks import hurried
from tests.formats import samples
from tests.formats.folder.folders import listed, load, write
from tests.formats.loading import load_bytes
from tests.release.released import SAMPLES, sample

MODEL = {"type": "BPE", "vocab": {"<s>": 0, "a": 1, "Ġ": 2}, "merges": []}
BYTES = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True}
JSON = {"tokenizer.json": {"added_tokens": [], "model": MODEL, "pre_tokenizer": BYTES}}
WORDS = {"vocab.txt": "[UNK]\n[CLS]\n[SEP]\nlow\nLow\n"}
CODE = {"auto_map": {"AutoTokenizer": ["own.OwnTokenizer", None]}, "tokenizer_class": "Own"}
NAMED = [
    {"name": name, "template": f"{name}{{{{ bos_token }}}}"} for name in ("default", "tool_use")
]
HELLO = [{"role": "user", "content": "a"}]


def pieces():
    return {"tokenizer.model": samples.sentencepiece_model()}


@pytest.mark.parametrize(
    ("files", "settings"),
    [
        ({}, {"chat_template": "{{ bos_token }}a"}),
        ({}, {"chat_template": NAMED}),
        ({"chat_template.jinja": "file\r\n{{ bos_token }}"}, {"chat_template": "config"}),
        ({"chat_template.jinja": "a", "additional_chat_templates/tool_use.jinja": "a a"}, {}),
    ],
)
def test_templates_are_found_where_transformers_finds_them(files, settings, tmp_path):
    write(tmp_path, JSON | files, bos_token="<s>", **settings)
    ours, reference = sb.load(tmp_path), AutoTokenizer.from_pretrained(tmp_path)
    for tools in (None, []):
        expected = reference.apply_chat_template(HELLO, tools=tools, tokenize=False)
        assert ours.render_chat(HELLO, tools=tools) == expected
    assert not sb.load(tmp_path / "tokenizer.json").chat.templates


def test_a_processors_template_serves_where_there_is_no_other(tmp_path):
    write(tmp_path, JSON | {"chat_template.json": {"chat_template": "seen"}})
    assert sb.load(tmp_path).render_chat(HELLO) == "seen"


def test_a_chat_has_one_bos_though_a_text_gets_one_too(tmp_path):
    template = "{{ bos_token }}{{ messages[0].content }}"
    settings = {"tokenizer_class": "LlamaTokenizer", "add_bos_token": True}
    files = {"tokenizer.model": samples.sentencepiece_model(model_type="bpe")}
    ours = sb.load(write(tmp_path, files, chat_template=template, **settings))
    expected = AutoTokenizer.from_pretrained(tmp_path).apply_chat_template(HELLO)["input_ids"]
    assert ours.encode_chat(HELLO) == expected
    assert expected.count(1) == ours.encode_ids("a", add_special_tokens=True).count(1) == 1


@pytest.mark.parametrize("options", [{}, {"bos_id": -1}, {"eos_piece": "<end>"}])
def test_a_sentencepiece_file_adds_the_ends_that_it_declares(options):
    data = samples.sentencepiece_model(**options)
    reference = SentencePieceProcessor(model_proto=data)
    expected = reference.encode("the", add_bos=reference.bos_id() >= 0, add_eos=True)
    ours = load_bytes(data)
    assert ours.encode_ids("the", add_special_tokens=True) == expected


@pytest.mark.parametrize(("name", "after"), [("tekken", []), ("pieces.model", [2])])
def test_those_ends_are_all_that_differs_from_the_release(name, after):
    ours, text = sb.load(SAMPLES / "tokenizers" / name), "the Lower road, 本"
    *same, ids = sample("library.json")[f'used(sb.load("{name}"))']
    tokens = ours.encode(text)
    assert [ours.name, tokens, ours.decode(tokens), ours.vocab_size] == same
    assert ours.encode_ids(text) == ids
    assert ours.encode_ids(text, add_special_tokens=True) == [1, *ids, *after]


def test_tekken_adds_its_ends_and_in_a_folder_finds_its_special_tokens(tmp_path):
    document = samples.tekken_document()
    document["special_tokens"][2]["token_str"] = "</s>"
    write(tmp_path, {"tekken.json": document}, bos_token="<s>", add_bos_token=True)
    alone = sb.load(tmp_path / "tekken.json")
    assert alone.encode_ids("", add_special_tokens=True) == [1, 2]
    assert sb.load(tmp_path).encode_ids("</s>", add_special_tokens=True) == [1, 2]
    assert len(alone.encode_ids("</s>")) > 1


@pytest.mark.parametrize(
    ("files", "settings", "warning"),
    [
        (JSON, {"add_prefix_space": True}, "has add_prefix_space true, and its tokenizer.json"),
        (JSON, {"bos_token": "<s>", "add_bos_token": True}, "has add_bos_token true"),
        (JSON, {"added_tokens_decoder": listed({9: "<x>"})}, "the id 9, but .* it gets 3"),
        (JSON, CODE, "the class Own, which splitbench lacks"),
        (WORDS, {"tokenizer_class": "BertTokenizer"}, "has capitals"),
        (pieces, CODE, "auto_map.* never runs"),
    ],
)
def test_a_doubt_is_a_python_warning(files, settings, warning, tmp_path):
    with pytest.warns(UserWarning, match=warning) as caught:
        sb.load(write(tmp_path, files() if callable(files) else files, **settings))
    assert [one.filename for one in caught] == [__file__]


@pytest.mark.parametrize("command", [["compare", "a"], ["explain", "a"], ["vocab"], ["count"]])
def test_a_command_says_it_once_and_keeps_it_in_the_result(command, tmp_path, capsys):
    folder = write(tmp_path / "mine", JSON, add_prefix_space=True)
    files = [str(write(tmp_path, {"a.txt": "a"}) / "a.txt")] * (command == ["count"])
    assert main([*command, *files, "-t", f"{folder},x={folder}", "--format", "json"]) == 0
    out, err = capsys.readouterr()
    (warning,) = (one for one in json.loads(out)["warnings"] if "add_prefix_space" in one)
    assert warning.startswith("mine: ")
    assert err.count("add_prefix_space") == 1


@pytest.mark.parametrize(
    ("files", "settings", "cause"),
    [
        (pieces, {"tokenizer_class": "PegasusTokenizer"}, "class is PegasusTokenizer"),
        (WORDS, {"tokenizer_class": "BertJapaneseTokenizer"}, "class is BertJapaneseTokenizer"),
        ({"vocab.json": {"a": 0}}, {"tokenizer_class": "VitsTokenizer"}, "class is VitsTokenizer"),
        (WORDS, CODE, "auto_map"),
        ({"tiktoken.model": samples.rank_file()}, CODE, "split pattern is code"),
        (JSON, {"split_special_tokens": "yes"}, "split_special_tokens must be true or false"),
        (WORDS, {"do_lower_case": "no"}, "do_lower_case must be true or false"),
        ({"vocab.txt": "low\n"}, {"do_lower_case": True}, r"no line '\[UNK\]'"),
        (WORDS, {}, "nor a vocab.txt with its tokenizer_config.json"),
        (JSON | {"tokenizer_config.json": '{"a": '}, {}, "tokenizer_config.json beside.*truncated"),
        (JSON | {"chat_template.jinja": b"\xff"}, {}, "chat_template.jinja beside.*not UTF-8"),
        (JSON, {"added_tokens_decoder": {"x": {}}}, "added_tokens_decoder.x is no id"),
    ],
)
def test_what_would_change_ids_is_refused_by_name(files, settings, cause, tmp_path):
    with pytest.raises(sb.SplitbenchError, match=cause):
        sb.load(write(tmp_path, files() if callable(files) else files, **settings))


def test_the_hash_changes_with_the_ids_and_speed_still_finds_the_file(tmp_path):
    settings = {
        "same": {"chat_template": "a"},
        "x": {"pad_token": "<x>"},
        "y": {"pad_token": "<y>"},
    }
    folders = [write(tmp_path / name, JSON, **one) for name, one in settings.items()]
    options = {"text": "a " * 50, "filter": "encode/100B/first", "quick": True, "clock": hurried()}
    race = sb.run_speed([folders[0] / "tokenizer.json", *folders], engines="tokenizers", **options)
    hashes = [entry["sha256"] for entry in race.signature["tokenizers"]]
    assert hashes[0] == hashes[1]
    assert len(set(hashes)) == 3
    # The rival is still given the tokenizer.json of each.
    assert [row.matches for row in race if row.engine == "tokenizers"] == [True] * 4


def test_a_bundle_is_its_folder(tmp_path):
    tokens = listed({len(samples.ranks()): "<|end|>"})
    settings = {"added_tokens_decoder": tokens, "chat_template": "<|end|>"}
    write(tmp_path, {"tiktoken.model": samples.rank_file()}, **settings)
    names = ("tiktoken.model", "tokenizer_config.json")
    data = write_bundle({name: (tmp_path / name).read_bytes() for name in names})
    bundled = load_bytes(data, pattern="o200k")
    assert bundled.encode_chat(HELLO) == load(tmp_path).encode_chat(HELLO) == [*tokens]
