"""Node.js and the npm packages of site/package.json."""

import json
import shutil
import subprocess
from pathlib import Path

from filelock import FileLock

from splitbench.errors import SplitbenchError
from tools.environment import ROOT
from tools.site.cache import CACHE, say

SITE = ROOT / "site"
NODE_MODULES = SITE / "node_modules"
OLDEST_NODE = 20


def install_packages() -> None:
    """Install the locked packages, unless each pinned one is there already."""
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(CACHE / "npm.lock"):
        project = json.loads((SITE / "package.json").read_bytes())
        pins = project["dependencies"] | project["devDependencies"]
        if all(version_of(name) == version for name, version in pins.items()):
            return
        found = run("node", "--version").strip()
        if int(found.lstrip("v").split(".")[0]) < OLDEST_NODE:
            raise SplitbenchError(
                f"The site needs Node.js {OLDEST_NODE} or later; this is {found}."
            )
        say("Installing the site's npm packages")
        run("npm", "ci", "--include=dev", "--ignore-scripts")


def version_of(package: str) -> str | None:
    """The version of an installed npm package."""
    manifest = NODE_MODULES / package / "package.json"
    return json.loads(manifest.read_bytes())["version"] if manifest.exists() else None


def program(name: str) -> str:
    """The path of `node` or `npm`."""
    if path := shutil.which(name):
        return path
    raise SplitbenchError(f"{name} is not on PATH. Install Node.js {OLDEST_NODE} or later.")


def run(name: str, *arguments: str | Path, stdin: str = "") -> str:
    """Run `node` or `npm` in the site's folder and return what it prints."""
    command = [program(name), *arguments]
    done = subprocess.run(command, cwd=SITE, input=stdin, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise SplitbenchError(f"{name} {arguments[0]} failed:\n{done.stderr[-4000:]}")
    return done.stdout
