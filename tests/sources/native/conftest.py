import pytest


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SPLITBENCH_CACHE", str(tmp_path))


@pytest.fixture
def no_trial(monkeypatch):
    """So that the stated conditions alone must be right."""
    monkeypatch.setattr("splitbench.sources.tokenizers.native.trial._trial_texts", lambda *_: ())
