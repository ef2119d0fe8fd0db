import errno
import io
import os
import stat
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from splitbench import SplitbenchError
from splitbench.cli.main import main
from splitbench.sources.texts.textfile import read_stream


def write(path, text):
    """The status of a command whose output shows the text."""
    return main(["compare", "-t", "whitespace", "--format", "text", "-o", str(path), text])


@pytest.mark.parametrize(
    ("failure", "status"),
    [(OSError(errno.ENOSPC, "No space"), 1), (KeyboardInterrupt(), 130)],
)
def test_a_failed_write_leaves_the_old_file_and_no_other(tmp_path, monkeypatch, failure, status):
    def fail(_):
        raise failure

    path = tmp_path / "result"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    assert write(path, "new") == status
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


def test_writers_at_the_same_time_leave_one_whole_result(tmp_path):
    words = [letter * 9_000 for letter in "abcd"]
    with ThreadPoolExecutor(4) as pool:
        assert [*pool.map(partial(write, tmp_path / "result"), words)] == [0] * 4
    (written,) = (path.read_text() for path in tmp_path.iterdir())
    assert sum(f"[{word}]" in written for word in words) == 1 == written.count("(1 tokens)")


def test_a_link_and_its_files_permissions_stay(tmp_path):
    path, link = tmp_path / "private", tmp_path / "link"
    path.touch(mode=0o600)
    link.symlink_to(path)
    write(link, "new")
    assert (link.is_symlink(), "[new]" in path.read_text()) == (True, True)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_a_pipe_is_read_up_to_the_limit_and_no_further():
    class Pipe(io.BytesIO):
        def seekable(self):
            return False

    assert read_stream(Pipe(b"1234"), "pipe", limit=4) == b"1234"
    with pytest.raises(SplitbenchError, match="pipe is larger than the limit"):
        read_stream(Pipe(b"12345"), "pipe", limit=4)
