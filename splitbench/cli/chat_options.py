"""The options that say how a chat becomes a prompt."""

import argparse
import json
import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from splitbench.chat.fields import parse_json
from splitbench.chat.messages import Chat
from splitbench.cli import options
from splitbench.errors import SplitbenchError
from splitbench.commands.compare.chat_inputs import Inputs, inputs_of, parse_row
from splitbench.sources.texts.documents import Reading, document_at
from splitbench.sources.texts.documents.file import suffix_of
from splitbench.sources.texts.documents.tables import KINDS

_SETTINGS = ("chat_template", "generation_prompt", "chat_variable", "chat_date", "row", "column")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Needs `options.add_reading` too."""
    group = parser.add_argument_group("chats")
    options.add_input(
        group,
        "--chat-template",
        metavar="FILE",
        help="a Jinja template for every model, or the name of one that they have",
    )
    add = group.add_argument
    add("--generation-prompt", action="store_true", help="end with the start of the model's reply")
    add(
        "--chat-variable",
        action="append",
        type=_variable,
        metavar="NAME=VALUE",
        help="set a template's variable, as in enable_thinking=false; may be repeated",
    )
    add("--chat-date", metavar="YYYY-MM-DD", help="the day that templates print (default: today)")


def refuse_without_chat(args: argparse.Namespace, needed: str) -> None:
    for name in _SETTINGS:
        if getattr(args, name, None):
            raise SplitbenchError(f"--{name.replace('_', '-')} is for a chat. Give {needed}.")


def read_inputs(path: Path, args: argparse.Namespace) -> Inputs:
    """Those of a request, or of the row of a data set that --row names."""
    is_data = path.suffix.lower() != ".json" and suffix_of(PurePosixPath(path)) in KINDS
    if args.row or args.column or is_data or path.is_dir():
        reading = Reading.checked(**options.reading_options(args))
        row = document_at(path, reading, args.row)
        inputs = inputs_of(row.contents, row.separate, row.place[0].upper() + row.place[1:])
    else:
        inputs = parse_row(*_read(path, args))
    template = given_template(args)
    return [one if isinstance(one, str) else with_settings(one, args, template) for one in inputs]


def with_settings(chat: Chat, args: argparse.Namespace, template: str | None) -> Chat:
    """The options outrank what a request holds."""
    variables = dict(args.chat_variable or ())
    return replace(
        chat,
        template=template or chat.template,
        add_generation_prompt=args.generation_prompt or chat.add_generation_prompt,
        variables={**chat.variables, **variables},
        date=args.chat_date or variables.get("date", chat.date),
    )


def given_template(args: argparse.Namespace) -> str | None:
    """The text of --chat-template, which may be a model's JSON file, or else a template's name."""
    given: str | None = args.chat_template
    if given is None or (given.isidentifier() and not os.access(given, os.F_OK)):
        return given
    text, name = _read(Path(given), args)
    found = parse_json(text, name) if given.lower().endswith(".json") else {"chat_template": text}
    template = found.get("chat_template") if isinstance(found, dict) else None
    if not isinstance(template, str) or not template.strip():
        raise SplitbenchError(f"{name} holds no chat template. Give a file with one, in Jinja.")
    return template


def _read(path: Path, args: argparse.Namespace) -> tuple[str, str]:
    """The text and its name. Line ends mean nothing to JSON or Jinja, and so need no note."""
    as_it_is = argparse.Namespace(**vars(args) | {"keep_line_ends": True})
    return options.read_file(path, as_it_is), "Standard input" if str(path) == "-" else str(path)


def _variable(given: str) -> tuple[str, Any]:
    """The value is JSON if it can be, else text. Python's `False` as text would count as true."""
    name, equals, value = options.argument_text(given).partition("=")
    if not equals or not name.isidentifier():
        raise argparse.ArgumentTypeError(f"expected NAME=VALUE, not {given!r}")
    with suppress(SplitbenchError):
        python_words = {repr(word): json.dumps(word) for word in (True, False, None)}
        return name, parse_json(python_words.get(value, value), name)
    return name, value
