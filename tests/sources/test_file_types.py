"""Files are known by their content: documents, binary files, notebooks and long zstd windows."""

import gzip
import io
import json
import re
import sys
import tarfile
import zipfile
from pathlib import Path
from random import Random

import numpy
import pytest

import splitbench as sb
from tests.own_tokenizers import Own
from tests.release.released import run
from tests.sources.table_rows import saved

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def texts_in(name, data, **options):
    """The texts that a tokenizer is given when this file is counted."""
    given = set()
    tokenizer = Own("own", lambda text: given.add(text) or [text], "".join)
    sb.count(tokenizer, saved(Path(name), data), workers=1, **options)
    return given


def count_beside_a_text(name, data):
    Path("folder").mkdir()
    saved(Path("folder", name), data)
    saved(Path("folder/text.txt"), "four")
    return run("count folder -t char")


def zipped(*names, mimetype=None):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        if mimetype:
            archive.writestr("mimetype", f"application/{mimetype}")
        for name in names:
            archive.writestr(name, "text")
    return data.getvalue()


def tarred():
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w") as archive:
        archive.addfile(tarfile.TarInfo("a.txt"))
    return data.getvalue()


DOCUMENTS = {
    "PDF.*pdftotext": b"%PDF-1.4\n1 0 obj\n<< /Type /Catalog >>\nendobj\n%%EOF\n",
    "Word.*plain text": zipped("[Content_Types].xml", "word/document.xml"),
    "PowerPoint": zipped("[Content_Types].xml", "ppt/presentation.xml"),
    "OpenDocument text": zipped("content.xml", mimetype="vnd.oasis.opendocument.text"),
    "OpenDocument spreadsheet.*CSV": zipped(mimetype="vnd.oasis.opendocument.spreadsheet"),
    "EPUB": zipped("META-INF/container.xml", mimetype="epub+zip"),
    "RTF": rb"{\rtf1\ansi Hello}",
    "Office document": OLE,
}


@pytest.mark.parametrize("told", DOCUMENTS)
def test_a_document_is_named_under_any_name_and_is_never_passed_over(told):
    data = DOCUMENTS[told]
    for name in "bare", "a.txt", "a.csv", "a.gz":
        with pytest.raises(sb.SplitbenchError, match=told):
            texts_in(name, gzip.compress(data) if name == "a.gz" else data)
    for status, _, err in run("compare -t char --file bare"), count_beside_a_text("bare", data):
        assert status == 2 and re.search(told, err)


@pytest.mark.parametrize(("name", "told"), [("a.doc", "Word"), ("a.xls", "Excel.*xlsx")])
def test_an_old_office_document_goes_by_its_suffix(name, told):
    with pytest.raises(sb.SplitbenchError, match=told):
        texts_in(name, OLE)


BINARIES = {
    "a.zip": (zipped("a.txt"), "archive.*Unpack"),
    "a.tar": (tarred(), "archive.*Unpack"),
    "a.tar.gz": (gzip.compress(tarred()), "archive.*Unpack"),
    "stdin": (gzip.compress(b"text"), "compressed"),
    "a.png": (b"\x89PNG\r\n\x1a\n", "picture"),
    "a.wav": (b"RIFF\x24\0\0\0WAVEfmt ", "sound"),
    "a.pt": (zipped("model/data.pkl"), "binary"),
    "a.bin": (numpy.random.default_rng(0).normal(size=3000).astype("float16").tobytes(), "binary"),
    "noise": (Random(0).randbytes(300), "binary"),
    "zeros": (bytes(300), "binary"),
    "python": (Path(sys.executable).read_bytes()[:9000], "binary"),
    "Thumbs.db": (OLE, "binary"),
}


@pytest.mark.parametrize("name", BINARIES)
def test_what_holds_no_text_is_named_alone_and_left_out_of_a_folder(name):
    data, told = BINARIES[name]
    with pytest.raises(sb.SplitbenchError, match=told):
        texts_in(name, data)
    assert count_beside_a_text(name, data)[:2] == (0, "4\n")


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_no_text_is_taken_for_something_else(encoding):
    texts = [
        "",
        "a",
        "Grüße – “so”\r\n" * 900,
        "日本語の文章。" * 900,
        "Привет",
        "می\u200cخواهم 😀",
    ]
    texts += ["\x1b[1mbold\x1b[0m\f\n", "PAR1 and ID3", "%PDF-1.4 begins a PDF", "a" * 300 + "\0"]
    for text in texts:
        try:
            texts_in("a.txt", text.encode(encoding, "replace"))
        except sb.SplitbenchError as error:
            assert re.match("a.txt is not utf-8 text|There is no text in the input.$", str(error))


def test_a_notebook_is_the_sources_of_its_cells():
    plot = {"output_type": "display_data", "data": {"image/png": "iVBOR" * 999}}
    cells = [
        {
            "cell_type": "markdown",
            "source": ["# A\r\n", "b"],
            "attachments": {"a.png": plot["data"]},
        },
        {"cell_type": "code", "source": [], "outputs": []},
        {"cell_type": "code", "source": "plot()", "outputs": [plot]},
    ]
    old = {"worksheets": [{"cells": [cells[0], {"input": ["plot()"], "outputs": [plot]}]}]}
    for notebook in ({"cells": cells}, old):
        assert texts_in("a.ipynb", json.dumps(notebook)) == {"# A\nb\n\nplot()"}
    assert texts_in("a.ipynb", json.dumps(old), keep_line_ends=True) == {"# A\r\nb\n\nplot()"}


@pytest.mark.parametrize("data", [b"{", b"{}", b"[1]", b"7", b'{"cells": [{"source": [1]}]}'])
def test_what_is_no_notebook_is_damaged(data):
    with pytest.raises(sb.SplitbenchError, match=r"a\.ipynb is damaged"):
        texts_in("a.ipynb", data)


def test_zstd_with_a_long_window(tmp_path):
    with zstd.open(path := tmp_path / "a.jsonlines.zst", "wb") as file:
        file.write(b'{"text": "a"}\n')
    # The frame's sixth byte gives its window as a power of two, less 10, in the upper five bits.
    data = path.read_bytes()
    saved(path, data[:5] + bytes([(31 - 10) << 3]) + data[6:])
    with pytest.raises(zstd.ZstdError, match="too much memory"), zstd.open(path) as file:
        file.read()
    assert texts_in(path, path.read_bytes()) == {"a"}
