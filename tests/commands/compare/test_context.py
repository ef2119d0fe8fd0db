"""A context size in `compare` and on its page: the figures, the mark and the chunks."""

import html
import json
import random
import re
from functools import cache

import pytest
import tokenizers

import splitbench as sb
from splitbench.cli.main import main
from tests.commands.compare.test_command import compare
from tests.commands.compare.test_page import BOX, Screen, drawn_afresh, export, figures
from tests.web.page import added, ask, progress_of
from tools.assets import tokenizer_json

__all__ = ["compare"]

KEYS = ["gpt2", "bert"]
PROSE = "It leaves at nine.  Größe, 日本語 and 🍓 cost more.\n\nمرحبا بالعالم! Unbelievable. "
TEMPLATE = "{% for m in messages %}<{{ m.role }}> {{ m.content }} {% endfor %}"
CHAT = {"messages": [{"role": "user", "content": "one two three"}], "chat_template": TEMPLATE}


@pytest.fixture(scope="module", autouse=True)
def loaded():
    with added("gpt2", tokenizer_json("gpt2")), added("bert", tokenizer_json("bert")):
        yield


@cache
def reference(key):
    return tokenizers.Tokenizer.from_file(str(tokenizer_json(key)))


def encoded(key, text, limit=10**9, *, special=True):
    reference(key).enable_truncation(limit)
    return reference(key).encode(text, add_special_tokens=special)


def first_lost(key, text, limit):
    kept = encoded(key, text, limit).special_tokens_mask.count(0)
    return encoded(key, text, special=False).offsets[kept][0]


def before_the_mark(markup):
    row = markup[markup.index('class="sb-tokens"') : markup.index('<span class="sb-limit"')]
    return html.unescape(re.sub("<.*?>", "", "".join(BOX.findall(row))))


@pytest.mark.parametrize("special", [False, True])
@pytest.mark.parametrize("words", [510, 511])
def test_the_special_tokens_take_up_context_whether_or_not_they_are_drawn(compare, words, special):
    text, show = "word " * words, ["special"] * special
    whole = len(encoded("bert", text))
    flags = ["-t", "bert", "--context", 512, *["--special-tokens"] * special, text]
    saved = (
        compare(*flags, "--format", "json"),
        figures(["bert"], text, context=512, show=show, form="json"),
    )
    for document in saved:
        [row] = json.loads(document)["results"]
        assert row["tokens"] == (whole if special else words)
        assert (row["input_tokens"], row["context_used"]) == (whole, whole / 512)
        assert (row["fits_context"], row["cut_off_tokens"]) == (whole <= 512, whole - 512)
    embed = {"keys": ["bert"], "text": text, "show": show, "context": 512}
    assert (
        f"{whole / 512:.2%}"
        in ask("compare.embeds.embed", view="table", teaching={}, **embed)["html"]
    )
    drawings = (
        compare(*flags),
        "".join(Screen(["bert"]).draw(text, context=512, show=show).boxes["bert"]),
        export(["bert"], text, "svg", context=512, show=show),
        ask("compare.embeds.embed", view="stripes", teaching={}, **embed)["html"],
        ask("compare.embeds.embed_file", view="stripes", form="html", **embed),
    )
    assert ["cut off at 512" in drawing for drawing in drawings] == [whole > 512] * 5


@pytest.mark.parametrize("key", KEYS)
def test_the_page_marks_every_limit_as_the_export_does(key):
    for limit in range(3, len(encoded(key, PROSE))):
        screen = Screen([key]).draw(PROSE, context=limit)
        exported = export([key], PROSE, "html", context=limit)
        drawn = 'class="sb-tokens"' + "".join(screen.boxes[key])
        assert before_the_mark(drawn) == before_the_mark(exported)
        [row] = screen.reply["rows"]
        assert f">{len(encoded(key, PROSE)) - limit} cut off<" in row["frame"]
        assert row["cutAt"] <= first_lost(key, PROSE, limit) <= row["cutAt"] + 1


@pytest.mark.parametrize("show", [[], ["differences", "special"]])
def test_typing_moves_the_mark_and_sends_only_a_few_boxes(show):
    rng, text, options = random.Random(0), PROSE * 20, {"context": 500, "show": show}
    screen = Screen(KEYS).draw(text, **options)
    for _ in range(15):
        at = rng.randrange(len(text))
        text = text[:at] + rng.choice(["", "a ", "🍓", "\n"]) + text[at + rng.randrange(3) :]
        typed = dict(screen.draw(text, typing=True, **options).boxes)
        assert json.dumps(screen.reply["rows"]).count("<span") < 100
        screen = drawn_afresh(KEYS, text, **options)
        assert typed == screen.boxes


