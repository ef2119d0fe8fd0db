"""Results from documents that a test has written: opened, or put through `report`."""

import io
import json
from contextlib import chdir, redirect_stderr
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import splitbench as sb
from splitbench.cli.main import main
from tests.results import kept


@cache
def _any_result(kind):
    if kind == "speed":
        return sb.run_speed("char", text="too short to time", filter="decode/100B")
    return sb.run_survey("char", {"any": "text"}, cache=False)


def opened(document, name="The result"):
    """A survey or a speed run, by the `from_dict` that every result has."""
    return _any_result(document["kind"]).from_dict(document, name)


def reported(flags, **documents):
    """What `report` writes of files with these names. A refusal is raised, in its words."""
    with TemporaryDirectory() as folder, chdir(folder), redirect_stderr(io.StringIO()) as said:
        for name, document in documents.items():
            kept.write(Path(name), document)
        status = main(["report", *documents, *flags.split(), "-o", "written"])
        if status == 2:
            raise sb.SplitbenchError(" ".join(said.getvalue().split()))
        assert status == 0, said.getvalue()
        return Path("written").read_text(encoding="utf-8")


def merged(flags="", **documents):
    """The one survey that `report` makes of these."""
    return opened(json.loads(reported(f"{flags} --format json", **documents)))


def reranked(survey, flags=""):
    return merged(flags, saved=survey.to_dict())
