"""One set of rows has one count, that of `transformers`, whatever its shape and its file."""

import json
from pathlib import Path

import datasets
import pandas
import pyarrow
import pytest

import splitbench as sb
from splitbench.cli.main import main
from tests.commands.count.data import json_lines, lengths
from tests.commands.count.rows import (
    EXCHANGES,
    SHAPES,
    assistant,
    chat_length,
    expected,
    rows_of,
    text_files,
    user,
)
from tools import assets

pytestmark = pytest.mark.filterwarnings("ignore::splitbench.errors.TokenizerWarning")
HI, HELLO = user("Hi"), assistant("Hello")
TIDE = {"name": "tide", "description": "Tides", "parameters": {"type": "object", "properties": {}}}
TOOL = {"type": "function", "function": TIDE}


@pytest.fixture(scope="module")
def smollm2():
    return sb.load(assets.hub_folder("smollm2"))


@pytest.fixture(scope="module")
def smollm3():
    return sb.load(assets.hub_folder("smollm3"))


@pytest.fixture(scope="module")
def qwen3():
    return sb.load(assets.tokenizer_json("qwen3").parent)


def each(tokenizer, sources, **options):
    rows = sb.count(tokenizer, sources, by="document", workers=1, **options).rows
    return [(row.tokens, row.input_length) for row in rows]


def totals(tokenizer, sources, **options):
    return [tokens for tokens, _ in each(tokenizer, sources, **options)]


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_in_every_file_and_object(smollm2, shape):
    rows, known = rows_of(shape), [(sum(row), max(row)) for row in expected(shape)]
    data_set = datasets.Dataset.from_list(rows)
    data_set.save_to_disk("saved")
    data_set.to_parquet("rows.parquet")
    objects = [rows, iter(rows), pandas.DataFrame(rows), pyarrow.Table.from_pylist(rows)]
    objects += data_set, data_set.to_iterable_dataset(), datasets.DatasetDict(train=data_set)
    data_set.to_csv("printed.csv")  # as NumPy prints an array
    for source in (*text_files(rows), "printed.csv", "rows.parquet", "saved", *objects):
        assert each(smollm2, source) == known, source


@pytest.mark.parametrize("suffix", [".jsonl", ".parquet", ".csv"])
def test_shapes_may_be_mixed_though_a_table_gives_every_row_every_column(smollm2, suffix):
    shapes = ["chat", "completion", "alpaca", "preference", "openai batch"]
    rows = [row for shape in shapes for row in rows_of(shape)] + [{"text": "Hello"}]
    frame = pandas.DataFrame(rows)
    json_lines("a.jsonl", rows), frame.to_parquet("a.parquet"), frame.to_csv("a.csv")
    known = [sum(row) for shape in shapes for row in expected(shape)]
    assert totals(smollm2, "a" + suffix) == totals(smollm2, frame) == [*known, 1]


def test_the_command_gives_the_same(capsys):
    for shape in SHAPES:
        json_lines(f"{shape}.jsonl", rows_of(shape))
    assert main(["count", "-t", str(assets.hub_folder("smollm2")), "."]) == 0
    known = sum(sum(row) for shape in SHAPES for row in expected(shape))
    assert capsys.readouterr().out == f"{known}\n"


@pytest.mark.slow
@pytest.mark.parametrize("column", [None, "prompt,completion", ["completion", "prompt"]])
def test_a_prompt_and_its_completion_have_the_template_once(smollm3, column):
    row = {"prompt": [HI], "completion": [HELLO]}
    assert totals(smollm3, [row], column=column) == [chat_length("smollm3", [HI, HELLO])]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("row", "column"),
    [
        ({"body": {"messages": [HI], "tools": [TOOL]}}, None),
        ({"body": {"messages": [HI], "tools": [TOOL]}}, "body"),
        ({"body": {"messages": [HI], "tools": [TOOL]}}, "body.messages"),
        ({"a": json.dumps({"messages": [HI], "tools": [TOOL]})}, "a.messages"),
        ({"messages": [HI], "functions": [TIDE]}, None),
        ({"chat": [HI], "tools": json.dumps([TOOL])}, "chat"),
    ],
)
def test_a_chat_brings_its_tools_from_wherever_it_stands(qwen3, row, column):
    known = chat_length("qwen3", [HI], tools=[TOOL])
    assert known > chat_length("qwen3", [HI]) + 50
    assert totals(qwen3, json_lines("a.jsonl", [row]), column=column) == [known]


