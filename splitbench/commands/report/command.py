"""Turn saved results into one self-contained page, tables, or one chart as SVG, PNG or PDF.

Surveys of the same samples are merged and ranked together. Other results get sections of their
own. Charts need the `plots` extra; without it the page has tables.

examples:
  splitbench report results.json -o report.html
  splitbench report old.json new.json --languages hindi,ja,de,python -o table.md
  splitbench report results.json --chart ranking -o slide.png
  splitbench report results.json --chart bars --metric premium -o premium.pdf
  splitbench report results.json --table ranking -o ranking.tex
"""

from pathlib import Path

from splitbench import commands
from splitbench.commands.report.combined_page import Report
from splitbench.document.charts import images
from splitbench.document.display import PLAINLY
from splitbench.document.grouping import grouped
from splitbench.errors import SplitbenchError
from splitbench.jobs.call import IMAGES, Call, details_flag, theme_flag
from splitbench.jobs.flags import Flag
from splitbench.jobs.progress import Progress, Steps
from splitbench.jobs.result import Result
from splitbench.jobs.saved import read_saved
from splitbench.sources.texts.textfile import readable

_ONE_CHART = "one chart, as SVG, PNG or PDF"
# The kinds that have more to do with their files than to show each.
_COMBINING = {
    name: module for name in commands.names() if (module := commands.module_of(name, "report"))
}

FORMATS = ("html", *IMAGES, "markdown", "latex", "csv", "json", "text")
FLAGS = [
    Flag("files", reads="file", nargs="+", type=Path, metavar="FILE", help="any command's JSON"),
    details_flag("in text, Markdown and LaTeX what a page folds away"),
    Flag("--chart", group=_ONE_CHART, metavar="NAME", help="default: the result's first"),
    theme_flag("light", _ONE_CHART),
    *(flag for module in _COMBINING.values() for flag in module.FLAGS),
]


def run(call: Call) -> Steps[Result]:
    call.measures = False
    paths = [*dict.fromkeys(call.args.files)]
    files = []
    for done, path in enumerate(paths):
        yield Progress(done, len(paths), f"opening {readable(path)}")
        files.append((readable(path), commands.reopen(read_saved(path), readable(path))))
    by_kind = grouped(files, lambda file: file[1].kind)
    parts = [part for kind, alike in by_kind.items() for part in _combined(kind, alike, call)]
    _check_flags(call, set(by_kind))
    if call.args.format == "html":
        if not images.can_draw():
            call.note(f"The page has tables only. For charts, {images.HOW_TO_GET_CHARTS}.")
        return Report(signature={}, rows=parts)
    if len(parts) > 1:
        raise SplitbenchError("Only a .html report can hold results that are not merged into one.")
    ((_, result),) = parts
    is_unnamed_chart = call.args.format in IMAGES and not call.args.chart
    if is_unnamed_chart and len(names := [*result.charts(PLAINLY)]) > 1:
        call.note(f"This is {names[0]}. --chart chooses from {', '.join(names)}.")
    return result


def _combined(kind: str, files: list[tuple[str, Result]], call: Call) -> list[tuple[str, Result]]:
    """The results to show for the files of one kind, each with its heading."""
    if kind in _COMBINING:
        return list(_COMBINING[kind].combine(files, call))
    return [(f"{result.title} in {name}", result) for name, result in files]


def _check_flags(call: Call, kinds: set[str]) -> None:
    """Refuse a flag that would otherwise be ignored, and output that a screen can't show."""
    if call.args.format == "html" and call.on_terminal:
        raise SplitbenchError("Name a file for the report, as in `-o report.html`.")
    call.only_for_images("chart", "theme")
    for kind in _COMBINING.keys() - kinds:
        for flag in _COMBINING[kind].FLAGS:
            name = flag.names[-1]
            if getattr(call.args, name.removeprefix("--").replace("-", "_")) is not None:
                raise SplitbenchError(f"{name} is for {kind}s, and none of these files is one.")
