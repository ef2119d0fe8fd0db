"""A native engine is used only where it gives the ids of `tokenizers` 0.23.3 on the same file."""

import json
import os
import random
import subprocess
import sys

import pytest
import tiktoken
import tokenizers

import splitbench as sb
from splitbench.cli.main import main
from splitbench.engine.regex import Pattern
from splitbench.engine.regex.portable import for_fancy_regex
from splitbench.formats.presets import PRESETS
from splitbench.sources.tokenizers.native.choice import with_engine
from splitbench.sources.tokenizers.native.library import installed_version
from splitbench.sources.tokenizers.native.with_tiktoken import Tiktoken
from splitbench.sources.tokenizers.prepare import prepare
from tests.engine.alphabet import ALPHABET
from tests.engine.inputs import short_cases
from tests.engine.parity import load_both, reference_ids
from tests.formats.packs import repacked
from tests.sources.native.cases import ADDED, PARTS, TRAPS, assert_same, bpe, only_in, split, texts
from tools import assets

VERSION = "splitbench.sources.tokenizers.native.library.installed_version"
TIKTOKEN = f"tiktoken {tiktoken.__version__}"


@pytest.fixture(autouse=True)
def no_gigatoken(monkeypatch):
    """It comes first, and has tests of its own."""
    monkeypatch.setitem(sys.modules, "gigatoken", None)


@pytest.fixture
def spy(monkeypatch):
    """The texts that tiktoken is given."""
    seen, encode = [], tiktoken.Encoding.encode_ordinary
    monkeypatch.setattr(
        tiktoken.Encoding, "encode_ordinary", lambda *call: seen.append(call[1]) or encode(*call)
    )
    return seen


@pytest.mark.parametrize("name", [name for name in TRAPS if name != "a repeat of a repeat"])
def test_tiktoken_is_given_only_what_it_does_alike(name, no_trial, spy):
    ours, reference = load_both(TRAPS[name])
    packed = repacked(ours)
    for tokenizer in (ours, packed):
        assert_same(only_in("tiktoken", tokenizer), reference, ["abc", *texts()])
    assert len(spy) > 1000


def test_random_merges_are_refused_or_give_the_same_ids(no_trial):
    rng, refused = random.Random(1), 0
    for _ in range(40):
        tokens, merges = [*"abc"], []
        for _ in range(12):
            merges.append(" ".join(pair := rng.choices(tokens[:8], k=2)))
            tokens.append("".join(pair))
        rng.shuffle(merges)
        ours, reference = load_both(bpe(merges, model={"ignore_merges": rng.random() < 0.5}))
        words = ["".join(rng.choices("abc", k=rng.randrange(1, 14))) for _ in range(60)]
        try:
            assert_same(only_in("tiktoken", ours), reference, tokens + words)
        except sb.SplitbenchError:
            refused += 1
    assert 0 < refused < 20


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (bpe(alphabet=ALPHABET[1:]), "each of the 256 bytes"),
        (bpe(["a b"], ["abc"], model={"ignore_merges": True}), "merge two tokens into 'abc'"),
        (bpe([], model={"end_of_word_suffix": "</w>"}), "end of a word"),
        (bpe(pre_tokenizer={"type": "Whitespace"}), "only byte-level BPE"),
        (bpe(pre_tokenizer=split("b")), "matches of a pattern"),
        (bpe(pre_tokenizer=split(r"\w+|\W", "Contiguous")), "matches of a pattern"),
        (bpe(pre_tokenizer=split(r"(?<=a)bc|[\s\S]")), "another way"),
        (TRAPS["a repeat of a repeat"], "another way"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_tiktoken_cannot_do_goes_to_the_next_engine(data, reason, no_trial):
    ours, reference = load_both(data)
    with pytest.raises(sb.SplitbenchError, match=reason):
        only_in("tiktoken", ours)
    assert with_engine(prepare(ours), "auto").describe()["engine"] == "python"
    native = with_engine(prepare(ours), "native")
    assert native.describe()["engine"] == f"tokenizers {tokenizers.__version__}"
    assert_same(native, reference, texts(50))


@pytest.mark.parametrize("source", sorted({preset.pattern for preset in PRESETS.values()}))
def test_a_rewritten_pattern_cuts_as_tiktoken_cuts_with_the_original(source):
    parts = [*PARTS[:-4], *"'sLT/.\r\t中ǅ", "'ll"]
    rng = random.Random(2)
    some = ["".join(rng.choices(parts, k=8)) for _ in range(400)]
    # With every stretch of the texts as a token, the tokens are the pieces.
    stretches = {t[i:j].encode() for t in some for j in range(len(t) + 1) for i in range(j)}
    ranks = {token: rank for rank, token in enumerate(stretches)}
    original, rewritten = (
        tiktoken.Encoding("", pat_str=pattern, mergeable_ranks=ranks, special_tokens={})
        for pattern in (source, for_fancy_regex(Pattern(source, "tiktoken")))
    )
    assert [*map(rewritten.encode_ordinary, some)] == [*map(original.encode_ordinary, some)]


def test_giant_pieces_and_panics_go_to_our_engine(no_trial, spy, monkeypatch):
    ours, reference = load_both(bpe())
    native = with_engine(prepare(ours), "native")
    assert native.count(" " * 1_100_000 + "abc") == 1_100_001
    assert native.count("abc" * 20_000) == 20_000
    assert spy == []

    def panic(*_):
        raise type("PanicException", (BaseException,), {})

    monkeypatch.setattr(tiktoken.Encoding, "encode_ordinary", panic)
    assert_same(with_engine(prepare(ours), "native"), reference, texts(9))


def test_a_library_that_fails_the_trial_is_refused_and_that_is_remembered(monkeypatch):
    ours = prepare(load_both(bpe())[0])
    with monkeypatch.context() as patch:
        patch.setattr(tiktoken.Encoding, "encode_ordinary", lambda _, text: [*text.encode()])
        assert with_engine(ours, "auto").engine == "python"
    with pytest.raises(sb.SplitbenchError, match="other ids in a trial"):
        only_in("tiktoken", ours)
    monkeypatch.setattr(VERSION, lambda _: "99")
    assert with_engine(ours, "auto").engine == "tiktoken 99"


def test_native_says_why_it_cannot_and_auto_goes_on(monkeypatch):
    ours = prepare(load_both(bpe())[0])
    assert with_engine(ours, "auto", text_bytes=10_000).engine == "python"
    monkeypatch.setitem(sys.modules, "tiktoken", None)
    monkeypatch.setattr(VERSION, lambda name: installed_version(name) and "0.15.2")
    assert with_engine(ours, "auto").engine == "python"
    with pytest.raises(sb.SplitbenchError, match=r"tiktoken: it is not installed.*0\.23 and 1\.0"):
        with_engine(ours, "native")
    with pytest.raises(sb.SplitbenchError, match="not a pretrained"):
        with_engine(prepare("char"), "native")
    with pytest.raises(sb.SplitbenchError, match="one of auto, python, native"):
        sb.run_survey("char", {"en": ["a"]}, engine="rust")


@pytest.mark.slow
def test_a_survey_has_the_same_rows_with_any_engine_and_names_it():
    corpus = {"de": ["Größere Fähren legen früher ab."], "en": ["So it is."]}
    python, native = (
        sb.run_survey(["gpt2", "bert"], corpus, engine=engine, workers=workers, cache=False)
        for engine, workers in (("auto", 1), ("native", 2))
    )
    assert python.rows == native.rows
    engines = [entry["engine"] for one in (python, native) for entry in one.signature["tokenizers"]]
    assert engines == ["python", "python", TIKTOKEN, f"tokenizers {tokenizers.__version__}"]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["roberta", "t5", "llama2"])
