"""Any measuring module's result, for a view that needs no Python of its own."""

from collections.abc import Generator
from importlib import import_module
from typing import Any

from splitbench.jobs.session import open_text
from splitbench.render.writer import renderer_of, write
from splitbench.result import Result


def draw(
    kind: str, keys: list[str], text: str | None, form: str = "fragment", **options: Any
) -> Generator[object, None, dict[str, object]]:
    """Call `measure` of `measure/<kind>`, which may pause, and write its result as `form`.

    A `text` of None means the open file.
    """
    text = (subject := open_text(text)).text
    tokenizers = yield from subject.tokenizers(keys)
    made = import_module(f"splitbench.measure.{kind}").measure(tokenizers, text, **options)
    result = made if isinstance(made, Result) else (yield from made)
    return {"written": write(result, form), "notes": renderer_of(result).notes()}
