"""Users' own files, as people really save them."""

import gzip
import json
import os
import tracemalloc
from random import Random

import pandas
import pytest

from splitbench import SplitbenchError, run_survey
from tests.sources.corpora.samples import read, surveyed
from tests.web.page import ask

BINARY = b"\x89PNG\r\n\x1a\n\0\0\0\xff"


@pytest.fixture
def folder(tmp_path):
    def make(files, name="my téxts"):
        for path, content in files.items():
            target = tmp_path / name / path
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return make


def held(files, lengths=None):
    """As a page holds them: whole, or only so much of each."""
    contents = {name: v.encode() if isinstance(v, str) else v for name, v in files.items()}
    starts = {name: v[: (lengths or {}).get(name)] for name, v in contents.items()}
    listing = [(name, len(contents[name]), len(start)) for name, start in starts.items()]
    return {"files": listing, "data": b"".join(starts.values())}


def picked(files, lengths=None):
    """The page's survey of these files, as a document."""
    ask("survey.hold_files", key="own", root="", **held(files, lengths))
    return json.loads(ask("survey.measure", tokenizer="char", corpora=["own"], languages=["all"]))


def wanted_of(files, **options):
    return ask("survey.wanted_bytes", root="", **held(files, dict.fromkeys(files, 0)), **options)


def hashes(document):
    """Of each language's sample."""
    return document["signature"]["corpora"][0]["samples"]


def hashes_of(texts):
    return hashes(run_survey("char", texts, workers=1, cache=False).to_dict())


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            {"en.txt": "a", "German.TXT": "b", "hin_Deva.txt": "c", "отзывы.txt": "d"},
            {"eng_Latn": ["a"], "deu_Latn": ["b"], "hin_Deva": ["c"], "отзывы": ["d"]},
        ),
        (
            {"de/2.txt": "b", "de/1.md": "a", "de/x/it.txt": "c", "legal/z.txt": "d"},
            {"deu_Latn": ["a", "b", "c"], "legal": ["d"]},
        ),
        (
            {"src/a.PY": "a", "bin/b.sh": "b", "Dockerfile": "c", "src/README.md": "d"}
            | {"requirements.txt": "e", "LICENSE": "f", "io/x.kt": "g", "node_modules/m.js": "h"}
            | {"venv/bin/x.ps1": "i", "build/lib/a.py": "a", "x.min.js": "j"}
            | {"package-lock.json": "{}"},
            {"python": ["a"], "shell": ["b"], "dockerfile": ["c"], "markdown": ["d"]}
            | {"kotlin": ["g"]},
        ),
        (
            {"ja.txt": "a", "python/x.py": "b", "python/y.txt": "c"},
            {"jpn_Jpan": ["a"], "python": ["b", "c"]},
        ),
        (
            {"dev/fra_Latn.dev": "a", "news.de.txt": "b", "aai_Latn.txt": "c"},
            {"fra_Latn": ["a"], "deu_Latn": ["b"], "aai_Latn": ["c"]},
        ),
        (
            {"de/a.txt": "a", "de/.DS_Store": BINARY, "de/._a.txt": BINARY, "de/logo.png": BINARY}
            | {"de/blob": BINARY, ".git/en.txt": "b", "Thumbs.db": BINARY, "de/a.txt~": "c"},
            {"deu_Latn": ["a"]},
        ),
    ],
    ids=["files", "folders", "source tree", "text and code", "data set names", "stray files"],
)
def test_a_layout_reads_alike_from_a_folder_and_from_picked_files(folder, files, expected):
    assert read(folder(files)) == expected
    assert hashes(picked(files)) == hashes_of(expected)


def test_a_single_file_or_a_folder_may_name_the_language(folder):
    root = folder({"1.txt": "a", "chat.log": "b"}, name="Hindi")
    assert read(root) == {"hin_Deva": ["a"]}
    assert read(root / "chat.log") == {"chat": ["b"]}


def test_files_that_are_left_out_are_named(folder):
    _, survey = surveyed(folder({"en.txt": "a", "de.docx": BINARY}))
    assert "de.docx" in survey.notes[0]


@pytest.mark.parametrize("saved", ["\ufeffa\nb\n", "a\r\nb\r\n", "a\rb\r"])
def test_a_bom_and_line_ends_make_no_difference(folder, saved):
    assert read(folder({"en.txt": saved})) == {"eng_Latn": ["a\nb\n"]}


