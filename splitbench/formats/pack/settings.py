"""`ModelSettings` as JSON, for a pack or a bundle, beside which no file lies."""

from collections.abc import Mapping
from typing import Any

from splitbench.model_settings import ModelSettings, Padding, Setting, Truncation

_RECORDS = {"truncation": Truncation, "padding": Padding}


def settings_to_json(settings: ModelSettings) -> dict[str, Any]:
    """`json` writes each tuple in it as a list."""
    return {name: value for name, value in vars(settings).items() if value}


def settings_from_json(fields: Mapping[str, Any]) -> ModelSettings:
    return ModelSettings(**{name: _field(name, value) for name, value in fields.items()})


def _field(name: str, value: Any) -> Any:
    if name == "files":
        return tuple(value)
    if name in ("stops", "config_eos"):
        return tuple(Setting(*one) for one in value)
    if name in _RECORDS:
        return Setting(_RECORDS[name](*value[0]), *value[1:])
    return Setting(*value) if isinstance(value, list) else value
