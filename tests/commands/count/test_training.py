"""Trained tokens equal the masks of `transformers` and TRL, whole and after truncation."""

import csv
import io
import json
from itertools import pairwise
from pathlib import Path

import pytest

import splitbench as sb
from splitbench.cli.main import main
from tests.commands.count.data import TEXTS, json_lines, reference, trl
from tests.commands.count.rows import assistant, user
from tests.engine.work import peak_bytes
from tools import assets

pytestmark = pytest.mark.filterwarnings("ignore::splitbench.errors.TokenizerWarning")
TEMPLATE = (
    "{% for m in messages %}{{ m.role }}:\n{% if m.role == 'assistant' %}"
    "{% generation %}{{ m.content }}<|endoftext|>{% endgeneration %}"
    "{% else %}{{ m.content }}<|endoftext|>{% endif %}{% endfor %}"
    "{% if add_generation_prompt %}assistant:\n{% endif %}"
)
SAID = [text.replace("<|endoftext|>", "") for text in TEXTS]
CHATS = [
    [(user, assistant)[turn % 2](SAID[at + turn]) for turn in range(turns)]
    for at, turns in enumerate([2, 4, 2, 3, 6, 2, 1, 2, 5] * 9)
]
LENGTHS = [1, 8, 40, 90, 300, 5000]
HI, HELLO, WHY, SO = user("Hi"), assistant("Hello there"), user("Why?"), assistant("So it goes.")


@pytest.fixture(scope="module")
def gpt2():
    return sb.load("gpt2")


def mask_of(chat, tokenizer=None, template=TEMPLATE):
    return (tokenizer or reference("gpt2")).apply_chat_template(
        chat, chat_template=template, return_assistant_tokens_mask=True
    )["assistant_masks"]


def assert_figures(result, masks):
    """`masks` has those of each row's sequences."""

    def kept(length):
        return [sum(sum(mask[:length]) for mask in row) for row in masks]

    (total,), whole = result.totals, kept(None)
    assert (total.trained_tokens, total.untrained_documents) == (sum(whole), whole.count(0))
    flagged = {None: [at for at, tokens in enumerate(whole, 1) if not tokens]}
    for limit in result.limits:
        length, left = limit.max_length, kept(limit.max_length)
        assert limit.too_long == sum(max(map(len, row)) > length for row in masks)
        assert limit.truncated == sum(len(mask[length:]) for row in masks for mask in row)
        assert limit.trained_truncated == sum(whole) - sum(left)
        assert limit.untrained_documents == left.count(0)
        flagged[length] = [at + 1 for at, tokens in enumerate(left) if whole[at] and not tokens]
    assert {
        one.max_length: (one.documents, [int(place.split()[1]) for place in one.first])
        for one in result.flagged
    } == {length: (len(rows), rows[:3]) for length, rows in flagged.items() if rows}


@pytest.mark.parametrize("workers", [1, 2])
def test_trained_tokens_at_every_length(gpt2, workers):
    name = json_lines("a.jsonl", [{"messages": chat} for chat in CHATS])
    options = {"template": TEMPLATE, "workers": workers, "by": "document"}
    result, masks = sb.count(gpt2, name, max_length=LENGTHS, **options), [*map(mask_of, CHATS)]
    assert_figures(result, [[mask] for mask in masks])
    assert [(row.trained_tokens, row.trained_from) for row in result.rows] == [
        (sum(mask), mask.index(1) if any(mask) else None) for mask in masks
    ]
    assert "bytes_per_token" not in result.to_dict()["totals"][0]


