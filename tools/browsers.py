"""Find the browsers that the tests drive, and install those that are missing."""

import os
import shutil
import subprocess
import sys

from playwright.sync_api import Browser, BrowserType, Playwright, sync_playwright

from tools import debian

_PROGRAMS = {
    "chromium": (
        "chromium",
        "chromium-browser",
        "google-chrome",
        "google-chrome-stable",
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    ),
    "firefox": ("firefox-esr", "firefox", "/Applications/Firefox.app/Contents/MacOS/firefox"),
    "webkit": ("WebKitWebDriver",),
}
_DEBIAN_PACKAGES = {
    "chromium": ("chromium",),
    "firefox": ("firefox-esr",),
    # WebKitGTK has no headless mode.
    "webkit": ("webkit2gtk-driver", "xvfb", "xauth"),
}
# The Debian package with a font for each fontconfig pattern.
_FONTS = {
    ":lang=hi": "fonts-noto-core",
    ":lang=ja": "fonts-noto-cjk",
    ":color=true": "fonts-noto-color-emoji",
}


def launch(kind: BrowserType) -> Browser:
    """Start a headless Chromium, a Firefox, or Playwright's own WebKit."""
    path = find(kind)
    if path is None:
        raise FileNotFoundError(f"No {kind.name} was found. `python build.py test` installs one.")
    # Playwright speaks another protocol to a Firefox that is not its own build.
    foreign = kind.name == "firefox" and path != kind.executable_path
    return kind.launch(executable_path=path, channel="moz-firefox" if foreign else None)


def ensure(playwright: Playwright) -> None:
    """Install what is missing, and say which browsers will be used."""
    kinds = (playwright.chromium, playwright.firefox, playwright.webkit)
    for kind in kinds:
        if (chosen := os.environ.get(_variable(kind))) and not find(kind):
            sys.exit(f"{_variable(kind)} is {chosen}, which is no program. Correct or unset it.")
    missing = [kind.name for kind in kinds if not find(kind)]
    fonts = _missing_fonts()
    if debian.can_install():
        debian.install([package for name in missing for package in _DEBIAN_PACKAGES[name]] + fonts)
    else:
        if missing:
            print(f"Installing Playwright's {', '.join(missing)}", flush=True)
            subprocess.call([sys.executable, "-m", "playwright", "install", *missing])
        if fonts:
            print(f"Some scripts will be drawn as boxes. Debian's fonts: {', '.join(fonts)}")
    for kind in kinds:
        if not (path := find(kind)):
            sys.exit(
                f"No {kind.name} could be installed; the cause is above. Install one yourself and, "
                f"if it is not on PATH, name its program in {_variable(kind)}."
            )
        print(f"Using {path}")


def _variable(kind: BrowserType) -> str:
    return f"SPLITBENCH_{kind.name.upper()}"


def find(kind: BrowserType) -> str | None:
    """The program that will be used, if there is one."""
    chosen = os.environ.get(_variable(kind))
    candidates = [chosen] if chosen else [kind.executable_path, *_PROGRAMS[kind.name]]
    return next(filter(None, map(shutil.which, candidates)), None)


def _missing_fonts() -> list[str]:
    if sys.platform != "linux":
        return []
    if not shutil.which("fc-list"):
        return ["fontconfig", *_FONTS.values()]
    listed = {
        name: subprocess.check_output(["fc-list", pattern]) for pattern, name in _FONTS.items()
    }
    return [name for name, found in listed.items() if not found]


if __name__ == "__main__":
    with sync_playwright() as driver:
        ensure(driver)
