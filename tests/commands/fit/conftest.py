import json
import shlex

import pytest

from splitbench.cli.main import main
from tests.commands.count.conftest import small_parts as small_parts


@pytest.fixture
def fit(capsys):
    """The summary of a command line that succeeds."""

    def run(line, tokenizer="gpt2"):
        status = main(["fit", *shlex.split(line), "-t", tokenizer, "--format", "json"])
        out, err = capsys.readouterr()
        assert status == 0, err
        return json.loads(out)

    return run


@pytest.fixture
def refused(capsys, tmp_path):
    """The message of a command line that is refused, and so changes no file."""

    def files():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    def run(line, tokenizer="gpt2"):
        before = files()
        assert main(["fit", *shlex.split(line), "-t", tokenizer]) == 2
        assert files() == before
        return capsys.readouterr().err

    return run
