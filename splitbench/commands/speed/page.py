"""What the Speed view asks: time the chosen tokenizers here, and set results side by side."""

from typing import Any

from splitbench.commands.speed.job import (
    SpeedOptions,
    SpeedPlan,
    Text,
    describe_machine,
    speed_steps,
)
from splitbench.commands.speed.loading import TimedTokenizer, choose_engines
from splitbench.commands.speed.result import SpeedResult, side_by_side
from splitbench.commands.speed.scenarios import select_cases
from splitbench.formats.convert import Content
from splitbench.jobs import session
from splitbench.jobs.progress import Steps
from splitbench.jobs.saved import parse_saved
from splitbench.sources.texts import textfile

SYNTHETIC_SIZES = (1_000, 10_000, 50_000)

_offered: dict[str, Content] = {}


def offer(key: str, data: bytes, pattern: str | None = None) -> None:
    """Keep a tokenizer's file for the cold starts of the next run. The session keeps no files."""
    _offered[key] = Content(data, "any", pattern)


def text_notes(filename: str, data: bytes, **reading: Any) -> list[str]:
    """What reading changes in the user's text. One that can't be read is refused."""
    notes: list[str] = []
    textfile.decode_text(data, filename, notes=notes, **reading)
    return notes


def run(
    keys: list[str],
    scenarios: list[str],
    *,
    quick: bool,
    synthetic: bool,
    browser: str,
    filename: str = "",
    data: bytes | None = None,
    **reading: Any,
) -> Steps[SpeedResult]:
    """On `data` as the text, if there is any."""

    def take_up(name: str) -> None:
        if name in keys:
            session.tokenizer(name)  # so that a hang is blamed on the right one

    text = None
    if data is not None:
        text = Text(textfile.decode_text(data, filename, **reading), filename, filename)
    plan = SpeedPlan(
        SpeedOptions(quick=quick),
        [TimedTokenizer(session.tokenizer(key), _offered.pop(key, None)) for key in keys],
        select_cases(scenarios),
        choose_engines([]),
        text,
        synthetic_sizes=SYNTHETIC_SIZES if synthetic else (),
        machine=describe_machine() | {"browser": browser},
        on_start=take_up,
    )
    return speed_steps(plan)


def combine(files: list[tuple[str, str]]) -> SpeedResult:
    """Result files, each as its name and its text."""
    return side_by_side(
        [(name, SpeedResult.from_dict(parse_saved(text.encode(), name))) for name, text in files]
    )
