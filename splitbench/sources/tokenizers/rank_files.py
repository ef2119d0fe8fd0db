"""OpenAI's rank files: from our cache or tiktoken's, or else made of a vocabulary on the Hub."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from splitbench.errors import SplitbenchError
from splitbench.formats.detect import read_tokenizer
from splitbench.formats.encodings import ENCODINGS, is_rank_file, rank_file
from splitbench.sources.files import WriteError, cache_dir, write_cached
from splitbench.sources.tokenizers.catalog import CatalogEntry
from splitbench.sources.tokenizers.folder import Folder
from splitbench.sources.tokenizers.hub import Repository, cached_file
from splitbench.sources.tokenizers.model_names import hub_ids

# Never asked: tiktoken names a cached file by the hash of its address.
_PUBLISHED_AT = "https://openaipublic.blob.core.windows.net/encodings"
_HUB_FILE = "tokenizer.json"


class RankFile(Folder):
    """The rank file of an entry that has an encoding. Every copy is checked by its hash."""

    def __init__(self, entry: CatalogEntry) -> None:
        super().__init__(cache_dir() / "ranks")
        self._entry, self.preset = entry, ENCODINGS[entry.encoding or ""].preset
        self.name = f"{self.preset}_base.tiktoken"

    def is_cached(self) -> bool:
        return any(map(self._checked, self._copies())) or any(map(_held, hub_ids(self._entry)))

    def fetch(self) -> None:
        ours, theirs = self._copies()
        if not (data := self._checked(ours)):
            data = self._checked(theirs) or self._from_hub()
            with suppress(OSError, WriteError):  # the next load is only slower
                write_cached(ours, data)
        self._whole[self.name] = data

    def names(self) -> list[str]:
        return [self.name]

    def read(self, name: str, size: int | None) -> bytes:
        return self._whole[name]

    def _copies(self) -> tuple[Path, Path]:
        import tempfile  # It takes 4 ms, which a load of any other kind need not wait for.

        chosen = os.environ.get("TIKTOKEN_CACHE_DIR") or os.environ.get("DATA_GYM_CACHE_DIR")
        key = hashlib.sha1(f"{_PUBLISHED_AT}/{self.name}".encode(), usedforsecurity=False)
        theirs = Path(chosen or Path(tempfile.gettempdir(), "data-gym-cache"), key.hexdigest())
        return self.path(self.name), theirs

    def _checked(self, path: Path) -> bytes | None:
        with suppress(OSError):
            if is_rank_file(data := path.read_bytes(), self.preset):
                return data
        return None

    def _from_hub(self) -> bytes:
        for hub_id in sorted(hub_ids(self._entry), key=_held, reverse=True):
            files = Repository(hub_id, None, trust_cache=True)
            try:
                if not files.find(_HUB_FILE):
                    raise SplitbenchError(f"{hub_id} has no {_HUB_FILE} on the Hub.")
                holder = read_tokenizer(files.read(_HUB_FILE, None), name=hub_id, source=hub_id)
                return rank_file(holder, self.preset)
            except SplitbenchError as error:
                failure = error
        raise SplitbenchError(
            f"{self._entry.name} needs OpenAI's {self.preset} vocabulary, which comes from "
            f"tiktoken's cache or from {hub_id}.",
            failure.message,
        ) from failure


def _held(hub_id: str) -> bool:
    return cached_file(hub_id, [_HUB_FILE]) is not None
