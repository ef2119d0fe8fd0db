"""In a report, speed runs stand side by side."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from splitbench.jobs.call import Call
from splitbench.jobs.flags import Flag

if TYPE_CHECKING:
    from splitbench.commands.speed.result import SpeedResult

FLAGS: list[Flag] = []


def combine(
    files: Sequence[tuple[str, "SpeedResult"]], call: Call
) -> list[tuple[str, "SpeedResult"]]:
    # Every report imports this module, whatever its files are.
    from splitbench.commands.speed.result import side_by_side

    return [("Speed", side_by_side(files))]
