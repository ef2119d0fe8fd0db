"""Documents from files, tables, folders and iterables, however they are divided into parts."""

import bz2
import csv
import gzip
import io
import json
import lzma
import pickle
import subprocess
import sys
import tracemalloc
from pathlib import Path
from random import Random

import pandas
import pyarrow
import pyarrow.parquet
import pytest

from splitbench import SplitbenchError
from splitbench.chat.messages import Chat
from splitbench.sources.texts.documents import (
    Diagnostics,
    LongText,
    Reading,
    open_held,
    open_sources,
)
from splitbench.sources.texts.documents.file import InputFile

PIECES = [
    "a",
    " ",
    "é",
    "日",
    "😀",
    "\n",
    '"',
    ",",
    ";",
    "\t",
    "\u2028",
    "\x85",
    "\ufeff",
    "\\",
    "]",
]
PACKERS = {
    ".gz": gzip.compress,
    ".bz2": bz2.compress,
    ".xz": lzma.compress,
    ".zst": lambda data: pyarrow.compress(data, "zstd", asbytes=True),
}
CHAT = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}]


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return [*map(Path, files)]


def table(suffix, rows):
    if suffix == ".parquet":
        out = io.BytesIO()
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), out, row_group_size=25)
        return out.getvalue()
    if suffix == ".jsonl":
        return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows).encode()
    if suffix == ".json":
        return json.dumps(rows, indent=1).encode()
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0], delimiter="\t" if suffix == ".tsv" else ",")
    writer.writeheader()
    for row in rows:
        writer.writerow({k: json.dumps(v) if isinstance(v, list) else v for k, v in row.items()})
    return text.getvalue().encode()


def in_a_page(files, reading):
    return open_held([InputFile(name, data, len(data)) for name, data in files], reading)


def read(sources, *columns, opener=open_sources, **options):
    """The documents as a worker gets them, the notes, and the number of parts."""
    documents = []
    with opener(sources, Reading(columns, **options)) as found:
        parts = pickle.loads(pickle.dumps(list(found.parts())))
        assert found.size in (None, sum(part.size for part in parts))
        for part in parts:
            documents += part.read(diagnostics := Diagnostics())
            found.diagnostics.update(diagnostics)
        return documents, " ".join(found.finish()), len(parts)


def contents(*args, **options):
    return [document.contents for document in read(*args, **options)[0]]


@pytest.mark.parametrize("packed", ["", *PACKERS])
@pytest.mark.parametrize("suffix", [".jsonl", ".json", ".csv", ".tsv", ".parquet"])
def test_every_format_gives_the_same_documents_in_parts_of_any_size(suffix, packed):
    chance = Random(suffix)
    texts = ["".join(chance.choices(PIECES, k=chance.randint(1, 40))) for _ in range(60)]
    data = table(suffix, [{"text": text, "id": at} for at, text in enumerate(texts)])
    name = write({f"a{suffix}{packed}": PACKERS.get(packed, bytes)(data)})
    whole = read(name)[0]
    assert [document.contents for document in whole] == [(text,) for text in texts]
    for size in (1, 97, 700):
        documents, _, parts = read(name, part_bytes=size)
        assert documents == whole
        assert (parts > 1) == (not packed and suffix != ".json")


@pytest.mark.parametrize("seed", range(3))
def test_csv_is_divided_exactly_whatever_its_quotes_and_line_ends(seed):
    pieces = ["a", "é", ",", ",", '"', '""', "\n", "\r\n", "\r"]
    name = write({"a.csv": '\ufeff"text",b\n' + "".join(Random(seed).choices(pieces, k=3000))})
    assert read(name, skip_bad=True, part_bytes=9)[:2] == read(name, skip_bad=True)[:2]


def test_an_array_is_read_across_its_window():
    texts = ["é😀\\" * (7**power) for power in (1, 5, 6, 2, 5)] * 2
    write({"a.json": json.dumps([{"n": 1e-30, "text": text} for text in texts], indent=0)})
    documents = read("a.json")[0]
    assert [(d.number, *d.contents) for d in documents] == [*enumerate(texts, 1)]


