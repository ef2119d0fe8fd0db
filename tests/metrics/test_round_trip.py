"""What survives a round trip, by hand and against the reference library's own decoding."""

import json
import unicodedata
from collections import Counter
from functools import cache
from types import SimpleNamespace

import pytest
import tokenizers
from pytest import approx

import splitbench as sb
from tests.document.drawn import Page, standings, stripes_html
from tests.own_tokenizers import Own, known_words
from tests.sources.corpora.samples import documents_in
from tests.sources.corpora.udhr_texts import udhr_corpus
from tests.web.page import added, ask
from tools.assets import tokenizer_json

CODE = "if a:\n    b\n"
loaded = cache(sb.load)


def coming_back(text, decoded):
    return sb.run_benchmark(Own("own", list, lambda tokens: decoded), text, iterations=1)[0]


def loss_in(row):
    return row.round_trip_loss, row.round_trip_lost, row.round_trip_changes


def kinds_drawn(tokenizer, text):
    """Of each box that has more than a space, which of these it is marked as."""
    marks = {"sb-shared", "sb-unknown", "sb-dropped", "sb-damaged"}
    boxes = Page(stripes_html([tokenizer], text)).boxes
    classes = (box.attributes.get("class", "").split() for box in boxes if box.text.strip())
    return [" ".join(marks.intersection(names)) for names in classes]


def trained(path, tokenizer, text, **options):
    tokenizer.train_from_iterator([text] * 3, show_progress=False, **options)
    tokenizer.save(str(path))
    return sb.load(path)


@pytest.fixture
def lacking_bytes(tmp_path):
    """A byte-level BPE that has the first byte of most Cyrillic letters, and few of the second."""
    tokenizer = tokenizers.Tokenizer(tokenizers.models.BPE())
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = tokenizers.decoders.ByteLevel()
    tokenizer.train_from_iterator(["ok я а"], tokenizers.trainers.BpeTrainer(show_progress=False))
    tokenizer.save(str(tmp_path / "few.json"))
    assert tokenizer.decode(tokenizer.encode("При").ids) == "\ufffd" * 3
    return sb.load(tmp_path / "few.json")


@pytest.mark.parametrize(
    ("text", "decoded", "expected"),
    [
        ("Ab ΟΣ", "ab ος", (0, "", "case")),
        ("é 한", "e\u0301 \u1112\u1161\u11ab", (0, "", "normalization")),
        ("e\u0301 ﬁ Ａ", "é fi A", (0, "", "normalization")),
        ("a,b\nc", "a , b c", (0, "", "spacing, line breaks in prose")),
        ("a\u200bb", "ab", (0, "", "invisible characters")),
        ("ab", "ba", (0, "", "other")),
        ("Café", "cafe", (1 / 5, "marks", "case")),
        ("मुझे", "मझ", (2 / 4, "marks", "")),
        ("né a", " a", (3 / 4, "characters", "")),
        ("a knu", "a [UNK]", (3 / 4, "characters", "")),
        ("[UNK] knu", "[UNK] [UNK]", (3 / 8, "characters", "")),
        (CODE, "if a : b", (6 / 11, "layout", "spacing")),
        (CODE, "if a:\n b\n", (3 / 11, "layout", "spacing")),
        (CODE, " " + CODE, (0, "", "spacing")),
    ],
)
def test_losses_and_changes_by_hand(text, decoded, expected):
    assert loss_in(coming_back(text, decoded)) == expected


@pytest.mark.slow
@pytest.mark.parametrize("name", ["gpt2", "bert", "mbert", "t5", "xlm-r"])
def test_a_surveys_loss_equals_what_the_reference_decodes(name):
    reference = tokenizers.Tokenizer.from_file(str(tokenizer_json(name)))
    corpora = {"udhr": udhr_corpus(), "code": "code"}

    def tally(text, is_code):
        folded = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
        counts = Counter(c for c in folded if c.isprintable() and c != " ")
        for line in text.split("\n")[1:] if is_code else ():
            counts += {"break": 1, "indent": len(line) - len(line.lstrip(" \t"))}
        return counts

    languages = "en,de,vi,hi,fa,ja,ko,am,python,yaml"
    for row in sb.run_survey(loaded(name), corpora.values(), languages, cache=False).rows:
        before, after = Counter(), Counter()
        for text in documents_in(corpora[row.corpus], row.language):
            ids = reference.encode(text, add_special_tokens=False).ids
            before += tally(text, row.corpus == "code")
            after += tally(reference.decode(ids, skip_special_tokens=True), row.corpus == "code")
        assert row.round_trip_loss == approx((before - after).total() / before.total()), row


