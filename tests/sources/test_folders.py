"""Which files a path stands for, and that each is read the same way however it is come by."""

import json
import pickle
import py_compile
import subprocess
from pathlib import Path

import datasets
import pytest

import splitbench as sb
from splitbench.cli.main import main
from tests.sources.test_documents import CHAT, in_a_page, read, table, write

ROWS = [{"text": "one"}, {"text": "two"}]
CARD = "---\nlicense: mit\npretty_name: Tides\n{}---\n# Tides\n"
PNG = b"\x89PNG\r\n\x1a\n\0\0\0"


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def said(sources, *columns, **options):
    documents = read(sources, *columns, **options)[0]
    return sorted(str(content) for document in documents for content in document.contents)


def every_way(folder, *columns, **options):
    """By its name, as a shell expands `folder/*`, by patterns, and in a page."""
    files = sorted(path for path in Path(folder).rglob("*") if path.is_file())
    held = [(path.as_posix(), path.read_bytes()) for path in files]
    shell = [path for path in sorted(Path(folder).iterdir()) if path.name[0] != "."]
    yield lambda: said(held, *columns, opener=in_a_page, **options)
    for sources in (folder, shell, f"{folder}/*", f"{folder}/**"):
        yield lambda sources=sources: said(sources, *columns, **options)


def expect(folder, texts, *columns, **options):
    for way in every_way(folder, *columns, **options):
        assert way() == sorted(texts)


def expect_refusal(folder, message):
    for way in every_way(folder):
        with pytest.raises(sb.SplitbenchError, match=message):
            way()


def test_a_file_is_read_the_same_way_however_it_is_come_by():
    files = {"d/a.txt": "a", "d/b.csv": "id,text\n1,b", "d/c.png": PNG, "d/e.json": '{"name": 1}'}
    files |= {"d/in/f.json": json.dumps({"model": "m", "messages": CHAT}), "d/g.json": '["g"]'}
    files["d/h.json"] = '{"messages": {"greeting": "Hallo"}}'
    alone = [text for path in write(files) if path.suffix != ".png" for text in said([path])]
    assert alone[:3] == ["a", "b", '{"name": 1}'] and alone[3].startswith("Chat(")
    assert alone[4:] == ["g", files["d/h.json"]]
    expect("d", alone)
    Path("d/g.json").unlink()
    expect("d", ["b"], "text")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        *((f"qa{s}", table(s, [{"q": "a", "a": "b"}])) for s in (".csv", ".json", ".jsonl")),
        ("qa.parquet", table(".parquet", [{"q": "a", "body": "A letter"}])),
        ("wrapped.json", json.dumps({"train": ROWS})),
        ("numbered.json", json.dumps(dict(enumerate(ROWS)))),
        ("split.json", json.dumps({"columns": ["text"], "data": [["a"]]})),
        ("chat.json", json.dumps({"conversation": CHAT})),
    ],
)
def test_a_table_of_no_known_shape_is_never_prose(name, content):
    write({f"d/{name}": content, "d/notes.txt": "notes"})
    expect_refusal("d", f"{name} has no column 'text'.*Name the column")
    with pytest.raises(sb.SplitbenchError, match="has no column 'text'"):
        sb.run_survey("char", Path("d", name), cache=False)


@pytest.mark.parametrize("column", [None, "text"])
def test_a_survey_does_not_keep_the_first_row_of_a_table_with_no_header(column):
    write({"d/en/a.csv": "hunter2,b\nc,d", "d/en/b.csv": "text\nb", "d/de.csv": "hunter2,b\nc,d"})
    saved = json.dumps(sb.run_survey("char", "d", column=column, cache=False).to_dict())
    assert "de.csv, en/a.csv" in saved and "hunter2" not in saved
    with pytest.raises(sb.SplitbenchError, match=r"without the columns to read: de\.csv"):
        sb.run_survey("char", "d", "de", column=column, cache=False)


def test_commas_separate_columns_unless_one_has_them_in_its_name():
    write({"en.csv": "q,a\nx,yz\n", "de.csv": '"q,a",q,a\nwxyz,x,y\n'})
    for name, texts in (("en.csv", ["x", "yz"]), ("de.csv", ["wxyz"])):
        for column in ("q,a", ["q,a"]):
            assert sb.count("char", name, column=column).tokens == {"char": len("".join(texts))}
            survey = sb.run_survey("char", name, column=column, cache=False)
            assert survey.rows[0].tokens == len("\n".join(texts))
            learned = sb.train(name, 257, column=column, held_out=0).tokenizer
            assert len(learned.encode("".join(texts))) == len("".join(texts)) - 1
    assert sb.count("char", [{"q": "x", "a": "yz"}], column="q, a").tokens == {"char": 3}


