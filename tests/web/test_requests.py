"""The bridge between the page and the views, driven with a clock that ticks when it is read."""

import itertools
import json
import sys
from types import ModuleType

import pytest

from splitbench import SplitbenchError, web
from tests.web.page import ask

closed = []


def echo(**arguments):
    return {name: repr(value) for name, value in arguments.items()}


def count(up_to):
    try:
        for number in range(up_to):
            yield number
            yield
    finally:
        closed.append(up_to)
    return "done"


def refuse():
    yield
    raise SplitbenchError("Not <this> text.")


def not_a_number():
    return float("nan")


def _private():
    return "reached"


@pytest.fixture(autouse=True)
def view(monkeypatch):
    module = ModuleType("splitbench.commands.trial.page")
    for handler in (echo, count, refuse, not_a_number, _private):
        monkeypatch.setattr(handler, "__module__", module.__name__)
        setattr(module, handler.__name__, handler)
    module.dumps = json.dumps
    monkeypatch.setitem(sys.modules, module.__name__, module)
    # Four steps to a slice.
    monkeypatch.setattr(web, "perf_counter", itertools.count(0, web.SLICE_SECONDS / 3.5).__next__)
    closed.clear()


def parsed(reply):
    kind, text = reply
    return {kind: json.loads(text)}


def start(request, name, data=None, **parameters):
    return parsed(web.start(request, f"trial.{name}", json.dumps(parameters), data))


def test_parameters_and_bytes_arrive_as_keyword_arguments():
    reply = start(1, "echo", b"\xff", text="a\ud800", nothing=None)
    assert reply == {"result": {"text": "'a\\ud800'", "nothing": "None", "data": "b'\\xff'"}}


def test_generators_take_turns_and_report_their_latest_progress():
    replies = [start(1, "count", up_to=5), start(2, "count", up_to=3)]
    replies += [parsed(web.resume(request)) for request in (1, 2, 1)]
    progress, done = ({"progress": 1}, {"progress": 1}, {"progress": 3}), {"result": "done"}
    assert replies == [*progress, done, done]


def test_cancelling_cleans_up_once():
    start(1, "count", up_to=100)
    assert closed == []
    web.cancel(1)
    web.cancel(1)
    assert closed == [100]


def test_refused_input_becomes_its_message():
    assert start(1, "refuse") == {"error": {"kind": "input", "message": "Not <this> text."}}


@pytest.mark.parametrize("name", ["_private", "dumps", "missing", "not_a_number"])
def test_other_faults_are_replies_too(name):
    error = start(1, name)["error"]
    assert error["kind"] == "bug"
    assert "Traceback" in error["detail"]


def test_a_watcher_hears_of_each_tokenizer():
    heard = set()
    web.watch(heard.add)
    ask("session.has_templates", keys=["char", "whitespace"])
    assert heard == {"char", "whitespace"}
