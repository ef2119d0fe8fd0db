"""The look of every chart. A spec holds no colour, so one spec serves light and dark pages.

The categories are Okabe and Ito's colours, and the ramp changes steadily in lightness, so both
work for colour-blind readers. No chart depends on colour alone.
"""

import json
from functools import cache
from importlib.resources import files
from typing import Any

Spec = dict[str, Any]

SCHEMA = "https://vega.github.io/schema/vega-lite/v6.json"


@cache
def themes() -> dict[str, Spec]:
    """The Vega-Lite configurations "light" and "dark"."""
    configs: dict[str, Spec] = json.loads(files(__package__).joinpath("themes.json").read_bytes())
    return configs


def themed(spec: Spec, theme: str = "light") -> Spec:
    """The spec with a theme's configuration, ready to draw."""
    return spec | {"config": themes()[theme] | spec.get("config", {})}
