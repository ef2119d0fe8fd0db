"""Keep a data set's splits apart. In one output, its test rows would be trained on."""

import re
from collections.abc import Mapping, Sequence
from itertools import chain, takewhile

from splitbench.document.figures import listed
from splitbench.errors import SplitbenchError
from splitbench.sources.texts.documents import Dataset
from splitbench.sources.texts.documents.objects import is_splits

# The words by which `datasets` knows a split from a path, and what it takes to end them.
_SPLITS = {
    "train": "train|training",
    "validation": "validation|valid|dev|val",
    "test": "test|testing|eval|evaluation",
}
_WORD = r"(?<![^-._ 0-9/])({})(?![^-._ 0-9/])"


def check_one_split(dataset: Dataset, sources: object) -> None:
    """Whoever names several files or folders has chosen to join them."""
    if is_splits(sources) and len(names := [*map(str, sources)]) > 1:  # type: ignore[call-overload]
        raise SplitbenchError(
            f"The data set has the splits {listed(names):.200}, which one output would mix. "
            f"Fit each by itself, as data[{names[0]!r:.40}]."
        )
    if len(dataset.names) == 1 and _is_data_set(dataset, found := _by_split(dataset.tables)):
        name, [table, *_] = next(iter(found.items()))
        folder = table.rpartition("/")[0]
        is_own = re.search(_WORD.format(_SPLITS[name]), folder.rpartition("/")[2])
        raise SplitbenchError(
            f"{dataset.names[0]} has the splits {listed([*found])}, which one output would mix. "
            f"Fit each by itself, such as {folder if is_own else table}, or give them side by side "
            "to join them."
        )


def _is_data_set(dataset: Dataset, splits: Mapping[str, list[str]]) -> bool:
    """A folder of docs or code may hold a test.csv too, or a page about dev tools."""
    if len({paths[0] for paths in splits.values()}) < 2:
        return False
    if "train" not in splits:
        return len({*chain(*splits.values())}) == len(dataset.entries)
    tables = {*dataset.tables}
    size = sum(entry.file.size for entry in dataset.entries if entry.file.name in tables)
    return 2 * size >= (dataset.size or 0)


def _by_split(paths: Sequence[str]) -> dict[str, list[str]]:
    """The folders that all the tables are in say nothing about any one of them."""
    levels = zip(*(path.split("/")[:-1] for path in paths), strict=False)
    start = sum(len(level[0]) + 1 for level in takewhile(lambda one: len({*one}) == 1, levels))
    found = {}
    for name, words in _SPLITS.items():
        pattern = re.compile(_WORD.format(words))
        if members := [path for path in paths if pattern.search(path[start:])]:
            found[name] = members
    return found
