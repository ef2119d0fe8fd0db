"""Which language each text of a corpus counts for."""

import os
import re
from collections.abc import Sequence
from pathlib import PurePath, PurePosixPath

from splitbench.sources.texts.corpora.by_language import stated_languages
from splitbench.sources.texts.documents.file import uncompressed
from splitbench.sources.texts.documents.listing import Entry
from splitbench.sources.texts.languages import language

UNNAMED = "text"
_MOST_LABELS = 30
# A shard's "-00001-of-00004" with its hash, a number that stands apart, or one at the end.
_NUMBERING = re.compile(r"[\W_]*\d+-of-\d.*|(?:^|[\W_]+)\d+(?![^\W_])|\d+$")


def languages_of(entries: Sequence[Entry]) -> dict[str, str]:
    """By file name: the language that its path states, or else its folder or its stem.

    Numbered files, such as part-1 and part-2, go together. So do all, if the labels are many.
    """
    paths = {entry.file.name: whole_path(entry.file.name) for entry in entries}
    top = PurePath(os.path.commonpath([str(path.parent) for path in paths.values()] or ["."]))
    # The folder that a named file happens to lie in says nothing: /home/ben is not Bengali.
    root = top.name if all(entry.in_folder for entry in entries) else ""
    inside = {name: PurePosixPath(path.relative_to(top).as_posix()) for name, path in paths.items()}
    keys = stated_languages(inside.values(), root)
    stated, labels = {}, {}
    for name, path in inside.items():
        if key := keys[path]:
            stated[name] = key
        else:
            label = path.parts[0] if path.parts[1:] else _NUMBERING.sub("", uncompressed(path).stem)
            labels[name] = label.lstrip("-_. ") or root or UNNAMED
    is_many = len({*labels.values()}) > _MOST_LABELS
    return stated | (dict.fromkeys(labels, root or UNNAMED) if is_many else labels)


def is_named(key: str) -> bool:
    """Whether it is a language, and no mere label such as a file's name."""
    return language(key).is_code or language(key).script is not None


def whole_path(name: str) -> PurePath:
    return PurePath(os.path.abspath(name))  # noqa: PTH100 (links keep their names)
