"""Over 100 MB of real text as JSON Lines, with no document or paragraph of the handbook twice.

It comes from Debian's packages, through apt-get and dpkg-deb, and from this Python.
"""

import gzip
import html
import json
import random
import re
import subprocess
import sysconfig
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from splitbench.sources.files import write_whole
from tools.assets import ASSETS

_PACKAGES = ("linux-doc-6.1", "debian-handbook", "dict-gcide")
_DOCUMENT = re.compile(r".{1,8000}(?:\n|\Z)|.{1,8000}", re.DOTALL)


def data_set() -> Path:
    """The file, made on first use. Its rows are shuffled, so that any part is a fair sample."""
    return from_debian(
        "count-texts.jsonl", _PACKAGES, lambda share: ({"text": text} for text in _texts(share))
    )


def from_debian(
    name: str, packages: Sequence[str], read: Callable[[Path], Iterable[dict[str, str]]]
) -> Path:
    """The rows that `read` finds in the packages' /usr/share, cut into distinct documents."""
    path = ASSETS / name
    if not path.exists():
        with tempfile.TemporaryDirectory() as scratch:
            subprocess.run(["apt-get", "download", "-qq", *packages], cwd=scratch, check=True)
            for package in Path(scratch).glob("*.deb"):
                subprocess.run(["dpkg-deb", "--extract", package, scratch], check=True)
            distinct = {
                document: row | {"text": document}
                for row in read(Path(scratch, "usr", "share"))
                for document in _DOCUMENT.findall(row["text"])
            }
        rows = [*distinct.values()]
        random.Random(0).shuffle(rows)
        ASSETS.mkdir(parents=True, exist_ok=True)
        write_whole(path, "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows))
    return path


def _texts(share: Path) -> Iterator[str]:
    kernel = sorted((share / "doc" / "linux-doc-6.1" / "Documentation").rglob("*.gz"))
    packed = [path for path in kernel if not path.is_symlink() and ".gif" not in path.suffixes]
    for path in [*packed, share / "dictd" / "gcide.dict.dz"]:
        yield gzip.decompress(path.read_bytes()).decode(errors="replace")
    for path in sorted(Path(sysconfig.get_path("stdlib")).rglob("*.py")):
        if "site-packages" not in path.parts:
            yield path.read_text(encoding="utf-8", errors="replace")
    yield from _handbook(sorted((share / "doc" / "debian-handbook" / "html").glob("*/*.html")))


def _handbook(pages: Iterable[Path]) -> Iterator[str]:
    """Each of its 26 languages repeats the English paragraphs that it has not translated."""
    seen: set[str] = set()
    for page in pages:
        marked = re.findall(r'<div class="para">(.*?)</div>', page.read_text("utf-8"), re.DOTALL)
        plain = (html.unescape(re.sub("<[^>]*>", "", one)).strip() for one in marked)
        new = [paragraph for paragraph in dict.fromkeys(plain) if paragraph not in seen]
        seen.update(new)
        yield "\n\n".join(new)
