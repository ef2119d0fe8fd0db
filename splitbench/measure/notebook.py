"""Let a result draw itself in a notebook."""

from importlib import import_module
from typing import ClassVar


class ShownAsHtml:
    """A base for results. `_renderer = "summary:result_html"` names a function in `render`.

    The renderer is named, not imported, because `render` depends on `measure` and only a
    notebook ever asks for it.
    """

    __slots__ = ()
    _renderer: ClassVar[str]

    def _repr_html_(self) -> str:
        module, function = self._renderer.split(":")
        html: str = getattr(import_module(f"splitbench.render.{module}"), function)(self)
        return html