def test_a_saved_data_set_is_its_rows():
    data_set = datasets.Dataset.from_list([*ROWS, {"text": "old"}])
    data_set.save_to_disk("one", num_shards=3)
    data_set.select([0, 1]).save_to_disk("one")
    datasets.load_from_disk("one").map(lambda row: {"text": "cached"})
    assert len([*Path("one").glob("*.arrow")]) > 2
    expect("one", ["one", "two"])
    datasets.DatasetDict(train=data_set.select([0]), test=data_set.select([1])).save_to_disk("both")
    expect("both", ["one", "two"])
    assert "metadata" not in read("both")[1]
    write({"all/notes.txt": "notes"})
    Path("both").rename("all/both")
    expect("all", ["one", "two", "notes"])
    learned = sb.train("all/both", 260, held_out=0).tokenizer
    assert learned.encode("one") + learned.encode("two") == ["one", "two"]
    Path("one").rename("hi")
    assert sb.run_survey("char", "hi", cache=False).rows[0].tokens == len("onetwo")
    next(Path("all/both/test").glob("*.arrow")).rename("all/both/test/other.arrow")
    with pytest.raises(sb.SplitbenchError, match=r"state\.json lists data-00000"):
        read("all")


@pytest.mark.parametrize("suffix", [".parquet", ".csv", ".json", ".jsonl"])
@pytest.mark.parametrize("readme", ["# Tides", CARD.format("")])
def test_a_published_data_set_is_its_data_without_the_card(suffix, readme):
    write({"d/README.md": readme, "d/.gitattributes": "*.x lfs", "d/LICENSE": "MIT"})
    write({f"d/data/train{suffix}": table(suffix, ROWS), "d/plot.png": PNG})
    write({"d/.cache/huggingface/download/train.metadata": "abc"})
    expect("d", ["one", "two"])
    assert "card or metadata" in read("d")[1]
    assert [row.language for row in sb.run_survey("char", "d", cache=False).rows] == ["data"]
    write({"d/more.jsonl": ""})
    assert said([Path("d/README.md"), Path("d/data")]) == sorted([readme, "one", "two"])


def test_a_card_says_which_files_are_the_data():
    files = (
        "configs:\n- config_name: default\n  data_files:\n  - split: train\n    path: data/tr*\n"
    )
    write({"d/data/train-0.parquet": table(".parquet", ROWS), "d/make.py": "pass"})
    write({"d/README.md": CARD.format("")})
    expect("d", ["one", "two"])
    write({"d/raw/all.jsonl": table(".jsonl", ROWS)})
    expect_refusal("d", r"\.jsonl and \.parquet files, which may hold the same rows")
    write({"d/README.md": CARD.format(files).replace("\n", "\r\n")})
    expect("d", ["one", "two"])
    write({"d/README.md": CARD.format(files + "- config_name: raw\n  data_files: raw/*\n")})
    expect_refusal("d", "2 configurations.*default, raw. Give the files or the folder")
    assert said("d/raw") == ["one", "two"]


def test_a_readme_is_text_beside_other_texts_and_never_stands_in_for_the_data():
    write({"a/README.md": "read me", "a/b.py": "b", "a/c.jsonl": table(".jsonl", ROWS)})
    expect("a", ["read me", "b", "one", "two"])
    write({"b/README.md": CARD.format(""), "b/train.txt": "text"})
    expect("b", ["text"])
    write({"c/README.md": "read me", "c/data.zip": b"PK\5\6" + bytes(18)})
    expect_refusal("c", "no text.*data.zip|data.zip is an archive")
    write({"e/README.md": "read me", "e/qa.csv": "q,a\nb,c"})
    expect_refusal("e", "qa.csv has no column")
    expect("e", ["read me", "q,a\nb,c"], whole_files=True)


@pytest.mark.parametrize("readme", ["# Tides", "---\nlicense: mit\n---\n"])
@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("train.pkl", pickle.dumps(ROWS), "no text.*train.pkl"),
        ("a.json", "version https://git-lfs.github.com/spec/v1\nsize 9\n", "git lfs pull"),
        ("a.pdf", "%PDF-1.4\n", "PDF"),
    ],
)
def test_data_that_cannot_be_read_leaves_no_count_of_its_card(readme, name, content, cause):
    write({"d/README.md": readme, f"d/{name}": content})
    for way in every_way("d"):
        with pytest.raises(sb.SplitbenchError, match=cause):
            way()


def test_a_readme_is_not_counted_for_data_that_git_ignores():
    write(
        {"d/README.md": "# Tides", "d/.gitignore": "/a.jsonl", "d/a.jsonl": table(".jsonl", ROWS)}
    )
    with pytest.raises(sb.SplitbenchError, match=r"no text.*leaves out \(1\): d/a\.jsonl"):
        read("d")


