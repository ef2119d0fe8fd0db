"""Where texts are cut, on model-written examples. A `|` stands where a chunk ends."""

import textwrap

import pytest

import splitbench as sb
from splitbench.engine.splitting import Splitter
from splitbench.sources.tokenizers.prepare import prepare
from tests.engine.splitting.references import pair


def by_characters(text, limit, **options):
    splitter = Splitter([(prepare(sb.CharTokenizer()), limit)], **options)
    return [chunk.text for chunk in splitter.split(text)]


@pytest.mark.parametrize(
    ("limit", "marked"),
    [
        # Sections, the shallowest first.
        (30, "# A\n\nOne.|\n\n# B\n\nTwo.\n\nThree more."),
        (30, "## A\nOne.|\n## B\nTwo.\n### C\nThree."),
        (30, "Aaa\n===\n\nOne.|\n\nBbb\n===\n\nTwo.\n\nThree."),
        (34, "One.\r\n\r\nTwo.|\r\n\r\n===\r\nBbb\r\n===\r\n\r\nThree.\r\n\r\nFour."),
        # No heading: a comment in a fence or of several lines, a hashtag, a rule in YAML.
        (30, "One.\n\n```sh\n\n# two\nls\n```|\n\nThree more."),
        (30, "a = 1\n\n# two\n# lines\nb = 2|\n\nc = 3333333"),
        (22, "One.\n\n#tag two.|\n\nThree more."),
        (16, "a: 1\nb: 2\n---|\nc: 3\nd: 4"),
        # A block of code stays whole if it fits, and a fence ends with one like it.
        (24, "One, two.|\n\n```\na = 1\n\nb = 2\n```"),
        (40, "````\n```\n# a\n````\n\nOne.|\n\n# B\n\nTwo.\n\nThree and four."),
        # A heading goes with what follows, unless that then has to be cut.
        (20, "# A\n\nOne is here.|\nTwo is there."),
        (24, "# A\n\n## B\n\nOne is here.|\n\nTwo is there."),
        (20, "# Title|\n\nOne is here, or not."),
        # Paragraphs, lines, and a line's indentation.
        (20, "One.|\n \t\nTwo.\nThree is here."),
        (22, "if a:\n    b = 1|\n|    c = 2. D = 3333"),
        (12, "One.|\u2028Two. Three."),
        # Sentences.
        (30, "It is late.| Dr. J. Hill is in e.g. Rome."),
        (24, 'He said "No."| Then he left for good'),
        (22, "It is 3.5 km.| so we walk all day"),
        (12, "今天很好。|我们去公园，然后吃饭。"),
        (12, "他说：“好！”|我们去公园，然后吃饭。"),
        (10, "真的吗?|我们去公园，吃饭"),
        (22, "यह घर है।| वह बहुत बड़ा और नया"),
        (20, "هل أنت هنا؟| نعم أنا هنا منذ"),
        (14, "ሰላም ነው።| እኔ ደህና ነኝ እና"),
        # Words, where there are spaces and where there are none.
        (12, "one two| 10\xa0000\xa0km"),
        (10, "我们去公园，|然后一起吃饭吧"),
        (12, "བཀྲ་ཤིས་བདེ་|ལེགས"),
        (10, "Ab 是一种很好用的|编程语言和工具吧啊"),
        # Graphemes, and what is inside one that can't fit.
        (5, "🇩🇪🇫🇷|🇯🇵🇮🇳"),
        (5, "e\u0301e\u0301|e\u0301"),
        (4, "abc|| \u0301d"),
        (3, "a|z\u0336\u0336|\u0336\u0336"),
    ],
)
def test_where_a_text_is_cut(limit, marked):
    parts = [part for part in marked.split("|") if part.strip()]
    keeps_blank = "|\n|" in marked or "||" in marked
    expected = parts if keeps_blank else [part.lstrip() for part in parts]
    assert by_characters(marked.replace("|", ""), limit) == expected


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\n    "])
def test_wrapped_prose_is_cut_between_sentences(line_end):
    sentences = [f"The tide {'slowly ' * (at % 5)}comes in, and goes out." for at in range(60)]
    lines = textwrap.wrap(" ".join(sentences), 72)
    chunks = by_characters(line_end.join(lines), 400)
    assert [chunk[-4:] for chunk in chunks] == ["out."] * len(chunks)
    assert " ".join(chunks).split() == " ".join(sentences).split()


def test_short_lines_and_lines_of_code_are_not_taken_for_wrapped_prose():
    assert by_characters("milk and tea. two\neggs and more", 22)[0] == "milk and tea. two"
    line = "total = price * count  # Tax comes later. See below"
    assert by_characters(f"{line}\nprint(total, count)", 60)[0] == line


def test_whitespace_at_either_end_is_kept_where_it_fits():
    assert by_characters("\n One two.\nThree four.\n\n", 14) == ["\n One two.", "Three four.\n\n"]
    assert by_characters("      word      ", 4) == ["word"]
    assert by_characters("  ", 4) == ["  "]
    assert by_characters(" " * 5, 4) == by_characters("", 4) == []


@pytest.mark.parametrize(
    ("text", "limit", "overlap", "expected"),
    [
        ("aa bb cc dd ee ff", 11, 5, ["aa bb cc dd", "cc dd ee ff"]),
        ("Aa bb cc. Dd ee ff. Gg hh.", 20, 13, ["Aa bb cc. Dd ee ff.", "Dd ee ff. Gg hh."]),
        ("一二三四五六七八", 5, 2, ["一二三四五", "四五六七八"]),
        ("aa bb cc dddddddd", 9, 3, ["aa bb cc", "dddddddd"]),
    ],
)
def test_an_overlap_starts_at_a_whole_unit_and_gives_way_to_a_word(text, limit, overlap, expected):
    assert by_characters(text, limit, overlap=overlap) == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_length": 2}, "a maximum length of 2 leaves no room.* special tokens take 2"),
        ({"max_length": 4, "prefix": "query: "}, "no room.* take 2 and the prefix takes 2"),
        ({"max_length": 10, "overlap": 8}, "an overlap of 8 leaves no room.* holds 8 tokens"),
        ({"max_length": 3}, r"'한' \(U\+D55C\) can't fit.* has 5 tokens.* length is 3"),
        ({"max_length": 0}, "max length must be a whole number from 1 up"),
        ({"max_length": "512"}, "max length must be a whole number or 'model'"),
        ({"max_length": 9, "overlap": 0.5}, "overlap must be a whole number"),
        ({"max_length": 9, "prefix": None}, "prefix must be one string"),
        ({"max_length": 9, "text": ["a"]}, "text must be one string"),
        ({"max_length": "model"}, "don't say how long"),
    ],
)
def test_what_cannot_be_done_is_said(options, message):
    with pytest.raises(sb.SplitbenchError, match=message):
        pair("bert").ours.split(**{"text": "a 한"} | options)


@pytest.mark.slow
def test_a_models_own_length_is_that_of_its_sentence_config():
    tok = sb.load("sentence-transformers/all-MiniLM-L6-v2")
    assert [chunk.tokens for chunk in tok.split("a " * 300, "model")] == [256, 48]
    assert tok.truncate("a " * 300, "model") == " ".join("a" * 254)
