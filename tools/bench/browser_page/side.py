"""Our side of the browser benchmark. This file runs in Pyodide."""

import json
import pkgutil
from importlib import import_module

import splitbench.engine
from splitbench.formats.detect import read_tokenizer

# The rivals' modules are imported before their load is timed, and so are ours.
for _module in pkgutil.walk_packages(splitbench.engine.__path__, "splitbench.engine."):
    import_module(_module.name)


class Side:
    def __init__(self, pack: bytes) -> None:
        self._tokenizer = read_tokenizer(pack, name="pack", source="pack")
        self._texts: list[str] = []

    def take(self, texts: str) -> None:
        self._texts = json.loads(texts)

    def ids(self) -> str:
        return json.dumps(self._tokenizer.encode_ids_batch(self._texts))

    def clear(self) -> None:
        self._tokenizer.pipeline.clear_cache()

    def run(self) -> None:
        for text in self._texts:
            self._tokenizer.encode_ids(text)
