"""The order of the tests, chosen so that neither of the two workers ever waits for the other."""

import pytest

pytest.register_assert_rewrite("tests.engine.parity", "tests.formats.parity")

# The first browser tests wait for the site to be built, and these take as long on the other worker.
_WHILE_THE_SITE_BUILDS = "tests/engine/test_parity.py"


@pytest.fixture
def without_vega(monkeypatch):
    """Pages get no script for their charts. Bundling it takes seconds, and report's tests do."""
    monkeypatch.setattr("splitbench.document.charts.images.vega_script", lambda: "")


def pytest_collection_modifyitems(items):
    """The browser tests are the slowest, so they start first and the quick ones fill the end."""

    def file_of(item):
        return item.nodeid.partition("::")[0]

    site = [file for file in dict.fromkeys(map(file_of, items)) if file.startswith("tests/site/")]
    early = [*site[:1], _WHILE_THE_SITE_BUILDS, *site[1:]]
    places = {file: place for place, file in enumerate(early)}
    items.sort(key=lambda item: places.get(file_of(item), len(early)))