@pytest.mark.slow
def test_rows_with_and_without_tools_in_a_frame(qwen3):
    other = {"type": "function", "function": {"name": "pier", "strict": True}}
    first = {"type": "function", "function": {"name": "tide", "description": "Tides"}}
    rows = [{"messages": [HI], "tools": [first]}, {"messages": [HI]}]
    rows.append({"messages": [HI, HELLO], "tools": [other]})
    known = [chat_length("qwen3", row["messages"], tools=row.get("tools")) for row in rows]
    frame = pandas.DataFrame(rows)
    frame.to_parquet("a.parquet")
    for source in (frame, frame.to_dict("records"), "a.parquet", pandas.read_parquet("a.parquet")):
        assert totals(qwen3, source) == known


@pytest.mark.parametrize("column", [None, "prompt,chosen,rejected", "q,a,b"])
def test_a_preference_fits_if_its_longer_side_does(smollm2, column):
    known = expected("preference")
    rows = [row | dict(zip("qab", row.values(), strict=True)) for row in rows_of("preference")]
    longest = max(map(max, known))
    (fits,) = sb.count(smollm2, rows, column=column, max_length=longest).totals
    assert (fits.too_long, fits.max, fits.tokens) == (0, longest, sum(map(sum, known)))
    limit = min(map(max, known)) - 2
    (cut,) = sb.count(smollm2, rows, column=column, max_length=limit).totals
    assert cut.too_long == len(rows)
    assert cut.truncated == sum(max(0, length - limit) for row in known for length in row)


def test_strings_are_joined_into_one_text():
    pairs = [{"prompt": "Straw", "completion": "berry"}]
    pairs += [{"prompt": "Straw", "chosen": "berry", "rejected": " hat and a long coat"}]
    pairs += [{"prompt": "Who?", "completion": '{"role": "pilot", "name": "Kim"}'}]
    joined = ["Strawberry", "Straw hat and a long coat", 'Who?{"role": "pilot", "name": "Kim"}']
    one, other, third = lengths("gpt2", joined)
    assert each("gpt2", pairs) == [(one, one), (one + other, other), (third, third)]


def test_alpaca_with_a_history_and_for_a_model_with_no_template(smollm2):
    row = {"instruction": "Add", "input": "1 2", "output": "3", "system": "Be brief"}
    row["history"] = [["Hi", "Hello"]]
    chat = [{"role": "system", "content": "Be brief"}, HI, HELLO, user("Add\n1 2"), assistant("3")]
    result = sb.count([smollm2, "gpt2"], [row])
    joined = "Be brief\nHi\nHello\nAdd\n1 2\n3"
    assert [*result.tokens.values()] == [chat_length("smollm2", chat), *lengths("gpt2", [joined])]
    assert "joined text" in " ".join(result.warnings)


def test_a_message_whose_content_is_null_is_empty_in_every_file(smollm2):
    rows = [{"messages": [HI, assistant(None)]}, {"messages": [HI, HELLO]}]
    known = [chat_length("smollm2", [HI, answer]) for answer in (assistant(""), HELLO)]
    pandas.DataFrame(rows).to_parquet("a.parquet")
    for source in (json_lines("a.jsonl", rows), "a.parquet", pandas.DataFrame(rows)):
        assert totals(smollm2, source) == known


