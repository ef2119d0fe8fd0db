"""What is read, what is held out, and the figures on it."""

import gzip
import json
import random

import pyarrow
import pyarrow.parquet
import pytest

import splitbench as sb
from splitbench.commands.train import held_out
from tests.commands.train.corpora import END, drawn_charts, is_held, nasty, prose, reference


def tokenizer_file(result):
    return result.files()["tokenizer.json"]


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def test_each_point_is_what_the_tokenizer_of_that_size_makes_of_the_held_out_text():
    texts = {"eng_Latn": prose(1, 150), "odd": [*nasty(1, 150), f"to{END}be"]}
    options = {"held_out": 0.2, "special_tokens": END}
    rows = sb.train(texts, 700, **options).rows
    sizes = sorted({row.vocab_size for row in rows})
    assert len(sizes) == 7
    for size in sizes[1:]:
        cut = reference(sb.train(texts, size, **options))
        for row in (row for row in rows if row.vocab_size == size):
            held = {text for text in texts[row.language] if is_held(text, 0.2)}
            assert row.tokens == sum(len(cut.encode(text).ids) for text in held)
            assert row.bytes == len("".join(held).encode())
            assert row.bytes_per_token == row.bytes / row.tokens


def test_held_out_text_teaches_nothing_and_its_copies_go_with_it():
    texts = prose(1, 200)
    kept = [text for text in texts * 2 if not is_held(text, 0.3)]
    result = sb.train([*texts, *texts], 500, held_out=0.3)
    assert tokenizer_file(result) == tokenizer_file(sb.train(kept, 500, held_out=0))
    assert result.languages[0].held_out_documents == 200 - len(kept) // 2


def test_a_text_is_held_out_whatever_row_or_file_it_stands_in(tmp_path):
    texts = [f"{one}\n{other}\n" for one, other in zip(prose(1, 60), prose(2, 60), strict=True)]
    answers = [digit for digit in "123456789" if not is_held(digit, 0.3)]  # they have no pair
    kept = [text for text in texts if not is_held(text, 0.3)]
    expected = tokenizer_file(sb.train(kept, 400, held_out=0))
    rows = [{"q": text, "a": answer} for text in texts for answer in answers]
    chats = [[{"role": "user", "content": said} for said in row.values()] for row in rows]
    for given, options in ((rows, {"column": ["q", "a"]}), (chats, {})):
        result = sb.train(given, 400, held_out=0.3, **options)
        assert tokenizer_file(result) == expected
        assert result.languages[0].held_out_documents == len(texts) - len(kept)

    write(tmp_path, {f"en/{at}.txt": text for at, text in enumerate(texts)})
    write(tmp_path, {"en/all.jsonl": "\n".join(json.dumps({"text": text}) for text in texts)})
    (language,) = sb.train(tmp_path, 400, held_out=0.3).languages
    held = "".join(line for line in "".join(texts).splitlines(True) if is_held(line, 0.3))
    assert language.held_out_bytes == len(held)
    assert language.trained_bytes == 2 * (len("".join(texts)) - len(held))


def test_a_lone_file_is_held_out_by_the_line_and_one_of_many_whole(tmp_path):
    lines = [f"{line}\n" for line in prose(1, 300)]
    pairs = {f"many/{at}.txt": "".join(lines[at : at + 2]) for at in range(0, 300, 2)}
    write(tmp_path, {"one.txt": "".join(lines * 2), **pairs})
    for name, documents in (("one.txt", lines), ("many", pairs.values())):
        (language,) = sb.train(tmp_path / name, 300).languages
        held = "".join(text for text in documents if is_held(text, 0.05))
        copies = 1 + (name == "one.txt")
        assert language.held_out_bytes == len(held) > 0
        assert language.trained_bytes == copies * (len("".join(lines)) - len(held))


@pytest.mark.parametrize("indent", ["", " ", "\u3000"])
def test_no_copy_of_a_plain_file_s_held_out_line_is_learned_from(indent, tmp_path):
    lines = [f"{indent}{line}\n" for line in prose(1, 150)]
    lines += random.Random(0).sample(lines, len(lines))
    kept = [line for line in lines if not is_held(line, 0.2)]
    write(tmp_path, {"all.txt": "".join(lines), "kept.txt": "".join(kept)})
    result = sb.train(tmp_path / "all.txt", 500, held_out=0.2)
    assert tokenizer_file(result) == tokenizer_file(
        sb.train(tmp_path / "kept.txt", 500, held_out=0)
    )
    assert result.rows[0].bytes == len("".join({*lines} - {*kept}).encode())


