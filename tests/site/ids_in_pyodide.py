"""Run by test_same_ids.py, once in CPython and once in the site's own Pyodide."""

import base64
import json
import pkgutil
from importlib import import_module

from splitbench import formats, views
from splitbench.formats.detect import read_tokenizer


def ids_of(file_base64, texts_json):
    tokenizer = read_tokenizer(base64.b64decode(file_base64), name="test", source="test")
    return json.dumps([tokenizer.encode_ids(text) for text in json.loads(texts_json)])


def import_everything():
    """Fails if the build has trimmed a standard module that a view or a reader needs."""
    found = (pkgutil.iter_modules(one.__path__, f"{one.__name__}.") for one in (views, formats))
    return " ".join(import_module(module.name).__name__ for modules in found for module in modules)