def test_a_place_in_a_workbook_of_several_sheets_names_its_sheet(capsys):
    with pandas.ExcelWriter("a.xlsx") as book:
        pandas.DataFrame({"text": ["a"]}).to_excel(book, sheet_name="Train")
        pandas.DataFrame({"text": ["bb", "ccc"]}).to_excel(book, sheet_name="Test")
    places = [(row.place, row.row) for row in sb.count("char", "a.xlsx", by="document").rows]
    assert places[:2] == [("sheet 'Train', row 2", 2), ("sheet 'Test', row 2", 2)]
    assert main(["compare", "-t", "char", "--chat", "a.xlsx", "--row", "3"]) == 0
    assert main(["compare", "-t", "char", "--chat", "a.xlsx", "--row", "2"]) == 2
    out, err = capsys.readouterr()
    assert "[c][c][c]" in out and "Several sheets of a.xlsx have a row 2" in err


@pytest.mark.parametrize(
    "saved",
    [
        '```json\n[{"text": "a"}]\n```',
        '// rows\n[{"text": "a"}]',
        '{"messages": [{"role": "user", "content": "a"},]}',
        '[{"text": "a"}, 7]',
    ],
)
def test_rows_that_are_not_quite_json_are_not_counted_as_prose(saved):
    Path("a.json").write_text(saved)
    with pytest.raises(sb.SplitbenchError, match=r"a\.json"):
        sb.count("char", "a.json")
    Path("tsconfig.json").write_text(settings := '// notes\n{"strict": true,}')
    assert totals("char", "tsconfig.json") == [len(settings)]


def test_what_datasets_writes_of_messages_whose_keys_and_contents_vary(smollm2):
    parts = user([{"type": "text", "text": "Hi"}])
    answers = [assistant('{"a":1}'), assistant("It's 'nan' array(1)")]
    known = [chat_length("smollm2", [HI, answer]) for answer in answers]
    for more in ({}, {"name": "b"}):
        rows = [{"messages": [parts, answers[0]]}, {"messages": [HI, answers[1] | more]}]
        data_set = datasets.Dataset.from_json(
            json_lines("a.jsonl", rows), cache_dir=f"c{len(more)}"
        )
        data_set.to_parquet("a.parquet")
        assert totals(smollm2, "a.parquet") == totals(smollm2, data_set) == known
    data_set.to_csv("a.csv")
    assert totals(smollm2, "a.csv") == known


@pytest.mark.parametrize(
    ("row", "chats"),
    [
        ({"messages": [HI], "completion": "Hello"}, [[HI, HELLO]]),
        ({"system_prompt": "Be", "messages": [HI]}, [[{"role": "system", "content": "Be"}, HI]]),
        ({"conversations": ["Hi", "Hello"]}, [[HI, HELLO]]),
        ({"instruction": "Hi", "output": 4}, [[HI, assistant("4")]]),
        ({"system": "", "query": "Hi", "chosen": "Hello", "rejected": "Hello"}, [[HI, HELLO]] * 2),
        ({"context": [HI], "chosen": HELLO, "rejected": HELLO}, [[HI, HELLO]] * 2),
        ({"messages": [HI, HELLO], "chosen": [HI, HELLO], "rejected": [HI]}, [[HI, HELLO], [HI]]),
        ({"prompt": [HI, HELLO, HI], "completion": [HI, HI]}, [[HI, HELLO, HI, HI, HI]]),
    ],
)
def test_other_names_for_a_prompt_and_its_answer(smollm2, row, chats):
    known = [chat_length("smollm2", chat) for chat in chats]
    assert totals(smollm2, [row]) == [sum(known)]
    Path("row.json").write_text(json.dumps(row))
    model = str(assets.hub_folder("smollm2"))
    assert main(["compare", "-t", model, "--chat", "row.json", "-o", "drawn.json"]) == 0
    assert json.loads(Path("drawn.json").read_text())["results"][0]["tokens"] == max(known)


@pytest.mark.parametrize(
    "row",
    [
        {"instruction": "A long order " * 9, "text": "Hi", "output": "Hello"},
        {"messages": [HI, HELLO], "text": "a label"},
        {"prompt": "Why?", "completion": "So", "text": "a label"},
        {"instruction": "Sum it up", "context": "Tides turn.", "output": "They turn."},
        {"messages": [HI], "response": "A long answer " * 9},
        {"messages": [HI], "toolConfig": {"tools": [{"toolSpec": {"name": "tide"}}]}},
    ],
)
def test_a_row_is_refused_if_its_shape_would_leave_some_of_it_out(smollm2, row):
    with pytest.raises(sb.SplitbenchError, match=r"either may be meant|toolConfig"):
        sb.count(smollm2, [row])


