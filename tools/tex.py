"""Find the LaTeX that compiles tables in the tests, and Poppler, which reads PDFs back."""

import shutil
import subprocess
import sys

from tools import debian

_TEX_FILES = {"booktabs.sty": "texlive-latex-recommended", "lmodern.sty": "lmodern"}


def ensure() -> None:
    """Install what is missing."""
    if debian.can_install():
        debian.install(_missing())
    if missing := _missing():
        sys.exit(f"The tests need Debian's {', '.join(missing)}, or the same from elsewhere.")
    print(f"Using {shutil.which('pdflatex')}")


def _missing() -> list[str]:
    missing = [package for file, package in _TEX_FILES.items() if not _has(file)]
    return missing if shutil.which("pdftotext") else [*missing, "poppler-utils"]


def _has(file: str) -> bool:
    finder = shutil.which("kpsewhich")
    return finder is not None and subprocess.call([finder, file], stdout=subprocess.DEVNULL) == 0


if __name__ == "__main__":
    ensure()
