"""Real text that the engine was not tuned to, from Debian's packages, with no paragraph twice.

It is fortunes in seven languages, manual pages in three, Perl's manual, WordNet and Go's source.
"""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path

from tools.bench.count_texts import from_debian

_FORTUNES = ("cs", "de", "es", "it", "pl", "ru", "zh")
_MANUALS = ("fr", "ja", "ru")
_PACKAGES = (
    *(f"fortunes-{language}" for language in _FORTUNES),
    *(f"manpages-{language}" for language in _MANUALS),
    *("perl-doc", "dict-wn", "golang-1.19-src"),
)
_GO_FOLDERS = ("net", "go", "encoding", "runtime", "os", "text")


def documents() -> Iterator[tuple[str, str]]:
    """Each with its language, of up to 8,000 characters. Any first part is a fair sample."""
    with from_debian("path-texts.jsonl", _PACKAGES, _rows).open("rb") as file:
        for row in map(json.loads, file):
            yield row["language"], row["text"]


def _rows(share: Path) -> Iterator[dict[str, str]]:
    seen: set[str] = set()
    for language, path in _files(share):
        data = path.read_bytes()
        try:
            text = (gzip.decompress(data) if path.suffix in (".gz", ".dz") else data).decode()
        except UnicodeDecodeError:  # an index of fortunes, or a copy in an older encoding
            continue
        # A workbook can't hold control characters, and a text file's CR is read as LF.
        text = text.translate(dict.fromkeys({*range(32)} - {9, 10})).replace("\n%\n", "\n\n")
        new = [one for one in dict.fromkeys(text.split("\n\n")) if one not in seen]
        seen.update(new)
        yield {"language": language, "text": "\n\n".join(new)}


def _files(share: Path) -> Iterator[tuple[str, Path]]:
    patterns = [
        *((language, f"games/fortunes/{language}/*") for language in _FORTUNES),
        ("zh", "games/fortunes/chinese"),
        *((language, f"man/{language}/*/*.gz") for language in _MANUALS),
        ("en", "perl/*/pod/*.pod"),
        ("en", "dictd/wn.dict.dz"),
        *(("go", f"go-1.19/src/{folder}/**/*.go") for folder in _GO_FOLDERS),
    ]
    for language, pattern in patterns:
        for path in sorted(share.glob(pattern)):
            if path.is_file() and not path.is_symlink() and path.suffix != ".dat":
                yield language, path
