from functools import partial

import pytest

from splitbench.sources.texts.documents import Reading


@pytest.fixture(autouse=True)
def small_parts(monkeypatch, tmp_path):
    """So that a few kilobytes are shared out and cut as gigabytes would be."""
    monkeypatch.setattr(Reading, "checked", partial(Reading.checked, part_bytes=2048))
    monkeypatch.chdir(tmp_path)
