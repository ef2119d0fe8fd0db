"""Find the files that a name, a Hub id or a path stands for."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from splitbench.errors import Remedy, SplitbenchError
from splitbench.formats.files import File, FileSet
from splitbench.formats.folder.adapter import ADAPTER, Adapted, base_of, check_chain, is_adapter
from splitbench.formats.table import FORMATS, HUB_NAMES, SUFFIX, pick
from splitbench.sources.refusals import NotOnHubError
from splitbench.sources.texts.textfile import readable
from splitbench.sources.tokenizers.addresses import HubPlace, as_written, at_address
from splitbench.sources.tokenizers.catalog import CATALOG, CatalogEntry, entry_at
from splitbench.sources.tokenizers.folder import Folder, holds_tokenizer
from splitbench.sources.tokenizers.hub import Repository
from splitbench.sources.tokenizers.hub_gguf import HubGguf
from splitbench.sources.tokenizers.model_names import family_of, resolve, why_refused, with_owner
from splitbench.sources.tokenizers.names import exists
from splitbench.sources.tokenizers.rank_files import RankFile
from splitbench.teaching import TEACHING

_HUB_ID = re.compile(r"(?!.*(?:--|\.\.))(?:\w[\w.-]{0,94}\w/|\w/)?\w(?:[\w.-]{0,94}\w)?", re.ASCII)


class TokenizerFiles(NamedTuple):
    """A tokenizer's main file, and the `adapters` that led to it, the nearest first."""

    files: Folder
    filename: str
    name: str
    source: str
    pattern: str | None = None
    alone: bool = False
    entry: CatalogEntry | None = None
    adapters: tuple[Folder, ...] = ()

    def file(self, pattern: str | None = None) -> File:
        files: FileSet = self.files
        for adapter in self.adapters:
            files = Adapted(adapter, files)
        return File(files, self.filename, self.pattern or pattern, alone=self.alone)

    @property
    def path(self) -> Path:
        return self.files.path(self.filename)


def name_and_revision(spec: str) -> tuple[str, str | None]:
    name, _, revision = spec.partition("@")
    return name, revision or None


def is_hub_id(name: str) -> bool:
    """Whether it has that form."""
    return bool(_HUB_ID.fullmatch(name)) and not SUFFIX.search(name)


def find_named(spec: str) -> TokenizerFiles:
    """What `spec` is as a name or a Hub id. What can be neither is refused as a path."""
    if place := at_address(spec):
        if place.path:
            return _find_at(place)
        spec = str(place)
    name, revision = name_and_revision(spec)
    # A mistyped path, whose folder exists, is nothing to ask the Hub about.
    if (place := as_written(spec)) and place.is_gguf and not exists(place.hub_id):
        return _find_at(place)
    if entry := resolve(name):
        return _find_in_catalog(spec, entry, revision)
    if not SUFFIX.search(name) and (statement := why_refused(name)):
        raise SplitbenchError(statement)
    if not name.strip() or name.startswith("ft:"):
        raise _unknown(spec)
    if not is_hub_id(name):
        return find_local(Path(os.path.expanduser(spec)))  # noqa: PTH111 (Path's can raise)
    if "/" not in name and _nearest(name):
        raise _unknown(name)
    return _find_on_hub(spec, name, revision)


def find_local(path: Path, chain: tuple[str, ...] = ()) -> TokenizerFiles:
    """What a file or folder holds. `chain` has the adapters that led to it."""
    try:
        if path.is_dir() and is_adapter(folder := Folder(path)):
            place = path.resolve()
            return _find_base(folder, readable(_folder_name(path)), (*chain, readable(place)))
        file = path / pick(Folder(path), str(path)) if path.is_dir() else path
        file.stat()
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise SplitbenchError(
            f"Can't load {path}: {cause}. Give a short name, a Hub id such as owner/model, a "
            "file or a folder.",
            Remedy.TOKENIZER_NAMES,
        ) from error
    # Most files are called tokenizer.json or the like, and only their folder tells them apart.
    is_generic = any(file.name.lower() in row.usual_names for row in FORMATS)
    name = _folder_name(file.parent) if is_generic or path.is_dir() else file.name
    names = readable(name or file.name), readable(file)
    return TokenizerFiles(Folder(file.parent), file.name, *names, alone=not path.is_dir())


def _folder_name(folder: Path) -> str:
    """In the Hub cache a folder is called by its commit, so there it is the repository's."""
    place = folder.resolve()
    repository = place.parent.parent.name
    if place.parent.name == "snapshots" and repository.startswith("models--"):
        return repository.rpartition("--")[2]
    return place.name