def test_deleted_vowel_signs_lose_the_ranking_and_show_in_the_stripes(tmp_path):
    text = "मुझे हिंदी पसंद है"
    mine = trained(tmp_path / "hi.json", tokenizers.BertWordPieceTokenizer(), text)
    first, second = sb.run_survey([mine, loaded("gpt2")], {"hi": [text]}, cache=False).ranking
    assert (first.tokenizer, second.round_trip_lost, second.lost_rate) == ("gpt2", "marks", 0)
    assert second.relative_tokens < 1 and second.round_trip_loss == 5 / 15
    assert "loses 33% of the text" in stripes_html([mine], text)
    assert kinds_drawn(mine, text) == ["sb-damaged"] * 4


@pytest.mark.slow
@pytest.mark.parametrize("text", [CODE, "Naïve 🦜 knu", "Ａ ﬁne\nday"])
@pytest.mark.parametrize("name", ["bert", "xlm-r", "char", "own"])
def test_the_survey_the_table_and_the_stripes_have_one_measure(name, text):
    tokenizer = known_words("a:", "b") if name == "own" else loaded(name)
    (row,) = sb.run_survey(tokenizer, {"mine": [text]}, cache=False).rows
    (result,) = sb.run_benchmark(tokenizer, text, iterations=1)
    assert loss_in(result) == loss_in(row)
    ((_, remark),) = standings(stripes_html([tokenizer], text))
    assert remark == (f"loses {row.round_trip_loss:.0%} of the text" if row.round_trip_loss else "")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["bert", "xlm-r"])
def test_so_has_a_text_that_the_page_measures_in_parts(name):
    with added(name, tokenizer_json(name)):
        for line in (CODE, "Naïve 🦜 knu", "Ａ ﬁne\nday"):
            text = line * (1 + 20_000 // len(line))
            (whole,) = sb.run_benchmark(loaded(name), text, iterations=1)
            figures = ask("compare.text.figures", keys=[name], text=text, form="json")
            assert loss_in(SimpleNamespace(**json.loads(figures)["results"][0])) == loss_in(whole)


@pytest.mark.slow
def test_stripes_rank_keepers_then_losers_by_their_loss_then_teaching_tokenizers():
    names = ["whitespace", "t5", "bert", "gpt2"]
    html = stripes_html([*map(loaded, names)], "Naïve 日本語です")
    counts = [int(row["data-count"]) for row in Page(html).rows]
    assert counts[0] < counts[1] < counts[3]
    ranks, remarks = zip(*standings(html), strict=True)
    assert ranks == (4, 3, 2, 1)
    assert (remarks[0], remarks[3]) == ("for teaching", "fewest")


def test_stripes_mark_bytes_that_the_vocabulary_lacks(lacking_bytes, tmp_path):
    assert sb.render_stripe_row(lacking_bytes, "ok я При").cells.startswith("[ok][ я][ ][damaged:П")
    assert all(kinds_drawn(lacking_bytes, "При"))
    with added("few", tmp_path / "few.json"):
        (before,) = ask("compare.draw", keys=["few"], text="ok " * 20)["rows"]
        typed = {"versions": [("few", before["edit"]["version"])], "typing": True}
        (after,) = ask("compare.draw", keys=["few"], text="ok " * 20 + "П", **typed)["rows"]
    assert after["edit"]["head"] and 'class="sb-damaged"' in after["edit"]["html"]
    assert "loses 2% of the text" in after["frame"]


@pytest.mark.slow
def test_what_is_only_changed_is_not_marked():
    kinds = kinds_drawn(loaded("xlm-r"), "Ａ ﬁne cafe\u0301 ① 한\u1112\u1161")
    assert kinds and "sb-damaged" not in kinds


@pytest.mark.parametrize("at", [0, 255, 256, 70_000])
def test_the_first_difference_is_found_in_any_block(at):
    assert coming_back("a" * at + "bc", "a" * at + "B").first_difference == (at, "bc", "B")
    assert coming_back("a" * at + "b", "a" * at).first_difference == (at, "b", "")


@pytest.mark.parametrize("form", ["text", "markdown", "html", "notebook"])
def test_tables_say_where_a_round_trip_fails_and_time_only_a_long_text(form):
    def written(text):
        results = sb.run_benchmark(loaded("bert"), text, iterations=1)
        shown = results._repr_html_() if form == "notebook" else results.write(form)
        return shown.replace(",", ""), f"{results[0].encode.chars_per_second:.0f}"

    short, rate = written("a café")
    assert "at character 5" in short and "(U+00E9) came back as" in short and rate not in short
    long, rate = written("to be" * 2000)
    assert rate in long


def test_json_keeps_the_rates_and_has_the_first_difference():
    document = sb.run_benchmark(loaded("bert"), "a B").to_dict()
    (row,) = document["results"]
    assert (row["first_difference"], row["went_in"], row["came_back"]) == (2, "B", "b")
    assert row["encode_chars_per_second"] > 0
