"""Tell a data set's data from the card and the metadata that lie in its folder."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from splitbench.errors import SplitbenchError
from splitbench.sources.texts.documents.diagnostics import Diagnostics
from splitbench.sources.texts.documents.file import InputFile, file_type, suffix_of
from splitbench.sources.texts.documents.layout import is_table
from splitbench.sources.texts.documents.listing import IGNORED, Entry
from splitbench.sources.texts.documents.parts import PACKED
from splitbench.sources.texts.documents.reading import Reading
from splitbench.sources.texts.file_types import BINARY

Files = Mapping[PurePosixPath, InputFile]  # by their paths from the folder in question

CARD = "README.md"
STATE = "state.json"
CARD_BYTES = 2**18
_METADATA = "Left out, as a data set's card or metadata ({count}): {}."
_ABOUT = re.compile(r"(?i)(readme|licen[cs]e|copying|citation|notice|changelog)(\.\w+)?")
_BOOKKEEPING = ("dataset_info.json", "dataset_infos.json", "dataset_dict.json")
_SCRIPTS = (".py", ".ipynb", ".sh", ".yaml", ".yml", ".toml", ".json")
_FRONT_MATTER = re.compile(r"\s*---\s*\n(.*?)(\n---|\Z)", re.DOTALL)
_KEYS_OF_A_CARD = re.compile(
    r"^(configs|dataset_info|task_categories|size_categories|pretty_name|license):", re.M
)
_CONFIGS = re.compile(r"^configs:(.*?)(?=^\w|\Z)", re.DOTALL | re.MULTILINE)
_CONFIG_NAME = re.compile(r"config_name:\s*[\"']?([^\s\"']+)")
_CHOOSE = "Give the files or the folder of the one that you mean."


def without_metadata(
    entries: Sequence[Entry], reading: Reading, diagnostics: Diagnostics
) -> list[Entry]:
    """Less the files that describe a data set. A README that was singled out by name stays."""
    if reading.whole_files:
        return list(entries)
    by_top: dict[str | None, dict[str, InputFile]] = defaultdict(dict)
    for entry in entries:
        by_top[entry.top][entry.file.name] = entry.file
    others = {
        name for top, files in by_top.items() for name in _others(top, files, reading, diagnostics)
    }
    for entry in entries:
        # Nobody takes what `datasets` keeps for itself to be their data.
        if entry.file.name in others and _last_part(entry.file.name) not in (*_BOOKKEEPING, STATE):
            diagnostics.add(_METADATA, entry.file.name)
    return [entry for entry in entries if entry.file.name not in others]


def _others(
    top: str | None, files: Mapping[str, InputFile], reading: Reading, diagnostics: Diagnostics
) -> Iterator[str]:
    """Those of the files' names that are not data's, from the innermost data sets outwards."""
    rest = dict(files)
    marks = (*_BOOKKEEPING, CARD) if top else _BOOKKEEPING
    folders = {PurePosixPath(name).parent for name in files if _last_part(name) in marks}
    for folder in sorted(folders, key=lambda path: (-len(path.parts), path)):
        is_saved = str(folder / "dataset_info.json") in rest
        card = "" if is_saved else _card(rest.get(str(folder / CARD)))
        if not (is_saved or card or str(folder / "dataset_infos.json") in rest):
            continue
        inside = {PurePosixPath(way): file for way, file in _within(folder, rest).items()}
        if is_saved:
            data = _saved(inside) or set(inside)
        else:
            data = _published(folder, inside, card, reading)
        for path in inside.keys() - data:
            yield rest.pop(inside[path].name).name
    ways = _within(PurePosixPath(top), rest) if top else {}
    about = set(filter(_is_about, ways))
    beside = [file for way, file in ways.items() if way not in about]
    # A README that is alone only since git ignores the rest does not stand in for the rest.
    if about and (_are_data(beside, reading) if beside else IGNORED in diagnostics.counts):
        yield from (ways[way].name for way in about)
    else:
        yield from (name for name in rest if _heads_splits(name, rest))


def _are_data(files: Sequence[InputFile], reading: Reading) -> bool:
    """Whether they are tables, archives or pickles. Pictures may be among them, but no text."""
    has_data = False
    for file in files:
        if is_table(file, reading):
            has_data = True
        elif file.compression or not (other := file_type(file, reading.encoding)):
            return False
        else:
            has_data |= other in (*PACKED, BINARY)
    return has_data


def _within(folder: PurePosixPath, files: Mapping[str, InputFile]) -> dict[str, InputFile]:
    """By the way from the folder to them."""
    start = str(folder / "_")[:-1]
    inside = (name for name in files if name.startswith(start) and (start or name[0] != "/"))
    return {name.removeprefix(start): files[name] for name in inside}


def _last_part(way: str) -> str:
    return way.rpartition("/")[2]


def _is_about(way: str) -> bool:
    name, is_hidden = _last_part(way), "/." in f"/{way}"
    return is_hidden or name in _BOOKKEEPING or bool(_ABOUT.fullmatch(name))


def _heads_splits(name: str, names: Iterable[str]) -> bool:
    """Whether it is the list of splits that a `DatasetDict` saves above them."""
    return _last_part(name) == "dataset_dict.json" and any(
        other.suffix == ".arrow" and other.parent.parent == PurePosixPath(name).parent
        for other in map(PurePosixPath, names)
    )


def _saved(files: Files) -> set[PurePosixPath]:
    """What `save_to_disk` wrote last. Older shards may lie there too, and caches of `map`."""
    if not (arrows := {p for p in files if p.suffix == ".arrow" and len(p.parts) == 1}):
        return set()
    shards = {path for path in arrows if not path.name.startswith("cache-")}
    if state := files.get(PurePosixPath(STATE)):
        with suppress(ValueError, LookupError, TypeError):
            listed = json.loads(_start(state))["_data_files"]
            shards = {PurePosixPath(shard["filename"]) for shard in listed}
            if missing := sorted(shards - arrows):
                raise SplitbenchError(
                    f"{state.name} lists {missing[0]}, which is not among the files. "
                    "Get the data set again, or name the files to read."
                )
    return shards | {path for path in files if len(path.parts) > 1}


def _published(
    folder: PurePosixPath, files: Files, card: str, reading: Reading
) -> set[PurePosixPath]:
    """The files that its card names, or else all but those that describe or load the data."""
    candidates = {path for path in files if not _is_about(str(path))}
    configs = found[1] if (found := _CONFIGS.search(card)) else ""
    wants_a_total = reading.sample_bytes is None
    if wants_a_total and len(names := _CONFIG_NAME.findall(configs)) > 1:
        raise SplitbenchError(
            f"{folder} is a data set in {len(names)} configurations, which may repeat each other: "
            f"{', '.join(names):.300}. {_CHOOSE}"
        )
    patterns = re.findall(r"[^\s\"',]*[./*][^\s\"',]*", configs)
    patterns = [pattern.strip("[]").removeprefix("./").replace("**/", "*") for pattern in patterns]
    if named := {p for p in candidates if any(fnmatchcase(str(p), one) for one in patterns)}:
        return named
    tables = {path for path in candidates if is_table(files[path], reading)}
    forms = sorted({suffix_of(path) for path in tables})
    if wants_a_total and len(forms) > 1:
        is_held = any(isinstance(file.place, bytes) for file in files.values())
        raise SplitbenchError(
            f"{folder} is a data set with {' and '.join(forms)} files, which may hold the same "
            f"rows. {_CHOOSE}",
            "" if is_held else f"A pattern such as {folder / '**' / ('*' + forms[0])} will do.",
        )
    scripts = {path for path in candidates - tables if path.suffix in _SCRIPTS}
    return candidates - {path for path in scripts if not file_type(files[path])}


def _card(readme: InputFile | None) -> str:
    """The settings at the head of a README, if they are a data set's."""
    found = _FRONT_MATTER.match(_start(readme)) if readme else None
    return found[1] if found and _KEYS_OF_A_CARD.search(found[1]) else ""


def _start(file: InputFile) -> str:
    with file.open() as stream:
        data = stream.read(min(file.size, CARD_BYTES))
    return data.decode("utf-8-sig", "replace").replace("\r\n", "\n")
