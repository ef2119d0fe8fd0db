"""What needs the optional vl-convert: a chart as an image, and the script that draws one."""

from importlib.util import find_spec

from splitbench.document.charts.theme import Spec
from splitbench.errors import SplitbenchError

HOW_TO_GET_CHARTS = "install the `plots` extra, or run `pip install vl-convert-python`"

_PNG_SCALE = 2


def can_draw() -> bool:
    """Whether vl-convert is installed."""
    return find_spec("vl_convert") is not None


def to_image(spec: Spec, image_format: str) -> bytes:
    """A themed spec as "svg" or "png". Nothing is fetched to draw it."""
    if not can_draw():
        raise SplitbenchError(
            f"Drawing {image_format.upper()} needs vl-convert: {HOW_TO_GET_CHARTS}. "
            "An .html report works without it."
        )
    import vl_convert

    try:
        if image_format == "svg":
            return vl_convert.vegalite_to_svg(spec, allowed_base_urls=[]).encode()
        return vl_convert.vegalite_to_png(spec, scale=_PNG_SCALE, allowed_base_urls=[])
    except ValueError as error:
        reason = " ".join(str(error).split())[:200]
        raise SplitbenchError(
            f"The chart could not be drawn: {reason}. Try fewer languages or tokenizers."
        ) from error


def vega_script() -> str:
    """Vega, Vega-Lite and vega-embed as one script, which defines `vegaEmbed`."""
    import vl_convert

    return vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed;")