def test_another_encoding_is_named_and_line_ends_can_be_kept(folder):
    root = folder({"de.txt": "Grüße\r\n".encode("utf-16")})
    with pytest.raises(SplitbenchError, match=r"de\.txt.*NUL.*name its encoding"):
        read(root)
    assert read(root, encoding="utf-16", keep_line_ends=True) == {"deu_Latn": ["Grüße\r\n"]}


def test_a_long_text_is_cut_with_a_note(folder):
    texts, survey = surveyed(folder({"ja/1.txt": "日" * 30, "ja/2.txt": b"\xff"}), sample_mb=2e-5)
    assert texts == {"jpn_Jpan": ["日" * 6]}
    assert "sample size" in survey.notes[0]


@pytest.mark.parametrize(
    ("name", "line", "options"),
    [
        ("en.txt", "twelve bytes\r\n", {}),
        ("en.txt", "twelve bytes" * 100 + "\r\n", {"parallel": True}),
        ("en.jsonl", '{"text": "twelve bytes"}\n', {}),
    ],
    ids=["text", "parallel", "records"],
)
def test_memory_goes_with_the_sample_and_not_with_the_file(folder, name, line, options):
    root = folder({name: line * (8_000_000 // len(line))})
    read(folder({"en.txt": "loads the table of languages"}, "other"))
    tracemalloc.start()
    documents = read(root, sample_mb=0.012, **options)["eng_Latn"]
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len("".join(documents)) == 12_000 and peak < 1_000_000


@pytest.mark.parametrize("seed", range(4))
def test_a_sample_is_the_start_of_the_whole_text(folder, seed):
    chance = Random(seed)
    parts = ["a", "é", "日", "😀", "\r\n", "\r", "\n", "\ufeff"]
    files = {f"en/{n}.txt": "a" + "".join(chance.choices(parts, k=30_000)) for n in range(3)}
    whole = [text.replace("\r\n", "\n").replace("\r", "\n") for text in files.values()]
    size = chance.randrange(10, 200_000)
    start, expected = "".join(whole).encode()[:size].decode(errors="ignore"), []
    for text in whole:
        if start:
            expected.append(start[: len(text)])
            start = start[len(text) :]
    assert read(folder(files), sample_mb=size / 1e6) == {"eng_Latn": expected}


def test_a_page_needs_only_the_start_of_a_folder_for_the_same_samples(folder):
    files = {"hi/1.txt": "नमस्ते\r\n" * 250_000, "hi/2.txt": "more", "de.txt": "kurz", "a.png": "x"}
    files["en.jsonl"] = (json.dumps({"text": "é" * 500}) + "\n") * 3_000
    files["fr.jsonl"] = (json.dumps({"text": "peu", "vector": "0" * 9_000}) + "\n") * 1_000
    sizes = {name: len(text.encode()) for name, text in files.items()}
    wanted = wanted_of(files)
    assert [wanted[name] for name in files] == [3_000_000, 0, 4, 0, 8_000_000, 8_000_000]
    survey, whole = picked(files, wanted), read(folder(files))
    assert hashes(survey) == hashes_of(whole | {"fra_Latn": ["peu"] * (8_000_000 // 9_030)})
    (hindi,) = (row for row in survey["results"] if row["language"] == "hin_Deva")
    assert hindi["full_bytes"] == 5_000_004
    note = "The sample ends early, as a page reads only so far: fr.jsonl."
    assert f"a.png, de.txt, en.jsonl and 2 more: {note}" in survey["notes"]
    assert wanted_of(files, parallel=True) == sizes | {"a.png": 0}


def test_a_page_holds_the_numbered_shards_of_a_table():
    files = {"de/a.jsonl-00000-of-00002": '{"text": "a"}'}
    assert hashes(picked(files, wanted_of(files))) == hashes_of({"deu_Latn": ["a"]})


def test_files_that_are_not_text_are_left_out_and_the_rest_is_measured(folder):
    files = {"a.py": "# é".encode("latin-1"), "b.py": "b\r\n", "de/1.txt": "ab".encode("utf-16-le")}
    texts, survey = surveyed(folder(files | {"de/2.txt": "c"}, "in"))
    assert texts == {"python": ["b\n"], "deu_Latn": ["c"]}
    skipped, line_ends = survey.notes
    assert "skipped (2): de/1.txt is not utf-8 text" in skipped and " a.py is not utf-8" in skipped
    assert line_ends.startswith("in: CRLF or CR line ends were read as LF in b.py")


def test_names_that_are_not_utf8_stay_apart(folder):
    names = [os.fsdecode(name) for name in (b"de/\xe4.txt", b"de/\xf6.txt")]
    assert read(folder(dict(zip(names, "ab", strict=True)))) == {"deu_Latn": ["a", "b"]}


def test_a_name_that_states_no_language_is_given_as_the_likely_cause(folder):
    root = folder({"tickets_hi.jsonl": '{"text": "a"}'})
    for choice in ({"languages": "hi"}, {"weights": {"hi": 2}}):
        with pytest.raises(SplitbenchError, match=r"name of tickets_hi\..* tickets\.hi\.jsonl"):
            run_survey("char", root, **choice)
    assert read((root / "tickets_hi.jsonl").rename(root / "tickets.hi.jsonl")) == {
        "hin_Deva": ["a"]
    }


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\n\n \n"])
def test_each_json_line_is_a_document(folder, end):
    documents = ["a\u2028b", "c\r\nd"]
    lines = (json.dumps({"id": 1, "body": text}, ensure_ascii=False) for text in documents)
    root = folder({"EN.JSONL": "\ufeff" + end.join(lines) + end})
    assert read(root, column="body") == {"eng_Latn": documents}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"text": "a"', "is not JSON"),
        pytest.param("[" * 100_000, "is not JSON", id="deep"),
        ("[7]", "is no text or chat"),
        ('{"body": "a"}', "body.*Name the column"),
        ('{"text": 7}', "has no text"),
        ('{"text": "\\ud83d"}', "surrogate"),
        ('{"text": "Grüße"}', "don't decode.*encoding"),
    ],
)
def test_a_bad_record_is_left_out_and_fails_only_a_language_with_no_other(folder, line, message):
    line = line.encode("latin-1")
    texts, survey = surveyed(folder({"en.jsonl": b'\n%s\n{"text": "a"}' % line}))
    assert texts == {"eng_Latn": ["a"]}
    assert "skipped (1): line 2 of en.jsonl" in survey.notes[0]
    with pytest.raises(SplitbenchError, match=rf"en\.jsonl .*{message}"):
        read(folder({"en.jsonl": b"\n" + line}))


def test_a_bad_record_takes_its_translations_with_it(folder):
    files = {"en.txt": "a\nb\nc", "de.jsonl": '{"text": "x"}\n{"text": null}\n{"text": "z"}'}
    texts, survey = surveyed(folder(files), parallel=True)
    assert texts == {"eng_Latn": ["a", "c"], "deu_Latn": ["x", "z"]}
    assert "line 2 of de.jsonl" in survey.notes[1]


def test_parallel_lines_stay_aligned_however_the_files_end(folder):
    files = {"en.txt": "a\n\nc\u2028d", "de.txt": "\ufeffx\r\ny\r\nz\r\n\r\n", "README.md": "hi"}
    assert read(folder(files), parallel=True) == {
        "eng_Latn": ["a", "", "c\u2028d"],
        "deu_Latn": ["x", "y", "z"],
    }


def test_parallel_files_of_unequal_length_are_refused_with_both_counts(folder):
    with pytest.raises(SplitbenchError, match=r"de\.txt has 2 lines and en\.txt has 3"):
        read(folder({"en.txt": "a\nb\nc\n", "de.txt": "x\ny\n"}), parallel=True)


@pytest.mark.parametrize(
    ("english", "german", "given"),
    [
        ("en.txt", "de.txt", ["en.txt", "de.txt"]),
        ("a/train.en", "b/train.de", ["a/train.en", "b/train.de"]),
        ("train.en", "train.de", ["."]),
        ("en/x.txt", "de/x.txt", ["en/x.txt", "de/x.txt"]),
        ("en/x.txt", "de/x.txt", ["en", "de"]),
    ],
)
def test_translations_that_are_named_one_by_one_are_one_corpus(folder, english, german, given):
    root = folder({english: "a\nb\n", german: "x\ny\n"})
    specs = [root / name for name in given]
    texts, survey = surveyed(specs, parallel=True)
    assert len(survey.signature["corpora"]) == 1
    assert texts == {"eng_Latn": ["a", "b"], "deu_Latn": ["x", "y"]}
    folder({german: "x\ny\nz\n"})
    with pytest.raises(SplitbenchError, match=f"{german} has 3 lines and {english} has 2"):
        read(specs, parallel=True)


def test_parallel_files_are_cut_at_the_same_line(folder):
    root = folder({"en.txt": "123456\n" * 5, "de.txt": "x\n" * 5})
    assert read(root, parallel=True, sample_mb=1e-5)["deu_Latn"] == ["x", "x"]


def test_a_folder_with_no_text_and_an_unknown_corpus_are_refused(folder):
    with pytest.raises(SplitbenchError, match="no text to measure"):
        read(folder({"a.png": BINARY}))
    with pytest.raises(SplitbenchError, match="Did you mean fineweb"):
        read("finweb")


def test_corpora_get_names_of_their_own(folder):
    paths = [folder({"en.txt": "a"}, name) for name in ("a/texts", "b/texts", "code")]
    corpora = run_survey("char", [*paths, "CODE"], "en,go", cache=False).signature["corpora"]
    names = [corpus["name"] for corpus in corpora]
    assert names == ["texts", "texts (2)", "code (3)", "code"]


def test_tables_and_compressed_files_give_the_sample_that_json_lines_does(folder):
    records = '{"text": "a"}\n{"text": "b\\nc"}'
    files = {"en.jsonl": records, "de.csv": 'id;Text\r\n1;a\r\n2;"b\r\nc"', "meta.csv": "id\n1"}
    files |= {"fr.jsonl.gz": gzip.compress(records.encode())}
    files["hi.parquet"] = pandas.DataFrame({"text": ["a", "b\nc"]}).to_parquet()
    expected = dict.fromkeys(["eng_Latn", "deu_Latn", "fra_Latn", "hin_Deva"], ["a", "b\nc"])  # noqa: RUF024
    assert read(folder(files)) == expected
    assert hashes(picked(files)) == hashes_of(expected)


def test_in_a_source_tree_a_table_is_a_table_and_other_json_is_code(folder):
    files = {"a.py": "a", "de.json": '[{"text": "b", "c": "d"}]', "fr.csv": "text\ne"}
    root = folder(files | {"package.json": '{"name": "x"}'})
    expected = {"python": ["a"], "json": ['{"name": "x"}'], "deu_Latn": ["b"], "fra_Latn": ["e"]}
    assert read(root) == expected
    assert read(root / "de.json") == {"deu_Latn": ["b"]}
    assert read(root / "de.json", column=("text", "c")) == {"deu_Latn": ["b\nd"]}
    assert read(root, column="text") == expected


def test_a_column_gives_each_row_its_language(folder):
    root = folder({"all.csv": "Lang,body\nde,ab\nHindi,c\nGerman,def\n,lost\nlegal,gh"})
    survey = run_survey("char", root, column="body", language_column="lang", cache=False)
    sizes = {row.language: row.bytes for row in survey.rows}
    assert sizes == {"deu_Latn": 5, "hin_Deva": 1, "legal": 2}
    assert any("5 of all.csv has no language in 'lang'" in note for note in survey.notes)
    with pytest.raises(SplitbenchError, match=r"no column 'tongue'\. Its columns: Lang, body"):
        run_survey("char", root, column="body", language_column="tongue")


def test_a_table_of_something_else_beside_texts_is_not_read(tmp_path):
    (tmp_path / "de.csv").write_text("key,value\na,Hallo\n")
    with pytest.raises(SplitbenchError, match="no column 'text'"):
        read(tmp_path)
    (tmp_path / "en.txt").write_text("hello")
    texts, survey = surveyed(tmp_path)
    assert [*texts] == ["eng_Latn"] and "de.csv" in " ".join(survey.notes)


@pytest.mark.parametrize(
    ("german", "parallel", "told"), [(30, False, 1), (31, False, 0), (30, True, 0)]
)
def test_files_that_look_like_translations_get_a_hint(folder, german, parallel, told):
    root = folder({"en.txt": "a\n" * 30, "de.txt": "b\n" * german})
    notes = surveyed(root, parallel=parallel)[1].notes
    assert ["30 lines. If they are translations" in note for note in notes] == [True] * told
