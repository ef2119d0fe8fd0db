"""Apart from the tests, so that a new worker process need not import those."""

import os
import signal
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Fragile:
    """Kills its process on the word "fatal": every time, or only until `marker` exists."""

    marker: Path | None = None
    name = "fragile"

    def encode(self, text):
        if text == "fatal" and not (self.marker and self.marker.exists()):
            if self.marker:
                self.marker.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return list(text)

    def decode(self, tokens):
        return "".join(tokens)
