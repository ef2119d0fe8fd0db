"""The jobs on the README's first screen work as they are typed there, and say little on stderr."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
from datasets import Dataset, DatasetDict
from transformers import AutoTokenizer

from splitbench.cli.main import main
from tests.commands.diff.test_settings import converted, folders  # noqa: F401
from tools import assets
from tools.environment import ROOT

MOST_NOTES = 4


def chat(answer):
    return [{"role": "user", "content": "When?"}, {"role": "assistant", "content": answer}]


def rows(name):
    return [json.loads(line) for line in Path(name).read_bytes().splitlines()]


@pytest.mark.slow
def test_each_job(folders, tmp_path, monkeypatch, capsys):  # noqa: F811
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SPLITBENCH_CACHE", str(tmp_path / "cache"))
    shutil.copytree(ROOT / "docs", "docs")
    folders[1].rename("base")
    converted(folders[0].rename("my-fine-tune"), "model")
    chats = [{"messages": chat(answer)} for answer in ("At nine.", "Not yet. " * 1000, "Soon.")]
    train, test = Dataset.from_list(chats[:2]), Dataset.from_list(chats[2:])
    DatasetDict(train=train, test=test).save_to_disk("sft")
    capsys.readouterr()

    blocks = "".join(re.findall(r"(?s)```sh\n(.*?)```", (ROOT / "README.md").read_text("utf-8")))
    for command in re.findall(r"(?m)^splitbench (.*)", blocks):
        assert main(shlex.split(command)) == 0, command
        notes = capsys.readouterr().err.splitlines()
        assert len(set(notes)) == len(notes) <= MOST_NOTES, notes

    assert rows("train.jsonl") == chats[:1]
    # MiniLM has BERT's vocabulary, and its card gives 256 as its longest input.
    bert = AutoTokenizer.from_pretrained(assets.hub_folder("bert"))
    assert 200 < max(len(bert.encode(row["text"])) for row in rows("chunks.jsonl")) <= 256
    assert "\\toprule" in Path("ranking.tex").read_text("utf-8")
    assert Path("heatmap.pdf").read_bytes().startswith(b"%PDF")
