"""The Compare view's handlers, driven as the page drives them."""

import csv
import html
import json
import random
import re
from contextlib import ExitStack
from unittest.mock import ANY

import pytest
import tokenizers

import splitbench as sb
from splitbench.cli.main import main
from splitbench.commands.compare.page import cutting
from tests.golden.cases import CASES, without_timings
from tests.sources.corpora.udhr_texts import translations
from tests.web.page import added, ask, progress_of
from tools import assets

PRETRAINED = ["gpt2", "bert", "t5"]
BOX = re.compile(r"<span.*?</span>", re.DOTALL)


@pytest.fixture(scope="module", autouse=True)
def loaded():
    with ExitStack() as stack:
        for key in PRETRAINED:
            stack.enter_context(added(key, assets.tokenizer_json(key)))
        yield


@pytest.fixture(autouse=True)
def fresh():
    yield
    ask("session.configure")
    ask("session.close_file")


def draw(keys, text, **options):
    return ask("compare.draw", keys=keys, text=text, **options)


def figures(keys, text, **options):
    return ask("compare.text.figures", keys=keys, text=text, **options)


def export(keys, text, form, **options):
    return ask("compare.text.export", keys=keys, text=text, form=form, **options)


def reference_count(key, text, special=False):
    reference = tokenizers.Tokenizer.from_file(str(assets.tokenizer_json(key)))
    return len(reference.encode(text, add_special_tokens=special).ids)


class Screen:
    """Applies edits as the page does."""

    def __init__(self, keys):
        self.keys, self.boxes, self.versions = keys, {}, {}

    def draw(self, text, **options):
        self.reply = draw(self.keys, text, versions=list(self.versions.items()), **options)
        self.counts = {}
        for row in self.reply["rows"]:
            key, edit = row["key"], row["edit"]
            if row["counted"]:
                self.counts[key] = int(re.search(r'data-count="(\d+)"', row["frame"])[1])
            while edit:
                old = self.boxes.get(key, [])
                kept = old[len(old) - edit["tail"] :]
                self.boxes[key] = old[: edit["head"]] + BOX.findall(edit["html"]) + kept
                self.versions[key] = edit["version"]
                edit = edit.get("next")
        return self

    def texts(self, key, keep=lambda box: True):
        return [html.unescape(re.sub("<.*?>", "", box)) for box in self.boxes[key] if keep(box)]


def drawn_afresh(keys, text, **options):
    draw([], "")
    return Screen(keys).draw(text, **options)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_goldens(case):
    keys, text = case.tokenizers, case.text
    assert Screen(keys).draw(text).counts == {k: v["tokens"] for k, v in case.figures.items()}
    assert export(keys, text, "text") == case.stripes
    assert without_timings(figures(keys, text, form="text")).startswith(case.table)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_typing_draws_what_a_fresh_start_draws(seed):
    rng = random.Random(seed)
    keys = [*PRETRAINED, "whitespace", "char", "naive-bpe", "toy-unigram"]
    ask("session.configure", training_text=sb.DEFAULT_CORPUS)
    texts = [translations()[code][:70] for code in rng.sample(["eng", "hin", "jpn", "arb"], 3)]
    text = "\n".join([*texts, "🇯🇵🇧🇷" * 12 + " " * 40 + "🦜" * 40 + "1234567890" * 5])
    typed = [*"ae \n\t.'्ि語\u0301\u200d\u200b🇯🦜", "", "", "<|endoftext|>", "[SEP]"]
    screen, seen = Screen(keys).draw(text), []
    for _ in range(40):
        at = rng.choice([0, len(text), *rng.choices(range(len(text)), k=6)])
        text = text[:at] + rng.choice(typed) + text[at + rng.choice([0, 0, 1, 9]) :]
        screen.draw(text, typing=True)
        seen.append((text, dict(screen.boxes), screen.counts))
    for text, boxes, counts in seen:
        expected = drawn_afresh(keys, text)
        assert (boxes, counts) == (expected.boxes, expected.counts)


