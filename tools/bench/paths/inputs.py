"""The tokenizers of each kind, and the inputs. An input's name is its shape and its format."""

import csv
import gzip
import json
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from tools import assets
from tools.bench.count_texts import data_set
from tools.bench.paths.texts import documents
from tools.bench.processes import run_python

Row = dict[str, Any]

# Any other word is given to splitbench as a name.
TOKENIZERS: dict[str, Callable[[], Path]] = {
    "smollm3": partial(assets.hub_folder, "smollm3"),
    "olmo2": partial(assets.hub_folder, "olmo2"),
    "llama3": partial(assets.tokenizer_json, "llama3_1"),
    "gpt2": partial(assets.tokenizer_json, "gpt2"),
    "gemma3": partial(assets.tokenizer_json, "gemma3"),
    "bert": partial(assets.tokenizer_json, "bert"),
    "xlm-r": partial(assets.tokenizer_json, "xlm-r"),
    "o200k-ranks": partial(assets.rank_file, "o200k"),
    "t5-model": partial(assets.hub_file, "t5", "spiece.model"),
    "qwen2-gguf": lambda: assets.llama_cpp_models() / "ggml-vocab-qwen2.gguf",
}
FILE_BYTES = 500
CHAT_BYTES = 2200
# None of them is in a JSON escape or in the key "text", so whole lines can be translated.
_SUBSTITUTED = b"ghijklmopqsvwyz"


def _texts(size: int) -> Iterator[str]:
    """Of about `size` bytes each, cut between characters."""
    held = bytearray()
    for _, document in documents():
        held += document.encode()
        while len(held) >= size:
            text = held[:size].decode(errors="ignore")
            del held[: len(text.encode())]
            yield text


def _chats() -> Iterator[list[Row]]:
    """Of one to four exchanges, in which an answer is three times as long as its question."""
    for exchanges, text in zip(cycle((2, 3, 1, 4)), _texts(CHAT_BYTES - 240)):
        step = len(text) // exchanges
        turns = (text[at * step : (at + 1) * step] for at in range(exchanges))
        yield [
            message
            for turn in turns
            for message in (_said("user", turn[: step // 4]), _said("assistant", turn[step // 4 :]))
        ]


def _said(role: str, content: str) -> Row:
    return {"role": role, "content": content}


def _answered(*keys: str, size: int = 700) -> Iterator[Row]:
    texts = _texts(size)
    for prompt in texts:
        answers = {key: [_said("assistant", next(texts))] for key in keys}
        yield {"prompt": [_said("user", prompt)], **answers}


_SHAPES: dict[str, Callable[[int], Iterable[Row]]] = {
    "rows": lambda _: ({"text": text} for text in _texts(2000)),
    "short-rows": lambda _: ({"text": text} for text in _texts(80)),
    "long-rows": lambda size: ({"text": text} for text in _texts(size // 2)),
    "languages": lambda _: ({"language": key, "text": text} for key, text in documents()),
    "chats": lambda _: ({"messages": chat} for chat in _chats()),
    "long-chat": lambda size: [{"messages": [*_answered_once(size // 2)]}],
    "completions": lambda _: _answered("completion"),
    "preferences": lambda _: _answered("chosen", "rejected"),
}


def _answered_once(size: int) -> Iterator[Row]:
    return map(_said, ("user", "assistant"), _texts(size))


def write_input(path: Path, size: int) -> None:
    """Make the file or folder that `path` names, with about `size` bytes of content."""
    shape = path.name.partition(".")[0]
    if shape == "text":
        path.write_text(next(_texts(size)), "utf-8")
    elif shape in ("files", "english"):  # A survey goes by the name.
        path.mkdir()
        for number, text in enumerate(islice(_texts(FILE_BYTES), max(1, size // FILE_BYTES))):
            (path / f"{number:05}.txt").write_text(text, "utf-8")
    elif shape == "count-texts":
        _write_copies(path, size)
    elif shape == "result":
        write_input(rows := path.with_name("rows.jsonl"), size)
        run_python(["-m", "splitbench", "count", rows, "-t", "char", "--by=document", "-o", path])
    elif shape == "chats":
        _write_table(path, [*islice(_SHAPES[shape](size), max(1, size // CHAT_BYTES))])
    else:
        _write_table(path, [*_first(_SHAPES[shape](size), size)])


def _line(row: Row) -> bytes:
    return json.dumps(row, ensure_ascii=False).encode() + b"\n"


def _first(rows: Iterable[Row], size: int) -> Iterator[Row]:
    for row in rows:
        yield row
        if (size := size - len(_line(row))) <= 0:
            return


def _write_copies(path: Path, size: int) -> None:
    """Each copy after the first has other letters, so that no cache has seen most of its words."""
    with data_set().open("rb") as source, path.open("wb") as file:
        lines = b"".join(source.readlines(size))
        for turn in range(max(1, round(size / len(lines)))):
            letters = _SUBSTITUTED[turn:] + _SUBSTITUTED[:turn]
            file.write(lines.translate(bytes.maketrans(_SUBSTITUTED, letters)))


def _write_table(path: Path, rows: list[Row]) -> None:
    import openpyxl
    import pyarrow.ipc
    import pyarrow.parquet

    cells = [[*rows[0]], *([*row.values()] for row in rows)]
    match path.suffix:
        case ".jsonl":
            path.write_bytes(b"".join(map(_line, rows)))
        case ".gz":
            path.write_bytes(gzip.compress(b"".join(map(_line, rows)), 6))
        case ".json":
            path.write_text(json.dumps(rows, ensure_ascii=False), "utf-8")
        case ".csv":
            with path.open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows(cells)
        case ".parquet":
            pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), path)
        case ".arrow":
            table = pyarrow.Table.from_pylist(rows)
            with pyarrow.ipc.new_stream(path, table.schema) as stream:
                stream.write_table(table, 1000)  # as `datasets` saves
        case ".xlsx":
            sheet = (book := openpyxl.Workbook()).active
            for row in cells:
                sheet.append(row)
            for cell in sheet["A"]:
                cell.data_type = "s"  # or a text that starts with = is a formula
            book.save(path)
        case _:
            raise ValueError(f"{path.name} has no known format")
