"""Counts equal those of transformers and tiktoken, and their figures those of numpy."""

import json
from datetime import date
from pathlib import Path

import numpy
import pytest

import splitbench as sb
from tests.commands.count.data import CHATS, TEXTS, in_every_format, json_lines, lengths
from tests.engine.work import peak_bytes
from tests.formats.split_patterns import PATTERNS
from tools import assets


def each(result, name):
    return [row.tokens for row in result.rows if row.tokenizer == name]


@pytest.fixture(scope="module")
def both():
    return [sb.load("gpt2"), sb.load("bert")]


@pytest.mark.slow
def test_every_format_gives_the_lengths_of_transformers(both):
    paths = in_every_format()
    sources = [*map(Path, paths[:-1])]
    for given in (*paths, iter(TEXTS), TEXTS):
        result = sb.count(both, given, by="document", workers=1)
        assert [each(result, name) for name in result.tokens] == [lengths("gpt2"), lengths("bert")]
        assert result.totals[0].bytes == len("".join(TEXTS).encode())
    alone = sb.count(both, sources, by="document", workers=1)
    assert alone.totals[0].documents == len(sources) * len(TEXTS)
    for workers in (2, 3):
        assert sb.count(both, sources, by="document", workers=workers).to_dict() == alone.to_dict()


@pytest.mark.slow
@pytest.mark.parametrize("engine", ["python", "native"])
@pytest.mark.parametrize("workers", [1, 2])
def test_rows_and_one_huge_text_give_the_counts_of_tiktoken(workers, engine):
    import tiktoken
    from tiktoken.load import load_tiktoken_bpe

    path, pattern = assets.rank_file("cl100k"), PATTERNS["cl100k"]
    ranks = load_tiktoken_bpe(str(path))
    theirs = tiktoken.Encoding("", pat_str=pattern, mergeable_ranks=ranks, special_tokens={})
    Path("huge.txt").write_text(huge := "".join(TEXTS), "utf-8")
    sources = [*map(Path, ["huge.txt", *in_every_format()[:6]])]
    result = sb.count(path, sources, by="document", workers=workers, engine=engine)
    expected = [len(theirs.encode_ordinary(text)) for text in (huge, *TEXTS * 6)]
    assert [row.tokens for row in result.rows] == expected


def test_the_figures(both):
    result = sb.count(both, TEXTS, max_length=60, price={"gpt2": 2.5}, budget=sum(lengths("bert")))
    for total in result.totals:
        known = numpy.array(lengths(total.tokenizer))
        ranked = numpy.percentile(known, [50, 95, 99, 100], method="inverted_cdf")
        assert [total.median, total.p95, total.p99, total.max] == [*ranked]
        whole = numpy.array(lengths(total.tokenizer, special_tokens=True))
        assert (total.mean, total.too_long) == (known.mean(), (whole > 60).sum())
        assert total.truncated == whole.sum() - whole.clip(max=60).sum()
        assert total.bytes_per_token == total.bytes / known.sum()
        longest = [one.place for one in result.longest if one.tokenizer == total.tokenizer]
        assert longest == [f"item {at + 1}" for at in numpy.argsort(-known, kind="stable")[:5]]
        bins = [one for one in result.histogram if one.tokenizer == total.tokenizer]
        inside = [((one.least <= known) & (known <= one.most)).sum() for one in bins]
        assert [one.documents for one in bins] == inside and sum(inside) == len(TEXTS)
    gpt2, bert = result.totals
    assert gpt2.cost == pytest.approx(sum(lengths("gpt2")) * 2.5e-6)
    assert gpt2.cost_per_1000 == pytest.approx(gpt2.mean * 2.5e-3) and bert.cost is None
    assert (gpt2.lossy, bert.lossy, result.failed) == (False, True, [gpt2])


