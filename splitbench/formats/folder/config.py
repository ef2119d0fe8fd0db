"""The files of settings that `save_pretrained` writes beside a vocabulary."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from splitbench.errors import SplitbenchError
from splitbench.formats.files import FetchError, File
from splitbench.formats.json_object import JsonObject

CONFIG = "tokenizer_config.json"
TEMPLATES = "additional_chat_templates/"
# Beside any tokenizer, each of these changes its tokens or its prompts as soon as it exists.
OVERRIDING = (
    "special_tokens_map.json",
    "added_tokens.json",
    "chat_template.jinja",
    "chat_template.json",
)
# The Hub's files are asked for by name. These are the templates that `transformers` documents.
_USUAL_TEMPLATES = ("tool_use", "rag")


class Config:
    """What lies beside `file`. Each file that is not needed is a request less on the Hub."""

    def __init__(self, file: File) -> None:
        self._file = file
        self.settings = self._object(CONFIG)
        self.model = self._object("config.json")
        self.listed = self.settings.has("added_tokens_decoder")
        # That field took the place of these two files.
        self.special_tokens = self._object("special_tokens_map.json", wanted=not self.listed)
        self.added_tokens = self._object("added_tokens.json", wanted=not self.listed)
        self.templates = self._template_files() or _templates(self.settings)
        self.templates = self.templates or _templates(self._object("chat_template.json"))
        self.files = [*file.companions]

    def _object(self, name: str, *, wanted: bool = True) -> JsonObject:
        found = self._file.beside(name) if wanted else None
        with about(name):
            return JsonObject(found.document if found else {}, name)

    def _template_files(self) -> dict[str, str]:
        default = self._file.beside("chat_template.jinja")
        names = [name for name in self._file.files.names() if name.startswith(TEMPLATES)]
        names += [f"{TEMPLATES}{name}.jinja" for name in _USUAL_TEMPLATES if default]
        found = {
            name.removeprefix(TEMPLATES).removesuffix(".jinja"): self._file.beside(name)
            for name in names
            if name.endswith(".jinja")
        }
        return {name: text_of(one) for name, one in ({"default": default} | found).items() if one}


def _templates(spec: JsonObject) -> dict[str, str]:
    """One template, or a list or an object of named ones."""
    given: Any = spec.fields.get("chat_template")
    if isinstance(given, list):
        named = spec.children("chat_template")
        return {one.get("name", str): one.get("template", str) for one in named}
    if isinstance(given, dict):
        return {name: spec.child("chat_template").get(name, str) for name in given}
    return {"default": spec.get("chat_template", str)} if given else {}


def text_of(file: File) -> str:
    """The file as Python's `open` reads text, which is how `transformers` reads a template."""
    with about(file.name):
        return file.text.replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def about(name: str) -> Iterator[None]:
    """Say which file an error is about, since the message begins with the main one."""
    try:
        yield
    except FetchError:
        raise
    except SplitbenchError as error:
        raise SplitbenchError(f"{name} beside it can't be read:", error.message) from error
