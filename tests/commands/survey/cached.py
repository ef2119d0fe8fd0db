"""Whether the survey's cache tells two tokenizers apart."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import splitbench as sb


def measured_apart(*tokenizers):
    """None is served what was measured for one before it, even under the same name."""
    entries = []
    with TemporaryDirectory() as cache, patch.dict(os.environ, SPLITBENCH_CACHE=cache):
        for tokenizer in tokenizers:
            sb.run_survey({"same": tokenizer}, {"any": "text"}, workers=1)
            entries.append(len([*Path(cache, "measurements").iterdir()]))
    return entries == [entries[0] * (1 + at) for at in range(len(entries))] and entries[0] > 0