def test_lines_do_not_depend_on_where_the_chunks_end():
    text = "".join(nasty(4, 200)) + "word " * 700 + "x" * 2500 + "\nend"
    whole, chance = [*held_out.lines([text])], random.Random(0)
    assert "".join(whole) == text and max(map(len, whole)) == held_out.LONGEST_LINE
    for _ in range(20):
        cuts = sorted(chance.choices(range(len(text)), k=chance.choice([3, 300])))
        chunks = map(text.__getitem__, map(slice, [0, *cuts], [*cuts, None]))
        assert [*held_out.lines(chunks)] == whole
    assert [*held_out.lines(["if a:\n  b\n\nc"])] == ["if a:\n  b\n\n", "c"]


def test_only_so_much_is_measured_whatever_the_order(monkeypatch):
    monkeypatch.setattr(held_out, "MEASURED_BYTES", 1000)
    one, other = (sb.train(prose(1)[::step], 300, held_out=0.5) for step in (1, -1))
    assert [row.tokens for row in one.rows] == [row.tokens for row in other.rows]
    assert 1000 <= one.rows[0].bytes < 1100


def test_a_language_with_nothing_held_out_is_named_and_has_no_figure():
    assert not is_held("Guten Tag", 0.05)
    result = sb.train({"en": prose(1), "chat": "Guten Tag"}, 300)
    assert (result.rows[0].language, result.rows[0].tokens) == ("chat", None)
    assert any("No document was held out of chat" in note for note in result.warnings)


def test_other_tokenizers_are_points_and_one_that_loses_text_is_not_drawn():
    texts = prose(1, 200, "ฉeta")
    result = sb.train(texts, 400, tokenizers=["gpt2", "bert"], held_out=0.2)
    gpt2, bert = (row for row in result.rows if not row.trained)
    held = [text for text in texts if is_held(text, 0.2)]
    assert gpt2.tokens == sum(map(len, sb.load("gpt2").encode_ids_batch(held)))
    ends = (sb.train(texts, gpt2.matched_at - less, held_out=0.2).rows[-1] for less in (0, 1))
    assert next(ends).tokens <= gpt2.tokens < next(ends).tokens
    assert bert.lossy and bert.matched_at is None and bert.bytes_per_token > gpt2.bytes_per_token
    (chart,) = drawn_charts(result)
    assert {record["tokenizer"] for record in chart["datasets"]["records"]} == {"trained", "gpt2"}
    assert "bert is not drawn" in chart["description"]
    assert f"{bert.bytes_per_token:.2f}" not in str(result)


@pytest.mark.parametrize(
    ("shares", "times"),
    [
        ({"hindi": "50%"}, {"hindi": 4}),
        ({"hindi": "20%", "de": 0.5}, {"hindi": 0.625, "de": 0.5}),
        ({"hindi": "60%", "de": "40%"}, {"hindi": 4.5, "de": 1, "en": 0}),
        ({"hindi": "0%"}, {"hindi": 0}),
    ],
)
def test_a_percentage_is_a_share_of_the_bytes_that_are_trained_on(shares, times):
    sizes = {"hi": 1000, "de": 3000, "en": 1000}
    texts = {key: " ".join(prose(at))[:size] for at, (key, size) in enumerate(sizes.items())}
    assert [len(text.encode()) for text in texts.values()] == [*sizes.values()]
    ours, plain = (sb.train(texts, 300, weights=one, held_out=0) for one in (shares, times))
    assert [m.left + m.right for m in ours.merges] == [m.left + m.right for m in plain.merges]
    assert ours.languages[0].share == pytest.approx(plain.languages[0].share)