@pytest.mark.parametrize(
    "saved",
    [
        '\ufeffID;Text\r\n1;"a, b\r\nc"\r\n;\r\n\r\n2;d\r\n',
        'sep=;\nid; TEXT \n1;"a, b\nc"\n2;d',
        ',,\n\ntext,id,\r"a, b\rc",1,\rd,2,,\r',
        '"the\nid"\ttext\n1\t"a, b\nc"\n2\td\n',
        'id, text\n1, "a, b\nc"\n2, d',
        'text\n"a, b\nc"\n\nd\n',
        'text,size 5"\n"a, b\nc",7"\nd,3\n',
        'text\tscreen (")\n"a, b\nc"\t1\nd\t2\n',
        'text;price, net, in euros\n"a, b\nc";1,5\nd;2\n',
    ],
)
def test_csv_as_spreadsheets_save_it(saved):
    assert contents(write({"a.csv": saved}), "text") == [("a, b\nc",), ("d",)]


@pytest.mark.parametrize("seed", range(20))
def test_any_header_leaves_the_rows_that_pandas_reads(seed):
    chance = Random(seed)
    names = [f"{n}" + "".join(chance.choices('a ",;|', k=4)) for n in range(2)]
    rows = "".join(f'row {n}\t{n}"\t\n' for n in range(5))
    name = write({"a.tsv": "\t".join(["text", *names]) + "\n" + rows})
    assert contents(name) == [(text,) for text in pandas.read_csv("a.tsv", sep="\t")["text"]]


def test_a_line_end_that_is_changed_in_a_cell_is_noted():
    name = write({"a.csv": 'text\r\na\r\n"b\r\nc\rd"\r\n'})
    documents, notes, _ = read(name)
    assert documents[1].contents == ("b\nc\nd",) and "read as LF in row 3 of a.csv." in notes
    documents, notes, _ = read(name, keep_line_ends=True)
    assert documents[1].contents == ("b\r\nc\rd",) and "LF" not in notes


def test_a_cell_may_be_long_and_a_table_in_another_encoding():
    name = write({"a.csv": f"text\n{'é' * 200_000}\nb".encode("utf-16")})
    assert contents(name, encoding="utf-16", part_bytes=9) == [("é" * 200_000,), ("b",)]
    with pytest.raises(SplitbenchError, match="UTF-16"):
        read(name)


@pytest.mark.parametrize(
    ("name", "bad", "cause"),
    [
        ("a.jsonl", b'{"text": "a', "is not JSON"),
        ("a.jsonl", b"7", "is not an object"),
        ("a.jsonl", b'{"body": {"a": 1}}', r"has no column 'text'.*body, body\.a"),
        ("a.jsonl", b'{"text": 7}', "has no text in 'text'"),
        ("a.jsonl", b'{"text": "\\ud83d"}', "holds bytes.*surrogate"),
        ("a.jsonl", b'{"text": [{"role": "user", "content": ""}, 1]}', "is not a chat.*Message 2"),
        ("a.csv", b"1,Gr\xfc\xdfe", "holds bytes that don't decode"),
        ("a.csv", b"1,a,b", "has the wrong number of cells"),
        ("a.csv", b'1,"a"b', "has text after a closing quote"),
    ],
)
def test_a_broken_row_is_placed_from_the_middle_of_a_file(name, bad, cause):
    head, good = (b"id,text\n", b'1,"a\nb"\n') if "csv" in name else (b"\n", b'{"text":"a"}\n\n')
    write({name: head + good * 20 + bad + b"\n" + good})
    place, numbers = ("row 22", range(2, 22)) if "csv" in name else ("line 42", range(2, 42, 2))
    with pytest.raises(SplitbenchError, match=f"{place.capitalize()} of {name} {cause}"):
        read(name, part_bytes=50)
    documents, notes, _ = read(name, part_bytes=50, skip_bad=True)
    assert [document.number for document in documents] == [*numbers, numbers.stop + 1]
    assert f"Broken rows skipped (1): {place} of {name}" in notes


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", '[{"text": "a"},\n{"text": "b"}', r"a.json is damaged.*\(line 2\)"),
        ("a.json", '[{"text": "a"},\n\n{"text": b}]', r"Item 2 of a.json .*\(line 3\)"),
        ("a.csv", 'text\na\n"b\nc', "Row 3 of a.csv opens a quote"),
        ("a.csv", "text,text\na,b", "two columns"),
        ("a.csv", "id;body\n1;a", "no column 'text' or .* Its columns: id, body"),
        ("a.parquet", table(".parquet", [{"a": {"b": "c"}}]), "Its columns: a, a.b"),
        ("a.parquet", "text", "a.parquet is damaged"),
        *((f"a.jsonl{s}", pack(b'{"text":"a"}')[:-5], "damaged") for s, pack in PACKERS.items()),
        *((f"a.txt{suffix}", "not packed at all", "damaged") for suffix in PACKERS),
        ("a.txt", b"a\n\xff", r"position 2 \(line 2\)"),
        ("a.txt", "", "no text"),
        ("a.csv", "text\n", "no text"),
        ("a.parquet", table(".parquet", [{"text": None}]), "no text.*empty cells"),
    ],
    ids=lambda value: value if str(value).startswith("a.") else "",
)
def test_what_cannot_be_read_is_refused_with_its_cause(name, content, message):
    with pytest.raises(SplitbenchError, match=message):
        read(write({name: content}))


