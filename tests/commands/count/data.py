"""Documents in every format, and what the reference libraries count for them."""

import csv
import gzip
import json
from functools import cache
from pathlib import Path
from random import Random
from runpy import run_path
from types import SimpleNamespace

from tools import assets

_WORDS = [
    *("the", "token", "counts", "of", "Hello", "wörld", "naïve", "на", "улице", "नमस्ते", "世界"),
    *("👋", "it's", "2026", "f(x)", '"a,b"', "\n", "\n\n", "   ", "\t", "\u2028", "<|endoftext|>"),
    "[SEP]",
]
_RANDOM = Random(15)
TEXTS = [
    " ".join(["A", *_RANDOM.choices(_WORDS, k=int(_RANDOM.lognormvariate(3, 1.2)))])
    for _ in range(137)
]
CHATS = [
    [{"role": "user", "content": question}, {"role": "assistant", "content": answer}]
    for question, answer in zip(TEXTS[:20], TEXTS[20:], strict=False)
]


def json_lines(name, rows):
    lines = (json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    Path(name).write_text("".join(lines), "utf-8")
    return name


def in_every_format():
    """Paths in this folder that each hold TEXTS."""
    import pandas

    rows = [{"id": number, "text": text} for number, text in enumerate(TEXTS)]
    Path("a.jsonl.gz").write_bytes(gzip.compress(Path(json_lines("a.jsonl", rows)).read_bytes()))
    Path("a.json").write_text(json.dumps(rows, indent=1))
    pandas.DataFrame(rows).to_parquet("a.parquet", row_group_size=20)
    for name, delimiter in (("a.csv", ","), ("a.tsv", "\t")):
        with Path(name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter=delimiter).writerows([["id", "text"], *enumerate(TEXTS)])
    Path("folder").mkdir()
    for number, text in enumerate(TEXTS):
        Path(f"folder/{number:03}.txt").write_text(text, "utf-8")
    return [*map(str, sorted(Path().iterdir())), "folder/*.txt"]


@cache
def trl():
    """Its functions for data sets, without the rest of the package, which needs PyTorch."""
    return SimpleNamespace(**run_path(str(assets.trl() / "data_utils.py")))


@cache
def reference(name):
    from transformers import PreTrainedTokenizerFast

    return PreTrainedTokenizerFast(tokenizer_file=str(assets.tokenizer_json(name)))


def lengths(name, texts=TEXTS, *, special_tokens=False, match_special=False):
    options = {"add_special_tokens": special_tokens, "split_special_tokens": not match_special}
    return [*map(len, reference(name)(texts, **options)["input_ids"])]
