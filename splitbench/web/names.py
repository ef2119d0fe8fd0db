"""Tokenizers' names for a page, which has no rules of its own for them."""

from typing import Any

from splitbench.errors import SplitbenchError
from splitbench.sources.tokenizers import model_names
from splitbench.sources.tokenizers.addresses import as_written, at_address
from splitbench.sources.tokenizers.catalog import CatalogEntry


def find(name: str, linked: bool = False) -> dict[str, Any]:
    """The `entry` that a name stands for, under that very name, or why it is `closed`.

    A family's name is in a link only if it stood for the catalog's entry when the link was made.
    """
    if entry := model_names.resolve(name) or (model_names.member_of(name) if linked else None):
        return {"entry": _described(entry) | {"key": name}}
    return {"closed": model_names.why_refused(name)}


def spec(text: str) -> str:
    """The name or Hub id that a typed text or a pasted address stands for."""
    if place := at_address(text):
        is_name = str(place) == place.hub_id and model_names.resolve(place.hub_id)
        hub_id = place.hub_id if is_name else model_names.with_owner(place.hub_id)
        return str(place._replace(hub_id=hub_id))
    return str(as_written(text.strip()) or text.strip())


def place(spec: str) -> dict[str, object]:
    """A `HubPlace` of site/src/runtime/hub.js. A comma would split its key in a link."""
    if "," in spec or not (found := as_written(spec)):
        raise SplitbenchError(
            f"“{spec:.200}” is neither a catalog name nor a Hub id. Write owner/model, as in "
            "HuggingFaceTB/SmolLM3-3B, or paste the address of the model's page."
        )
    return found._asdict() | {"spec": spec}


def search(words: str, others: list[str]) -> dict[str, object]:
    """The `entries` that fit the words, and those of the page's `others` that do."""
    return {
        "entries": [*map(_described, model_names.search(words))],
        "others": [name for name in others if model_names.mentions(words, name)],
        "closed": model_names.why_refused(words),
    }


def _described(entry: CatalogEntry) -> dict[str, object]:
    """A `BuiltTokenizer` of site/src/runtime/build.js."""
    return {
        "key": entry.name,
        "title": entry.title,
        "teaching": False,
        "hubId": entry.hub_id,
        "madeOf": model_names.hub_ids(entry),
        "encoding": entry.encoding,
        "licence": entry.licence,
        "gated": entry.gated,
        "pattern": entry.pattern,
    }
