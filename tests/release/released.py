"""Use splitbench as a user does, and set what it gives against what the release gave."""

import io
import json
import os
import shlex
import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import chdir, contextmanager
from fnmatch import fnmatchcase
from functools import cache
from math import isclose, log2
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import pytest

from splitbench.cli.main import main

SAMPLES = Path(__file__).parent / "samples"
TEXTS = {
    "texts/en.txt": "the lowest river flows slower\nwe follow the lower road\nthe town is near\n",
    "texts/de.txt": "der Fluss fließt langsam\nwir folgen der Straße\ndie Stadt ist nah\n",
    "texts/hi.txt": "नदी धीरे बहती है\nहम सड़क पर चलते हैं\nशहर पास है\n",
    "src/main.go": "package main\n\nfunc lower() {}\n",
    "records/en.jsonl": '{"text": "low", "body": "the lower town"}\n',
    "lesson.txt": "low lower lowest newer newest",
    "long.txt": "the lowest river flows slower than the lower road " * 22,
    "windows/en.txt": "low\r\nlower\r\n",
}
# Times, wording and the machine differ from run to run and from release to release.
FREE = (
    *("*_ms", "*_ms_low", "*_ms_high", "*_per_second*", "values", "deviation", "speedup"),
    *("note", "notes", "warnings", "error", "title", "licence", "credit", "also"),
    *("splitbench", "splitbench_version", "engine_version", "machine", "cached"),
    "preview",  # of a user's own text, it now has to be asked for
    *("premium_low", "premium_high"),  # when measured again, they are now a jackknife's
)
# Keys that went with their option. CHANGELOG.md has the upgrade step.
REMOVED = ("text_field",)


class Done(NamedTuple):
    status: int
    out: str
    err: str


@contextmanager
def users_folder(folder: Path) -> Iterator[Path]:
    """Work in a folder that has the texts, tokenizers and saved results, and a cache of its own."""
    for part in ("tokenizers", "saved"):
        shutil.copytree(SAMPLES / part, folder, dirs_exist_ok=True)
    files = {name: text.encode() for name, text in TEXTS.items()}
    files |= {"latin/de.txt": b"Gr\xf6\xdfe", "latin/long.txt": b"Gr\xf6\xdfe\r\n" * 200}
    for name, data in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(data)
    with chdir(folder), patch.dict(os.environ, SPLITBENCH_CACHE=str(folder / "cache")):
        yield folder


def run(line: str) -> Done:
    """Run a command line, which may end in `< FILE`."""
    line, _, piped = line.partition(" < ")
    with (
        Path(piped or os.devnull).open(encoding="utf-8") as stdin,
        io.TextIOWrapper(tempfile.TemporaryFile(), "utf-8") as out,
        io.TextIOWrapper(tempfile.TemporaryFile(), "utf-8") as err,
        patch.multiple(sys, stdin=stdin, stdout=out, stderr=err),
    ):
        try:
            status = main(shlex.split(line))
        except SystemExit as stop:
            status = stop.code
        out.seek(0)
        err.seek(0)
        return Done(status, out.read(), err.read())


def output(line: str) -> str:
    """What a command prints, which must succeed."""
    done = run(line)
    assert done.status == 0, done.err
    return done.out


@contextmanager
def without_plots(hidden: bool = True) -> Iterator[None]:
    """As if the `plots` extra were not installed, which saves a second or two on each page."""
    with pytest.MonkeyPatch.context() as patches:
        if hidden:
            patches.setitem(sys.modules, "vl_convert", None)
        yield


@cache
def sample(name: str):
    return json.loads((SAMPLES / name).read_bytes())


def described(value):
    """As JSON, where `".name"` is an attribute and `"()"` holds the items of a tuple."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Mapping):
        return {key: described(item) for key, item in value.items()}
    if isinstance(value, list):
        return [*map(described, value)]
    members = {name: getattr(value, name) for name in dir(value) if not name.startswith("_")}
    found = {f".{name}": described(item) for name, item in members.items() if not callable(item)}
    return found | ({"()": described([*value])} if isinstance(value, tuple) else {})


def corrected(old: dict) -> dict:
    """A survey's row, as JSON, CSV or `described`, with its Rényi entropy over log2(vocabulary)."""
    for dot in ("", "."):
        if efficiency := old.get(key := f"{dot}renyi_efficiency"):
            seen, size = (old[dot + name] for name in ("unique_tokens", "vocab_size"))
            right = size and float(efficiency) * log2(int(seen)) / log2(int(size))
            return old | {key: str(right) if isinstance(efficiency, str) else right}
    return old


def breaches(old, new, path: str = "") -> Iterator[str]:
    """Where `new` no longer has what `old` describes. It may have more keys and attributes."""
    if isinstance(old, dict):
        for key, item in corrected(old).items():
            if key not in REMOVED:
                yield from _member_breaches(key, item, new, path)
    elif isinstance(old, list) and _is_list(new) and len(old) == len(new):
        for place, pair in enumerate(zip(old, new, strict=True)):
            yield from breaches(*pair, f"{path}[{place}]")
    elif not _same(old, new):
        yield f"{path} was {old!r:.200} and is {new!r:.200}"


def _member_breaches(key: str, old, owner, path: str) -> Iterator[str]:
    if key == "()" and isinstance(owner, tuple):
        yield from breaches(old, [*owner], path)
        return
    is_attribute, name = key.startswith("."), key.removeprefix(".")
    path += key if is_attribute else f"[{key!r}]"
    try:
        new = getattr(owner, name) if is_attribute else owner[name]
    except (AttributeError, KeyError, TypeError):
        yield f"{path} is gone"
        return
    if not any(fnmatchcase(name, pattern) for pattern in FREE):
        yield from breaches(old, new, path)


def _is_list(value) -> bool:
    """Or a result that is the sequence of its rows."""
    return isinstance(value, Sequence) and not isinstance(value, str | tuple)


def _same(old, new) -> bool:
    if isinstance(old, float) and isinstance(new, int | float):
        return isclose(old, new, abs_tol=1e-12)
    return isinstance(new, type(old)) and old == new


def assert_holds(old, new) -> None:
    found = [*breaches(old, new)]
    assert not found, "\n".join(found)
