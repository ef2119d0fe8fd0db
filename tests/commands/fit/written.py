"""Read back what was written."""

import json
from pathlib import Path

LONG = "The tide comes in. It goes out again, and the sand dries. " * 6


def rows_in(name):
    return [*map(json.loads, Path(name).read_bytes().splitlines())]
