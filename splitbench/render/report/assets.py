"""The report's style sheet and script."""

from importlib.resources import files

from splitbench.render.report.shaded import shade_css


def report_css() -> str:
    return _read("report.css") + shade_css()


def report_script() -> str:
    # In a block, the script's names can't collide with the globals of the Vega bundle.
    return f"{{\n{_read('report.js')}}}"


def _read(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")