@pytest.mark.slow
def test_a_model_s_own_template_with_no_generation_blocks():
    marked = (assets.trl() / "chat_templates/smollm2_training.jinja").read_text("utf-8")
    theirs = reference("smollm2")
    masks = [mask_of(chat, theirs, marked) for chat in CHATS]
    after_a_turn = theirs.convert_tokens_to_ids(["<|im_end|>", "Ċ"])
    for chat, mask in zip(CHATS, masks, strict=True):  # TRL also trains the break after a turn.
        ids = theirs.apply_chat_template(chat, chat_template=marked)["input_ids"]
        for at in range(1, len(ids)):
            if ids[at - 1 : at + 1] == after_a_turn:
                mask[at] = 0
    assert_figures(sb.count("smollm2", CHATS, max_length=LENGTHS), [[mask] for mask in masks])


def test_each_file_has_its_own_figures_in_json_and_csv(gpt2):
    halves = {"a.jsonl": CHATS[:30], "b.jsonl": CHATS[30:]}
    files = [Path(json_lines(n, [{"messages": c} for c in chats])) for n, chats in halves.items()]
    result = sb.count(gpt2, files, template=TEMPLATE, by="file", max_length=[40, 90])
    cells = csv.DictReader(io.StringIO(result.write("csv")))
    for row, written, chats in zip(result.to_rows(), cells, halves.values(), strict=True):
        masks = [*map(mask_of, chats)]
        known = {"trained_tokens": sum(map(sum, masks))}
        for length in (40, 90):
            known[f"at_{length}_too_long"] = sum(len(mask) > length for mask in masks)
            known[f"at_{length}_trained_truncated"] = sum(sum(m[length:]) for m in masks)
            known[f"at_{length}_untrained_documents"] = sum(not any(m[:length]) for m in masks)
        assert {key: row[key] for key in known} == {k: int(written[k]) for k in known} == known
    reopened = type(result).from_dict(json.loads(result.write("json")))
    assert reopened.write("markdown") == result.write("markdown")
    assert reopened.to_dict() == result.to_dict()


def answer_mask(prompt, answer):
    """As TRL joins the two: the completion's part of the assistant's mask."""
    before = len(mask_of(prompt))
    return [0] * before + mask_of(prompt + answer)[before:]


PROMPT, NO = [HI, HELLO, WHY], assistant("No")


@pytest.mark.parametrize(
    ("row", "column", "answers"),
    [
        ({"prompt": PROMPT, "completion": [SO]}, None, [[SO]]),
        ({"prompt": PROMPT, "completion": SO["content"]}, None, [[SO]]),
        ({"prompt": PROMPT, "completion": [*PROMPT, SO]}, None, [[SO]]),
        ({"prompt": PROMPT, "completion": [SO, HI, NO]}, None, [[SO, HI, NO]]),
        ({"messages": PROMPT, "completion": [SO]}, None, [[SO]]),
        ({"q": PROMPT, "a": [SO]}, "q,a", [[SO]]),
        ({"messages": [HI, HELLO | {"weight": 0}, WHY, SO]}, None, [[SO]]),
        ({"prompt": PROMPT, "chosen": [SO], "rejected": [NO]}, None, [[SO], [NO]]),
        ({"chosen": [*PROMPT, SO], "rejected": [*PROMPT, NO]}, None, [[SO], [NO]]),
        ({"chosen": [*PROMPT, SO], "rejected": [*PROMPT, SO]}, None, [[SO], [SO]]),
        ({"prompt": "Hi", "chosen": [*PROMPT, SO], "rejected": [*PROMPT, NO]}, None, [[SO], [NO]]),
        ({"prompt": PROMPT, "chosen": [SO, HI, NO], "rejected": [SO]}, None, [[SO, HI, NO], [SO]]),
    ],
)
def test_an_assistant_s_turn_in_the_prompt_is_not_trained(gpt2, row, column, answers):
    result = sb.count(gpt2, [row], column=column, template=TEMPLATE, max_length=range(1, 50))
    assert_figures(result, [[answer_mask(PROMPT, answer) for answer in answers]])


def completion_mask(name, prompt, completion, **options):
    """As TRL's trainer makes it for two strings."""
    alone, joined = reference(name)([prompt, prompt + completion], **options)["input_ids"]
    shared = trl().common_prefix_length(alone, joined)
    return [0] * shared + [1] * (len(joined) - shared)