@pytest.mark.parametrize("suffix", [".jsonl", ".json", ".parquet"])
def test_nested_columns_add_up_and_empty_cells_are_reported(suffix):
    rows = [
        {"q": "a", "r": {"s": ["b", "c"]}},
        {"q": "", "r": None},
        {"q": None, "r": {"s": ["d"]}},
    ]
    name = write({f"a{suffix}": table(suffix, rows)})
    assert contents(name, "Q", "r.s") == [("a", "b", "c"), (), ("d",)]
    assert "no text (3)" in read(name, "q", "r.s")[1]
    with pytest.raises(SplitbenchError, match=r"no column 'r\.t'\. Its columns: q, r, r\.s\."):
        read(name, "q", "r.t", skip_bad=True)


@pytest.mark.parametrize("suffix", [".jsonl", ".json", ".csv", ".parquet"])
def test_chats_in_both_forms(suffix):
    tools = [{"type": "function", "function": {"name": "f"}}]
    turns = [{"from": "human", "value": "Hi"}, {"from": "gpt", "value": "Hello"}]
    rows = {"a": {"messages": CHAT, "tools": tools}, "b": {"conversations": turns, "system": "Be"}}
    names = write({name + suffix: table(suffix, [row]) for name, row in rows.items()})
    system = {"role": "system", "content": "Be"}
    assert contents(names) == [(Chat(CHAT, tools),), (Chat([system, *CHAT]),)]


@pytest.mark.parametrize("first", ["{", '"a"', '{"id": 1}'])
def test_a_broken_first_row_does_not_decide_how_a_table_is_read(first):
    write({"r/a.jsonl": first + '\n{"text": "b"}'})
    assert contents("r", skip_bad=True) == [("b",)]


def test_a_json_file_may_be_one_chat_or_lines_or_just_a_file():
    files = {"a.json": json.dumps(CHAT), "b.json": json.dumps({"messages": CHAT}, indent=1)}
    files |= {"c.json": '{"text": "a"}\n{"text": "b"}', "d.json": '{"name": 1}', "e.json": "[1]"}
    assert contents(write(files)) == [
        (c,) for c in (*[Chat(CHAT)] * 2, "a", "b", '{"name": 1}', "[1]")
    ]


def test_in_a_folder_the_notes_say_what_is_a_file_and_what_a_table():
    files = {"r/a.csv": "text\nb\n", "r/b.jsonl": '{"text": "c"}', "r/d.py": "d"}
    files |= {"r/e.png": b"\x89PNG\0", "r/.gitignore": "x", "r/x/y": "y"}
    write(files | {"r/.git/HEAD": "h"})
    held = [(name, Path(name).read_bytes()) for name in sorted(files)]
    for documents, notes, _ in (read("r"), read(held, opener=in_a_page)):
        assert [d.contents[0] for d in documents] == ["x", "b", "c", "d"]
        for note in ("text (2): r/a.csv, r/b.jsonl", "(1): r/e.png", "(1): r/x."):
            assert note in notes
    assert contents("r", "text") == contents("**/*.[cj]*") == [("b",), ("c",)]
    twice = [Path("r/a.csv"), Path("r/../r/a.csv")]
    assert contents(twice, whole_files=True) == [("text\nb\n",)]


