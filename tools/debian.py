"""Install Debian's packages, where the tests run as root on it."""

import os
import subprocess
import tempfile
from pathlib import Path

from filelock import FileLock


def can_install() -> bool:
    # Ubuntu does not count: its browser packages only point to snaps.
    release = Path("/etc/os-release")
    return release.exists() and "ID=debian" in release.read_text().split() and os.geteuid() == 0


def install(packages: list[str]) -> None:
    if not packages:
        return
    print(f"Installing Debian's {', '.join(packages)}", flush=True)
    quiet = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    # The steps of the set-up run side by side, and apt-get does not wait for all of its locks.
    with FileLock(Path(tempfile.gettempdir(), f"splitbench-apt-{os.geteuid()}.lock")):
        # One unreachable source fails `update`, though the others may have all that is needed.
        for arguments in (["update"], ["install", "--no-install-recommends", *packages]):
            command = ["apt-get", "-qq", "-y", "-o", "DPkg::Lock::Timeout=120", *arguments]
            subprocess.call(command, env=quiet, stdout=subprocess.DEVNULL)
