"""One set of exchanges in every shape of row, and the files that other programs write of them."""

import gzip
import json
from functools import cache
from pathlib import Path

import pandas

from tests.commands.count.data import json_lines
from tools import assets

# Model-written: a question, its answer, and a worse answer that is longer or shorter.
EXCHANGES = [
    ("When is high tide?", "At noon.", "I would rather talk about the moon and its many phases."),
    ('Say "hello",\nthen stop.', "hello", "No"),
    ("Wie heißt der Fluss; 川?", "Er heißt Elbe.\n\nOder nicht?", "Ja"),
]


def user(text):
    return {"role": "user", "content": text}


def assistant(text):
    return {"role": "assistant", "content": text}


def _sharegpt(*texts):
    return [
        {"from": who, "value": text} for who, text in zip(("human", "gpt"), texts, strict=False)
    ]


def _blocks(message):
    return message | {"content": [{"type": "text", "text": message["content"]}]}


def _alpaca(question, answer):
    instruction, _, more = question.partition("\n")
    return {"instruction": instruction, "input": more, "output": answer}


# Each is the chat of a question and its answer.
ONE_ANSWER = {
    "chat": lambda q, a: {"id": 1, "messages": [user(q), assistant(a)]},
    "capitals": lambda q, a: {"Messages": [user(q) | {"role": "User"}, assistant(a)]},
    "sharegpt": lambda q, a: {"conversations": _sharegpt(q, a)},
    "parts": lambda q, a: {"messages": [_blocks(user(q)), _blocks(assistant(a))]},
    "completion": lambda q, a: {"prompt": [user(q)], "completion": [assistant(a)]},
    "mixed completion": lambda q, a: {"prompt": [user(q)], "completion": a},
    "chat with its prompt": lambda q, a: {"prompt": q, "messages": [user(q), assistant(a)]},
    "alpaca": _alpaca,
    "openai batch": lambda q, a: {"custom_id": "a", "body": {"messages": [user(q), assistant(a)]}},
    "anthropic batch": lambda q, a: {
        "params": {"messages": [_blocks(user(q)), _blocks(assistant(a))]}
    },
}
# Each is two chats: the question with each answer.
TWO_ANSWERS = {
    "preference": lambda q, a, b: {
        "prompt": [user(q)], "chosen": [assistant(a)], "rejected": [assistant(b)],
    },
    "single messages": lambda q, a, b: {
        "conversations": _sharegpt(q), "chosen": _sharegpt(q, a)[1], "rejected": _sharegpt(q, b)[1],
    },
    "implicit prompt": lambda q, a, b: {
        "chosen": [user(q), assistant(a)], "rejected": [user(q), assistant(b)],
    },
    "repeated prompt": lambda q, a, b: {
        "prompt": q, "chosen": [user(q), assistant(a)], "rejected": [user(q), assistant(b)],
        "messages": [user(q), assistant(a)],
    },
    "alpaca preference": lambda q, a, b: {"instruction": q, "chosen": a, "rejected": b},
}  # fmt: skip
SHAPES = [*ONE_ANSWER, *TWO_ANSWERS]


def rows_of(shape):
    if shape in ONE_ANSWER:
        return [ONE_ANSWER[shape](question, answer) for question, answer, _ in EXCHANGES]
    return [TWO_ANSWERS[shape](*exchange) for exchange in EXCHANGES]


@cache
def reference(model):
    from transformers import AutoTokenizer

    is_copy = model not in assets.HUB_FOLDERS
    folder = assets.tokenizer_json(model).parent if is_copy else assets.hub_folder(model)
    return AutoTokenizer.from_pretrained(folder)


def chat_length(model, messages, **more):
    return len(reference(model).apply_chat_template(messages, **more)["input_ids"])


def expected(shape, model="smollm2"):
    """The lengths of each row's sequences, by `transformers`."""
    sides = 1 if shape in ONE_ANSWER else 2
    return [
        [chat_length(model, [user(question), assistant(one)]) for one in answers[:sides]]
        for question, *answers in EXCHANGES
    ]


def text_files(rows, stem="rows"):
    """The names of the files that a page can read too."""
    Path(f"{stem}.json").write_text(json.dumps(rows, indent=1))
    packed = gzip.compress(Path(json_lines(f"{stem}.jsonlines", rows)).read_bytes())
    Path(f"{stem}.jsonl.gz").write_bytes(packed)
    pandas.DataFrame(rows).to_csv(f"{stem}.csv")  # It writes lists as Python prints them.
    flat = pandas.DataFrame(rows).map(lambda v: json.dumps(v) if isinstance(v, list | dict) else v)
    flat.to_csv(f"{stem}.tsv", sep="\t", index=False)
    flat.to_excel(f"{stem}.xlsx", index=False)
    return [f"{stem}.{end}" for end in ("json", "jsonlines", "jsonl.gz", "csv", "tsv", "xlsx")]
