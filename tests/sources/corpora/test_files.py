"""Users' own files, as people really save them."""

import json

import pytest

from splitbench import SplitbenchError
from splitbench.sources.corpora.files import Reading, corpus_from_files, corpus_from_path
from splitbench.sources.corpora.opening import open_corpora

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


def read(path, **options):
    return texts(corpus_from_path(path, Reading(**options)))


def texts(corpus):
    return {key: list(corpus.sample(key).documents) for key in corpus.languages}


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
    picked = [(name, v.encode() if isinstance(v, str) else v) for name, v in files.items()]
    assert texts(corpus_from_files(picked)) == expected


def test_a_single_file_or_a_folder_may_name_the_language(folder):
    root = folder({"1.txt": "a", "chat.log": "b"}, name="Hindi")
    assert read(root) == {"hin_Deva": ["a"]}
    assert read(root / "chat.log") == {"chat": ["b"]}


def test_files_that_are_left_out_are_named(folder):
    corpus = corpus_from_path(folder({"en.txt": "a", "de.docx": BINARY}), Reading())
    assert "de.docx" in corpus.notes[0]


@pytest.mark.parametrize("saved", ["\ufeffa\nb\n", "a\r\nb\r\n", "a\rb\r"])
def test_a_bom_and_line_ends_make_no_difference(folder, saved):
    assert read(folder({"en.txt": saved})) == {"eng_Latn": ["a\nb\n"]}


def test_another_encoding_is_named_and_line_ends_can_be_kept(folder):
    root = folder({"de.txt": "Grüße\r\n".encode("utf-16")})
    with pytest.raises(SplitbenchError, match=r"de\.txt.*position 0.*--encoding"):
        read(root)
    assert read(root, encoding="utf-16", keep_line_ends=True) == {"deu_Latn": ["Grüße\r\n"]}


def test_a_long_text_is_cut_with_a_note(folder):
    corpus = corpus_from_path(folder({"ja/1.txt": "日" * 30, "ja/2.txt": b"\xff"}), Reading(2e-5))
    assert texts(corpus) == {"jpn_Jpan": ["日" * 6]}
    assert "--sample-mb" in corpus.notes[0]


def test_a_file_past_the_limit_is_refused_unread(folder):
    root = folder({"en.txt": ""})
    with (root / "en.txt").open("wb") as file:
        file.truncate(300 * 1024 * 1024)
    with pytest.raises(SplitbenchError, match="limit of 256 MB"):
        read(root)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\n\n \n"])
def test_each_json_line_is_a_document(folder, end):
    documents = ["a\u2028b", "c\r\nd"]
    lines = (json.dumps({"id": 1, "body": text}, ensure_ascii=False) for text in documents)
    root = folder({"EN.JSONL": "\ufeff" + end.join(lines) + end})
    assert read(root, text_field="body") == {"eng_Latn": documents}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"text": "a"', "is not JSON"),
        pytest.param("[" * 100_000, "is not JSON", id="deep"),
        ('["a"]', "is not an object"),
        ('{"body": "a"}', "--text-field .*body"),
        ('{"text": null}', "has no text"),
        ('{"text": "\\ud83d"}', "surrogate"),
    ],
)
def test_a_bad_json_line_is_named(folder, line, message):
    with pytest.raises(SplitbenchError, match=rf"Line 3 of en\.jsonl .*{message}"):
        read(folder({"en.jsonl": f'{{"text": "a"}}\n\n{line}\n'}))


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
    (corpus,) = open_corpora(specs, Reading(parallel=True))
    assert texts(corpus) == {"eng_Latn": ["a", "b"], "deu_Latn": ["x", "y"]}
    folder({german: "x\ny\nz\n"})
    with pytest.raises(SplitbenchError, match=f"{german} has 3 lines and {english} has 2"):
        open_corpora(specs, Reading(parallel=True))


def test_parallel_files_are_cut_at_the_same_line(folder):
    root = folder({"en.txt": "123456\n" * 5, "de.txt": "x\n" * 5})
    assert read(root, parallel=True, sample_mb=1e-5)["deu_Latn"] == ["x", "x"]


def test_a_folder_with_no_text_and_an_unknown_corpus_are_refused(folder):
    with pytest.raises(SplitbenchError, match="no text to measure"):
        read(folder({"a.png": BINARY}))
    with pytest.raises(SplitbenchError, match="Did you mean fineweb"):
        open_corpora(["finweb"], Reading())


def test_corpora_get_names_of_their_own(folder):
    paths = [folder({"en.txt": "a"}, name) for name in ("a/texts", "b/texts", "code")]
    names = [corpus.name for corpus in open_corpora([*paths, "CODE"], Reading())]
    assert names == ["texts", "texts (2)", "code (3)", "code"]