@pytest.mark.parametrize("size", [1, 2, 19, 20, 21, 100, 101, 200])
def test_percentiles_and_bins_at_every_size(size):
    for power in (0, 1, 3):
        values = numpy.random.default_rng(size).integers(0, 50, size) ** power
        result = sb.count("char", ["a" * value for value in values], workers=1)
        (total,) = result.totals
        ranks = [-(-percent * size // 100) for percent in (50, 95, 99)]
        assert [total.median, total.p95, total.p99] == [sorted(values)[rank - 1] for rank in ranks]
        bins = result.histogram
        assert len(bins) <= 13 and sum(one.documents for one in bins) == size


@pytest.mark.slow
@pytest.mark.parametrize("special_tokens", [False, True])
@pytest.mark.parametrize("match_special", [False, True])
def test_special_tokens_in_short_texts_and_in_one_that_is_cut(both, special_tokens, match_special):
    huge, options = "".join(TEXTS), {"special_tokens": special_tokens}
    options["match_special"] = match_special
    Path("huge.txt").write_bytes(huge.replace("\n", "\r\n").encode("utf-8-sig"))
    sources = [Path("huge.txt"), Path(json_lines("a.jsonl", [{"text": text} for text in TEXTS]))]
    result = sb.count(both, sources, by="document", workers=1, **options)
    for name in result.tokens:
        assert each(result, name) == lengths(name, [huge, *TEXTS], **options)
    assert result.rows[0].bytes == len(huge.encode())
    assert [note for note in result.warnings if "were read as LF in huge.txt. " in note]


@pytest.mark.slow
@pytest.mark.parametrize("text", ["".join(TEXTS), "世界、0123" * 4000], ids=["seams", "none"])
def test_a_huge_text_takes_little_memory(both, text):
    Path("small.txt").write_text(text * 2, "utf-8")
    Path("large.txt").write_text(text * 12, "utf-8")
    assert sb.count(both[0], "large.txt").tokens == {"gpt2": lengths("gpt2", [text * 12])[0]}
    small, large = (peak_bytes(sb.count, both[0], name) for name in ("small.txt", "large.txt"))
    # The list of stretches grows, and here they are tiny. The text itself is never held.
    assert large - small < 10 * len(text.encode()) / 2


@pytest.mark.parametrize("repeats", [1, 2000])
def test_text_that_spells_a_special_token_is_noted_where_it_occurs(both, repeats):
    Path("a.txt").write_text("[SEP] to be " * repeats)
    sources = [Path("a.txt"), "plain", "a <|endoftext|>"]
    (note,) = sb.count(both, sources).warnings
    assert "ordinary text (2): a.txt, item 3 of the input." in note
    assert not sb.count(both, sources, match_special=True).warnings


def test_a_byte_deep_in_a_huge_text_is_named_where_it_stands(both):
    Path("huge.txt").write_bytes(b"to be or not\n" * 1000 + b"\xff to be")
    with pytest.raises(sb.SplitbenchError, match=r"position 13000 \(line 1001\)"):
        sb.count(both, "huge.txt")


@pytest.mark.slow
def test_chats_by_role():
    from transformers import AutoTokenizer

    theirs = AutoTokenizer.from_pretrained(assets.HUB_MODELS["smollm2"])
    rows = [{"messages": chat} for chat in CHATS]
    names = {"user": "human", "assistant": "gpt"}
    turns = [[{"from": names[m["role"]], "value": m["content"]} for m in chat] for chat in CHATS]
    Path("sharegpt.json").write_text(json.dumps([{"conversations": chat} for chat in turns]))
    expected = [len(theirs.apply_chat_template(chat)["input_ids"]) for chat in CHATS]
    for source, workers in ((CHATS, 1), ("sharegpt.json", 1), (json_lines("a.jsonl", rows), 2)):
        result = sb.count("smollm2", source, by="document", workers=workers)
        assert each(result, "smollm2") == expected
    (total,) = result.totals
    assert total.overhead + sum(total.roles.values()) == sum(expected)
    said = [chat[0]["content"].strip() for chat in CHATS]
    assert 0 <= total.roles["user"] - sum(lengths("smollm2", said, match_special=True)) < len(said)


def test_the_signature_has_the_day_that_a_template_printed(both):
    def signed(given, template="{{ strftime_now('%Y-%m-%d') }}", **options):
        result = sb.count(both[0], given, template=template, **options)
        return result.signature["options"]["chat"].get("date")

    assert date.today().isoformat() <= signed(CHATS[:1]) <= date.today().isoformat()
    assert signed(CHATS[:1], variables={"date": "2020-02-02"}) == "2020-02-02"
    assert signed(["No chat"]) is signed(CHATS[:1], "{{ 1 }}") is None


@pytest.mark.parametrize("written", ["", "{{ tools }}"])
def test_tools_that_a_template_leaves_out_are_noted(both, written):
    rows = [{"messages": CHATS[0][:1], "tools": tools} for tools in (None, [{"name": "f"}])]
    result = sb.count(both[0], rows, template=written + "{{ messages[0].content }}")
    noted = [note.partition("something out ")[2] for note in result.warnings]
    starts = [note.partition(" A model")[0] for note in noted]
    assert starts == ([] if written else ["(1): item 2 of the input. With gpt2: tools."])


def test_a_note_counts_each_chat_once_and_names_each_thing_once(small_parts):
    tools = [{"name": "f", "parameters": {"properties": {"city": {"type": "string"}}}}]
    rows = [{"messages": CHATS[0][:1], "tools": tools}] * 40
    name = json_lines("a.jsonl", [*rows, {"messages": CHATS[0][:2]}])
    template = "{{ messages[0].content }}"
    for workers in (1, 2):
        result = sb.count(["gpt2", "char"], name, template=template, workers=workers)
        [note] = [note for note in result.warnings if "something out" in note]
        assert "(41): lines 1, 2, 3 and 4 of a.jsonl and 37 more. With gpt2, char: tools, " in note
        assert note.count("a.jsonl") == note.count("gpt2") == 1


def test_a_role_that_a_template_leaves_out_is_named(both):
    template = "{% for m in messages if m.role == 'user' %}{{ m.content }}{% endfor %}"
    chats = [[{"role": role, "content": "Hello"}] for role in ("user", "Critic", "user")]
    result = sb.count(both[0], chats, template=template)
    assert each(result, "gpt2") == [2]
    assert result.totals[0].dropped == {"role 'Critic'": 1}
    (note,) = result.unmeasured
    assert note.endswith("(1): item 2 of the input. With gpt2: messages of role 'Critic'.")


@pytest.mark.slow
def test_a_chat_that_a_template_refuses(both):
    template = "{{ raise_exception('No.') if messages[1:] else messages[0].content }}"
    chats = [CHATS[0][:1], CHATS[1], CHATS[2][:1]]
    with pytest.raises(sb.SplitbenchError, match=r"gpt2: .*No\..* item 2 "):
        sb.count(both, chats, template=template)
    result = sb.count(both, chats, template=template, skip_bad=True)
    assert result.tokens["bert"] == sum(lengths("bert", TEXTS[0:3:2], match_special=True))
    assert "refuses them (1): item 2" in result.warnings[0]
    with pytest.raises(sb.SplitbenchError, match="Nothing in the input could be counted"):
        sb.count(both, chats[1:2], template=template, skip_bad=True)
    with pytest.raises(sb.SplitbenchError, match="gpt2: it has no chat template"):
        sb.count(both, [*chats, "A text"], skip_bad=True)
