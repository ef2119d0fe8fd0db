"""Installing what is missing, on a PATH that holds only a stand-in for apt-get."""

import shutil
from types import SimpleNamespace

import pytest

from tools import browsers, debian, tex

ENGINES = ("chromium", "firefox", "webkit")
PLAYWRIGHT = SimpleNamespace(
    **{name: SimpleNamespace(name=name, executable_path="none") for name in ENGINES}
)


@pytest.fixture
def apt_get(tmp_path, monkeypatch):
    """Make root's apt-get on a bare Debian run this shell script."""

    def write(script):
        (tmp_path / "apt-get").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "apt-get").chmod(0o755)

    monkeypatch.setenv("COPY", shutil.which("cp"))
    monkeypatch.setenv("PATH", str(tmp_path))
    for name in ENGINES:
        monkeypatch.delenv(f"SPLITBENCH_{name.upper()}", raising=False)
    monkeypatch.setattr(debian, "can_install", lambda: True)
    return write


def test_missing_browsers_are_installed_although_the_update_fails(apt_get, tmp_path, capsys):
    apt_get("""for word; do case $word in
        update) exit 100;;
        chromium|firefox-esr) $COPY "$0" "$PATH/$word";;
        webkit2gtk-driver) $COPY "$0" "$PATH/WebKitWebDriver";;
    esac; done""")
    browsers.ensure(PLAYWRIGHT)
    used = capsys.readouterr().out.splitlines()[-3:]
    programs = ("chromium", "firefox-esr", "WebKitWebDriver")
    assert used == [f"Using {tmp_path}/{program}" for program in programs]


def test_a_failed_install_says_what_to_do(apt_get):
    apt_get("exit 100")
    with pytest.raises(SystemExit, match=r"No chromium .* SPLITBENCH_CHROMIUM"):
        browsers.ensure(PLAYWRIGHT)


def test_a_mistyped_choice_of_browser_installs_nothing(apt_get, monkeypatch, capsys):
    apt_get("exit 0")
    monkeypatch.setenv("SPLITBENCH_FIREFOX", "firefx")
    with pytest.raises(SystemExit, match="SPLITBENCH_FIREFOX is firefx"):
        browsers.ensure(PLAYWRIGHT)
    assert not capsys.readouterr().out


def test_tex_is_installed_or_the_set_up_fails(apt_get, capsys):
    apt_get("exit 100")
    with pytest.raises(SystemExit, match="texlive-latex-recommended"):
        tex.ensure()
    apt_get("""for word; do case $word in
        texlive-latex-recommended) $COPY "$0" "$PATH/kpsewhich";;
        poppler-utils) $COPY "$0" "$PATH/pdftotext";;
    esac; done""")
    tex.ensure()
    assert capsys.readouterr().out.splitlines()[-1].startswith("Using ")