def test_real_vocabularies(name, no_trial):
    ours, reference = load_both(assets.tokenizer_json(name).read_bytes())
    library = "tiktoken" if name == "roberta" else "tokenizers"
    assert_same(only_in(library, ours), reference, short_cases() + texts())


WITH_1_0 = """
import json, sys
from splitbench.sources.tokenizers.native.choice import with_engine
from splitbench.sources.tokenizers.prepare import prepare
sys.modules["tiktoken"] = sys.modules["gigatoken"] = None
paths, texts = json.load(sys.stdin)
chosen = [with_engine(prepare(path), "auto") for path in paths]
print(json.dumps([[one.engine, [*map(one.codes, texts)]] for one in chosen]))
"""


@pytest.mark.slow
def test_tokenizers_1_0_is_used_only_where_it_reads_a_file_as_0_23_does(tmp_path):
    files = {
        bpe(added_tokens=ADDED, normalizer={"type": "NFKC"}): "tokenizers 1.0.0",
        assets.tokenizer_json("smollm2").read_bytes(): "tokenizers 1.0.0",
        assets.tokenizer_json("bert").read_bytes(): "python",
        bpe(["Ġ Ġ"], more=["  "]): "python",
    }
    paths = [str(tmp_path / f"{number}.json") for number in range(len(files))]
    for number, data in enumerate(files):
        (tmp_path / f"{number}.json").write_bytes(data)
    some = [*short_cases(), *texts(), "\u32ff"]  # NFKC takes it apart from Unicode 12.1 on
    path = os.pathsep.join([str(assets.tokenizers_v1()), *sys.path])
    answer = subprocess.check_output(
        [sys.executable, "-c", WITH_1_0],
        input=json.dumps([paths, some]).encode(),
        env=os.environ | {"PYTHONPATH": path},
    )
    for (data, engine), found in zip(files.items(), json.loads(answer), strict=True):
        reference = load_both(data)[1]
        assert found == [engine, [reference_ids(reference, text) for text in some]]


def test_count_gives_the_same_with_any_engine_and_names_it(tmp_path, capsys, no_trial, monkeypatch):
    some = [text for text in texts() if "\ud83d" not in text]
    (file := tmp_path / "tokenizer.json").write_bytes(data := TRAPS["added tokens"])
    (rows := tmp_path / "rows.jsonl").write_text(
        "\n".join(json.dumps({"text": text}) for text in some)
    )
    reference = load_both(data)[1]
    tokens = sum(len(reference_ids(reference, text, match_special=False)) for text in some)
    monkeypatch.setattr(Tiktoken, "worth_loading", 4)
    assert sb.count(file, some).signature["tokenizers"][0]["engine"] == "python"  # untried
    for engine, named in (("python", "python"), ("native", TIKTOKEN), ("auto", TIKTOKEN)):
        assert main(["count", str(rows), f"-t{file}", "--engine", engine, "--format=json"]) == 0
        result = json.loads(capsys.readouterr().out)
        assert result["results"][0]["tokens"] == tokens
        assert result["signature"]["tokenizers"][0]["engine"] == named
    for given, named in ((some, TIKTOKEN), (iter(["a"]), TIKTOKEN), (["a b"], "python")):
        assert sb.count(file, given).signature["tokenizers"][0]["engine"] == named
    assert main(["count", str(rows), "-t", "char", "--engine", "native"]) == 2
    assert "Use --engine auto or python." in capsys.readouterr().err
