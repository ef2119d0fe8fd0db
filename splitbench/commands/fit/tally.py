"""What became of the rows of some of the input."""

from dataclasses import dataclass, field, fields

from splitbench.commands.fit.changes import Notes
from splitbench.commands.fit.rows import FitTotals
from splitbench.sources.texts.documents import Diagnostics


@dataclass
class Tally:
    totals: FitTotals = field(default_factory=FitTotals)
    diagnostics: Diagnostics = field(default_factory=Diagnostics)
    notes: Notes = field(default_factory=dict)

    def update(self, later: "Tally") -> None:
        for name in (one.name for one in fields(FitTotals)):
            setattr(self.totals, name, getattr(self.totals, name) + getattr(later.totals, name))
        self.diagnostics.update(later.diagnostics)
        self.notes |= later.notes
