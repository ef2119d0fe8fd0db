"""Let SIGTERM and SIGHUP unwind a command as Ctrl-C does, so that it clears up after itself."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

# `timeout` and a closing terminal each send their signal twice.
_CLEARING_UP_SECONDS = 5


class Terminated(KeyboardInterrupt):
    """Whatever handles Ctrl-C handles this too."""

    def __init__(self, number: int) -> None:
        super().__init__(number)
        self.number = number


@contextmanager
def unwinding(*, is_last: bool) -> Iterator[None]:
    """Raise Terminated on either signal, unless it is ignored (`nohup`) or has a handler.

    If this `is_last` before the process ends, a signal that was received is ignored from then on,
    so that its repeat can't cut short the last message and Python's own clearing up.
    """
    received: list[tuple[int, float]] = []

    def stop(number: int, _frame: object) -> None:
        if not received or monotonic() - received[-1][1] > _CLEARING_UP_SECONDS:
            received.append((number, monotonic()))
            raise Terminated(number)

    names = ("SIGTERM", "SIGHUP") if threading.current_thread() is threading.main_thread() else ()
    known = [getattr(signal, name) for name in names if hasattr(signal, name)]
    taken = [number for number in known if signal.getsignal(number) == signal.SIG_DFL]
    try:
        for number in taken:
            signal.signal(number, stop)
        yield
    except Exception:
        if received:  # After a hang-up, even erasing the progress bar fails.
            raise Terminated(received[0][0]) from None
        raise
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_IGN if received and is_last else signal.SIG_DFL)
