"""The pretrained tokenizers that have a short name. To add one, add an entry to catalog.json."""

import json
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class CatalogEntry:
    """Where a named tokenizer lives on the Hugging Face Hub, and on what terms."""

    name: str
    title: str
    hub_id: str
    filename: str
    licence: str
    gated: bool
    """Whether the Hub hands it only to accounts that have accepted its terms."""
    redistributable: bool
    """Whether a site may carry a copy without its owner first reading the licence."""
    pattern: str | None = None
    """For a rank file, which holds no split pattern: a preset's name or a regular expression."""


CATALOG = {
    entry["name"]: CatalogEntry(**entry)
    for entry in json.loads(Path(__file__).with_name("catalog.json").read_bytes())
}