@pytest.mark.parametrize("match_special", [False, True])
@pytest.mark.parametrize("name", ["gpt2", "bert"])
def test_a_completion_that_is_a_string(name, match_special):
    pairs = [("Straw", "berry"), ("The sky is ", "blue"), ("", "all"), ("none", "")]
    pairs += [("Stop.", "<|endoftext|>[SEP]"), *zip(TEXTS[:30], TEXTS[30:], strict=False)]
    pairs += [("So it goes on. " * 9 + prompt, completion) for prompt, completion in pairs]
    rows = [{"prompt": prompt, "completion": completion} for prompt, completion in pairs]
    options = {"special_tokens": True, "match_special": match_special, "max_length": LENGTHS}
    masks = [completion_mask(name, *one, split_special_tokens=not match_special) for one in pairs]
    assert_figures(sb.count(name, rows, **options), [[mask] for mask in masks])


def test_two_strings_share_their_prompt_as_in_trl(gpt2):
    sides = [("Q: Sky? A: blue", "Q: Sky? A: green"), ("a b c", "a b c"), ("one", "two words")]
    rows = [{"chosen": chosen, "rejected": rejected} for chosen, rejected in sides]
    masks = [
        [completion_mask("gpt2", row["prompt"], row[key]) for key in ("chosen", "rejected")]
        for row in map(trl().extract_prompt, rows)
    ]
    assert_figures(sb.count(gpt2, rows, max_length=range(1, 9)), masks)


def test_an_instruction_as_joined_text_is_trained_on_its_output(gpt2):
    rows = [{"instruction": "Add", "input": "1 2", "output": one} for one in ("It is 3.", "")]
    masks = [completion_mask("gpt2", "Add\n1 2\n", "It is 3."), [0] * 4]
    assert_figures(sb.count(gpt2, rows, max_length=[5, 6]), [[mask] for mask in masks])


def test_plain_texts_have_no_trained_figures(gpt2):
    saved = sb.count(gpt2, TEXTS, max_length=[8, 90], by="document")
    assert "trained" not in saved.write("json") + saved.write("text")


def test_a_row_whose_mask_cannot_be_told_is_not_counted_as_untrained(gpt2):
    rows = [{"a": [HI, HELLO], "b": None}, {"a": [HI, HELLO], "b": "and a note"}]
    result = sb.count(gpt2, rows, column="a,b", template=TEMPLATE, by="document", max_length=500)
    (total,), known = result.totals, sum(mask_of([HI, HELLO]))
    assert (total.trained_tokens, total.no_mask_documents) == (known, 1)
    assert total.untrained_documents == result.limits[0].untrained_documents == 0
    assert [row["trained_tokens"] for row in result.to_rows()] == [known, None]
    assert f"at least {known} " in str(result)
    assert "can't be told in 1 document (item 2 of the input)" in result.write("text")


@pytest.mark.slow
def test_with_no_mask_at_all_the_figures_are_null(gpt2):
    result = sb.count("gpt-4", CHATS, max_length=8)
    (total,), (limit,) = (result.to_dict()[key] for key in ("totals", "limits"))
    assert total["trained_tokens"] is total["untrained_documents"] is None
    assert limit["trained_truncated"] is total["at_8_untrained_documents"] is None
    assert total["no_mask_documents"] == len(CHATS) and "OpenAI" in total["no_mask"]
    assert "trained" not in str(result) and total["no_mask"] in result.write("text")


def test_memory_does_not_grow_with_the_rows():
    def count(rows):
        given = ({"prompt": "a" * (at % 50), "completion": "b" * (at % 3)} for at in range(rows))
        sb.count("char", given, workers=1, max_length=[8, 30], batch_size=4)

    count(10)
    # Python's own spare objects add up to some 150 kB. A row's place alone would take 70 bytes.
    assert peak_bytes(count, 13_000) - peak_bytes(count, 1000) < 12_000 * 24


