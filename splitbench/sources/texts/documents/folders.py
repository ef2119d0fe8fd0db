"""Walk folders and expand patterns. Links are followed, but never round a loop."""

import glob
import os
from collections.abc import Callable, Iterator
from pathlib import Path

from splitbench.errors import SplitbenchError

LeaveOut = Callable[[Path, str, bool], bool]  # is told a folder, a name in it, and if that is one


def walk(top: Path, leave_out: LeaveOut) -> Iterator[tuple[Path, list[str]]]:
    """Each folder, before those in it, with the sorted names of all in it that is no folder."""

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

    for place, folders, names in os.walk(top, onerror=refuse, followlinks=True):
        parent = Path(place)
        kept = (name for name in sorted(folders) if not leave_out(parent, name, True))
        folders[:] = [name for name in kept if is_new(parent / name)]
        yield parent, [name for name in sorted(names) if not leave_out(parent, name, False)]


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
        for folder, _ in walk(top, lambda _, name, __: name.startswith(".")):
            found.update(matches(str(Path(glob.escape(str(folder)), *(parts[at + 1 :] or "*")))))
    return sorted(found)


def leads_up(path: Path) -> bool:
    """Whether it is a link to a folder that it lies in."""
    return path.is_symlink() and path.parent.resolve().is_relative_to(path.resolve())
