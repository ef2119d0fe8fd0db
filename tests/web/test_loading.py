"""What Python asks of a page that adds a tokenizer."""

import pytest

from tests.formats import samples
from tests.web.page import ask

HEAD_BYTES = 4096


def add(files, source, keep=False, **about):
    """Play the page. Gives the last reply, and what was wanted before it."""
    fetched, wanted = {}, []
    while True:
        held = [(name, part and len(part), whole) for name, (part, whole) in fetched.items()]
        data = b"".join(part or b"" for part, _ in fetched.values())
        reply = ask(
            "loading.add", data, key="mine", source=source, pattern="r50k", held=held, **about
        )
        if "wants" not in reply:
            if not keep:
                ask("session.remove", key="mine")
            return reply, wanted
        name, size = reply["wants"]
        wanted.append((name, size))
        part = files[name][:size] if name in files else None
        fetched[name] = part, part is None or len(part) != size


def test_of_a_folder_only_heads_and_the_chosen_file_are_read():
    files = {"a.model": bytes(9000), "b.json": samples.tekken_file(), "c.safetensors": bytes(9000)}
    reply, wanted = add(files, "folder", listing=[*files])
    assert (reply["source"], reply["used"]) == ("b.json", ["b.json"])
    assert wanted == [("a.model", HEAD_BYTES), ("b.json", HEAD_BYTES), ("b.json", None)]


@pytest.mark.parametrize(
    ("hub_id", "asked"),
    [
        ("me/mine", ["tokenizer.json", "tekken.json", "tokenizer.model", "tiktoken.model"]),
        ("moonshotai/Kimi-K2-Instruct", ["tiktoken.model"]),
    ],
)
def test_the_hub_is_asked_for_the_usual_names_or_the_catalogs(hub_id, asked):
    reply, wanted = add({"tiktoken.model": samples.rank_file()}, hub_id)
    assert (reply["source"], reply["used"]) == (hub_id, ["tiktoken.model"])
    assert [name for name, size in wanted if size][: len(asked) + 3] == [
        *asked,
        "generation_config.json",
        "sentence_bert_config.json",
        "tokenizer_config.json",
    ]


@pytest.mark.parametrize(
    ("names", "chosen"),
    [
        ("a.model config.json b.json vocab.json merges.txt .DS_Store", "a.model b.json"),
        ("merges.txt Vocab.json", "Vocab.json"),
        ("config.json", "config.json"),
    ],
)
def test_loose_files_stand_for_a_tokenizer_each_unless_they_are_companions(names, chosen):
    assert ask("loading.choose", names=names.split()) == chosen.split()


@pytest.mark.parametrize(
    ("files", "recognized"),
    [
        ({"notes.txt": b"a", "mine.json": samples.tekken_file()}, True),
        ({"mine.tiktoken": samples.rank_file()}, True),
        ({"Tokenizer.json": b"cut sho"}, True),
        ({"my-vocab.json": b"{}", "my-merges.txt": b""}, True),
        ({"merges.txt": b"#version: 0.2\nh e\n"}, True),
        ({"vocab.json": b'{"a": 0}'}, True),
        ({"vocab.txt": b"[PAD]\n[UNK]\n"}, True),
        ({"vocab.txt": b"words\nto learn\n"}, False),
        ({"merges.txt": b"h e\n", "notes.txt": b"a"}, False),
        ({"notes.txt": b"Room 101 is where it starts like a rank file"}, False),
        ({"chat.json": b'{"model": "gpt-4", "messages": []}', "empty.json": b""}, False),
    ],
)
def test_dropped_files_are_told_from_texts_by_name_and_head(files, recognized):
    heads = {name: data[:HEAD_BYTES] for name, data in files.items()}
    held = [(name, len(head), True) for name, head in heads.items()]
    assert ask("loading.recognize", b"".join(heads.values()), held=held) is recognized