@pytest.mark.parametrize("seed", range(20))
def test_a_folder_holds_what_git_lists(seed):
    chance, names = Random(seed), ["a", "b", "c d"]
    folders = ["r", *(f"r/{a}" for a in names), *(f"r/{a}/{b}" for a in names for b in names)]
    write({f"{at}/{name}": "x" for at in folders for name in ("x.log", "y", "#z", "a.txt")})
    steps = [
        *names,
        "*",
        "**",
        "*.log",
        "y",
        "[ab]",
        "?",
        "\\#z",
        "a*",
        "[[:lower:]]",
        "[![:alpha:]]z",
    ]

    def rule():
        body = "/".join(chance.choices(steps, k=chance.choice([1, 1, 2, 3])))
        return (
            chance.choice(["", "", "/", "!", "!", "!/"]) + body + chance.choice(["", "", "/", " "])
        )

    subprocess.run(["git", "init", "-q", "r"], check=True)
    places = [
        "r/.git/info/exclude",
        *(f"{at}/.gitignore" for at in ("r", *chance.sample(folders, 4))),
    ]
    write({place: "\n".join(rule() for _ in range(3)) for place in places})
    command = ["git", "-c", "core.excludesFile=", "ls-files", "-zo", "--exclude-standard"]
    listed = subprocess.run(command, cwd="r", capture_output=True, text=True, check=True).stdout
    expected = {f"r/{name}" for name in listed.split("\0") if name}
    for folder in ("r", "r/a"):
        if inside := {name for name in expected if name.startswith(f"{folder}/")}:
            assert {document.file for document in read(folder)[0]} == inside


def test_a_folder_that_is_named_is_read_though_its_repository_ignores_it():
    write({".git/HEAD": "", ".gitignore": "data\n*.txt", "data/a.txt": "a"})
    assert contents("data") == [("a",)]


def test_a_long_text_comes_in_chunks():
    text = "".join(Random(0).choices([*PIECES, "\r\n", "\r"], k=3000))
    write({"a.txt": "\ufeff" + text, "b.txt": b"a\n" * 500 + b"\xff"})
    ((long,),) = contents("a.txt", part_bytes=100)
    assert "".join(long.chunks()) == Path("a.txt").read_text("utf-8-sig")
    assert len(contents("*.txt", part_bytes=100, skip_bad=True)) == 1


@pytest.mark.slow
@pytest.mark.parametrize("suffix", [".jsonl", ".json", ".csv", ".txt", ".jsonl.gz"])
def test_memory_does_not_grow_with_the_input(suffix):
    rows = [{"text": "a" * 1000}] * 5000
    data = table(".jsonl" if suffix in (".txt", ".jsonl.gz") else suffix, rows)
    write({f"a{suffix}": gzip.compress(data) if "gz" in suffix else data})
    tracemalloc.start()
    with open_sources(f"a{suffix}", Reading(part_bytes=50_000)) as found:
        texts = (d.contents[0] for part in found.parts() for d in part.read(found.diagnostics))
        size = sum(sum(map(len, t.chunks())) if isinstance(t, LongText) else len(t) for t in texts)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert size >= 5_000_000 and peak < 1_000_000


@pytest.mark.parametrize("size", [9, 10**6])
@pytest.mark.parametrize("suffix", [".jsonl", ".json", ".csv", ".parquet"])
def test_stdin_is_a_table_if_a_column_is_named(monkeypatch, suffix, size):
    data = table(suffix, [{"q": "a"}, {"q": "b"}, {"q": "c"}])
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    assert contents("-", "q", part_bytes=size) == [("a",), ("b",), ("c",)]


