"""The engines that can be raced, and how each is opened and held to one thread.

A rival's library is imported when its engine is opened, so none of them has to be installed.
"""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from splitbench.commands.speed import rivals
from splitbench.commands.speed.interface import WHOLE_TEXT, Engine, Recipe
from splitbench.engine.pretrained import PretrainedTokenizer
from splitbench.formats.detect import read_tokenizer

__all__ = ["OURS", "RIVALS", "OurEngine", "Recipe", "import_library", "one_thread", "open_engine"]


class Rival(NamedTuple):
    """The module to import, and the formats of file that it reads."""

    module: str
    formats: tuple[str, ...]


OURS = "splitbench"
RIVALS = {
    "tokenizers": Rival("tokenizers", ("tokenizer.json",)),
    "tiktoken": Rival("tiktoken", ("tiktoken",)),
    "sentencepiece": Rival("sentencepiece", ("sentencepiece",)),
    "gigatoken": Rival("gigatoken", ("tokenizer.json", "sentencepiece", "tiktoken")),
    "tokie": Rival("tokie", ("tokenizer.json",)),
    "iree-tokenizer": Rival("iree.tokenizer", ("tokenizer.json", "tiktoken")),
}
"""By the names under which they are installed."""


class OurEngine(Engine):
    """splitbench's own engine."""

    scenarios = WHOLE_TEXT | {"stream-encode", "stream-decode"}
    _tokenizer: PretrainedTokenizer

    def encode(self, text: str) -> list[int]:
        return self._tokenizer.encode_ids(text)

    def encode_batch(self, texts: list[str]) -> list[list[int]]:
        return self._tokenizer.encode_ids_batch(texts)

    def decode(self, ids: list[int]) -> str:
        return self._tokenizer.decode_ids(ids)

    def stream_encode(self, chunks: Sequence[str]) -> list[int]:
        stream = self._tokenizer.stream_encoder()
        ids: list[int] = []
        for chunk in chunks:
            ids += stream.feed(chunk)
        return ids + stream.finish()

    def stream_decode(self, groups: Sequence[list[int]]) -> str:
        stream = self._tokenizer.stream_decoder()
        return "".join([stream.feed(group) for group in groups]) + stream.finish()

    def clear_cache(self) -> None:
        self._tokenizer.pipeline.clear_cache()


def import_library(engine: str) -> Any:
    """With all that its first call would import, which a cold start must not pay for."""
    if engine == "gigatoken":
        import_module("numpy")
    return import_module(RIVALS[engine].module if engine in RIVALS else engine)


def open_engine(recipe: Recipe) -> Engine:
    """Load a vocabulary from its file, as a user of that engine would."""
    engine, path, pattern, _ = recipe
    if engine == OURS:
        data = Path(path).read_bytes()
        return OurEngine(read_tokenizer(data, name=path, source=path, pattern=pattern))
    library = import_library(engine)
    match engine:
        case "tiktoken":
            return rivals.TiktokenEngine(library, path, pattern)
        case "sentencepiece":
            processor = library.SentencePieceProcessor(model_file=path, num_threads=1)
            return rivals.SentencePieceEngine(processor)
        case "gigatoken":
            return rivals.GigatokenEngine(library, recipe)
        case "tokie":
            return rivals.TokieEngine(library, path)
        case "iree-tokenizer":
            return rivals.IreeEngine(library, recipe)
    if hasattr(library.Tokenizer, "compile"):
        return rivals.CompiledTokenizersEngine(library, path)
    return rivals.TokenizersEngine(library, path)


@contextmanager
def one_thread(engines: Sequence[str]) -> Iterator[None]:
    """Hold the rivals that start threads unasked to a single one."""
    with ExitStack() as undo:
        # tokie has no setting for it, and takes as many threads as it finds cores.
        if "tokie" in engines and sys.platform == "linux":
            cores = os.sched_getaffinity(0)
            undo.callback(os.sched_setaffinity, 0, cores)
            os.sched_setaffinity(0, {max(cores)})
        if "tokenizers" in engines:
            library = import_module("tokenizers")
            if hasattr(library, "set_max_threads"):
                undo.callback(library.set_max_threads, library.get_max_threads())
                library.set_max_threads(1)
            else:
                setting = "TOKENIZERS_PARALLELISM"
                if setting in os.environ:
                    undo.callback(os.environ.update, {setting: os.environ[setting]})
                else:
                    undo.callback(os.environ.pop, setting)
                os.environ[setting] = "false"
        yield