def spelled(result):
    return {
        (one.tokenizer, one.token): (one.documents, [place.split()[1] for place in one.first])
        for one in result.flagged
        if one.kind == "control-token"
    }


def test_rows_that_spell_a_control_token_of_each_model():
    call = {"function": {"name": "f", "arguments": {"text": "a [SEP] b"}}}
    chats = [
        [HI, HELLO],
        [user("<|endoftext|> and <|endoftext|>"), assistant("[SEP]")],
        [HI, HELLO | {"reasoning_content": "<|endoftext|>"}],
        [HI, assistant("") | {"tool_calls": [call]}],
        [user([{"type": "text", "text": "[CLS] <|im_end|> [SEP"}]), HELLO],
    ]
    result = sb.count(["gpt2", "bert"], chats, template=TEMPLATE, by="document")
    assert spelled(result) == {
        ("gpt2", "<|endoftext|>"): (2, ["2", "3"]),
        ("bert", "[SEP]"): (2, ["2", "4"]),
        ("bert", "[CLS]"): (1, ["5"]),
    }
    assert [total.control_token_documents for total in result.totals] == [2, 3]
    assert [row.control_tokens for row in result.rows[2:4]] == ["<|endoftext|>", "[SEP]"]


@pytest.mark.parametrize("special", [False, True])
def test_tags_of_reasoning_and_calls_are_meant_but_a_turn_s_mark_never_is(special):
    from tokenizers import AddedToken, Tokenizer

    tokenizer = Tokenizer.from_file(str(assets.tokenizer_json("gpt2")))
    tokenizer.add_tokens([AddedToken(tag, special=special) for tag in ("<think>", "<tool_call>")])
    tokenizer.add_tokens(["<｜User｜>", "<table>", "\n\n"])
    tokenizer.save("tokenizer.json")
    chats = [
        [user("A <table>\n\n"), assistant("<think>Hm</think><tool_call>")],
        [HI, assistant("Hello<｜User｜>")],
        [user("<think>"), HELLO],
    ]
    result = sb.count("own=tokenizer.json", chats, template="<｜User｜><think>\n\n" + TEMPLATE)
    by_a_user = {("own", "<think>"): (1, ["3"])} if special else {}
    assert spelled(result) == {("own", "<｜User｜>"): (1, ["2"])} | by_a_user


def test_the_output_opens_with_the_answer_and_fits_a_terminal(capsys):
    Path("chat.jinja").write_text(TEMPLATE)
    name = json_lines("a.jsonl", [{"messages": chat} for chat in CHATS])
    options = ["--chat-template", "chat.jinja", "--max-length", "90,40", "--batch-size", "8"]
    assert main(["count", "-t", "gpt2", name, *options]) == 0
    out, masks = capsys.readouterr().out, [*map(mask_of, CHATS)]
    tokens, trained = sum(map(len, masks)), sum(map(sum, masks))
    assert " ".join(out.partition("\n\n")[0].split()) == (
        f"81 documents have {tokens:,} tokens with gpt2, of which {trained:,} "
        f"({trained / tokens:.1%}) are trained; 9 documents have no trained token; at 40 tokens, "
        f"{sum(len(mask) > 40 for mask in masks)} documents are cut short and "
        f"{sum(not any(mask[:40]) for mask in masks)} keep no trained token."
    )
    assert max(len(line) for line in out.splitlines() if line.startswith("--")) <= 80
    assert "bytes/token" not in out


@pytest.mark.slow
@pytest.mark.parametrize("engine", ["python", "native"])
def test_workers_and_engines_give_completions_the_same_figures(gpt2, engine):
    pairs = [*pairwise(TEXTS)]
    rows = [{"prompt": prompt, "completion": completion} for prompt, completion in pairs]
    masks = [[completion_mask("gpt2", *one, split_special_tokens=True)] for one in pairs]
    assert_figures(sb.count(gpt2, rows, workers=2, engine=engine, max_length=LENGTHS), masks)
