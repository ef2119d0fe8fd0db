"""LaTeX compiled by a real engine, and pictures read back."""

import re
import subprocess
import zlib

BACKGROUNDS = {"light": "#ffffff", "dark": "#1a1c23"}
_COMPLAINTS = re.compile(
    r"^(?:!|Overfull|Missing character|.*Float too large|.*multiply defined).*", re.MULTILINE
)


def typeset(source, folder, *, options="", preamble=""):
    """What a paper prints that inputs `source`. Nothing may stick out, or lack a glyph."""
    (folder / "tables.tex").write_text(source, "utf-8")
    (folder / "paper.tex").write_text(
        rf"\documentclass[{options}]{{article}}\usepackage{{booktabs}}{preamble}"
        r"\begin{document}\input{tables}\end{document}"
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper"]
    done = subprocess.run(command, cwd=folder, capture_output=True, stdin=subprocess.DEVNULL)
    assert _COMPLAINTS.findall((folder / "paper.log").read_text("utf-8", "replace")) == []
    assert done.returncode == 0
    return text_of(folder / "paper.pdf")


def text_of(pdf):
    return subprocess.check_output(["pdftotext", "-layout", pdf, "-"], encoding="utf-8")


def background_of(pdf):
    """As `#rrggbb`: the pixel that is 40 points from the left of the page and 3 from its top."""
    place = ["-r", "72", "-x", "40", "-y", "3", "-W", "1", "-H", "1"]
    return "#" + subprocess.check_output(["pdftoppm", "-l", "1", *place, pdf])[-3:].hex()


def png_background(path):
    """A first row has none above it, so its filter can refer only to the pixel on the left."""
    data = path.read_bytes()
    kind, *row = zlib.decompressobj().decompress(data[data.index(b"IDAT") + 4 :], 1 + 4 * 100)
    channels = [row[at::4] for at in range(3)]
    assert kind in (0, 1, 2, 4)
    return "#" + bytes(sum(one) % 256 if kind in (1, 4) else one[-1] for one in channels).hex()