def _find_at(place: HubPlace) -> TokenizerFiles:
    """A folder or a file inside a repository."""
    spec, revision = str(place), None if place.revision == "main" else place.revision
    if place.is_gguf:
        return _find_gguf(HubGguf(place.hub_id, place.path, revision))
    files = Repository(place.hub_id, revision, trust_cache=False, subfolder=place.folder)
    if not place.filename:
        return _find_in(files, spec, None)
    if not files.find(place.filename):
        raise SplitbenchError(f"{place.hub_id} has no file {place.path} on the Hub.")
    return TokenizerFiles(files, place.filename, spec, spec, alone=True)


def _find_gguf(gguf: HubGguf) -> TokenizerFiles:
    try:
        path = gguf.fetch()
    except NotOnHubError as error:
        raise SplitbenchError(f"There is no local file {gguf}.", error.message) from error
    return TokenizerFiles(Folder(path.parent), path.name, str(gguf), str(gguf))


def _find_in_catalog(spec: str, entry: CatalogEntry, revision: str | None) -> TokenizerFiles:
    """A name stands for a vocabulary that doesn't change, so a cached copy is never checked."""
    if entry.chat != "own" and not revision:
        (ranks := RankFile(entry)).fetch()
        source = ranks.name.removesuffix(".tiktoken")
        return TokenizerFiles(
            ranks, ranks.name, spec, source, ranks.preset, alone=True, entry=entry
        )
    files = Repository(entry.hub_id, revision, trust_cache=True)
    return _find_in(files, spec, entry)._replace(entry=entry)


def _find_on_hub(
    spec: str, hub_id: str, revision: str | None, chain: tuple[str, ...] = ()
) -> TokenizerFiles:
    try:
        files = Repository(hub_id, revision, trust_cache=False)
        return _find_in(files, spec, entry_at(hub_id), chain)
    except NotOnHubError as error:
        raise _unknown(hub_id, error.message) from error
    except SplitbenchError as error:
        if "/" in hub_id:
            raise
        raise _unknown(hub_id, "As a Hub id:", error.message) from error


def _find_in(
    files: Repository, spec: str, entry: CatalogEntry | None, chain: tuple[str, ...] = ()
) -> TokenizerFiles:
    source = str(HubPlace(files.hub_id, files.revision, files.subfolder))
    wanted = entry.filenames if entry else HUB_NAMES
    if not (filename := files.find(*wanted) if entry else files.find(*wanted, ADAPTER)):
        raise SplitbenchError(
            f"{source} has no tokenizer file on the Hub: looked for {', '.join(wanted)}. "
            f"For a GGUF, give {files.hub_id}/FILE.gguf. For a file with another name or in a "
            "folder, give its address."
        )
    if filename == ADAPTER:
        return _find_base(files, spec, (*chain, source))
    return TokenizerFiles(files, filename, spec, source, entry.pattern if entry else None)


def _find_base(adapter: Folder, name: str, chain: tuple[str, ...]) -> TokenizerFiles:
    """The base model of an adapter, which is the last of `chain`."""
    check_chain(chain)
    base, revision = base_of(adapter, chain[-1])
    # An adapter on the Hub is a stranger's, and may not point at this machine's files.
    starts = [] if isinstance(adapter, Repository) else [Path(), adapter.folder]
    paths = [path for start in starts if exists(str(path := start / base))]
    try:
        if path_here := next(filter(holds_tokenizer, paths), None):
            found = find_local(path_here, chain)
        elif is_hub_id(base):
            found = _find_on_hub(base, with_owner(base), revision, chain)
        else:
            raise SplitbenchError("It is neither a Hub id nor a folder with a tokenizer.")
    except SplitbenchError as error:
        raise SplitbenchError(
            f"{chain[-1]} is an adapter with no tokenizer, and its base model {base!r:.200} can't "
            "be loaded.",
            error.message,
        ) from error
    return found._replace(name=name, adapters=(*found.adapters, adapter))


def _unknown(name: str, *hub_answer: str) -> SplitbenchError:
    family = None if "/" in name else family_of(name)
    nearest = None if family else _nearest(name, cutoff=0.6)
    return SplitbenchError(
        f"Unknown tokenizer {name!r}: it is no short name, file or folder.",
        f"Did you mean {nearest}?" if nearest else "",
        f"It may be a relative of {family.name} ({family.hub_id}), but its template and special "
        "tokens may differ: give its own Hub id."
        if family
        else "",
        *hub_answer,
        Remedy.TOKENIZER_NAMES,
        "A Hub id has the form owner/model.",
    )


def _nearest(name: str, cutoff: float = 0.75) -> str | None:
    """The known name or Hub id that is most like `name`, if any is close."""
    from difflib import get_close_matches

    hub_ids = [entry.hub_id for entry in CATALOG.values()]
    known = {each.lower(): each for each in (hub_ids if "/" in name else [*TEACHING, *CATALOG])}
    close = get_close_matches(name.lower(), known, n=1, cutoff=cutoff)
    return known[close[0]] if close else None
