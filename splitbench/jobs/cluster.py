"""A Dask cluster as an executor for `workers.run_jobs`."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from time import monotonic
from typing import TYPE_CHECKING, Any

from splitbench.errors import SplitbenchError, WorkFailedError

if TYPE_CHECKING:
    from concurrent.futures import Executor

_CONNECT_SECONDS = 10
_CLOSE_SECONDS = 2
# A scheduler may be busy, and a worker that died may be started again.
_PATIENCE_SECONDS = 30
_LOOK_SECONDS = 1.0


@contextmanager
def connected(address: str) -> Iterator[Any]:
    """A Dask client of the scheduler at `address`. Meanwhile its log is silent."""
    try:
        distributed = import_module("distributed")
    except ImportError as error:
        raise SplitbenchError("A cluster needs Dask. Run `pip install distributed`.") from error
    with _silent():
        try:
            if not address.strip():  # Dask would leave half a client, which fails as it is freed.
                raise ValueError(address)
            client = _client_of(distributed, address)
        except Exception as error:
            kind = SplitbenchError if isinstance(error, ValueError) else WorkFailedError
            raise kind(
                f"No Dask scheduler answers at {address!r}. Start it, or give its address, as in "
                "tcp://host:8786."
            ) from error
        try:
            if not _threads(client):
                raise WorkFailedError(
                    f"The scheduler at {address} has no workers. Start some first."
                )
            yield client
        finally:
            with suppress(Exception):  # A loss that comes after the last answer costs nothing.
                client.close(_CLOSE_SECONDS)


def _client_of(distributed: Any, address: str) -> Any:
    """Dask's own time limit does not cover a host that accepts a connection and says nothing."""
    from concurrent.futures import Future
    from threading import Thread

    client: Future[Any] = Future()

    def connect() -> None:
        try:
            made = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
            client.set_result(made)
        except Exception as error:
            client.set_exception(error)

    Thread(target=connect, daemon=True).start()
    return client.result(2 * _CONNECT_SECONDS)


def executor_of(given: Any) -> "tuple[Executor | None, int | None]":
    """An executor as it is, or a Dask client's, with the number of its threads if that is known."""
    if not hasattr(given, "get_executor"):
        return given, None
    return given.get_executor(pure=False), _threads(given)


class ClusterWatch:
    """Tells when an executor's Dask cluster is lost, as its futures might then wait for ever."""

    def __init__(self, executor: object) -> None:
        is_dask = type(executor).__module__.startswith("distributed.")
        self._client = getattr(executor, "_client", None) if is_dask else None
        self.seconds_between_looks = None if self._client is None else _LOOK_SECONDS
        # None until there was a worker: a cluster that scales itself may begin with none.
        self._last_worked: float | None = None
        self.look()

    def look(self) -> None:
        """Raises WorkFailedError if the scheduler is gone, or all the workers have long been."""
        if self._client is None:
            return
        if _threads(self._client):
            self._last_worked = monotonic()
        elif self._last_worked and monotonic() - self._last_worked > _PATIENCE_SECONDS:
            raise _lost(f"it has had no worker for {_PATIENCE_SECONDS} seconds")

    def check(self, failure: BaseException) -> None:
        """For a future that has no result. Raises unless its job alone may be to blame."""
        if self._client is None or type(failure).__name__ == "KilledWorker":
            return
        self.look()
        why = f"{type(failure).__name__}: {failure}"
        raise WorkFailedError(f"The Dask cluster did not finish the work: {why}") from failure


def _threads(client: Any) -> int:
    if client.status != "running":
        raise _lost("the connection to its scheduler is closed")
    try:
        by_worker = client.sync(client.scheduler.ncores, callback_timeout=_PATIENCE_SECONDS)
    except Exception as error:  # A client that is closing raises whatever it stumbles on.
        raise _lost("its scheduler does not answer") from error
    return int(sum(by_worker.values()))


def _lost(why: str) -> WorkFailedError:
    return WorkFailedError(f"The Dask cluster was lost: {why}. Bring it back, and run again.")


@contextmanager
def _silent() -> Iterator[None]:
    """Dask logs a lost connection at length, from a thread and through loggers of its own."""
    before = logging.root.manager.disable
    logging.disable()
    try:
        yield
    finally:
        logging.disable(before)