def test_a_keystroke_places_and_sends_only_nearby_tokens(monkeypatch):
    text = translations()["eng"][:2000]
    screen = Screen([*PRETRAINED, "char", "naive-bpe", "toy-unigram"]).draw(text)
    placed, place = [], cutting._boxes
    monkeypatch.setattr(
        cutting, "_boxes", lambda tok, part: placed.append(part) or place(tok, part)
    )
    screen.draw(text[:1000] + "x" + text[1000:], typing=True)
    assert len(placed) == 6
    assert max(map(len, placed)) < 150
    assert max(len(BOX.findall(row["edit"]["html"])) for row in screen.reply["rows"]) < 12


def test_learning_waits_for_the_pause_and_then_is_exact():
    text = translations()["eng"][:900]
    screen = Screen(["naive-bpe"]).draw(text)
    text += " zqx zqx zqx zqx zqx zqx"
    assert screen.draw(text, typing=True).reply["provisional"]
    assert "".join(screen.texts("naive-bpe")) == text
    assert not screen.draw(text).reply["provisional"]
    assert screen.texts("naive-bpe") == sb.NaiveBpeTokenizer().encode(text)


def test_a_page_that_missed_a_reply_gets_whole_rows():
    screen = Screen(["char"]).draw("abc")
    draw(["char"], "abXc")
    assert screen.draw("abXcd").texts("char") == list("abXcd")


def test_new_settings_reach_stripes_and_figures():
    screen = Screen(["naive-bpe"]).draw("low low")
    assert screen.counts == {"naive-bpe": 3}
    figures(["naive-bpe"], "low low")
    ask("session.configure", num_merges=0)
    assert screen.draw("low low").counts == {"naive-bpe": 9}
    document = json.loads(figures(["naive-bpe"], "low low", form="json"))
    assert document["results"][0]["tokens"] == 9


@pytest.mark.parametrize("text", ["Hello there", ""])
def test_special_tokens_are_drawn_and_counted(text):
    screen = Screen(PRETRAINED).draw(text, show=["special"])
    assert screen.counts == {key: reference_count(key, text, True) for key in PRETRAINED}
    assert 'data-label="[CLS]"' in screen.boxes["bert"][0]
    assert 'data-label="[SEP]"' in screen.boxes["bert"][-1]


def test_exports_and_the_measured_comparison_have_special_tokens_and_ids(capsys):
    show, ids = ["special", "ids"], ["101", "7592", "102"]
    plain = export(["bert"], "hello", "text", show=show)
    assert "[special:[CLS] #101][hello #7592][special:[SEP] #102]" in plain
    picture = export(["bert"], "hello", "svg", show=show)
    assert re.findall(r'font-size="10".*?>\s*(\d+)<', picture) == ids
    assert main(["compare", "-t", "bert", "--special-tokens", "hello"]) == 0
    out = capsys.readouterr().out
    assert out.startswith(f"bert ({len(ids)} tokens)")
    assert re.search(rf"\nbert +{len(ids)} ", out.partition("tokenizer")[2])


def test_an_export_fades_what_is_cut_alike_or_says_that_it_cannot():
    question = {"keys": ["gpt2", "whitespace"], "text": "the isn't", "show": ["differences"]}
    picture = export(form="svg", **question)
    unfaded = re.findall(r"(?m)^<rect x.*>\s*(\S+)</text>$", html.unescape(picture))
    assert unfaded == ["isn", "'t", "isn't"]
    assert "does not mark the differences" in export(form="text", **question)


@pytest.mark.slow
@pytest.mark.parametrize("form", ["text", "svg", "html"])
def test_an_export_of_a_long_text_says_which_part_it_has(form):
    written = export(["char"], "x" * 20_001, form, position=4000)
    assert "characters 4,000 to 8,000 of 20,001" in written


def test_the_plain_table_has_every_figure_of_the_screen():
    question = {"keys": ["gpt2", "bert"], "text": "Hello " * 400, "price": 3, "context": 400}
    screen, plain = (figures(**question, form=form) for form in ("html", "text"))
    cells = re.findall(r"<td[^>]*>(.*?)</td>", screen)
    assert {"0.001203", "100.25%"} < set(cells)
    # Rates are written without commas, and a round trip that holds gets no remark.
    wanted = {html.unescape(cell).replace(",", "") for cell in cells} - {"none", "n/a"}
    assert [cell for cell in wanted if cell not in plain.replace(",", "")] == []


