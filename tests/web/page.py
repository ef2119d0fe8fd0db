"""Ask Python what a page would, through the one module that the site calls."""

import json
from contextlib import contextmanager
from unittest.mock import patch

from splitbench import SplitbenchError, web


def ask(route, data=None, **parameters):
    """The result of a whole request. A refusal is raised, in the words that the page shows."""
    kind, reply = web.start(1, route, json.dumps(parameters), data)
    while kind == "progress":
        kind, reply = web.resume(1)
    reply = json.loads(reply)
    if kind == "error" and reply["kind"] == "input":
        raise SplitbenchError(reply["message"])
    assert kind == "result", reply
    return reply


def progress_of(route, **parameters):
    """A request that pauses wherever it can: each report. Closing this cancels it."""
    with patch.object(web, "SLICE_SECONDS", 0):
        kind, reply = web.start(1, route, json.dumps(parameters))
        try:
            while kind == "progress":
                yield json.loads(reply)
                kind, reply = web.resume(1)
        finally:
            web.cancel(1)
    assert kind == "result", reply


@contextmanager
def added(key, path):
    """The page has the tokenizer in a file or a folder, for so long."""
    if path.is_dir():
        files = {file.name: file.read_bytes() for file in path.iterdir() if file.is_file()}
        held = [(name, len(data), True) for name, data in files.items()]
        data, about = b"".join(files.values()), {"held": held, "listing": [*files]}
    else:
        data, about = path.read_bytes(), {}
    ask("loading.add", data, key=key, source=path.name, **about)
    try:
        yield key
    finally:
        ask("session.remove", key=key)
