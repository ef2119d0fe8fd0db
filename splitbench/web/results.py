"""Open, draw and export a result of any kind. The page holds each as the text of its file."""

from collections.abc import Sequence
from functools import lru_cache

from splitbench import commands
from splitbench.document.display import PLAINLY, Display
from splitbench.errors import SplitbenchError
from splitbench.jobs.result import Result
from splitbench.jobs.saved import parse_saved
from splitbench.jobs.writing import for_site


def read(name: str, data: bytes, kinds: Sequence[str]) -> dict[str, object]:
    """Check a saved result of one of the `kinds` that a view shows."""
    saved = parse_saved(data, name)
    if saved["kind"] not in kinds:
        raise SplitbenchError(
            f"{name} is a result of {saved['kind']:.40}. This view opens those of "
            f"{' and '.join(kinds)}."
        )
    return {"kind": saved["kind"], "file": commands.reopen(saved, name)}


def draw(file: str) -> dict[str, object]:
    return for_site(_reopened(file), PLAINLY)


def export(
    file: str,
    form: str,
    table: str | None = None,
    order: Sequence[int] = (),
    pictures: Sequence[tuple[str, str]] = (),
) -> str:
    """All of it, with the details that the page has folded away, or one table as it is sorted."""
    display = Display(details=True, table=table, order=order, pictures=pictures)
    return _reopened(file).write(form, display)


@lru_cache(1)
def _reopened(file: str) -> Result:
    name = "The result"
    return commands.reopen(parse_saved(file.encode(), name), name)
