"""Ask Python what a page would, through the one module that the site calls."""

import json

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
