"""The page lists every document that is over, and draws each with the limit where it falls."""

import csv
import gzip
import json
from contextlib import ExitStack
from html.parser import HTMLParser

import pytest

import splitbench as sb
from splitbench.cli.main import main
from tests.commands.count.data import TEXTS, json_lines, lengths, reference
from tests.commands.count.rows import EXCHANGES, assistant, user
from tests.commands.count.rows import reference as chat_reference
from tests.web.page import added, ask
from tools import assets


@pytest.fixture(scope="module", autouse=True)
def _tokenizers():
    with ExitStack() as stack:
        for name in ("gpt2", "bert"):
            stack.enter_context(added(name, assets.tokenizer_json(name)))
        yield


@pytest.fixture
def smollm2():
    with added("smollm2", assets.tokenizer_json("smollm2").parent):
        yield chat_reference("smollm2")


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def count(keys, *files, **options):
    listing = [(name, len(data), len(data)) for name, data in files]
    data = b"".join(data for _, data in files)
    ask("count.run", data, question="q", keys=keys, files=listing, **options)


def listed(tokenizer, limit):
    def page(number):
        return ask("count.over.page", question="q", tokenizer=tokenizer, limit=limit, number=number)

    return [row for number in range(page(1)["pages"]) for row in page(number + 1)["rows"]]


def opened(tokenizer, limit, position=0):
    which = {"tokenizer": tokenizer, "limit": limit, "position": position}
    return ask("count.row.inputs", question="q", **which)


class Drawn(HTMLParser):
    """The ids in some boxes, which are `kept` or `cut`, and the text of those that are trained."""

    def __init__(self, drawing):
        super().__init__()
        self.kept, self.cut, self.marks, self.text, self.trained = [], [], [], "", ""
        self._classes = []
        self.feed(drawing["boxes"])

    def handle_starttag(self, tag, attributes):
        if tag != "span":
            return
        attributes = dict(attributes)
        self._classes = attributes["class"].split()
        if "sb-limit" in self._classes:
            self.marks.append(attributes["aria-label"])
        for part in attributes.get("title", "").split(" · "):
            if part.startswith("id "):
                side = self.cut if "sb-cut-off" in self._classes else self.kept
                side += map(int, part.split()[1:])

    def handle_data(self, data):
        self.text += data
        self.trained += data if "sb-trained" in self._classes else ""


def ids(name, text, **options):
    return reference(name)(text, **{"split_special_tokens": True} | options)["input_ids"]


def test_every_document_that_is_over_is_listed_for_any_length_after_one_count():
    rows = lines({"text": text} for text in TEXTS * 6)
    assert len(rows) > 2**17  # several parts
    count(["gpt2", "bert"], ("a.jsonl", rows), ("b.txt", TEXTS[0].encode()), by="file")
    places = [f"line {number + 1} of a.jsonl" for number in range(6 * len(TEXTS))] + ["b.txt"]
    expected_lists = []
    for name in ("gpt2", "bert"):
        known = lengths(name, [*TEXTS * 6, TEXTS[0]], special_tokens=True)
        for limit in (3, 100):
            over = [pair for pair in zip(places, known, strict=True) if pair[1] > limit]
            over.sort(key=lambda pair: -pair[1])
            assert [(row["place"], row["length"]) for row in listed(name, limit)] == over
            expected_lists.append({"tokenizer": name, "limit": limit, "documents": len(over)})
    lists = ask("count.over.lists", question="q", max_length=[100, 10**6, 3])
    assert (lists["lists"], lists["onlyTexts"]) == (expected_lists, True)

    exported = ask("count.over.export", question="q", tokenizer="bert", limit=100)
    records = csv.DictReader(exported.splitlines())
    found = [(f"{row['place']} of {row['file']}", int(row["excess"]) + 100) for row in records]
    assert found == over


def test_a_page_beyond_the_ends_is_the_nearest():
    count(["gpt2"], ("a.jsonl", lines([{"text": "one two"}] * 25)))
    pages = (
        ask("count.over.page", question="q", tokenizer="gpt2", limit=1, number=number)
        for number in (-4, 99)
    )
    assert [(page["number"], len(page["rows"])) for page in pages] == [(1, 10), (3, 5)]


@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonl.gz", "a.csv", "a.json"])
def test_a_row_opens_as_itself_though_others_were_skipped(name):
    texts = [f"Row {number} says{' more' * (number % 90)}" for number in range(700)]
    rows = b"broken\n" + lines({"text": text} for text in texts)
    data = {
        "a.jsonl": rows,
        "a.jsonl.gz": gzip.compress(rows),
        "a.csv": "\n".join(["id,text", *(f'1,"{text}"' for text in texts)]).encode(),
        "a.json": json.dumps([{"text": text} for text in texts]).encode(),
    }
    count(["gpt2"], (name, data[name]), skip_bad=True)
    over = sorted(listed("gpt2", 91), key=lambda row: row["position"])
    shown = [Drawn(*opened("gpt2", 91, row["position"])).text for row in over]
    assert shown == [text for text in texts if len(ids("gpt2", text)) > 91]
    assert len(shown) > 5


def test_files_of_one_name_open_as_themselves():
    count(["gpt2"], ("a.txt", b"one two"), ("a.txt", b"three four five"))
    shown = [Drawn(*opened("gpt2", 1, row["position"])).text for row in listed("gpt2", 1)]
    assert shown == ["three four five", "one two"]


