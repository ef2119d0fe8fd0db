"""Running a handler that works in slices."""


def finish(steps):
    """What the generator returns."""
    try:
        while True:
            next(steps)
    except StopIteration as end:
        return end.value