@pytest.mark.parametrize("copies", [150, 400])
def test_a_long_text_says_where_its_cut_is_and_marks_that_window(copies):
    text, limit = PROSE * copies, 3000
    reports = [*progress_of("compare.count", key="bert", text=text, context=limit)]
    assert reports

    def drawn(position):
        screen = Screen(["bert"]).draw(text, context=limit, position=position)
        roles = [re.search(r'role="(\w+)"|$', box)[1] for box in screen.boxes["bert"]]
        return screen.reply["rows"][0]["cutAt"], [*dict.fromkeys(roles)]

    at = first_lost("bert", text, limit)
    assert drawn(0) == (at, [None])
    assert drawn(at) == (at, [None, "img", "deletion"])
    assert drawn(at + 4000) == (at, ["deletion"])


def test_a_long_text_waits_for_the_cut_of_a_new_context_size():
    text = PROSE * 300
    ask("compare.count", key="bert", text=text, context=100)
    waits = [not Screen(["bert"]).draw(text, context=size).counts for size in (100, 200, 10**6)]
    assert waits == [False, True, False]


def test_a_cut_outside_the_window_is_named(compare):
    out = compare("-t", "bert", "--context", "0.1k", "--window", 20, PROSE * 9)
    assert f"bert: it is cut off at character {first_lost('bert', PROSE * 9, 100)}." in out


def test_a_chat_gets_no_special_tokens_but_a_row_of_text_does(compare):
    prompt, chat = "<user> one two three ", json.dumps(CHAT)
    for given, text, special in (
        (chat, prompt, False),
        ('{"text": "a b c d e f"}', "a b c d e f", True),
    ):
        flags = "-t", "bert", "--chat", "-", "--context", 5
        [row] = json.loads(compare(*flags, "--format", "json", stdin=given.encode()))["results"]
        whole = len(encoded("bert", text, special=special))
        assert (row["input_tokens"], row["cut_off_tokens"]) == (whole, whole - 5)
        assert "chunks" not in row
        kept = text[: max(end for _, end in encoded("bert", text, 5, special=special).offsets)]
        assert before_the_mark(compare(*flags, "--format", "html", stdin=given.encode())) == kept
        question = {"keys": ["bert"], "chat": given, "context": 5}
        assert before_the_mark(ask("compare.chat.export", form="html", **question)) == kept
        assert ask("compare.chat.draw", **question)["rows"][0]["cutAt"] == len(kept) + 1


@pytest.mark.parametrize("key", KEYS)
def test_the_chunks_are_those_of_split_and_fit_by_the_reference(compare, key):
    text = PROSE * 12
    flags = "-t", key, "--context", 40, "--format", "json", text
    document = json.loads(compare(*flags, "--chunks"))
    chunks = document["chunks"][key]
    parts = [text[chunk["start"] : chunk["end"]] for chunk in chunks]
    assert parts == [chunk.text for chunk in sb.load(tokenizer_json(key)).split(text, 40)]
    tokens = [len(encoded(key, part)) for part in parts]
    assert [chunk["tokens"] for chunk in chunks] == tokens
    assert max(tokens) <= 40
    bare = json.loads(compare(*flags))
    assert "chunks" not in bare
    assert bare["results"][0]["chunks"] == len(chunks)

    question = {"key": key, "text": text, "context": 40}
    summary = {"count": len(chunks), "fewest": min(tokens), "most": max(tokens), "error": None}
    assert ask("compare.chunks.summary", **question) == summary
    listed = ask("compare.chunks.listed", **question, first=2, size=3)
    assert [chunk["head"] for chunk in listed] == parts[2:5]


def test_a_very_long_chunk_is_listed_by_its_ends():
    text = "".join(f"{number} " for number in range(4000))
    [chunk] = ask("compare.chunks.listed", key="char", text=text, context=9000, first=0, size=1)
    whole = text[: chunk["end"]]
    assert whole.startswith(chunk["head"])
    assert whole.endswith(chunk["tail"])
    assert 0 < chunk["omitted"] == len(whole) - len(chunk["head"] + chunk["tail"])


def test_a_tokenizer_that_can_make_no_chunks_spoils_no_other(compare):
    flags = "-t", "bert,gpt2,char", "--context", 2, "--chunks", "a 🍓 b"
    bert, gpt2, char = json.loads(compare(*flags, "--format", "json"))["results"]
    assert "leaves no room" in bert["no_chunks"]
    assert "U+1F353" in gpt2["no_chunks"]
    assert char["chunks"] == 3
    out = compare(*flags)
    assert out.count("<cut off at 2") == 3
    assert "No chunks for gpt2: the character" in out
    assert (
        ask("compare.chunks.summary", key="gpt2", text="a 🍓 b", context=2)["error"]
        == gpt2["no_chunks"]
    )


def test_a_saved_result_opens_with_its_chunks(compare, capsys):
    compare("-t", "char", "--context", 4, "--chunks", "-o", "saved.json", "abc defg")
    assert main(["report", "saved.json", "--format", "text"]) == 0
    assert re.search(r"1 +0 +3 +3\n +2 +4 +8 +4\n", capsys.readouterr().out)


def test_chunks_need_a_size_and_a_text(compare):
    assert "Give --context" in compare("--chunks", "x", status=2)
    assert "never split" in compare("--chunks", "--context", 5, "--chat", "-", status=2)
