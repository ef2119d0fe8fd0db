"""The options that say how a chat becomes a prompt."""

import argparse
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from splitbench.chat.fields import parse_json
from splitbench.cli import options
from splitbench.errors import SplitbenchError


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
