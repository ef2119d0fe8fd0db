import pytest


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    """An empty cache for each test, so that none is served another's work."""
    monkeypatch.setenv("SPLITBENCH_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"
