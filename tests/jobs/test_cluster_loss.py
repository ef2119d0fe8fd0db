"""A Dask cluster on the loopback, which is lost at each point of the work."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import splitbench as sb
from splitbench.errors import WorkFailedError
from splitbench.jobs import cluster

pytestmark = pytest.mark.slow

# One process holds the scheduler and its worker. SIGUSR1 ends only the worker.
CLUSTER = """
import asyncio, signal
from distributed import Scheduler, Worker

async def serve():
    async with Scheduler(host="127.0.0.1", port=0, dashboard_address="127.0.0.1:0") as scheduler:
        worker = await Worker(scheduler.address, host="127.0.0.1", nthreads=1)
        end = lambda: asyncio.ensure_future(worker.close())
        asyncio.get_running_loop().add_signal_handler(signal.SIGUSR1, end)
        print(scheduler.address, flush=True)
        await asyncio.Event().wait()

asyncio.run(serve())
"""
# The command, which sends the cluster a signal just before it calls a function of its own.
COUNT = """
import os, pkgutil, sys, time
from splitbench.cli.main import main
from splitbench.jobs import cluster

cluster._PATIENCE_SECONDS = cluster._CONNECT_SECONDS = 3
pid, number, target, *argv = sys.argv[1:]
owner, name = target.rsplit(".", 1)
usual = getattr(owner := pkgutil.resolve_name(owner), name)

def after_the_loss(*arguments, **keywords):
    setattr(owner, name, usual)
    os.kill(int(pid), int(number))
    time.sleep(0.2)
    return usual(*arguments, **keywords)

setattr(owner, name, after_the_loss)
sys.exit(main(argv))
"""
POINTS = {
    "connecting": "splitbench.commands.count.command.connected",
    "loading": "splitbench.commands.count.command.count_steps",
    "first job": "distributed.cfexecutor.ClientExecutor.submit",
    "working": "splitbench.commands.count.total.GrandTotal.add",
    "done": "splitbench.commands.count.total.GrandTotal.result",
}
LOSSES = {"killed": signal.SIGKILL, "frozen": signal.SIGSTOP, "no workers": signal.SIGUSR1}
ROWS = 16


@pytest.fixture
def dask(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SPLITBENCH_CACHE", str(tmp_path / "cache"))
    argv, environment = [sys.executable, "-c", CLUSTER], os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(
        argv, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True, env=environment
    ) as process:
        try:
            yield process, process.stdout.readline().strip()
        finally:
            process.kill()


def count(dask, point, loss):
    process, address = dask
    Path("a.jsonl").write_text(f'{{"text": "{"a" * 400_000}"}}\n' * ROWS)
    losing = [str(process.pid), str(int(LOSSES[loss])), POINTS[point]]
    argv = [sys.executable, "-c", COUNT, *losing, "count", "-t", "char", "a.jsonl"]
    return subprocess.run(
        [*argv, "--scheduler", address], capture_output=True, text=True, timeout=90
    )


@pytest.mark.parametrize(
    ("point", "loss"),
    [
        *((point, "killed") for point in ("connecting", "loading", "first job", "working")),
        ("connecting", "frozen"),
        ("working", "frozen"),
        ("first job", "no workers"),
    ],
)
def test_a_count_ends_with_one_message_and_no_number(dask, point, loss):
    done = count(dask, point, loss)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1), done.stderr
    assert done.stderr.startswith("splitbench: error: ") and "Dask" in done.stderr


@pytest.mark.parametrize("loss", ["killed", "frozen"])
def test_a_loss_after_the_last_answer_costs_nothing(dask, loss):
    done = count(dask, "done", loss)
    assert (done.returncode, done.stdout) == (0, f"{ROWS * 400_000}\n")
    assert [line for line in done.stderr.splitlines() if "a.jsonl" not in line] == []


@pytest.mark.parametrize("finished", [0, 2, 7])
def test_a_survey_raises_and_a_rerun_does_the_rest(dask, finished, monkeypatch):
    from distributed import Client

    process, address = dask
    monkeypatch.setattr(cluster, "_PATIENCE_SECONDS", 3)

    def lose(progress):
        if progress.done == finished:
            process.kill()
            time.sleep(0.2)

    with Client(address, timeout=2, set_as_default=False) as client:
        executor = client.get_executor()
        with pytest.raises(WorkFailedError, match="The Dask cluster was lost"):
            sb.run_survey("char", "code", code=9, executor=executor, workers=1, progress=lose)
    assert len([*Path("cache").glob("measurements/*")]) >= finished
    assert sb.run_survey("char", "code", code=9) == sb.run_survey(
        "char", "code", code=9, cache=False
    )
