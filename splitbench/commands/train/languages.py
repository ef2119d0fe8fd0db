"""Which language each text of a corpus counts for, and what it weighs."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from math import inf, prod
from pathlib import PurePath, PurePosixPath

from splitbench.errors import SplitbenchError
from splitbench.sources.texts.corpora.by_language import stated_languages
from splitbench.sources.texts.documents.file import uncompressed
from splitbench.sources.texts.documents.listing import Entry
from splitbench.sources.texts.languages import key_of, language

UNNAMED = "text"
_MOST_LABELS = 30
# A shard's "-00001-of-00004" with its hash, a number that stands apart, or one at the end.
_NUMBERING = re.compile(r"[\W_]*\d+-of-\d.*|(?:^|[\W_]+)\d+(?![^\W_])|\d+$")


def languages_of(entries: Sequence[Entry]) -> dict[str, str]:
    """By file name: the language that its path states, or else its folder or its stem.

    Numbered files, such as part-1 and part-2, go together. So do all, if the labels are many.
    """
    paths = {entry.file.name: _whole(entry.file.name) for entry in entries}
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


class Weights:
    """How many times a text counts: the product of the weights of its language and folders."""

    def __init__(self, given: Mapping[str, float] | None) -> None:
        if not isinstance(given, Mapping | None):
            raise SplitbenchError('Give the weights by language or folder, as in {"hindi": 3}.')
        for name, weight in (given or {}).items():
            if not (
                isinstance(name, str) and isinstance(weight, int | float) and 0 <= weight < inf
            ):
                raise SplitbenchError(
                    f"The weight of {name!r:.60} must be a number from 0 up, not {weight!r:.60}."
                )
        self._given = {name: Fraction(str(+weight)) for name, weight in (given or {}).items()}
        self._used: set[str] = set()

    def of(self, language: str, file: str | None) -> Fraction:
        folders = [*_whole(file).parents] if file and self._given else []
        names = [
            name
            for name in self._given
            if language in (name, key_of(name))
            or any(folder.name == name or folder == _whole(name) for folder in folders)
        ]
        self._used.update(names)
        return prod(map(self._given.__getitem__, names), start=Fraction(1))

    def check_used(self, languages: Iterable[str]) -> None:
        for name in sorted(self._given.keys() - self._used):
            raise SplitbenchError(
                f"{name!r:.60} has a weight, but is no language or folder of the corpus. "
                f"Its languages are {', '.join(sorted({*languages})):.400}."
            )


def _whole(name: str) -> PurePath:
    return PurePath(os.path.abspath(name))  # noqa: PTH100 (links keep their names)