def test_percentages_that_cannot_hold_are_refused(tmp_path):
    (tmp_path / "news").mkdir()
    (tmp_path / "news/hi.txt").write_text("low lower")
    with pytest.raises(sb.SplitbenchError, match="add up to 120%"):
        sb.train(tmp_path, 257, weights={"hi": "60%", "de": "60%"})
    with pytest.raises(sb.SplitbenchError, match="both have a percentage"):
        sb.train(tmp_path, 257, weights={"hi": "20%", "news": "20%"})


def test_languages_and_weights_go_by_the_paths(tmp_path):
    names = (
        "hi.txt",
        "de/a.txt",
        "news/x.txt",
        "news/old/y.txt",
        "part-1.txt",
        "part-2.txt",
        "a.py",
    )
    write(tmp_path / "ben", dict.fromkeys(names, "some text"))
    weights = {"hindi": 3, "news": 2, str(tmp_path / "ben/news/old"): 0.5, "de": 0, "python": 2}
    result = sb.train([*tmp_path.rglob("*.*")], 257, weights=weights, held_out=0)
    shares = {one.language: round(one.share * 10, 9) for one in result.languages}
    assert shares == {"hin_Deva": 3, "deu_Latn": 0, "news": 3, "part": 2, "python": 2}
    with pytest.raises(sb.SplitbenchError, match=r"'thai' has a weight, but .* hin_Deva"):
        sb.train(tmp_path, 257, weights={"thai": 2})


def test_tables_chats_and_a_column_of_languages_give_what_their_texts_give(tmp_path):
    texts = {"de": prose(1, 60), "hi": prose(2, 60, "कखगघ")}
    rows = [{"body": text, "meta": {"lang": key}} for key in texts for text in texts[key]]
    lines = "".join(f"{json.dumps(row)}\n" for row in rows) + '{"body": "no language"}\n{'
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(lines.encode()))
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), tmp_path / "a.parquet")
    chats = [row | {"body": [{"role": "user", "content": row["body"]}]} for row in rows]
    options = {"column": "body", "language_column": "meta.lang", "weights": {"hindi": 2}}
    expected = sb.train(texts, 300, weights={"hi": 2})
    for source in (tmp_path / "a.jsonl.gz", tmp_path / "a.parquet", chats):
        result = sb.train(source, 300, skip_bad=True, **options)
        assert (tokenizer_file(result), result.rows) == (tokenizer_file(expected), expected.rows)
    with pytest.raises(sb.SplitbenchError, match=r"Line 121 .* has no language"):
        sb.train(tmp_path / "a.jsonl.gz", 300, **options)


@pytest.mark.parametrize(
    ("texts", "size", "options", "message"),
    [
        ([], 300, {}, "no text in the input"),
        ({}, 300, {}, "no text in the input"),
        ({"de": ""}, 300, {}, "deu_Latn: There is no text"),
        (["a"], 300, {}, "can fill only the 256 tokens"),
        (["abc"], 300, {"weights": {"text": 0}}, "can fill only the 256 tokens"),
        (["abc"], 300, {}, "can fill a vocabulary of 258, not of 300"),
        (["abc"], 257, {"special_tokens": END}, "Choose a size of 258 or more"),
        (["abc"], 10**7, {}, "at most 1,000,000"),
        (["abc"], "300", {}, "whole number"),
        (["abc"], 257, {"held_out": 1}, "from 0 to under 1"),
        (["abc"], 257, {"weights": {"text": float("nan")}}, "a number from 0 up"),
        (["abc"], 258, {"special_tokens": "a"}, "can't be a special token"),
        (["abc"], 257, {"pattern": "gpt3"}, "There is no pattern 'gpt3'"),
        (["abc"], 257, {"pattern": "a*"}, "can match empty text"),
        (["abc"], 257, {"pattern": "(a|b"}, "pattern"),
    ],
)
def test_refusals(texts, size, options, message):
    with pytest.raises(sb.SplitbenchError, match=message):
        sb.train(texts, size, **options)


def test_a_special_token_that_decodes_to_other_text_is_warned_of():
    result = sb.train(prose(1), 300, special_tokens=["<|début|>", "<|日|>", END])
    decoded = reference(result).decode([297], skip_special_tokens=False)
    (note,) = (note for note in result.warnings if "decodes to" in note)
    assert decoded != "<|début|>" and f"'<|début|>' decodes to {decoded!r}" in note
