"""A remedy reaches the caller as data, however the message that offers it was wrapped or sent."""

import base64
import json
import pickle
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest

import splitbench as sb
from splitbench.errors import Remedy
from splitbench.sources.texts.documents import Reading, document_at

LATIN_1 = "Grüße".encode("latin-1")
RANKS = b"".join(b"%b %d\n" % (base64.b64encode(bytes([byte])), byte) for byte in range(256))
FILES = {
    "latin.txt": LATIN_1,
    "wide.txt": "some text".encode("utf-16-le"),
    "mixed/good.txt": b"text",
    "mixed/latin.txt": LATIN_1,
    "header.csv": LATIN_1 + b",text\n1,2\n",
    "cell.csv": b"text\n" + LATIN_1,
    "labels.csv": b"id,label\n1,2\n",
    "rows.jsonl": b'{"text": "a"}\n{"text": "b"}\n',
    "number.jsonl": b'{"text": 1}\n',
    "rivals.jsonl": b'{"text": "a", "prompt": "a question", "completion": "an answer"}\n',
    "crlf/en.txt": b"one\r\ntwo\r\n",
    "long/en.txt": b"a line of text\n" * 9,
    "long/de.txt": b"eine Zeile Text\n" * 9,
    "tables/en.txt": b"text",
    "tables/de.csv": b"id,label\n1,2\n",
    "column.csv": b"text,language\na text of some length,en\n",
    "own.tiktoken": RANKS,
    "model/tiktoken.model": RANKS,
    "model/tokenizer_config.json": b'{"model_max_length": 8}',
    "coded/tiktoken.model": RANKS,
    "coded/tokenizer_config.json": b'{"auto_map": {"AutoTokenizer": ["own.Tokenizer", null]}}',
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SPLITBENCH_CACHE", str(tmp_path / "cache"))
    for name, content in FILES.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(content)


def count(sources, **options):
    return sb.count("char", sources, **options)


def survey(corpus, **options):
    return sb.run_survey("char", corpus, cache=False, **options)


def chat_without_template():
    sb.load("own.tiktoken", pattern="r50k").render_chat([{"role": "user", "content": "a"}])


def remedies_of(call):
    with pytest.raises(sb.SplitbenchError) as raised:
        call()
    return [remedy.name for remedy in raised.value.message.remedies]


@pytest.mark.parametrize(
    ("call", "remedies"),
    [
        (lambda: count("latin.txt"), "ENCODING"),
        (lambda: count("wide.txt"), "UTF16"),
        (lambda: count("mixed"), "ENCODING SKIP_FILES"),
        (lambda: count("latin.txt", skip_bad=True), "ENCODING"),
        (lambda: count("header.csv"), "ENCODING"),
        (lambda: count("cell.csv"), "ENCODING SKIP_BAD"),
        (lambda: count("labels.csv"), "COLUMN WHOLE_FILES"),
        (lambda: count("number.jsonl"), "COLUMN SKIP_BAD"),
        (lambda: count("rivals.jsonl"), "COLUMN SKIP_BAD"),
        (lambda: document_at("rows.jsonl", Reading(), None), "ROW"),
        (lambda: count("rows.jsonl", engine="native"), "ENGINE"),
        (lambda: survey("long", sample_mb=0), "SAMPLE_SIZE"),
        (lambda: survey("udhr", languages="Nowherish"), "LANGUAGE_NAMES"),
        (lambda: survey("no such corpus"), "OWN_TEXTS"),
        (lambda: survey({1: "text"}), "OWN_TEXTS"),
        (lambda: survey([1]), "OWN_TEXTS"),
        (lambda: sb.load("whitespac"), "TOKENIZER_NAMES"),
        (lambda: sb.load("./absent.json"), "TOKENIZER_NAMES"),
        (lambda: sb.load("own.tiktoken"), "PATTERN"),
        (lambda: sb.load("own.tiktoken", pattern="r5k"), "PATTERN"),
        (lambda: sb.load("./coded"), "PATTERN"),
        (chat_without_template, "CHAT_TEMPLATE"),
    ],
)
def test_an_error_carries_its_remedies(call, remedies):
    assert remedies_of(call) == remedies.split()


def test_an_error_from_another_process_carries_them_too():
    with ProcessPoolExecutor(1) as executor:
        remedies = remedies_of(lambda: count("mixed", executor=executor))
    assert remedies == ["ENCODING", "SKIP_FILES"]


@pytest.mark.parametrize(
    ("call", "remedy"),
    [
        (lambda: count("crlf"), Remedy.LINE_ENDS),
        (lambda: count("mixed", skip_bad=True), Remedy.ENCODING),
        (lambda: survey("crlf"), Remedy.LINE_ENDS),
        (lambda: survey("tables"), Remedy.COLUMN),
        (lambda: survey("long", sample_mb=2e-5), Remedy.SAMPLE_SIZE),
        (lambda: survey("long", sample_mb=2e-5, parallel=True), Remedy.SAMPLE_SIZE),
        (
            lambda: survey("column.csv", sample_mb=1e-5, language_column="language"),
            Remedy.SAMPLE_SIZE,
        ),
    ],
)
def test_a_note_carries_its_remedy(call, remedy):
    notes = call().warnings
    assert [one for note in notes for one in getattr(note, "remedies", ())] == [remedy]


def test_a_warning_carries_its_remedy_and_so_does_a_pickled_tokenizer():
    with pytest.warns(sb.TokenizerWarning) as caught:
        tokenizer = sb.load("./model")
    assert [one.message.message.remedies for one in caught] == [[Remedy.PATTERN]]
    assert pickle.loads(pickle.dumps(tokenizer)).warnings[0].remedies == [Remedy.PATTERN]


@pytest.mark.parametrize("sentence", [Remedy.ROW.value, Remedy.ENGINE.value])
def test_a_name_or_a_content_that_spells_a_remedy_is_none(sentence):
    Path(sentence).write_bytes(b"%PDF-1.7\n")
    Path("spelled.jsonl").write_text(json.dumps({sentence: 1}))
    for call, remedies in [
        (lambda: count(sentence), []),
        (lambda: count(sentence, skip_bad=True), []),
        (lambda: count("spelled.jsonl"), [Remedy.COLUMN, Remedy.WHOLE_FILES]),
    ]:
        with pytest.raises(sb.SplitbenchError) as raised:
            call()
        assert sentence in str(raised.value)
        assert raised.value.message.remedies == remedies
