"""Each seeded change is found, at its stage, with examples that the reference confirms."""

import json
from functools import partial

import pytest
from tokenizers import Tokenizer
from transformers import TokenizersBackend

import splitbench as sb
from tests.commands.diff.changes import CHANGES, real, renamed, saved
from tools import assets

_PARTS = {"special-tokens", "normalizer", "split-pattern", "model", "ids", "post-processor"}
_PARTS |= {"decoder", "vocabulary", "merges", "scores"}


def _given(reference, row, text):
    """The ids, and for a decoder's row their text."""
    ids = reference.encode(text, add_special_tokens=row["stage"] == "post-processor").ids
    if row["stage"] != "decoder":
        return ids, None
    return ids, reference.decode(ids, skip_special_tokens="skipped" in row["what"])


@pytest.mark.parametrize(
    ("stage", "name"), [(stage, name) for stage, changes in CHANGES.items() for name in changes]
)
def test_a_change_is_found(stage, name, tmp_path):
    model, change = CHANGES[stage][name]
    change(changed := real(model))
    files = saved(real(model), tmp_path / "a.json"), saved(changed, tmp_path / "b.json")
    result = sb.diff(*files)

    assert result.differs
    assert result.examples[0]["stage"] == stage
    assert _PARTS.intersection(row["kind"] for row in result.rows)
    references = [Tokenizer.from_file(str(file)) for file in files]
    for row in result.examples:
        first, second = (_given(reference, row, row["text"]) for reference in references)
        assert first != second
        assert (first, second) == tuple((row[f"ids_{s}"], row[f"output_{s}"]) for s in "ab")
    row = result.examples[0]
    for at in range(len(row["text"]) if stage != "post-processor" else 0):
        shorter = row["text"][:at] + row["text"][at + 1 :]
        assert _given(references[0], row, shorter) == _given(references[1], row, shorter)


def test_a_token_that_no_text_reaches_is_found_by_decoding_it(tmp_path):
    renamed("[unused5]", "[tool]")(changed := real("bert"))
    files = saved(real("bert"), tmp_path / "a.json"), saved(changed, tmp_path / "b.json")
    (row,) = sb.diff(*files).examples
    decoded = [Tokenizer.from_file(str(file)).decode(row["ids_a"]) for file in files]
    assert [row["output_a"], row["output_b"]] == decoded == ["[unused5]", "[tool]"]


def chat_model(folder, template):
    folder.mkdir()
    saved(real("smollm2"), folder / "tokenizer.json")
    saved({"chat_template": template}, folder / "tokenizer_config.json")
    return folder


def test_a_lost_template_is_a_finding_without_advice(tmp_path):
    base = chat_model(tmp_path / "base", "{{ messages[0].content }}")
    lost = chat_model(tmp_path / "lost", None)
    saved({"eos_token": "<|im_end|>"}, lost / "tokenizer_config.json")
    result = sb.diff(base, lost)
    assert {row["error_b"] for row in result.examples} == {"it has no chat template."}


@pytest.mark.parametrize(
    ("model", "old", "new"),
    [
        ("smollm2", "assistant\n' }}", "assistant\n ' }}"),
        ("smollm2", "message['content']", "message['content'] | trim"),
        ("smollm2", "!= 'system'", "!= 'system' and not tools"),
        ("smollm2", "message['role'] +", "message['role'] | replace('tool', 'ipython') +"),
        ("smollm2", "message['content']", "message['content'].split('</reasoning>')[-1]"),
        ("smollm2", "message['content']", "message['content'].replace('<image>', '')"),
        ("smollm2", "message['content']", r"message['content'].replace('\r\n', '\n')"),
        ("smollm2", "message['content']", "message['content'][:2000]"),
        (
            "smollm2",
            "message['role'] +",
            "{'developer': 'system'}.get(message.role, message.role) +",
        ),
        ("smollm2", "in messages %}", "in messages[-10:] %}"),
        ("smollm3", 'elif "/think" in', 'elif "/think " in'),
        ("smollm3", '("/think", "")', '("/think", " ")'),
        ("smollm3", "When you send a message", "When you send a  message"),
    ],
)
def test_a_change_to_a_template_is_found(model, old, new, tmp_path):
    if (file := assets.hub_folder(model) / "chat_template.jinja").exists():
        template = file.read_text("utf-8")
    else:
        template = json.loads(file.with_name("tokenizer_config.json").read_bytes())["chat_template"]
    template = template.replace("strftime_now", "")  # the reference would print today's date
    base = chat_model(tmp_path / "base", template)
    changed = chat_model(tmp_path / "changed", template.replace(old, new))
    result = sb.diff(base, changed)

    assert {row["stage"] for row in result.examples} == {"chat-template"}
    assert "chat-template" in [row["kind"] for row in result.rows]
    for side, folder in ("a", base), ("b", changed):
        reference = TokenizersBackend.from_pretrained(folder)
        for row in result.examples:
            chat = json.loads(row["text"])
            chat |= chat.pop("variables", {})
            render = partial(reference.apply_chat_template, chat.pop("messages"), **chat)
            assert row["output_a"] != row["output_b"]
            if row[f"error_{side}"]:
                with pytest.raises(TypeError):
                    render()
                continue
            prompt = render(tokenize=False)
            assert row[f"output_{side}"] == prompt
            assert row[f"ids_{side}"] == reference.encode(prompt, add_special_tokens=False)
