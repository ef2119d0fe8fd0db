"""The browser tests are the slowest, so they start first and the quick ones fill the end."""


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: not item.nodeid.startswith("tests/site/"))
