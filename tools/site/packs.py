"""Choose and download the tokenizers that the site carries, and pack them for a quick load."""

import gzip
import time
from dataclasses import dataclass, replace
from pathlib import Path

from huggingface_hub import constants

from splitbench.engine.pretrained import PretrainedTokenizer
from splitbench.errors import SplitbenchError
from splitbench.formats.pack_writer import can_pack, write_pack
from splitbench.sources.catalog import CATALOG
from splitbench.sources.hub import cached_file
from splitbench.sources.load import load, locate
from splitbench.teaching import TEACHING
from tools.site.archives import gzipped
from tools.site.cache import CACHE, PACKAGE, Cache, digest, say

UNDOWNLOADED = "could not be downloaded"
_UNAVAILABLE = CACHE / "unavailable"
_RETRY_AFTER_SECONDS = 24 * 3600


@dataclass(frozen=True)
class Carried:
    """A tokenizer on the site: its key, the file that it came from and its gzipped pack."""

    name: str
    path: Path
    pack: bytes
    """Where a format has no quicker form, this is the file itself."""
    pattern: str | None

    def unzipped(self) -> bytes:
        """The pack as Python reads it."""
        return gzip.decompress(self.pack)


def carry_catalog(store: Cache, *, retry: bool) -> tuple[list[Carried], dict[str, str]]:
    """Every catalog tokenizer that may be passed on and can be had, and why not the others."""
    carried, left_out = [], {}
    for name, entry in CATALOG.items():
        if not entry.redistributable:
            left_out[name] = f"not free to pass on (licence: {entry.licence})"
        elif path := cached_file(entry.hub_id, [entry.filename]) or _download(name, retry):
            carried.append(_packed(name, path, store))
        else:
            left_out[name] = UNDOWNLOADED
    return carried, left_out


def carry_chosen(specs: list[str], store: Cache) -> tuple[list[Carried], dict[str, str]]:
    """The tokenizers that the user named. One that cannot be had fails the build."""
    carried: dict[str, Carried] = {}
    for spec in dict.fromkeys(spec for spec in specs if spec not in TEACHING):
        if spec in CATALOG and not CATALOG[spec].redistributable:
            say(f"Read {spec}'s licence ({CATALOG[spec].licence}) before you publish this site.")
        one = _packed(spec, locate(spec), store)
        if one.name in carried or one.name in TEACHING:
            raise SplitbenchError(f"Two tokenizers would be called {one.name!r}. Rename {spec}.")
        carried[one.name] = one
    return list(carried.values()), {name: "not chosen" for name in CATALOG if name not in carried}


def _download(name: str, retry: bool) -> Path | None:
    """A failure is remembered for a day, or every build would wait for it again."""
    hub = digest([constants.ENDPOINT, constants.HF_HUB_CACHE, str(constants.HF_HUB_OFFLINE)])
    note = _UNAVAILABLE / f"{name}-{hub}"
    if not retry and note.exists() and time.time() - note.stat().st_mtime < _RETRY_AFTER_SECONDS:
        return None
    say(f"Downloading {name}")
    try:
        return locate(name)
    except SplitbenchError as error:
        say(f"  {error}")
        _UNAVAILABLE.mkdir(parents=True, exist_ok=True)
        note.touch()
        return None


def _packed(spec: str, path: Path, store: Cache) -> Carried:
    # A local file goes by its own name: a published page should not show this machine's folders.
    local = spec not in CATALOG and Path(spec).expanduser().exists()
    name = load(spec).name if local else spec
    if "," in name:
        raise SplitbenchError(f"A comma separates tokenizers in a link. Rename {spec}.")

    def make() -> bytes:
        loaded = load(spec)
        assert isinstance(loaded, PretrainedTokenizer)
        origin = replace(loaded.origin, source=name) if local else loaded.origin
        renamed = PretrainedTokenizer(name, loaded.pipeline, origin)
        return gzipped(write_pack(renamed) if can_pack(renamed) else path.read_bytes())

    # Not even a quick build can use a pack of another layout.
    inputs = [path, *sorted((PACKAGE / "formats").glob("pack*.py"))]
    pack = store.get(f"the pack of {name}", make, inputs, code=["engine", "formats"])
    return Carried(name, path, pack, CATALOG[spec].pattern if spec in CATALOG else None)
