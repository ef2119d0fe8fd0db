"""Choose and download the tokenizers that the site carries, and pack them for a quick load."""

import gzip
import time
from dataclasses import dataclass, replace
from pathlib import Path

from huggingface_hub import constants

from splitbench.errors import SplitbenchError
from splitbench.formats.detect import config_beside, read_file
from splitbench.formats.files import File
from splitbench.formats.folder.settings import MODEL_FILES
from splitbench.formats.pack.bundle import write_bundle
from splitbench.formats.pack.writer import can_pack, write_pack
from splitbench.model_settings import ModelSettings
from splitbench.sources.tokenizers.catalog import CATALOG, CatalogEntry
from splitbench.sources.tokenizers.folder import holds_tokenizer, tokenizer_files
from splitbench.sources.tokenizers.hub import cached_file
from splitbench.sources.tokenizers.load import load, locate, open_file
from splitbench.sources.tokenizers.model_names import hub_ids, resolve
from splitbench.sources.tokenizers.names import AS_NAME
from splitbench.teaching import TEACHING
from tools.site.archives import gzipped
from tools.site.cache import CACHE, PACKAGE, Cache, digest, say

UNDOWNLOADED = "could not be downloaded"
# Each adds megabytes to the site, and a survey of every language to its build.
_BY_DEFAULT = (
    *("gpt-oss", "qwen3", "smollm3", "olmo2", "modernbert"),
    *("gpt2", "smollm2", "bert", "mbert", "xlm-r", "t5"),
)
_UNAVAILABLE = CACHE / "unavailable"
_RETRY_AFTER_SECONDS = 24 * 3600


@dataclass(frozen=True)
class PackedTokenizer:
    """A tokenizer on the site: its key, what was asked for, its file and its gzipped pack."""

    name: str
    spec: str
    path: Path
    pack: bytes
    """Where a format has no quicker form, this is the file itself, or a bundle of files."""
    pattern: str | None

    def unzipped(self) -> bytes:
        """The pack as Python reads it."""
        return gzip.decompress(self.pack)


def carry_catalog(store: Cache, *, retry: bool) -> tuple[list[PackedTokenizer], dict[str, str]]:
    """The usual tokenizers that may be passed on and can be had, and why not the others."""
    carried, left_out = [], {}
    for name, entry in CATALOG.items():
        if entry.encoding:
            left_out[name] = f"made in the page, from {' or '.join(hub_ids(entry))}"
        elif not entry.redistributable:
            left_out[name] = f"not free to pass on (licence: {entry.licence})"
        elif name not in _BY_DEFAULT:
            left_out[name] = "not chosen"
        elif path := cached_file(entry.hub_id, entry.filenames) or _download(name, retry):
            carried.append(_packed(name, path, store))
        else:
            left_out[name] = UNDOWNLOADED
    return carried, left_out


def carry_chosen(specs: list[str], store: Cache) -> tuple[list[PackedTokenizer], dict[str, str]]:
    """The tokenizers that the user named. One that cannot be had fails the build."""
    carried: dict[str, PackedTokenizer] = {}
    for spec in dict.fromkeys(spec for spec in specs if spec not in TEACHING):
        if (entry := entry_of(spec)) and not entry.redistributable:
            say(f"Read {spec}'s licence ({entry.licence}) before you publish this site.")
        one = _packed(spec, locate(spec), store)
        if one.name in carried or one.name in TEACHING:
            raise SplitbenchError(f"Two tokenizers would be called {one.name!r}. Rename {spec}.")
        carried[one.name] = one
    return list(carried.values()), {name: "not chosen" for name in CATALOG if name not in carried}


def is_local(spec: str) -> bool:
    """Whether it is a file or folder, other than a name's namesake that holds no tokenizer."""
    path = Path(spec).expanduser()
    return path.exists() and (holds_tokenizer(path) or not resolve(spec))


def entry_of(spec: str) -> CatalogEntry | None:
    """The catalog's entry, unless a file or folder of that name comes first."""
    return None if is_local(spec) else resolve(spec.removeprefix(AS_NAME))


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


def _unpacked(file: File, settings: ModelSettings) -> bytes:
    """As much of a file and its companions as makes the tokenizer."""
    read_file(file, name=file.name, source=file.name)
    parts = {part.name: part.seen for part in (file, *file.companions)}
    return write_bundle(parts, settings) if file.companions else file.seen


def _packed(spec: str, path: Path, store: Cache) -> PackedTokenizer:
    # A local file goes by its own name: a published page should not show this machine's folders.
    local = is_local(spec)
    name = load(spec).name if local else spec
    if "," in name:
        raise SplitbenchError(f"A comma separates tokenizers in a link. Rename {spec}.")

    def make() -> bytes:
        loaded = load(spec)
        loaded.provenance = replace(loaded.provenance, source=name) if local else loaded.provenance
        if can_pack(loaded):
            return gzipped(write_pack(loaded))
        return gzipped(_unpacked(open_file(spec), loaded.settings))

    if config_beside(file := open_file(spec)):
        for model_file in MODEL_FILES:
            file.beside(model_file)
    beside = (path.parent / companion.name for companion in file.companions)
    # An adapter's own settings don't lie beside its base model's vocabulary.
    own = tokenizer_files(Path(spec).expanduser()) if local else []
    settings = [*filter(Path.exists, beside), *own]
    # Not even a quick build can use a pack of another layout.
    inputs = [path, *settings, *sorted((PACKAGE / "formats" / "pack").glob("*.py"))]
    pack = store.get(f"the pack of {name}", make, inputs, code=["engine", "formats"])
    return PackedTokenizer(
        name, spec, path, pack, entry.pattern if (entry := entry_of(spec)) else None
    )
