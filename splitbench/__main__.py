"""The `splitbench` command as a process of its own, which `python -m splitbench` also starts."""

import atexit
import gc
import os

# At Python's own 700, the collector takes a tenth of a short run, and finds next to nothing.
_NEW_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def run() -> None:
    gc.set_threshold(_NEW_OBJECTS_BETWEEN_COLLECTIONS)
    status: list[int] = []
    # Registered first, it runs after all other clearing up. Python would then spend up to a sixth
    # of a short run on freeing a vocabulary, token by token.
    atexit.register(lambda: status and os._exit(*status))
    from splitbench.cli.main import main

    status.append(main())
    raise SystemExit(*status)


if __name__ == "__main__":
    run()
