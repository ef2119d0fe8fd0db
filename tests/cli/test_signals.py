"""SIGTERM and SIGHUP end a command as Ctrl-C does, and leave nothing behind."""

import os
import pty
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from splitbench.cli.main import main
from splitbench.sources.files import write_together
from tests.cli.test_process import PROGRAM

# More than a part of the input, which is as much of a pipe as is held in memory.
PIPED = b"the lowest river flows slower\n" * 150_000


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Start a program in an empty folder, which is its temporary folder too."""
    (folder := tmp_path / "work").mkdir()
    monkeypatch.chdir(folder)
    places = {"TMPDIR": str(folder), "SPLITBENCH_CACHE": str(tmp_path / "cache")}
    started = []

    def start(argv, hang_up=signal.SIG_DFL, **streams):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | streams
        started.append(
            subprocess.Popen(
                argv,
                env=os.environ | places | {"TERM": "xterm"},
                preexec_fn=lambda: signal.signal(signal.SIGHUP, hang_up),
                **pipes,
            )
        )
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


def left():
    return [*Path().rglob("*")]


def spooling(process):
    process.stdin.write(PIPED)
    process.stdin.flush()
    while not [path for path in left() if path.is_file()]:
        assert process.poll() is None
        time.sleep(0.02)
    time.sleep(0.2)  # until it waits for more
    return process


@pytest.mark.parametrize(
    ("line", "number"),
    [
        ("count -t char - -o out.json", signal.SIGTERM),
        ("count -t char -", signal.SIGHUP),
        ("train - --vocab-size 260 -o new/mine", signal.SIGTERM),
        ("diff char whitespace --corpus -", signal.SIGHUP),
    ],
)
def test_no_copy_of_stdin_is_left(start, line, number):
    process = spooling(start([*PROGRAM, *line.split()]))
    for _ in range(2):  # as `timeout` does
        process.send_signal(number)
    status = process.wait(60)
    assert (status, process.stderr.read(), left()) == (128 + number, b"Terminated.\n", [])


def test_a_signal_that_is_repeated_until_the_end_changes_nothing(start):
    process = spooling(start([*PROGRAM, "count", "-t", "char", "-"]))
    while process.poll() is None:
        process.terminate()
        time.sleep(0.001)
    assert (process.returncode, process.stderr.read(), left()) == (143, b"Terminated.\n", [])


@pytest.mark.parametrize("command", ["count", "compare"])
def test_a_signal_that_comes_with_some_data_does_not_wait_for_more(start, command):
    process = start([*PROGRAM, command, "-t", "char"])
    process.stdin.write(PIPED)
    process.stdin.flush()
    time.sleep(0.2)  # until it waits for more
    os.write(process.stdin.fileno(), b"x")
    os.kill(process.pid, signal.SIGTERM)
    assert (process.wait(30), left()) == (143, [])


def test_a_terminal_that_is_gone_does_not_hinder_it(start):
    screen, terminal = pty.openpty()
    argv = [*PROGRAM, "train", "-", "--vocab-size", "260"]
    process = spooling(start(argv, stdout=terminal, stderr=terminal))
    os.close(terminal)
    os.close(screen)
    process.send_signal(signal.SIGHUP)
    assert (process.wait(60), left()) == (129, [])


def test_under_nohup_the_work_goes_on(start):
    process = spooling(start([*PROGRAM, "count", "-t", "char", "-"], hang_up=signal.SIG_IGN))
    process.send_signal(signal.SIGHUP)
    assert (process.communicate()[0], left()) == (b"%d\n" % len(PIPED), [])


BUSY = """
import sys
from operator import call
from splitbench.cli import main
from splitbench.jobs.workers import run_jobs

job = "import os, time; os.write(2, b'%d ' % os.getpid() + os.linesep.encode()); time.sleep(300)"
main._run = lambda _: [*run_jobs(call, [(exec, "it")] * 3, {"it": job}, print, workers=2)]
sys.exit(main.main())
"""


def test_the_workers_are_gone_when_the_command_is(start):
    process = start([sys.executable, "-c", BUSY])
    workers = [int(process.stderr.readline()) for _ in range(2)]
    process.terminate()
    assert process.wait(60) == 143
    for pid in workers:
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)


def test_a_result_that_is_being_written_leaves_the_old_one(start, monkeypatch):
    Path("r.json").write_text("old")

    def stopped(_):
        assert callable(signal.getsignal(signal.SIGTERM))  # or this would end pytest
        signal.raise_signal(signal.SIGTERM)

    monkeypatch.setattr(os, "fsync", stopped)
    assert main(["compare", "-t", "char", "abc", "-o", "r.json"]) == 143
    assert (left(), Path("r.json").read_text()) == ([Path("r.json")], "old")
    assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL


def test_a_folder_is_never_left_half_new(tmp_path, monkeypatch):
    write_together(tmp_path, dict.fromkeys("abc", b"old"))
    usual = Path.replace

    def interrupted(draft, target):
        monkeypatch.undo()
        usual(draft, target)
        raise KeyboardInterrupt

    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        write_together(tmp_path, dict.fromkeys("ab", b"new"), without=["c"])
    assert {p.name: p.read_bytes() for p in tmp_path.iterdir()} == dict.fromkeys("ab", b"new")


def test_the_command_runs_in_a_thread_too(capsys):
    statuses = []
    thread = threading.Thread(target=lambda: statuses.append(main(["compare", "-t", "char", "a"])))
    thread.start()
    thread.join()
    assert statuses == [0]