@pytest.mark.parametrize("match_special", [False, True])
@pytest.mark.parametrize(("name", "special"), [("gpt2", "<|endoftext|>"), ("bert", "[SEP]")])
def test_what_is_kept_is_what_the_reference_s_truncation_keeps(name, special, match_special):
    text = f"A <b>tide</b> {special} rises, and then it falls. " * 3
    count([name], ("a.txt", text.encode()), match_special=match_special)
    whole = ids(name, text, split_special_tokens=not match_special)
    (drawing,) = opened(name, 20)
    drawn = Drawn(drawing)
    options = {"truncation": True, "max_length": 20, "split_special_tokens": not match_special}
    assert drawn.kept == ids(name, text, **options)
    assert len(drawn.cut) == len(whole) - 20
    assert (drawn.marks, drawn.text) == (["cut off at 20"], text)
    assert drawing["summary"].startswith(f"{len(whole)} tokens")
    assert drawing["summary"].endswith(f"{len(whole) - 20} over the limit.")


@pytest.mark.parametrize("limit", [5, 900, 1100, 30_000])
def test_a_long_text_opens_at_the_limit_and_has_all_its_windows(limit):
    text = "".join(f"The tide of day {number} is high. " for number in range(6000))
    count(["gpt2"], ("a.txt", b"Before it"), ("b.txt", text.encode()), ("c.txt", b"After it"))
    (row,) = listed("gpt2", limit)
    whole = ids("gpt2", text)
    assert (row["place"], row["length"]) == ("b.txt", len(whole))
    (drawing,) = opened("gpt2", limit, row["position"])
    drawn = Drawn(drawing)
    assert len(drawn.kept) >= min(limit, 200) and len(drawn.cut) >= 200
    assert drawn.kept == whole[limit - len(drawn.kept) : limit]
    assert drawn.cut == whole[limit : limit + len(drawn.cut)]

    which = {"question": "q", "tokenizer": "gpt2", "limit": limit, "position": row["position"]}
    last = Drawn(ask("count.row.window", **which, index=0, start=len(text)))
    assert text.endswith(last.text) and last.cut and not (last.kept or last.marks)
    assert Drawn(*opened("gpt2", 1, 2)).text == "After it"


def test_columns_share_the_limit():
    row = {"a": "one two three", "b": "four five six", "c": "seven"}
    count(["gpt2"], ("a.jsonl", lines([row])), column="a,b,c")
    for limit, kept in ((4, [3, 1, 0]), (3, [3, 0, 0])):
        drawings = opened("gpt2", limit)
        assert [len(Drawn(one).kept) for one in drawings] == kept
        assert [len(Drawn(one).marks) for one in drawings] == [0, 1, 0]
    assert drawings[2]["title"] == "Text 3 of 3"


def test_a_completion_shows_what_is_trained():
    count(["gpt2"], ("a.jsonl", lines([{"prompt": "The tide is", "completion": " high today"}])))
    drawn = Drawn(*opened("gpt2", 4))
    assert (drawn.trained, drawn.cut) == (" high today", ids("gpt2", " today"))
    assert not ask("count.over.lists", question="q", max_length=[4])["onlyTexts"]


def test_special_tokens_that_alone_are_over():
    count(["bert"], ("a.txt", b""), ("b.txt", b"tide"))
    (drawing,) = opened("bert", 1)
    assert drawing["summary"] == "2 tokens with 2 special ones, 1 over the limit."
    assert Drawn(drawing).kept == ids("bert", "")


@pytest.mark.slow
def test_both_sides_of_a_preference_have_the_template_and_the_limit(smollm2):
    question, *answers = EXCHANGES[0]
    row = {"prompt": [user(question)], "chosen": [assistant(answers[0])]}
    count(["gpt2", "smollm2"], ("a.jsonl", lines([row | {"rejected": [assistant(answers[1])]}])))
    assert ask("count.over.lists", question="q", max_length=[45])["keys"] == ["smollm2"]
    drawings = opened("smollm2", 45)
    for drawing, answer in zip(drawings, answers, strict=True):
        whole = smollm2.apply_chat_template([user(question), assistant(answer)])["input_ids"]
        drawn = Drawn(drawing)
        assert (drawn.kept, drawn.cut) == (whole[:45], whole[45:])
        assert drawn.trained == f"{answer}<|im_end|>" and "sb-template" in drawing["boxes"]
    assert [one["title"] for one in drawings] == ["Chosen", "Rejected"]
    assert [len(Drawn(one).marks) for one in drawings] == [0, 1]


def test_a_count_that_python_no_longer_holds_is_refused_in_words():
    with pytest.raises(sb.SplitbenchError, match="Choose the files again"):
        ask("count.over.page", question="another", tokenizer="gpt2", limit=1, number=1)


def test_the_command_and_the_page_each_name_their_way_to_fit(capsys):
    name = json_lines("a.jsonl", [{"text": "one"}, {"text": "three"}])
    for limit, is_named in (("4", True), ("5", False)):
        assert main(["count", "-t", "char", name, "--max-length", limit]) == 0
        assert ("`splitbench fit` makes" in capsys.readouterr().out) == is_named
    file = sb.count("char", name, max_length=4).write("json")
    assert "Splitting, dropping or truncating makes" in ask("results.draw", file=file)["html"]
