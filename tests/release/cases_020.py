"""What release 0.2.0 was given to make samples/0.2.0: files, command lines and links."""

import json
import re
from collections.abc import Iterator
from html import unescape
from pathlib import Path

from tests.release.released import SAMPLES, TEXTS

STORED = SAMPLES / "0.2.0"
# Model-written, as are the chats. It prints every part of a request, and a variable.
TEMPLATE = (
    "{% if tools %}tools {{ tools | tojson }}\n{% endif %}"
    "{% for m in messages %}<s>{{ m.role }} {{ m.content }}"
    "{% for call in m.tool_calls %} {{ call.function | tojson }}{% endfor %}\n{% endfor %}"
    "{% if add_generation_prompt %}<s>assistant {{ mood }}{% endif %}"
)
PLACE = {"type": "object", "properties": {"town": {"type": "string"}}}
TOOL = {"name": "tide", "description": "Tides", "parameters": PLACE}
CALL = {"type": "function", "function": {"name": "tide", "arguments": {"town": "Lowe"}}}
PLAIN = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": "Is the <b>river</b> low & slow? 川"},
    {"role": "assistant", "content": "Lower than the road."},
]
REQUEST = {
    "messages": [
        *PLAIN[:2],
        {"role": "assistant", "content": "", "tool_calls": [CALL]},
        {"role": "tool", "content": "1.5 m"},
    ],
    "tools": [{"type": "function", "function": TOOL}],
    "add_generation_prompt": True,
    "chat_template_kwargs": {"mood": "slowly"},
}

_LIMITS = "--max-length 30 --price 2.5 --budget 100"
_TRAIN = "train prose --held-out 0.3"
# Each is kept in samples/0.2.0/saved, as JSON and as CSV.
SAVED = {
    **{
        f"count-{name}-{by}": f"count {given} --by {by} {_LIMITS}"
        for name, given in {
            "texts": "-t bpe.json,wordpiece.json texts records/en.jsonl rows.csv --special-tokens",
            "chats": "-t chatty,tuned chats.jsonl --generation-prompt --chat-variable mood=low",
        }.items()
        for by in ("total", "file", "document")
    },
    "count-plain": "count -t char broken.jsonl --skip-bad",
    "diff": "diff chatty tuned --corpus texts",
    "diff-agreeing": "diff bpe.json chatty",
    "audit": "audit -t tuned,wordpiece.json --corpus texts --examples 2",
    "chat": "compare -t chatty,char --chat request.json",
    "survey": "survey -t bpe.json,wordpiece.json --corpus texts src --weights size --workers 1",
}
# The folders in samples/0.2.0/trained. The release had two trainers, and the second kept no counts.
TRAINED = {
    "mine": f"{_TRAIN} --vocab-size 270 --special '<eos>' --weights de=2 -t bpe.json "
    "--engine python",
    "extended": f"{_TRAIN} --vocab-size 290 --extend chatty --engine native",
}

# What the page showed when Share was pressed.
LINKS = {
    "messages": {"t": "smollm2", "chat": json.dumps(PLAIN), "show": "ids"},
    "request": {"t": "gpt2", "chat": json.dumps(REQUEST | {"chat_template": TEMPLATE}, indent=1)},
    "count": {
        "view": "count",
        "t": "char",
        "column": "body",
        "max": 5,
        "price": 2.5,
        "with": "by-file,skip-bad",
    },
    "diff": {"view": "vocabulary", "task": "diff", "t": "char,gpt2,bert", "a": "bert", "b": "gpt2"},
    "audit": {"view": "vocabulary", "task": "audit", "t": "gpt2"},
    "train": {
        "view": "train",
        "t": "gpt2",
        "languages": "hindi,english",
        "size": 400,
        "at": 333,
        "split": "gpt2",
        "special": "<eos>",
        "weigh": "hindi=3",
        "held": 10,
    },
}
# Each tokenizer that the browser remembers, and what was chosen for it.
REMEMBERED = {
    "chatty": "chatty",
    "pair": "pair",
    "wordpiece.json": "wordpiece.json",
    "ranks.tiktoken": "ranks.tiktoken",
    "acme/tuned": "tuned",
}
RANKS_PATTERN = r"\S|\s"


def write_inputs() -> None:
    """Add to a user's folder two chat models, chats and tables."""
    model = json.loads(Path("bpe.json").read_bytes())
    config = {"tokenizer_class": "PreTrainedTokenizerFast", "bos_token": "<s>"}
    chats = [{"messages": PLAIN}, {key: REQUEST[key] for key in ("messages", "tools")}]
    files = {
        "chatty/tokenizer.json": json.dumps(model),
        "chatty/tokenizer_config.json": json.dumps(config),
        "chatty/chat_template.jinja": TEMPLATE,
        "tuned/tokenizer.json": json.dumps(model | {"normalizer": {"type": "Lowercase"}}),
        "tuned/tokenizer_config.json": json.dumps(config | {"chat_template": f"{TEMPLATE}."}),
        "request.json": json.dumps(REQUEST),
        "chats.jsonl": "".join(f"{json.dumps(chat)}\n" for chat in chats),
        "broken.jsonl": '{"text": "low"}\n{"text": \n{"text": "lower"}\n',
        "rows.csv": 'id,text\n1,"the low\nroad"\n2,the town\n',
    }
    for language in ("en", "de"):
        lines = TEXTS[f"texts/{language}.txt"].splitlines()
        files[f"prose/{language}.txt"] = "".join(f"{x} {n}\n" for x in lines for n in range(9))
    for name, text in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")


def results() -> dict[str, Path]:
    """Every result file, by name."""
    saved = {name: STORED / "saved" / f"{name}.json" for name in SAVED}
    return saved | {name: STORED / "trained" / name / "train.json" for name in TRAINED}


def figures(text: str) -> Iterator[str]:
    return (found[0] for found in re.finditer(r"\d+(?:[.,]\d+)*", text))


def table_figures(page: str) -> list[str]:
    """The numbers in a page's tables, hashes aside. Wording and layout are free to change."""
    cells = " ".join(re.findall(r"<td\b.*?</td>", page, re.DOTALL))
    return [*figures(unescape(re.sub(r"<.*?>|[0-9a-f]{12,}", " ", cells)))]