def test_any_one_column_named_beside_two_answers_is_their_prompt():
    row = {"task": "abc", "chosen": "d", "rejected": "ef"}
    assert each("char", [row], column="task,chosen,rejected") == [(9, 5)]


@pytest.mark.parametrize(
    "row",
    [
        {"messages": [HI | {"tools": [TOOL]}]},
        {"messages": [HI | {"functions": json.dumps([TOOL])}]},
        {"messages": [HI, assistant(None) | {"function_calls": "tide()"}]},
        {"messages": [user("<image>Hi")], "images": ["a.jpg"]},
    ],
)
def test_what_stands_where_the_template_does_not_look_passes_no_gate(smollm2, row):
    result = sb.count(smollm2, [row], budget=10_000)
    assert result.failed and bool(result.totals[0].dropped_tokens) != ("images" in row)


@pytest.mark.slow
def test_the_schema_of_a_reply_is_in_the_estimate_of_an_openai_model():
    schema = {"type": "json_schema", "json_schema": {"description": "word " * 99}}
    rows = [{"body": {"messages": [HI], **more}} for more in ({}, {"response_format": schema})]
    plain, with_schema = (sb.count("gpt-4", [row]).totals[0] for row in rows)
    assert with_schema.tokens > plain.tokens + 99 and with_schema.estimate and not plain.estimate


def test_a_request_has_its_own_template_as_in_compare(smollm2):
    own = {"messages": [HI, HELLO], "chat_template": "{{ messages[1].content }}"}
    named = own | {"chat_template": "llama-3"}
    assert totals(smollm2, [own, named]) == [1, chat_length("smollm2", [HI, HELLO])]


def test_a_text_beside_messages_is_theirs_or_else_it_is_asked_which_is_meant():
    chat = [user(EXCHANGES[0][0]), HELLO]
    rendered = f"User: {EXCHANGES[0][0]}\nBot: Hello"
    assert totals("gpt2", [{"text": rendered, "messages": chat}]) == lengths("gpt2", [rendered])
    with pytest.raises(sb.SplitbenchError, match="has 'messages' beside 'text'"):
        sb.count("gpt2", [{"text": "tides", "messages": chat}])
    assert totals("char", [{"text": "tides", "messages": chat}], column="text") == [5]


@pytest.mark.slow
def test_what_a_template_drops_is_a_figure(smollm3):
    thought = "The tide turns twice a day."
    rows = [{"messages": [HI, HELLO | {"reasoning_content": thought}]}, {"messages": [HI, HELLO]}]
    result = sb.count(smollm3, rows, by="document")
    known = len(smollm3.encode_ids(thought))
    assert [row.dropped_tokens for row in result.rows] == [known, 0]
    Path("saved.json").write_text(json.dumps(result.to_dict()))
    (total,) = result.to_dict()["totals"]
    assert total["dropped_tokens"] == total["dropped_reasoning"] == known
    assert main(["report", "saved.json", "-o", "report.md"]) == 0
    assert "Left out by the template" in Path("report.md").read_text()


@pytest.mark.parametrize("column", [None, "text", "text.a"])
@pytest.mark.parametrize("nest", [("[", "]"), ('{"a":', "}")])
@pytest.mark.parametrize("depth", [600, 900])
def test_a_deep_cell_is_refused_in_words(column, nest, depth):
    cell = nest[0] * depth + '"a"' + nest[1] * depth
    chat = f'[{{"role": "user", "content": "a", "tool_calls": [{cell}]}}]'
    for value in (cell, chat):
        Path("a.jsonl").write_text(f'{{"text": {value}}}')
        with pytest.raises(sb.SplitbenchError, match=r"a\.jsonl"):
            sb.count("char", "a.jsonl", column=column)
        with pytest.raises(sb.SplitbenchError, match="Item 1"):
            sb.count("char", [{"text": json.loads(value)}], column=column)
