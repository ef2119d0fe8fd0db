"""What the Speed view asks of Python."""

import json

from splitbench import web


def test_the_finished_cases_are_sent_once_for_each_new_case(monkeypatch):
    monkeypatch.setattr(web, "SLICE_SECONDS", 0)
    asked = {"keys": ["char"], "scenarios": ["decode"], "quick": True, "synthetic": False}
    asked |= {"browser": "Firefox 140", "filename": "short.txt"}
    kind, reply = web.start(1, "speed.run", json.dumps(asked), b"low " * 50)
    reports = []
    while kind == "progress":
        reports.append(json.loads(reply))
        kind, reply = web.resume(1)
    assert kind == "result", reply
    sent = [json.loads(one["partial"]) for one in reports if one and "partial" in one]
    assert [len(one["results"]) for one in sent] == [1, 2, 3]
    assert None in reports  # the pauses within a case
    whole = json.loads(json.loads(reply))
    assert [row["status"] for row in whole["results"]] == ["ok", "n/a", "n/a", "n/a"]
    assert whole["signature"]["machine"]["browser"] == "Firefox 140"
