"""The table of formats, and which file of a set is its tokenizer.

Names only say where to look first: `tokenizer.model` is SentencePiece for Llama 2 and a rank file
for Llama 3. The content tells the format.
"""

import re
from codecs import BOM_UTF8
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any, NamedTuple

from splitbench.errors import SplitbenchError
from splitbench.formats import mistakes
from splitbench.formats.files import File, FileSet

# The NULs and marks are those of UTF-16, which `json.loads` reads and PowerShell's `>` writes.
_JSON_START = re.compile(rb"[\xef\xbb\xbf\xff\xfe\0\s]*[{\[][\0\s]*(?:[]\"{}[\d]|\Z)")
_RANK_LINE = re.compile(rb"\s*(?:[A-Za-z0-9+/]{4})*[A-Za-z0-9+/]{2}[A-Za-z0-9+/=]{2}[ \t]+\d+\s")
# A split model's later parts, and a projector for images.
_BESIDE_A_GGUF = re.compile(r"(-(?!00001)\d{5}-of-\d{5}|mmproj.*)\.gguf$", re.IGNORECASE)
# What `save_pretrained` writes beside a tokenizer, and what systems hide there.
_COMPANION = re.compile(
    r"^\.|(config|special_tokens_map|added_tokens|vocab|index|chat_template|tiktoken)\.json$|"
    r"(merges|vocab)\.txt$|\.jinja$|" + _BESIDE_A_GGUF.pattern,
    re.IGNORECASE,
)
# Of those, the names that a user's own text is unlikely to have.
_PART = re.compile(r"(merges\.txt|(vocab|tokenizer_config)\.json)$", re.IGNORECASE)
PAIR = "vocab.json + merges.txt"
WORD_LIST = "vocab.txt"
MARIAN = "source.spm"


class Format(NamedTuple):
    """How a format's files are known, and what reads them."""

    name: str
    reader: str | None
    """The module in formats/ that has its `read(file) -> Pipeline`. It is imported on first use.
    A vocab.txt has none: only its folder's settings make it a tokenizer."""
    suffix: str
    """A pattern for a name's end. In a folder, a file with no format's suffix is not opened."""
    usual_names: tuple[str, ...]
    seems: Callable[[File], object]
    """Whether a file is worth reading. It looks at no more than the head and at names."""
    fields: Mapping[str, type] | None = None
    """For JSON, the top-level fields that settle it in place of `seems`."""
    last_resort: bool = False
    """It holds part of a tokenizer or a conversion of one, so any row before it comes first."""

    def read(self, file: File) -> Any:
        if self.reader is None:
            raise SplitbenchError(mistakes.BARE_WORD_LIST)
        return import_module(f"splitbench.formats.{self.reader}").read(file)


def merges_name(file: File) -> str:
    """What `tokenizers` calls the merges of a vocab.json: the two have the same prefix."""
    return file.name[: -len("vocab.json")] + "merges.txt"


def _has_merges(file: File) -> object:
    return file.name.lower().endswith("vocab.json") and file.files.find(merges_name(file))


def _has_settings(file: File) -> object:
    is_list = file.name.lower() == WORD_LIST
    return is_list and file.files.find("tokenizer_config.json", "config.json")


def _is_marian(files: FileSet) -> bool:
    return bool(files.find(MARIAN) and files.find("vocab.json"))


def _is_sentencepiece(file: File) -> bool:
    """Whether it opens as protobuf field 1 (a piece) that opens with field 1 (its text)."""
    head = file.head
    # Beside the text stand its 2-byte header, and perhaps a 5-byte score and a 2-byte type.
    return len(head) >= 4 and head[0] == head[2] == 0x0A and head[1] - head[3] in (2, 4, 7, 9)


def _is_gguf(file: File) -> bool:
    return file.head.startswith(b"GGUF")


def _is_ranks(file: File) -> object:
    return not _is_sentencepiece(file) and _RANK_LINE.match(file.head.removeprefix(BOM_UTF8))


def _is_json(file: File) -> object:
    start = file.head if file.head.strip() else file.data
    # No JSON starts with two braces, and many a chat template does.
    is_other = _is_sentencepiece(file) or start.lstrip().startswith(b"{{")
    return not is_other and _JSON_START.match(start)


def _json_with(key: bytes) -> Callable[[File], object]:
    return lambda file: re.search(key, file.head) and _is_json(file)


