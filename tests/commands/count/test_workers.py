"""Who does the work: this process, a pool, an executor or a Dask cluster on the loopback."""

import json
import os
import pickle
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import splitbench as sb
from splitbench.cli.main import main
from splitbench.errors import WorkFailedError
from tests.commands.count.data import TEXTS, json_lines, lengths
from tests.own_tokenizers import Own


@pytest.fixture
def sources():
    Path("huge.txt").write_text("".join(TEXTS), "utf-8")
    return ["huge.txt", json_lines("a.jsonl", [{"text": text} for text in TEXTS])]


def test_only_a_large_input_starts_workers(sources, monkeypatch):
    Path("one.txt").write_text("One part")
    pid = os.getpid()
    here = Own("here", lambda _: ["x"] * (os.getpid() == pid))
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1}, raising=False)
    assert sb.count(here, "a.jsonl").tokens == {"here": len(TEXTS)}
    assert sb.count(here, "one.txt", workers=2).tokens == {"here": 1}
    monkeypatch.setattr("splitbench.jobs.workers._WORTH_WORKERS_BYTES", 10_000)
    assert sb.count(here, "a.jsonl").tokens == {"here": 0}


def test_one_file_is_shared_out_and_no_text_travels(sources):
    travelled = []

    class Watched(ThreadPoolExecutor):
        def submit(self, function, *arguments):
            outcome = function(*arguments)
            travelled.append(pickle.dumps([arguments, outcome]))
            return super().submit(lambda: outcome)

    for source, texts in zip(sources, (["".join(TEXTS)], TEXTS), strict=True):
        seen = []
        travelled.clear()
        with Watched(2) as executor:
            result = sb.count("gpt2", source, executor=executor, progress=seen.append)
        assert result.tokens == {"gpt2": sum(lengths("gpt2", texts))}
        assert len(travelled) > 10 and "नमस्ते".encode() not in b"".join(travelled)
        size = Path(source).stat().st_size
        assert seen == sorted(seen) and (seen[-1].done, seen[-1].total) == (size, size)


def test_the_first_broken_row_is_the_one_that_is_named():
    good = json.dumps({"text": "to be " * 50}) + "\n"
    Path("a.jsonl").write_text((good * 30 + "{\n") * 4)
    with pytest.raises(sb.SplitbenchError, match=r"Line 31 of a\.jsonl"):
        sb.count("char", "a.jsonl", workers=2)
    result = sb.count("char", "a.jsonl", workers=2, skip_bad=True)
    assert result.tokens == {"char": 120 * 300} and "skipped (4): line 31 " in result.warnings[-1]


def test_workers_that_always_die_fail_the_count(sources):
    with pytest.raises(WorkFailedError, match="Workers died"):
        sb.count(Own("dies", lambda _: os._exit(1)), "a.jsonl", workers=2)


@pytest.mark.slow
def test_a_cluster_of_two_that_loses_one(sources, capsys):
    from distributed import Client, LocalCluster

    paths = [*map(Path, sources)]
    alone = sb.count("gpt2", paths, by="document", workers=1).to_dict()
    settings = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **settings) as cluster, Client(cluster) as client:
        command = ["count", "-t", "gpt2", *sources, "--by", "document", "--format", "json"]
        assert main([*command, "--scheduler", cluster.scheduler_address]) == 0
        assert json.loads(capsys.readouterr().out)["results"] == alone["results"]

        started, killed_at = [*client.run(os.getpid).values()], []

        def kill_one(progress):
            if not killed_at and progress.done > progress.total / 4:
                os.kill(started[0], signal.SIGKILL)
                killed_at.append(progress.done / progress.total)

        result = sb.count("gpt2", paths, by="document", executor=client, progress=kill_one)
        assert len({*started, os.getpid()}) == 3 and killed_at[0] < 0.75
        assert result.to_dict() == alone
