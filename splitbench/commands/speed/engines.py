"""One interface over every engine that can be raced, each through its quickest public call.

A rival's library is imported when its engine is opened, so none of them has to be installed.
"""

import base64
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from splitbench.engine.pretrained import PretrainedTokenizer
from splitbench.formats.detect import read_tokenizer

OURS = "splitbench"
RIVALS = ("tokenizers", "tiktoken", "sentencepiece")

_WHOLE_TEXT = frozenset({"encode", "batch", "cold-start", "decode"})


class Recipe(NamedTuple):
    """All that an engine needs to load a vocabulary, in a form that can cross to a process."""

    engine: str
    path: str
    pattern: str | None = None


class Engine:
    """A loaded vocabulary. Only the methods behind its `scenarios` may be called.

    As it is, it runs a teaching tokenizer or a user's own object, with tokens in place of ids.
    """

    scenarios: ClassVar[frozenset[str]] = frozenset({"encode", "decode"})

    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer

    def encode(self, text: str) -> Any:
        return self._tokenizer.encode(text)

    def encode_batch(self, texts: list[str]) -> Any:
        return [self.encode(text) for text in texts]

    def decode(self, ids: list[Any]) -> Any:
        return self._tokenizer.decode(ids)

    def clear_cache(self) -> None:
        """Forget every piece seen so far. Engines without a piece cache have nothing to do."""

    def make_room(self) -> None:
        """See to it that the next pieces will be cached: some caches take no more when full."""
        self.clear_cache()


class OurEngine(Engine):
    """splitbench's own engine."""

    scenarios = _WHOLE_TEXT | {"stream-encode", "stream-decode"}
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


class TokenizersEngine(Engine):
    """Hugging Face `tokenizers` before 1.0."""

    scenarios = _WHOLE_TEXT | {"stream-decode"}

    def __init__(self, library: Any, path: str) -> None:
        self._new_stream = library.decoders.DecodeStream
        self._tokenizer = library.Tokenizer.from_file(path)
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()

    def encode(self, text: str) -> list[int]:
        # `encode` also works out offsets; only the batch call can be told not to.
        (encoding,) = self._tokenizer.encode_batch_fast([text], add_special_tokens=False)
        return encoding.ids  # type: ignore[no-any-return]

    def encode_batch(self, texts: list[str]) -> list[list[int]]:
        return [e.ids for e in self._tokenizer.encode_batch_fast(texts, add_special_tokens=False)]

    def decode(self, ids: list[int]) -> str:
        return self._tokenizer.decode(ids, skip_special_tokens=False)  # type: ignore[no-any-return]

    def stream_decode(self, groups: Sequence[list[int]]) -> str:
        step, tokenizer = self._new_stream(skip_special_tokens=False).step, self._tokenizer
        # A bare id is its quicker call for a single token.
        return "".join([step(tokenizer, g[0] if len(g) == 1 else g) or "" for g in groups])

    def clear_cache(self) -> None:
        model = self._tokenizer.model
        if hasattr(model, "_clear_cache"):  # WordPiece and WordLevel have no cache
            model._clear_cache()


class CompiledTokenizersEngine(TokenizersEngine):
    """Hugging Face `tokenizers` from 1.0 on."""

    def __init__(self, library: Any, path: str) -> None:
        self._editable = library.Tokenizer.from_file(path)
        self._editable.truncation = self._editable.padding = None
        self._tokenizer = self._editable.compile()

    def encode(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False).ids  # type: ignore[no-any-return]

    def encode_batch(self, texts: list[str]) -> list[list[int]]:
        return [e.ids for e in self._tokenizer.encode_batch(texts, add_special_tokens=False)]

    def stream_decode(self, groups: Sequence[list[int]]) -> str:
        step = self._tokenizer.decode_stream(skip_special_tokens=False).step
        return "".join([step(g[0] if len(g) == 1 else g) or "" for g in groups])

    def clear_cache(self) -> None:
        # Its cache can't be emptied, only replaced. The first call then allocates the new one,
        # which is a cost of loading and must not fall into a timed pass.
        self._tokenizer = self._editable.compile()
        self._tokenizer.encode("0")

    def make_room(self) -> None:
        """Its cache drops old pieces by itself."""


class TiktokenEngine(Engine):
    """OpenAI's `tiktoken`. Its batch call is a thread pool, so on one thread a loop is quicker."""

    scenarios = _WHOLE_TEXT

    def __init__(self, library: Any, path: str, pattern: str | None) -> None:
        # tiktoken's own reader keeps a copy of each path for ever, and would serve a stale one.
        lines = map(bytes.split, Path(path).read_bytes().splitlines())
        ranks = {base64.b64decode(token): int(rank) for token, rank in filter(None, lines)}
        self._tokenizer = library.Encoding(
            path, pat_str=pattern, mergeable_ranks=ranks, special_tokens={}
        )

    def encode(self, text: str) -> list[int]:
        return self._tokenizer.encode_ordinary(text)  # type: ignore[no-any-return]


class SentencePieceEngine(Engine):
    """Google's `sentencepiece`, whose `encode` also takes a batch."""

    scenarios = _WHOLE_TEXT
    encode_batch = Engine.encode  # type: ignore[assignment]


def open_engine(recipe: Recipe) -> Engine:
    """Load a vocabulary from its file, as a user of that engine would."""
    engine, path, pattern = recipe
    if engine == OURS:
        data = Path(path).read_bytes()
        return OurEngine(read_tokenizer(data, name=path, source=path, pattern=pattern))
    library = import_module(engine)
    if engine == "tiktoken":
        return TiktokenEngine(library, path, pattern)
    if engine == "sentencepiece":
        return SentencePieceEngine(library.SentencePieceProcessor(model_file=path, num_threads=1))
    if hasattr(library.Tokenizer, "compile"):
        return CompiledTokenizersEngine(library, path)
    return TokenizersEngine(library, path)


@contextmanager
def one_thread(engines: Sequence[str]) -> Iterator[None]:
    """Hold `tokenizers`, the one rival that starts threads unasked, to a single thread."""
    with ExitStack() as undo:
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