@pytest.mark.parametrize("suffix", [".jsonl", ".json", ".csv", ".parquet"])
def test_stdin_is_a_table_if_its_rows_have_a_known_shape(monkeypatch, suffix):
    data = table(suffix, [{"id": 1, "messages": CHAT}] * 2)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    assert contents("-") == [(Chat(CHAT),)] * 2


@pytest.mark.parametrize(
    "text",
    ['{"name": "a"}', "[INST] Hi", "text\n", "Hello, text\n", '{"text": "a"}\nWhy?', "[1, 2]"],
)
def test_any_other_stdin_is_one_text(monkeypatch, text):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    assert contents("-") == [(text,)]


def test_iterables_of_texts_chats_and_rows():
    assert contents(iter(["a", CHAT, None, {"text": "b"}])) == [("a",), (Chat(CHAT),), (), ("b",)]
    assert contents(CHAT) == [(Chat(CHAT),)]
    frame = pandas.DataFrame({"q": ["a", None], "at": pandas.to_datetime([0, 1])})
    assert contents(frame, "q") == contents(frame["q"]) == [("a",), ()]
    assert read(["word"] * 100, part_bytes=1000)[2] > 1
    for given, message in ((["a", 7], "Item 2 .* no text"), ([], "no text"), ("a b", "No file")):
        with pytest.raises(SplitbenchError, match=message):
            read(given)


@pytest.mark.parametrize("kind", [list, tuple, set, iter])
def test_in_a_collection_a_string_is_a_text_and_a_path_is_a_file(kind):
    write({"c/a.txt": "in the file"})
    assert contents(kind([Path("c/a.txt")])) == contents(kind([Path("c")])) == [("in the file",)]
    assert contents(kind(["c"])) == [("c",)]
    (document,), notes, _ = read(kind(["c/a.txt"]))
    assert document.contents == ("c/a.txt",) and "give a Path" in notes
    assert not read(kind(["a", "example.com", "See a.txt"]))[1]


def test_a_list_may_have_both_paths_and_texts():
    write({"data/a.txt": "a"})
    assert contents(pandas.Series(["data"])) == [("data",)]
    assert contents(["data", Path("data")]) == [("a",), ("data",)]
    with pytest.raises(SplitbenchError, match="Item 2 of the input is a path"):
        read(iter(["data", Path("data")]))


def test_a_row_that_continues_its_last_message_is_refused():
    with pytest.raises(SplitbenchError, match="continue_final_message is not supported"):
        read([{"messages": CHAT, "continue_final_message": True}])


def test_a_missing_value_of_pandas_is_an_empty_cell():
    frame = pandas.DataFrame({"text": ["a", None]}).convert_dtypes()
    assert frame["text"][1] is pandas.NA
    assert contents(frame) == contents(frame["text"]) == [("a",), ()]


def test_a_column_of_a_file_that_is_no_table_by_its_name():
    with pytest.raises(SplitbenchError, match=r"A table's name ends in one of \.jsonl"):
        read(write({"a.txt": '{"text": "a"}'}), "text")


@pytest.mark.parametrize("name", ["a.parquet", "a.jsonl.zst"])
def test_a_page_says_what_it_cannot_read(monkeypatch, name):
    for module in ("pyarrow.parquet", "backports.zstd", "compression.zstd"):
        monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(SplitbenchError, match="pip install"):
        read([(name, b"x")], opener=in_a_page)
    monkeypatch.setattr(sys, "platform", "emscripten")
    with pytest.raises(SplitbenchError, match=f"A page cannot read {name}"):
        read([(name, b"x")], opener=in_a_page)


@pytest.mark.parametrize(("name", "text"), [("a.csv", "text\ncafé\n"), ("a.txt", "café")])
def test_a_file_marked_as_utf_8_is_not_read_in_another_encoding(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode("utf-8-sig"))
    assert contents(tmp_path, encoding="UTF8") == [("café",)]
    with pytest.raises(SplitbenchError, match=f"{name} is not cp1252 text: it starts with UTF-8's"):
        contents(tmp_path, encoding="cp1252")
