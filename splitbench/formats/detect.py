"""Tell a tokenizer file's format by its content, and read it.

Names prove nothing: `tokenizer.model` is SentencePiece for Llama 2 and a rank file for Llama 3.
The rarer readers are imported when a file needs them, which keeps the site's boot short.
"""

import gc
import hashlib
import json
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from splitbench.engine.pipeline import Pipeline
from splitbench.engine.pretrained import Origin, PretrainedTokenizer
from splitbench.errors import SplitbenchError
from splitbench.formats import mistakes, pack, pack_layout, tokenizer_json

MAX_FILE_BYTES = 256 * 2**20
HEAD_BYTES = 4096

# The NULs and marks are those of UTF-16, which `json.loads` reads and PowerShell's `>` writes.
_JSON_START = re.compile(rb"[\xef\xbb\xbf\xff\xfe\0\s]*[{\[][\0\s]*(?:[]\"{}[\d]|\Z)")
_TOKENIZER_KEY = re.compile(rb'"added_tokens"\s*:\s*\[|"model"\s*:\s*\{|"token_bytes"\s*:')
_RANK_LINE = re.compile(rb"\s*(?:[A-Za-z0-9+/]{4})*[A-Za-z0-9+/]{2}[A-Za-z0-9+/=]{2}[ \t]+\d+\s")


def read_tokenizer(
    data: bytes, *, name: str, source: str, pattern: str | None = None
) -> PretrainedTokenizer:
    """The tokenizer in a file of any supported format. Errors name `source`.

    Only a rank file uses `pattern`: its split pattern, or the name of a preset.
    """
    check_size(len(data), source)
    with _reading(source):
        if data.startswith(pack_layout.MAGIC):
            return PretrainedTokenizer(name, *pack.read_pack(data))
        pipeline, file_format = _read_pipeline(data, pattern)
    origin = Origin(source, hashlib.sha256(data).hexdigest(), file_format)
    return PretrainedTokenizer(name, pipeline, origin)


def read_vocab_and_merges(
    vocab: bytes, merges: bytes, *, name: str, source: str
) -> PretrainedTokenizer:
    """The byte-level BPE in a vocab.json and its merges.txt."""
    from splitbench.formats import vocab_merges

    with _reading(source):
        pipeline = vocab_merges.read(_parse_json(vocab), merges)
    origin = Origin(source, hashlib.sha256(vocab + merges).hexdigest(), "vocab.json + merges.txt")
    return PretrainedTokenizer(name, pipeline, origin)


def check_size(size_bytes: int, source: str) -> None:
    """Refuse a file past the limit. Call it before reading or downloading."""
    if size_bytes > MAX_FILE_BYTES:
        raise SplitbenchError(
            f"{source} is larger than {MAX_FILE_BYTES // 2**20} MB, the limit for a tokenizer "
            "file. If it holds a model's weights, give the tokenizer.json beside it."
        )


def looks_like_tokenizer(head: bytes) -> bool:
    """Whether a file that starts with `head` is worth reading as a tokenizer."""
    if _JSON_START.match(head):
        return bool(_TOKENIZER_KEY.search(head))
    return _is_sentencepiece(head) or _is_ranks(head)


@contextmanager
def _reading(source: str) -> Iterator[None]:
    """Name the file in errors, and pause the GC: a vocabulary is many objects and no garbage."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    except SplitbenchError as error:
        raise SplitbenchError(f"Can't load {source}: {error}") from error
    except RecursionError:
        raise SplitbenchError(
            f"Can't load {source}: it is nested too deeply to be a tokenizer."
        ) from None
    finally:
        if collecting:
            gc.enable()


def _read_pipeline(data: bytes, pattern: str | None) -> tuple[Pipeline, str]:
    head = data[:HEAD_BYTES]
    if _is_sentencepiece(head):
        from splitbench.formats import sentencepiece

        return sentencepiece.read(data), "sentencepiece"
    if _JSON_START.match(data):
        return _read_document(_parse_json(data))
    if _is_ranks(head):
        from splitbench.formats import ranks

        return ranks.read(data.removeprefix(BOM_UTF8), pattern), "tiktoken"
    raise SplitbenchError(mistakes.describe_file(head))


def _read_document(document: Any) -> tuple[Pipeline, str]:
    if isinstance(document, dict):
        if isinstance(document.get("model"), dict):
            return tokenizer_json.read(document), "tokenizer.json"
        if isinstance(document.get("config"), dict) and isinstance(document.get("vocab"), list):
            from splitbench.formats import tekken

            return tekken.read(document), "tekken"
    raise SplitbenchError(mistakes.describe_document(document))


def _parse_json(data: bytes) -> Any:
    try:
        return json.loads(data, parse_float=tokenizer_json.read_float)
    except ValueError as error:
        raise SplitbenchError(mistakes.describe_json_error(error)) from error


def _is_sentencepiece(head: bytes) -> bool:
    """Whether it opens as protobuf field 1 (a piece) that opens with field 1 (its text)."""
    # Beside the text stand its 2-byte header, and perhaps a 5-byte score and a 2-byte type.
    return len(head) >= 4 and head[0] == head[2] == 0x0A and head[1] - head[3] in (2, 4, 7, 9)


def _is_ranks(head: bytes) -> bool:
    return bool(_RANK_LINE.match(head.removeprefix(BOM_UTF8)))
