"""The options that say how a chat becomes a prompt."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import KW_ONLY, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from splitbench.chat.fields import parse_json
from splitbench.chat.messages import Chat
from splitbench.errors import SplitbenchError
from splitbench.jobs.flags import Flag, typed_text
from splitbench.jobs.options import Options, option

if TYPE_CHECKING:
    from splitbench.jobs.call import Call

CHAT_GROUP = "chats"


class NoTemplateError(SplitbenchError):
    """The input has a chat, and some tokenizer has no way to count one."""


def _variable(given: str) -> tuple[str, Any]:
    """The value is JSON if it can be, else text. Python's `False` as text would count as true."""
    name, equals, value = typed_text(given).partition("=")
    if not equals or not name.isidentifier():
        raise ValueError(f"expected NAME=VALUE, not {given!r}")
    with suppress(SplitbenchError):
        python_words = {repr(word): json.dumps(word) for word in (True, False, None)}
        return name, parse_json(python_words.get(value, value), name)
    return name, value


class ChatOptions(Options):
    """As for `render_chat`. The variable `date` is also the day that templates print.

    A command passes `chat_keywords(call)` to `call.options`.
    """

    _: KW_ONLY
    template: str | None = option(
        default=None,
        signed=False,
        flags=["--chat-template"],
        group=CHAT_GROUP,
        reads="file",
        metavar="FILE",
        help="a Jinja template for every model, or the name of one that they have",
    )
    add_generation_prompt: bool = option(
        default=False,
        signed=False,
        flags=["--generation-prompt"],
        group=CHAT_GROUP,
        help="end with the start of the model's reply",
    )
    variables: Mapping[str, Any] | None = option(
        default=None,
        signed=False,
        flags=["--chat-variable"],
        group=CHAT_GROUP,
        action="append",
        type=_variable,
        metavar="NAME=VALUE",
        help="set a template's variable, as in enable_thinking=false; may be repeated",
    )

    @classmethod
    def flags(cls) -> list[Flag]:
        meaning = "the day that templates print (default: today)"
        date = Flag("--chat-date", group=CHAT_GROUP, metavar="YYYY-MM-DD", help=meaning)
        return [*super().flags(), date]

    def chat_settings(self) -> dict[str, Any]:
        """Those that were given, as fields of a `Chat`. Each command signs them in its own way."""
        settings = {
            "template": self.template,
            "add_generation_prompt": self.add_generation_prompt,
            "variables": self.variables,
            "date": (self.variables or {}).get("date"),
        }
        return {name: value for name, value in settings.items() if value}


def with_settings(chat: Chat, settings: Mapping[str, Any]) -> Chat:
    """The `chat_settings` outrank what a request holds."""
    variables = {**chat.variables, **settings.get("variables", {})}
    return replace(chat, **{**settings, "variables": variables})


def chat_keywords(call: "Call") -> dict[str, Any]:
    """The options whose flags need more than parsing."""
    variables = dict(call.args.variables or ())
    if call.args.chat_date:
        variables["date"] = call.args.chat_date
    return {"template": _template(call), "variables": variables or None}


def read_chat_file(call: "Call", path: Path) -> tuple[str, str]:
    """The text and its name. Line ends mean nothing to JSON or Jinja, and so need no note."""
    name = "Standard input" if str(path) == "-" else str(path)
    return call.read_file(path, keep_line_ends=True), name


def _template(call: "Call") -> str | None:
    """The text of a file, which may be a model's JSON file, or else a template's name."""
    given: str | None = call.args.template
    if given is None or (given.isidentifier() and not os.access(given, os.F_OK)):
        return given
    return template_in(*read_chat_file(call, Path(given)))


def template_in(text: str, name: str) -> str:
    """A file's template: all of its text, or that which a model's JSON file holds."""
    settings = parse_json(text, name) if name.lower().endswith(".json") else {"chat_template": text}
    template = settings.get("chat_template") if isinstance(settings, dict) else None
    if not isinstance(template, str) or not template.strip():
        raise SplitbenchError(f"{name} holds no chat template. Give a file with one, in Jinja.")
    return template
