"""Model-written files of morphemes in each layout, and the language that they go to."""

import gzip
import json
from hashlib import sha256

import pandas
import pytest

from splitbench.errors import SplitbenchError
from splitbench.sources.texts.morphemes.matching import morphemes_for

WORDS = [("nan", "s"), ("un", "happi", "ness"), ("walk", "ed")]
SECOND_VERSION = (
    ",wordform,lemma,stem,preceding_part,following_part,unique\n"
    "0,unhappiness,happi,happi,un,ness,unique\n1,walked,walk,walk,,ed,unique\n"
    "2,nans,nan,nan,,s,unique\n"
)
LINES = "un|happi|ness\nwalk|ed\nnan|s\n"
LAYOUTS = {
    "v2.csv": SECOND_VERSION,
    "bars.txt": LINES,
    "bars.csv": LINES,
    "windows.txt": "\ufeff# Model-written\r\nun | happi | ness \r\n\r\nwalk+ed\r\nnan @@s",
    "spaces.tsv": "unhappiness\tun happi ness\nwalked\twalk ed\nnans\tnan s\n",
    "task.tsv": "unhappiness\tun @@happi @@ness\t010\nwalked\twalk @@ed\t100\nnans\tnan @@s\t100",
    "challenge.txt": "unhappiness un happi ness\nwalked walk ed\nnans nan s\n",
    "cells.csv": "unhappiness;un;happi;ness\nwalked;walk;ed;\nnans;nan;s;\n",
    "quoted.tsv": '"unhappiness"\t"un-happi-ness"\n"walked"\t"walk/ed"\n"nans"\t"Nan s"\n',
    "header.csv": 'Word, Morphemes\nunhappiness, un+happi+ness\nwalked, "walk,ed"\nnans, nan|s\n',
    "lists.jsonl": "\n".join(json.dumps({"word": "".join(one), "parts": one}) for one in WORDS),
}


@pytest.fixture
def read(tmp_path):
    def read(name, content, surveyed=("eng_Latn",), before=""):
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return morphemes_for(f"{before}{path}", surveyed, "utf-8")[0]

    return read


@pytest.mark.parametrize("name", LAYOUTS)
def test_every_layout_gives_the_same_words(read, name):
    found = read(name, LAYOUTS[name])["eng_Latn"]
    assert sorted(found.words) == WORDS
    assert found.sha256 == read("plain.txt", LINES)["eng_Latn"].sha256
    assert found.files[0]["sha256"] == sha256(LAYOUTS[name].encode()).hexdigest()
    assert "Left out" not in found.notes[0]


def test_workbooks_parquet_and_compressed_files_do_too(read, tmp_path):
    table = pandas.DataFrame(
        [("".join(one), " ".join(one)) for one in WORDS], None, ["word", "parts"]
    )
    table.to_excel(tmp_path / "a.xlsx")
    table.to_parquet(tmp_path / "a.parquet")
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(SECOND_VERSION.encode()))
    for name in ("a.xlsx", "a.parquet", "a.csv.gz"):
        assert sorted(read(name, (tmp_path / name).read_bytes())["eng_Latn"].words) == WORDS


def test_what_is_left_out_is_counted_and_said(read):
    first = (
        ",full_word,pt1,rest\n0,walked,walk,ed\n1,ran,run,ed\n2,went,go,ed\n3,go,go,\n4,a,b,c,d\n"
    )
    found = read("english_morph_data.csv", first)["eng_Latn"]
    assert found.words == [("walk", "ed")]
    assert found.notes[0].endswith(
        "Left out: 2 whose parts don't spell the word; 1 of one part; "
        "1 that can't be read as a row."
    )
    filtered = (
        "3,walked,walk,walk,,ed,repeated\n4,running,run,runn,,ing,unique\n5,1st,1,1,,st,unique\n"
    )
    found = read("english_data.csv", SECOND_VERSION + filtered)["eng_Latn"]
    assert sorted(found.words) == WORDS
    assert "Left out: 3 that MorphScore leaves out" in found.notes[0]


@pytest.mark.parametrize(
    "content",
    ["", "Plain prose is no list of words.\nNor is this, at all.\n", "id,text\n1,walked\n"],
)
def test_a_file_of_something_else_is_refused(read, content):
    with pytest.raises(SplitbenchError, match=r"has no word in parts.*un\|happi\|ness"):
        read("english.csv", content)


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("turkish_morph_data.csv", "tur_Latn"),
        ("upper_sorbian_data.csv", "hsb_Latn"),
        ("serbian_data.csv", "srp_Latn"),
        ("ces.word.dev.tsv", "ces_Latn"),
        ("morphemes-de.txt", "deu_Latn"),
        ("my_german_words.txt", "deu_Latn"),
        ("Turkish/words.txt", "tur_Latn"),
        ("legal.txt", "legal"),
    ],
)
def test_the_name_gives_the_language(read, name, key):
    surveyed = ["mya_Mymr", "srp_Cyrl", "eng_Latn", key]
    assert [*read(name, LINES, surveyed)] == [key]


def test_a_column_goes_before_the_name_and_the_user_before_both(read):
    table = "language,word,parts\ndeu_latn,sagte,sag te\npes_arab,کتابها,کتاب ها\n"
    surveyed = ["eng_Latn", "deu_Latn", "fas_Arab"]
    found = read("english.csv", table, surveyed)
    assert {key: one.words for key, one in found.items()} == {
        "deu_Latn": [("sag", "te")],
        "fas_Arab": [("کتاب", "ها")],
    }
    assert [*read("german.csv", table, surveyed, before="en=")] == ["eng_Latn"]
    assert [*read("a=b/german.txt", LINES, surveyed)] == ["deu_Latn"]


def test_a_file_that_names_no_language_needs_to_have_only_one_to_go_to(read):
    assert [*read("my_words.txt", LINES, ["python", "fin_Latn"])] == ["fin_Latn"]
    with pytest.raises(SplitbenchError, match="says which language"):
        read("my_words.txt", LINES, ["mya_Mymr", "fin_Latn"])
    with pytest.raises(SplitbenchError, match=r"not surveyed \(1\): German"):
        read("de.txt", LINES, ["fin_Latn"])
    with pytest.raises(SplitbenchError, match="Unknown language 'germn'"):
        read("de.txt", LINES, before="germn=")


def test_a_folder_gives_what_it_can_and_names_the_rest(tmp_path):
    names = {"en.txt": LINES, "eng.dev.txt": "re|do", "english.txt": LINES, "de.txt": "sag|te"}
    for name, content in (names | {"notes.txt": "Read me.", "README.md": "a|b"}).items():
        (tmp_path / name).write_text(content)
    found, notes = morphemes_for(tmp_path, ["eng_Latn"], "utf-8")
    assert sorted(found["eng_Latn"].words) == sorted([*WORDS, ("re", "do")])
    said = ("not surveyed (1): German", "twice, and used once", "notes.txt has no word in parts")
    assert all(words in note for words, note in zip(said, notes, strict=True))