# Best first: where a model ships several, its tokenizer.json is the one that most programs run.
FORMATS = (
    Format(
        "tokenizer.json",
        "tokenizer_json.reader",
        r"\.json",
        ("tokenizer.json",),
        _json_with(rb'"added_tokens"\s*:\s*\[|"model"\s*:\s*\{'),
        fields={"model": dict},
    ),
    Format(
        "tekken",
        "tekken",
        r"\.json",
        ("tekken.json",),
        _json_with(rb'"token_bytes"\s*:'),
        fields={"config": dict, "vocab": list},
    ),
    Format("tiktoken", "ranks", r"\.tiktoken", ("tokenizer.model", "tiktoken.model"), _is_ranks),
    Format(
        "sentencepiece",
        "sentencepiece",
        r"\.spm|\.model(\.v\w+)?",
        ("spiece.model", "sentencepiece.bpe.model", "sentencepiece.model", "spm.model"),
        _is_sentencepiece,
    ),
    Format(
        PAIR,
        "vocab_merges",
        r"\.json",
        ("vocab.json",),
        _has_merges,
        last_resort=True,
    ),
    Format(WORD_LIST, None, r"vocab\.txt", (WORD_LIST,), _has_settings, last_resort=True),
    Format("gguf", "gguf.reader", r"\.gguf", (), _is_gguf, last_resort=True),
)

USUAL_NAMES = tuple(name for row in FORMATS if not row.last_resort for name in row.usual_names)
HUB_NAMES = (*USUAL_NAMES, MARIAN, "vocab.json", WORD_LIST)
SUFFIX = re.compile(f"({'|'.join(row.suffix for row in FORMATS)})$", re.IGNORECASE)


def is_companion(name: str) -> bool:
    """Whether a file of this name belongs to the tokenizer beside it."""
    return bool(_COMPANION.search(name))


def format_of(file: File) -> Format:
    """The row that reads `file`. If there is none, the error says what the file is."""
    for row in FORMATS:
        if _has_fields(file, row.fields) if row.fields else row.seems(file):
            return row
    if _is_json(file):
        raise SplitbenchError(mistakes.describe_document(file.document))
    raise SplitbenchError(mistakes.describe_file(file.data))


def pick(files: FileSet, place: str) -> str:
    """The file with a usual name, or else the only one that seems a tokenizer."""
    usual_names = (*USUAL_NAMES, MARIAN) if _is_marian(files) else USUAL_NAMES
    if usual := files.find(*usual_names):
        return usual
    names = [name for name in files.names() if SUFFIX.search(name) and name[0] != "."]
    names = [name for name in names if not _BESIDE_A_GGUF.search(name)] or names[:1]
    found = _seeming(files, names, False) or _seeming(files, names, True)
    if len(found) > 1:
        raise SplitbenchError(f"{place} holds several tokenizers: {', '.join(found)}. Give one.")
    # A lone candidate may show what it is only after its head.
    found = found or [name for name in names if not _COMPANION.search(name)]
    if not found and files.find("tokenizer_config.json"):  # whose class the refusal can name
        found = [name for name in names if name == "vocab.json"]
    if len(found) != 1:
        raise SplitbenchError(
            f"{place} holds no tokenizer.json, tekken.json, SentencePiece model, GGUF or rank "
            "file, nor a vocab.txt with its tokenizer_config.json. If one is in a subfolder, such "
            "as a checkpoint, give that. With `tokenizers`, write one with "
            'tokenizer.save("tokenizer.json").'
        )
    return found[0]


def has_tokenizer(files: FileSet) -> bool:
    """Whether a file has a usual name, or both the suffix and the head of a format."""
    names = [name for name in files.names() if SUFFIX.search(name)]
    return bool(files.find(*USUAL_NAMES) or any(_seeming(files, names, x) for x in (False, True)))


def has_only_parts(files: FileSet) -> bool:
    """Whether these are companions without their tokenizer, which reading them will explain."""
    names = [*files.names()]
    return all(map(is_companion, names)) and any(
        _PART.search(name)
        or mistakes.describe_file(File(files, name).head) == mistakes.BARE_WORD_LIST
        for name in names
    )


def pick_each(files: FileSet) -> list[str]:
    """Of files that were chosen together, those that stand for a tokenizer each."""
    names = [name for name in files.names() if not (name == "target.spm" and _is_marian(files))]
    whole = [name for name in names if not _COMPANION.search(name)]
    # Reading a companion that came alone tells the user which file to give.
    return whole or _seeming(files, names, True) or names


def _seeming(files: FileSet, names: list[str], last_resort: bool) -> list[str]:
    tests = [row.seems for row in FORMATS if row.last_resort == last_resort]
    candidates = [File(files, name) for name in names]
    for tier in ([seems] for seems in tests) if last_resort else [tests]:
        if found := [file.name for file in candidates if any(seems(file) for seems in tier)]:
            return found
    return []


def _has_fields(file: File, fields: Mapping[str, type]) -> bool:
    document = file.document if _is_json(file) else None
    return isinstance(document, dict) and all(
        isinstance(document.get(key), kind) for key, kind in fields.items()
    )
