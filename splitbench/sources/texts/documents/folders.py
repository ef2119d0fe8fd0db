"""Walk folders and expand patterns. Links are followed, but never round a loop."""

import glob
import os
from collections.abc import Callable, Iterator
from pathlib import Path

from splitbench.errors import SplitbenchError

LeaveOut = Callable[[Path, bool], bool]  # is told a path, and whether it is a folder


def walk(folder: Path, leave_out: LeaveOut) -> Iterator[Path]:
    """All in it that is no folder: its own files by name, and then those of its folders."""
    for parent, names in _folders(folder, leave_out):
        yield from (path for name in names if not leave_out(path := parent / name, False))


def matches(pattern: str) -> list[Path]:
    """As a shell has it, where `**` is any number of folders. `glob` would go round a loop."""
    if "\0" in pattern:
        return []
    parts = Path(pattern).parts
    if "**" not in parts:
        return sorted(map(Path, glob.glob(pattern)))  # noqa: PTH207 (may be absolute)
    at = parts.index("**")
    found: set[Path] = set()
    for top in filter(Path.is_dir, matches(str(Path(*parts[:at])))):
        for folder, _ in _folders(top, lambda path, _: path.name.startswith(".")):
            found.update(matches(str(Path(glob.escape(str(folder)), *(parts[at + 1 :] or "*")))))
    return sorted(found)


def leads_up(path: Path) -> bool:
    """Whether it is a link to a folder that it lies in."""
    return path.is_symlink() and path.parent.resolve().is_relative_to(path.resolve())


def _folders(top: Path, leave_out: LeaveOut) -> Iterator[tuple[Path, list[str]]]:
    def refuse(error: OSError) -> None:
        raise SplitbenchError(f"Cannot read {error.filename}: {error.strerror}.") from error

    entered = [top.resolve()]

    def is_new(path: Path) -> bool:
        """A link into what is walked anyway adds nothing, and the folder keeps its own name."""
        if not path.is_symlink():
            return True
        target = path.resolve()
        if any(target.is_relative_to(one) or one.is_relative_to(target) for one in entered):
            return False
        entered.append(target)
        return True

    for parent, folders, names in os.walk(top, onerror=refuse, followlinks=True):
        inner = (Path(parent, name) for name in sorted(folders))
        folders[:] = [path.name for path in inner if not leave_out(path, True) and is_new(path)]
        yield Path(parent), sorted(names)
