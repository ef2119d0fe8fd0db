"""What needs the optional vl-convert: a chart as an image, and the script that draws one."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from splitbench.document.charts.theme import Spec
from splitbench.errors import SplitbenchError

HOW_TO_GET_CHARTS = "install the `plots` extra, or run `pip install vl-convert-python`"

_PNG_SCALE = 2
_BEYOND_LATIN = re.compile(r"[^\0-\u017f\u2010-\u2026]")
# A font's map from its glyphs to characters, where glyph 0, the box, stands for a real one.
_EMPTY_BOX = re.compile(rb"\n<0000> <(?!FFFF>)[0-9A-F]+>")


def can_draw() -> bool:
    """Whether vl-convert is installed."""
    return find_spec("vl_convert") is not None


def to_svg(spec: Spec) -> str:
    """Of a themed spec. Nothing is fetched to draw it."""
    with _drawing():
        import vl_convert

        return vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])


def converted(svg: str, image_format: str) -> bytes:
    """As "png", or as "pdf" with its text as text and the fonts inside."""
    with _drawing():
        import vl_convert

        if image_format == "pdf":
            return vl_convert.svg_to_pdf(svg)
        return vl_convert.svg_to_png(svg, scale=_PNG_SCALE)


def lacks_glyphs(svg: str) -> bool:
    """Whether some character becomes an empty box when it is converted.

    vl-convert does not tell. It happens where no font has the character, and for some mixtures of
    scripts in one label.
    """
    return bool(_BEYOND_LATIN.search(svg) and _EMPTY_BOX.search(converted(svg, "pdf")))


@contextmanager
def _drawing() -> Iterator[None]:
    if not can_draw():
        raise SplitbenchError(
            f"Drawing a picture needs vl-convert: {HOW_TO_GET_CHARTS}. "
            "An .html report works without it."
        )
    try:
        yield
    except ValueError as error:
        reason = " ".join(str(error).split())[:200]
        raise SplitbenchError(
            f"The chart could not be drawn: {reason}. Try fewer languages or tokenizers."
        ) from error


def vega_script() -> str:
    """Vega, Vega-Lite and vega-embed as one script, which defines `vegaEmbed`."""
    import vl_convert

    return vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed;")
