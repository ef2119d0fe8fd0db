"""A page reads no more of a folder than the command does, and comes to the command's count."""

import bz2
import json
from pathlib import Path
from random import Random

import pytest

import splitbench as sb
from splitbench.jobs.reading import PageFiles
from splitbench.web import files as page_files

NOISE = Random(0).randbytes(2**21)
CARD = b"---\nconfigs:\n- config_name: default\n  data_files: data/*\n---\n"
TEXT = b"a line of text\n" * 2**11
FOLDERS = {
    "pictures": ({f"{at}.png": b"\x89PNG\r\n\x1a\n" + NOISE[:9000] for at in range(2100)}, {}),
    "an archive": ({"a.tar.bz2": bz2.compress(bytes(257) + b"ustar\0" + NOISE)}, {}),
    "raw weights": ({"a.bin": NOISE}, {}),
    "a card's other files": ({"s/README.md": CARD, "s/raw.csv": TEXT * 9}, {}),
    "no table": ({"a.log": TEXT}, {"column": "text"}),
}


@pytest.mark.parametrize("kind", FOLDERS)
def test_what_is_left_out_is_not_read(kind, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(page_files, "_READ_UNSEEN", 0)
    unread, options = FOLDERS[kind]
    read = {"s/data/a.json": json.dumps({"text": TEXT.decode()}).encode()}
    contents = {f"d/{name}": data for name, data in (unread | read).items()}
    for name, data in contents.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(data)

    def held(lengths):
        starts = [data[:length] for data, length in zip(contents.values(), lengths, strict=True)]
        sizes = map(len, contents.values())
        return [*zip(contents, sizes, lengths, strict=True)], b"".join(starts)

    starts = page_files.starts(*held([0] * len(contents)))
    lengths = page_files.wanted(*held(starts), **options)
    assert lengths[:-1] == starts[:-1]
    assert sum(lengths[:-1]) < sum(map(len, unread.values()))
    ours = sb.count("char", PageFiles(*held(lengths)), **options)
    assert ours.tokens == {"char": len(TEXT)}
    assert sorted(ours.warnings) == sorted(sb.count("char", "d", **options).warnings)