def test_a_card_leaves_out_scripts_and_no_documents():
    write({"d/README.md": CARD.format(""), "d/load.py": "pass"})
    expect_refusal("d", "no text.*load.py")
    write({"d/metadata.csv": "text\na", "d/docs/b.md": "b"})
    expect("d", ["a", "b"])
    write({"d/c.pdf": "%PDF-1.4\n"})
    expect_refusal("d", "c.pdf is a PDF")


def test_a_result_in_a_folder_is_left_out_with_a_note_unless_it_is_named():
    write({"d/a.txt": "a"})
    assert main(["count", "-t", "char", "d", "-o", "d/out.md"]) == 0
    assert said("d") == ["a"] and "left out (1): d/out.md" in read("d")[1]
    assert len(said([Path("d/a.txt"), Path("d/out.md")])) == 2


def test_json_lines_under_other_names():
    write(
        {"d/a.jl": '{"text": "a"}', "d/b.jsonl-00000-of-00002": '{"text": "b"}', "d/c.jl": "[1]'"}
    )
    expect("d", ["a", "b", "[1]'"])


def test_what_programs_leave_in_a_folder_is_not_its_data():
    write(
        {"d/a.csv": "text\na", "d/.ipynb_checkpoints/a-checkpoint.csv": "text\na", "d/b.txt": "b"}
    )
    write({"d/._a.csv": b"\0\5\x16\7\0\2\0\0Mac OS X", "d/~$a.xlsx": b"\3Kim \xe9"})
    write({"d/tool": b"\x7fELF\2\1\1" + bytes(99)})
    write({"d/long.py": f"'''{'A long docstring. ' * 999}'''"})
    py_compile.compile("d/long.py", "d/long.pyc")
    Path("d/long.py").unlink()
    expect("d", ["a", "b"])


def test_reasoning_is_said_once():
    chat = [{"role": "assistant", "content": "b", "reasoning_content": "a"}]
    assert [*read([chat])[0][0].texts()] == ["a", "b"]


def test_a_file_is_read_once_however_many_links_reach_it():
    write({"d/real/m.txt": "m", "d/z.txt": "z", "outside/o.txt": "o", "beside.txt": "no"})
    links = {"a.txt": "z.txt", "alias": "real", "loop": ".", "real/up": "..", "above": ".."}
    links |= {"out": "../outside", "out2": "../outside", "gone.txt": "nowhere", "self": "self"}
    for name, target in links.items():
        Path("d", name).symlink_to(target)
    Path("d/zz.txt").hardlink_to("d/z.txt")
    for sources in ("d", "d/*", "d/**", "d/**/*.txt", sorted(Path("d").iterdir())):
        assert said(sources) == ["m", "o", "z"]
        assert "d/gone.txt" in read(sources)[1]
    assert [one.file for one in read("d")[0]] == ["d/z.txt", "d/out/o.txt", "d/real/m.txt"]


@pytest.mark.parametrize(
    ("init", "then"),
    [
        ([], []),
        (["--object-format=sha256"], []),
        ([], ["update-index", "--index-version", "4"]),
        ([], ["update-index", "--skip-worktree", "kept.log"]),
        ([], ["update-index", "--split-index"]),
    ],
)
def test_a_file_that_git_tracks_is_read_whatever_it_ignores(init, then):
    def git(*arguments):
        return subprocess.check_output(["git", "-C", "r", *arguments], text=True)

    tracked = ["kept.log", f"out/{'long ' * 30}/é.txt", "out/z.txt"]
    names = [*tracked, "other.log", "out/other.txt", "a.txt", "secret.txt"]
    write({f"r/{name}": name for name in names} | {"r/.gitignore": "*.log\nout/\n.gitignore"})
    git("init", "-q", *init)
    write({"r/.git/info/exclude": "secret.txt"})
    git("add", "-f", *tracked)
    git(*then or ["status"])
    listed = sorted(git("ls-files", "-zco", "--exclude-standard").split("\0")[:-1])
    assert listed == sorted([*tracked, "a.txt"])
    in_a_page_too, *_ = every_way("r")
    assert said("r") == in_a_page_too() == listed


def test_a_survey_leaves_out_what_git_ignores(capsys):
    write({"r/a.py": "x = 1", "r/secrets.py": "KEY = 'hunter2'", "r/.gitignore": "secrets.py"})
    assert main(["survey", "-t", "char", "--corpus", "r", "--no-cache", "--format", "json"]) == 0
    assert json.loads(capsys.readouterr().out)["results"][0]["tokens"] == len("x = 1")
