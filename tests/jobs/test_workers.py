"""Jobs and the objects that they share. Deaths and Ctrl-C are tested through the survey."""

import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from operator import call, truediv
from subprocess import PIPE, Popen

import pytest

from splitbench.jobs.workers import WorkerDiedError, run_jobs


def outcomes(work, jobs, shared, workers=2, **options):
    found = {}
    named = ((job, "it") for job in jobs)
    [*run_jobs(work, named, {"it": shared}, found.__setitem__, workers=workers, **options)]
    return found


class Rebuilt:
    """Arrives in a worker as what `function(*arguments)` gives there."""

    def __init__(self, function, *arguments):
        self.recipe = function, arguments

    def __reduce__(self):
        return self.recipe


@pytest.mark.parametrize("workers", [1, 2])
def test_an_error_is_its_jobs_outcome(workers):
    found = outcomes(truediv, [6, "six", 8], 2, workers)
    assert (found[6], type(found["six"]), found[8]) == (3, TypeError, 4)


def test_a_worker_keeps_what_it_was_sent():
    found = outcomes("{1}".format, range(40), Rebuilt(os.urandom, 8))
    assert found.keys() == set(range(40)) and len(set(found.values())) <= 2


@pytest.mark.parametrize("shared", [threading.Lock(), Rebuilt(int, "x")], ids=["sent", "read"])
def test_the_jobs_of_an_object_that_cannot_be_sent_or_read_are_done_here(shared):
    assert outcomes(call, [id], shared) == {id: id(shared)}


def test_threads_use_the_callers_own_object():
    with ThreadPoolExecutor(1) as threads:
        assert outcomes(call, [id], shared := ["x"], executor=threads) == {id: id(shared)}


def test_what_a_job_prints_goes_to_stderr(capfd):
    assert outcomes(call, [print], "said") == {print: None}
    assert capfd.readouterr() == ("", "said\n")


def test_a_broken_executor_fails_each_job():
    class Broken(ThreadPoolExecutor):
        def submit(self, *_):
            raise BrokenExecutor

    found = outcomes(truediv, [1, 2], 1, executor=Broken())
    assert list(map(type, found.values())) == [WorkerDiedError] * 2


BUSY = """
from operator import call
from contextlib import nullcontext
from splitbench.jobs.forking import forking
from splitbench.jobs.workers import run_jobs
job = "import time; print('busy'); time.sleep(300)"
with %s():
    [*run_jobs(call, [(exec, "it")], {"it": job}, print, workers=2)]
"""


@pytest.mark.parametrize("way", ["nullcontext", "forking"])
def test_a_busy_worker_ends_with_a_parent_that_is_killed(way):
    with subprocess.Popen([sys.executable, "-c", BUSY % way], stderr=subprocess.PIPE) as parent:
        assert parent.stderr.readline().strip() == b"busy"
        parent.kill()
        # The pipe closes only when the worker has gone too.
        assert parent.communicate(timeout=60)[1] == b""


def test_a_worker_whose_answer_has_no_reader_ends_in_silence():
    # Development mode has older Pythons report a failed flush on exit too.
    argv = [
        sys.executable,
        "-X",
        "dev",
        "-c",
        "from splitbench.jobs.processes import *; serve()",
    ]
    with Popen(argv, stdin=PIPE, stdout=PIPE, stderr=PIPE) as worker:
        worker.stdout.close()
        pickle.dump((abs, (1,), {}), worker.stdin)
        worker.stdin.flush()
        assert worker.stderr.read() == b""


FORKED = """
import os, threading, time
from splitbench.jobs.forking import forking
from splitbench.jobs.workers import run_jobs
def run():
    found = set()
    shared = {"it": {"lock": threading.Lock(), "os": os}}  # Only a fork can take a lock along.
    jobs = [("os.getpid()", "it")] * 4
    [*run_jobs(eval, jobs, shared, lambda _, pid: found.add(pid), workers=2)]
    print("here" if os.getpid() in found else "forked")
print("begun")
with forking():
    run()
    threading.Thread(target=time.sleep, args=[60], daemon=True).start()
    run()
"""


@pytest.mark.parametrize("is_allowed", [True, False])
def test_workers_are_forked_only_if_that_is_allowed_and_no_thread_runs(is_allowed):
    program = FORKED if is_allowed else FORKED.replace("with forking():", "if True:")
    first = "forked" if is_allowed and sys.platform == "linux" else "here"
    said = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert said.split() == ["begun", first, "here"]


FEW_JOBS = """
import os
from splitbench.jobs.forking import forking
from splitbench.jobs.workers import run_jobs
os.register_at_fork(before=lambda: print("fork"))
with forking():
    [*run_jobs(eval, [("'done'", "it")] * 3, {"it": {}}, lambda _, said: print(said), workers=16)]
"""


def test_no_more_workers_are_forked_than_there_are_jobs():
    said = subprocess.check_output([sys.executable, "-c", FEW_JOBS], text=True)
    assert said.split() == ["fork"] * 3 * (sys.platform == "linux") + ["done"] * 3
