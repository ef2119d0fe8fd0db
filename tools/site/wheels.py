"""The package's wheel, and micropip's, which installs it in the page."""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from hatchling.builders.wheel import WheelBuilder

from splitbench.errors import SplitbenchError
from tools.environment import ROOT
from tools.site.cache import Cache

MICROPIP_VERSION = "0.11.1"
_MICROPIP_SHA256 = "768de165adb8e66906039d8fec4127a57f522dfdf8e6fbff877a4616941ecfd3"


class Wheel(NamedTuple):
    """A wheel's file name and content."""

    name: str
    data: bytes


def build_wheel() -> Wheel:
    """The wheel that users install."""
    with tempfile.TemporaryDirectory() as folder:
        (path,) = map(Path, WheelBuilder(str(ROOT)).build(directory=folder, versions=["standard"]))
        return Wheel(path.name, path.read_bytes())


def micropip_wheel(store: Cache) -> Wheel:
    """Pyodide's npm package holds no wheels, so this one comes through pip."""
    name = f"micropip-{MICROPIP_VERSION}-py3-none-any.whl"

    def download() -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            pin = Path(folder, "requirements.txt")
            pin.write_text(f"micropip=={MICROPIP_VERSION} --hash=sha256:{_MICROPIP_SHA256}")
            pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps"]
            target = ["--python-version", "3.14", "--only-binary=:all:"]
            if subprocess.call([*pip, *target, "--requirement", pin, "--dest", folder]):
                raise SplitbenchError("pip could not download micropip; the cause is above.")
            return Path(folder, name).read_bytes()

    return Wheel(name, store.get("a copy of micropip", download, [_MICROPIP_SHA256]))
