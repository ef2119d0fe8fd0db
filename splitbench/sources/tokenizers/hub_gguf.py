"""The metadata of a GGUF file on the Hub, fetched by range requests and cached."""

import re
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from splitbench.errors import SplitbenchError
from splitbench.formats.gguf.metadata import Metadata
from splitbench.sources.files import WriteError, cache_dir, write_cached
from splitbench.sources.tokenizers.hub import cached_file, explained, remote_file


class HubGguf(NamedTuple):
    """`owner/repo/file.gguf[@revision]`."""

    hub_id: str
    filename: str
    revision: str | None

    def __str__(self) -> str:
        return f"{self.hub_id}/{self.filename}" + (f"@{self.revision}" if self.revision else "")

    def fetch(self) -> Path:
        """A local file that starts with the current metadata, or the cached if the Hub fails."""
        from huggingface_hub.errors import RemoteEntryNotFoundError

        folder = cache_dir() / "gguf" / sha256(ascii(self).encode()).hexdigest()[:32]
        # The name is kept for the message about a split model's parts.
        copy = folder / re.sub(r"[^\w.-]", "_", self.filename, flags=re.ASCII)[-100:]
        try:
            self._refresh(copy, folder / "etag")
        except SplitbenchError:
            raise
        except RemoteEntryNotFoundError as error:
            raise SplitbenchError(
                f"{self.hub_id} has no file {self.filename} on the Hub. Copy its name from the "
                "repository's list of files."
            ) from error
        except Exception as error:  # The HTTP library, and so its errors, vary by client version.
            if copy.is_file():
                return copy
            if whole := cached_file(self.hub_id, [self.filename], self.revision):
                return whole
            raise explained(error, self.hub_id, self.revision) from error
        return copy

    def _refresh(self, copy: Path, etag: Path) -> None:
        from huggingface_hub import hf_hub_url

        url = hf_hub_url(self.hub_id, self.filename, revision=self.revision)
        remote = remote_file(url)
        with suppress(OSError):
            if copy.is_file() and remote.etag in (None, etag.read_text()):
                return
        # Large files lie on another host, whose address is signed and must not get the token.
        on_hub = urlsplit(remote.location).netloc == urlsplit(url).netloc
        try:
            metadata = Metadata(_RemoteStart(remote.location, remote.size, with_token=on_hub).read)
        except SplitbenchError as error:
            raise SplitbenchError(f"Can't load {self}:", error.message) from error
        try:
            write_cached(copy, metadata.head)
            write_cached(etag, remote.etag or "")
        except (OSError, WriteError) as error:
            raise SplitbenchError(
                f"Can't store the metadata of {self} in {copy.parent}. Free some space, or set "
                "SPLITBENCH_CACHE to a folder that you can write to."
            ) from error


class _RemoteStart:
    """The start of a remote file. No byte of it is asked for twice."""

    def __init__(self, url: str, size_bytes: int | None, *, with_token: bool) -> None:
        self._url, self._size_bytes = url, size_bytes
        self._token = None if with_token else False
        self._data = bytearray()

    def read(self, size: int) -> bytes:
        from huggingface_hub.utils import (  # type: ignore[attr-defined]
            build_hf_headers,
            hf_raise_for_status,
            http_stream_backoff,
        )

        size = size if self._size_bytes is None else min(size, self._size_bytes)
        if len(self._data) < size:
            wanted = {"Range": f"bytes={len(self._data)}-{size - 1}", "Accept-Encoding": "identity"}
            headers = build_hf_headers(token=self._token) | wanted
            with http_stream_backoff("GET", self._url, headers=headers, timeout=60) as response:
                hf_raise_for_status(response)
                if response.status_code != 206:  # a mirror may answer with the whole file
                    self._data.clear()
                for chunk in response.iter_bytes():
                    self._data += chunk
                    if len(self._data) > size:
                        break
        return bytes(self._data)
