"""Which file of a folder is its tokenizer."""

import re
from pathlib import Path

from splitbench.errors import SplitbenchError
from splitbench.formats.detect import HEAD_BYTES, looks_like_tokenizer

# Best first: where a model ships several, its tokenizer.json is the one that most programs run.
USUAL_FILENAMES = (
    "tokenizer.json",
    "tekken.json",
    "tokenizer.model",
    "tiktoken.model",
    "spiece.model",
    "sentencepiece.bpe.model",
    "sentencepiece.model",
    "spm.model",
)
TOKENIZER_SUFFIX = re.compile(r"\.(json|tiktoken|spm|model(\.v\w+)?)$", re.IGNORECASE)


def find_tokenizer_file(folder: Path) -> Path:
    """The file with a usual name, or else the only one whose content is a tokenizer's."""
    files = [path for path in sorted(folder.iterdir()) if _is_candidate(path)]
    by_name = {path.name.lower(): path for path in files}
    for name in USUAL_FILENAMES:
        if name in by_name:
            return by_name[name]
    found = [path for path in files if _holds_tokenizer(path)] or list(filter(merges_beside, files))
    if not found:
        raise SplitbenchError(
            f"{folder} holds no tokenizer.json, tekken.json, SentencePiece model or rank file. "
            'With `tokenizers`, write one with tokenizer.save("tokenizer.json").'
        )
    if len(found) > 1:
        names = ", ".join(path.name for path in found)
        raise SplitbenchError(f"{folder} holds several tokenizers: {names}. Give the path of one.")
    return found[0]


def merges_beside(path: Path) -> Path | None:
    """The merges.txt that `tokenizers` saves with a vocab.json, under the same prefix."""
    if not path.name.lower().endswith("vocab.json"):
        return None
    wanted = path.name.lower().removesuffix("vocab.json") + "merges.txt"
    return next((other for other in path.parent.iterdir() if other.name.lower() == wanted), None)


def _is_candidate(path: Path) -> bool:
    hidden = path.name.startswith(".")
    return not hidden and bool(TOKENIZER_SUFFIX.search(path.name)) and path.is_file()


def _holds_tokenizer(path: Path) -> bool:
    with path.open("rb") as file:
        return looks_like_tokenizer(file.read(HEAD_BYTES))
