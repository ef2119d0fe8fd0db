"""Tokenizer files from the Hugging Face Hub, through its own client and cache."""

import os
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from copy import copy
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING

from splitbench.errors import SplitbenchError
from splitbench.formats.detect import check_size
from splitbench.sources.files import WriteError, cache_dir, write_cached
from splitbench.sources.refusals import refusal
from splitbench.sources.tokenizers.folder import Folder

if TYPE_CHECKING:
    from huggingface_hub import HfFileMetadata

# With no network, a catalog name would otherwise wait for the same failure at every load.
_RETRY_AFTER_SECONDS = 15 * 60


def cached_file(hub_id: str, filenames: Sequence[str], revision: str | None = None) -> Path | None:
    """The first of `filenames` that the Hub cache holds. Never uses the network."""
    # The client's own look-up would import its HTTP library, which doubles the time of a short run.
    from huggingface_hub.constants import HF_HUB_CACHE

    repository, commit = (
        Path(HF_HUB_CACHE, f"models/{hub_id}".replace("/", "--")),
        revision or "main",
    )
    with suppress(OSError, ValueError):
        commit = (repository / "refs" / commit).read_text()
    if not commit.isalnum():
        return None
    paths = (repository / "snapshots" / commit / filename for filename in filenames)
    return next(filter(os.path.isfile, paths), None)


class Repository(Folder):
    """A repository's files, each downloaded when it is first looked for.

    The first one found settles the commit. What the cache knows of a commit stays true, so the
    other files, and their absence, cost requests only once.
    """

    def __init__(
        self, hub_id: str, revision: str | None, *, trust_cache: bool, subfolder: str = ""
    ) -> None:
        super().__init__(Path())
        self.subfolder = subfolder
        self.hub_id, self.revision, self._trust_cache = hub_id, revision, trust_cache
        self._snapshot: Path | None = None
        self._hub_failed = False

    def later(self) -> "Repository":
        """The same commit without the bytes that were read, to keep and to send to a worker."""
        same = copy(self)
        same._whole, same.unfetched = {}, ()
        return same

    def names(self) -> Iterable[str]:
        return ()

    def find(self, *names: str) -> str | None:
        """The first of `names` that the repository has, or that is cached if the Hub fails."""
        if self._snapshot:
            return next((name for name in names if self._has(self._snapshot, name)), None)
        where = (self.hub_id, [*map(self._in_repository, names)], self.revision)
        try:
            path = (self._trust_cache and cached_file(*where)) or _download_first(*where)
        except SplitbenchError:
            raise
        except Exception as error:  # The HTTP library, and so its errors, vary by client version.
            if not (path := cached_file(*where)):
                raise explained(error, self.hub_id, self.revision) from error
            self._hub_failed = True
        if path is None:
            return None
        self.folder, self._snapshot = path.parent, path.parents[len(Path(self.subfolder).parts)]
        return path.name

    def _in_repository(self, name: str) -> str:
        return f"{self.subfolder}/{name}" if self.subfolder else name

    def _has(self, snapshot: Path, name: str) -> bool:
        from huggingface_hub import constants

        path = self._in_repository(name)
        # The client notes absent files there. Our notes may rest on a mirror, so it is spared them.
        noted = snapshot.parent.parent / ".no_exist" / snapshot.name / path
        absent = noted.with_name(f"{noted.name}.splitbench")
        if any(known.is_file() for known in (snapshot / path, noted, absent)):
            return (snapshot / path).is_file()
        failure = cache_dir() / "hub" / snapshot.name
        resting = self._trust_cache and _age_seconds(failure) < _RETRY_AFTER_SECONDS
        if not (self._hub_failed or resting or constants.HF_HUB_OFFLINE):
            try:
                if not (found := _download_first(self.hub_id, [path], snapshot.name)):
                    _note(absent)
                return bool(found)
            except SplitbenchError:
                raise
            except Exception as error:  # as in `find`
                if _is_bare_404(error):
                    _note(absent)
                    return False
                self._hub_failed = True
                with suppress(WriteError):
                    write_cached(failure, b"")
        self.unfetched = [*self.unfetched, name]
        return False


def _note(path: Path) -> None:
    with suppress(OSError):  # a read-only cache costs only a request
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()


def _age_seconds(path: Path) -> float:
    with suppress(OSError):
        return abs(time.time() - path.stat().st_mtime)
    return inf


def _download_first(hub_id: str, filenames: Sequence[str], revision: str | None) -> Path | None:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import RemoteEntryNotFoundError

    for filename in filenames:
        try:
            check_size(_remote_size(hub_id, filename, revision), f"{hub_id}/{filename}")
            return Path(hf_hub_download(hub_id, filename, revision=revision))
        except RemoteEntryNotFoundError:
            continue
        except Exception as error:
            # If no name is found, it may be the repository that is missing.
            if not _is_bare_404(error) or filename == filenames[-1]:
                raise
    return None


def _is_bare_404(error: Exception) -> bool:
    """A mirror may not say whether it lacks the file or the repository."""
    from huggingface_hub.errors import HfHubHTTPError

    if not isinstance(error, HfHubHTTPError):
        return False
    return error.response.status_code == 404 and "X-Error-Code" not in error.response.headers


def _remote_size(hub_id: str, filename: str, revision: str | None) -> int:
    from huggingface_hub import hf_hub_url

    return remote_file(hf_hub_url(hub_id, filename, revision=revision)).size or 0


def remote_file(url: str) -> "HfFileMetadata":
    """What the Hub says of a file. Unlike a download, this fails at once with no network."""
    from huggingface_hub import HfFileMetadata, get_hf_file_metadata
    from huggingface_hub.errors import HfHubHTTPError

    try:
        return get_hf_file_metadata(url)
    except HfHubHTTPError as error:
        if error.response.status_code == 429 or error.response.is_server_error:
            # The Hub is busy, and the download knows how to wait and retry.
            return HfFileMetadata(None, None, url, None, None)
        raise


def explained(error: BaseException, hub_id: str, revision: str | None) -> SplitbenchError:
    from huggingface_hub import constants, errors

    if isinstance(error, errors.LocalEntryNotFoundError) and error.__cause__:
        error = error.__cause__
    match error:
        case errors.RevisionNotFoundError():
            return SplitbenchError(
                f"{hub_id} has no revision {revision!r}. After the @, give a branch, tag or commit."
            )
        case errors.OfflineModeIsEnabled():
            return SplitbenchError(
                f"{hub_id} is not in the Hub cache, and HF_HUB_OFFLINE forbids a download. "
                "Unset it for one run, or give the path of a local file."
            )
        case errors.HfHubHTTPError():
            return refusal(error, hub_id)
        case OSError(strerror=str(cause)) if not isinstance(error, ConnectionError):
            return SplitbenchError(
                f"Can't store {hub_id} in {constants.HF_HUB_CACHE}: {cause}. "
                "Free some space, or set HF_HOME to a folder that you can write to."
            )
    return SplitbenchError(
        f"Can't reach {constants.ENDPOINT} to download {hub_id} ({error}). "
        "Check the network connection, or give the path of a local file."
    )
