"""The pretrained tokenizers that have a short name. To add one, add an entry to catalog.json."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from splitbench.formats.table import USUAL_NAMES


@dataclass(frozen=True)
class CatalogEntry:
    """Where a named tokenizer lives on the Hugging Face Hub, and on what terms."""

    name: str
    title: str
    hub_id: str
    licence: str
    gated: bool
    """Whether the Hub hands it only to accounts that have accepted its terms."""
    redistributable: bool
    """Whether a site may carry a copy without its owner first reading the licence."""
    verified: bool = False
    """Whether `python -m tools.check_catalog` has passed it."""
    filename: str | None = None
    pattern: str | None = None
    """For a rank file, which holds no split pattern: a preset's name or a regular expression."""
    aliases: Sequence[str] = ()
    """More names for this very repository."""
    relatives: Sequence[str] = ()
    """The owner's other repositories. Each is read itself: templates and special tokens vary."""
    bases: Sequence[str] = ()
    """Those of the owner's base models that are named like their chat models, less a suffix."""
    family: str | None = None
    """A name that it shares with models of other vocabularies, and that so stands for none."""
    encoding: str | None = None
    """The encoding of OpenAI's that is made of the repository's vocabulary."""
    chat: Literal["own", "hosted", "none"] = "own"

    @property
    def filenames(self) -> Sequence[str]:
        return [self.filename] if self.filename else USUAL_NAMES


CATALOG = {
    entry["name"]: CatalogEntry(**entry)
    for entry in json.loads(Path(__file__).with_name("catalog.json").read_bytes())
}


def entry_at(hub_id: str) -> CatalogEntry | None:
    """The entry for a Hub repository, if it has one."""
    return next((entry for entry in CATALOG.values() if entry.hub_id == hub_id), None)