def test_ids_and_bytes_are_noted_on_their_own_line():
    boxes = Screen(["gpt2"]).draw("日\n", show=["ids", "bytes"]).boxes["gpt2"]
    assert 'data-note="33768 98 · e6 97|a5"' in boxes[0]
    assert boxes[1].index('data-note="198"') < boxes[1].index("\n")


def test_differences_ignore_which_side_a_space_is_on():
    screen = Screen(["gpt2", "whitespace"]).draw("the cat isn't here", show=["differences"])
    marked = {key: screen.texts(key, lambda box: "sb-faded" not in box) for key in screen.keys}
    assert marked == {"gpt2": [" isn", "'t"], "whitespace": ["isn't"]}


def test_inspecting_gives_details_and_the_same_text_in_other_rows():
    screen = Screen(["gpt2", "char"]).draw("🙂 the end")
    found = ask("compare.inspect", key="gpt2", index=1)
    assert all(fact in found["html"] for fact in (">262<", "Ġthe", "20 74 68 65"))
    lit = {key: screen.texts(key)[first:end] for key, first, end in found["ranges"]}
    assert lit == {"gpt2": [" the"], "char": ["t", "h", "e"]}
    assert ask("compare.inspect", key="gpt2", index=99) is None


def test_price_and_context():
    table = figures(["char"], "x" * 500, price=3, context=400, form="csv")
    (row,) = csv.DictReader(table.splitlines())
    assert (row["cost"], row["context_used"], row["fits_context"]) == ("0.0015", "1.25", "False")


@pytest.mark.slow
@pytest.mark.parametrize("copies", [1, 3])
def test_windows_cover_a_longer_text(copies):
    text = translations()["eng"] * copies
    screen, parts = Screen(["char"]), []
    for position in range(0, len(text), 4000):
        parts += screen.draw(text, position=position + 7).texts("char")
    assert "".join(parts) == text


def test_a_long_file_is_counted_on_request_as_the_command_reads_it():
    text = (translations()["eng"] + "\n" + translations()["hin"] + "\n") * 2
    opened = ask(
        "session.open_file", text.replace("\n", "\r\n").encode("utf-8-sig"), name="long.txt"
    )
    assert opened == {"characters": len(text), "text": None, "notes": [ANY]}
    screen = Screen(["gpt2", "naive-bpe"]).draw(None)
    assert (screen.counts, list(screen.boxes)) == ({}, ["gpt2"])
    for key in screen.keys:
        ask("compare.count", key=key, text=None)
    assert screen.draw(None).counts == {
        "gpt2": reference_count("gpt2", text),
        "naive-bpe": len(sb.NaiveBpeTokenizer().encode(text)),
    }


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"", "empty"), (b"caf\xe9", "0xe9 at position 3"), (bytes(2**24 + 1), "limit of 16 MiB")],
    ids=["empty", "latin-1", "too large"],
)
def test_bad_files_are_refused_by_name(data, cause):
    with pytest.raises(sb.SplitbenchError, match=f"notes.txt.*{cause}"):
        ask("session.open_file", data, name="notes.txt")


@pytest.mark.slow
@pytest.mark.parametrize("key", ["naive-bpe", "toy-unigram"])
def test_training_on_a_long_file_pauses_and_can_be_given_up(key, monkeypatch):
    text = " ".join(f"word{number}" for number in range(12_000))
    expected = len(sb.load(key).encode(text))
    # Training in one go is what would keep the page from cancelling.
    monkeypatch.setattr(type(sb.load(key)), "train", lambda *_: pytest.fail("in one go"))
    ask("session.open_file", text.encode(), name="long.txt")
    steps = progress_of("compare.count", key=key, text=None)
    assert next(steps) is None
    steps.close()
    assert not draw([key], None)["rows"][0]["counted"]
    ask("compare.count", key=key, text=None)
    assert f'data-count="{expected}"' in draw([key], None)["rows"][0]["frame"]
