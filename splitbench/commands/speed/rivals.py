"""Other libraries as engines, each through its quickest public call that gives lists of ids.

Each is loaded by a call that takes only a file or its bytes. Those that also take a model's name
would go to the network.
"""

import base64
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from splitbench.commands.speed.interface import WHOLE_TEXT, Engine, Recipe
from splitbench.formats.convert import NotConvertibleError
from splitbench.formats.presets import PRESETS


class TokenizersEngine(Engine):
    """Hugging Face `tokenizers` before 1.0."""

    scenarios = WHOLE_TEXT | {"stream-decode"}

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

    scenarios = WHOLE_TEXT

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

    scenarios = WHOLE_TEXT
    encode_batch = Engine.encode  # type: ignore[assignment]


class GigatokenEngine(Engine):
    """`gigatoken`. It keeps one cache for single texts and another for batches."""

    scenarios = WHOLE_TEXT

    def __init__(self, library: Any, recipe: Recipe) -> None:
        kind, path = library.Tokenizer, Path(recipe.path)
        if recipe.format == "tiktoken":
            names = {"r50k": "gpt2", "cl100k": "gpt4", "llama3": "gpt4", "kimi-k2": "kimi"}
            scheme = _name_of_pattern(recipe, names | {"o200k": "o200k"})
            self._load = partial(kind.from_tiktoken, path, scheme)
        else:
            read = kind.from_sentencepiece if recipe.format == "sentencepiece" else kind.from_json
            self._load = partial(read, path.read_bytes())
        self._tokenizer = self._load().backend
        self._is_byte_level = isinstance(self._tokenizer, library.gigatoken_rs.BPETokenizer)

    def encode(self, text: str) -> list[int]:
        return self._tokenizer.encode(text).tolist()  # type: ignore[no-any-return]

    def encode_batch(self, texts: list[str]) -> list[list[int]]:
        if not self._is_byte_level:  # there a batch forgets its pieces, and a loop does not
            return super().encode_batch(texts)  # type: ignore[no-any-return]
        return self._tokenizer.encode_batch_list(texts, parallel=False)  # type: ignore[no-any-return]

    def decode(self, ids: list[int]) -> str:
        return self._tokenizer.decode(ids).decode(errors="replace")  # type: ignore[no-any-return]

    def clear_cache(self) -> None:
        # Only a new tokenizer has empty caches. Its first batch spends 20 ms on making one.
        self._tokenizer = self._load().backend
        self.encode("0")
        self.encode_batch(["0"])

    def make_room(self) -> None:
        """Its caches grow."""


class TokieEngine(Engine):
    """`tokie`. Its batch call starts threads, and on one core a loop is quicker.

    Release 0.1.4 decodes some vocabularies otherwise than the reference.
    """

    scenarios = WHOLE_TEXT
    threads_from_bytes = Engine.threads_from_bytes if sys.platform == "linux" else 64 * 1024

    def __init__(self, library: Any, path: str) -> None:
        self._read = partial(library.Tokenizer.from_json, path)
        self._load()

    def _load(self) -> None:
        self._tokenizer = self._read()
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()

    def encode(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, False).ids  # type: ignore[no-any-return]

    def clear_cache(self) -> None:
        # The cache belongs to the process, and is wiped at the first call of a new tokenizer.
        self._load()
        self.encode("0")

    def make_room(self) -> None:
        """Its cache drops old pieces by itself."""


class IreeEngine(Engine):
    """`iree-tokenizer`, which starts no threads and keeps nothing from one call to the next.

    Release 0.3.0 cuts some words otherwise than the reference, and stops short in a text with under
    two bytes to a token.
    """

    scenarios = WHOLE_TEXT | {"stream-encode", "stream-decode"}

    def __init__(self, library: Any, recipe: Recipe) -> None:
        if recipe.format == "tiktoken":
            names = {"r50k": "r50k_base", "cl100k": "cl100k_base", "o200k": "o200k_base"}
            encoding = _name_of_pattern(recipe, names)
            self._tokenizer = library.Tokenizer.from_tiktoken(recipe.path, encoding)
        else:
            self._tokenizer = library.Tokenizer.from_file(recipe.path)

    def encode_batch(self, texts: list[str]) -> list[list[int]]:
        return self._tokenizer.encode_batch(texts)  # type: ignore[no-any-return]

    def stream_encode(self, chunks: Sequence[str]) -> list[int]:
        ids: list[int] = []
        with self._tokenizer.encode_stream() as stream:
            for chunk in chunks:
                ids += stream.feed(chunk)
            ids += stream.finalize()
        return ids

    def stream_decode(self, groups: Sequence[list[int]]) -> str:
        with self._tokenizer.decode_stream() as stream:
            return "".join([*map(stream.feed, groups), stream.finalize()])


def _name_of_pattern(recipe: Recipe, names: dict[str, str]) -> str:
    """Some libraries take no split pattern, only their own name for that of one of our presets."""
    for preset, name in names.items():
        if PRESETS[preset].pattern == recipe.pattern:
            return name
    raise NotConvertibleError("it has no name for its split pattern")
