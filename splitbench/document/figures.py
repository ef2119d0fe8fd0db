"""Numbers and lists of names as a reader wants them."""

from collections.abc import Iterable

from splitbench.metrics.round_trip import LOSS_LIMIT
from splitbench.sources.texts.textfile import MB

LOSS_MARK = "!"
LOSSY_MARK = f" {LOSS_MARK}"
LOSSY_NOTE = f"{LOSS_MARK} Loses over {LOSS_LIMIT:.0%} of the text, which flatters the count."
TEACHING_MARK = " *"
TEACHING_NOTE = "Teaching tokenizers rank after real ones, whatever their count."


def three_digits(figure: float) -> str:
    """A figure to three significant digits, never with an exponent."""
    rounded = float(f"{figure:.3g}")
    exponent = int(f"{rounded:e}".partition("e")[2])
    return f"{rounded:,.{max(0, 2 - exponent)}f}"


def duration(milliseconds: float) -> str:
    """A time in the unit that suits it."""
    for unit, size in (("s", 1e3), ("ms", 1.0), ("µs", 1e-3)):
        if milliseconds >= size * 0.9995:
            return f"{three_digits(milliseconds / size)} {unit}"
    return f"{three_digits(milliseconds * 1e6)} ns"


def times(ratio: float) -> str:
    """A ratio as it is read aloud: `2.50×`."""
    return f"{ratio:.2f}×"


def share(rate: float) -> str:
    """A percentage that is not shown as 0 unless it is."""
    return "<0.1%" if 0 < rate < 0.0005 else f"{rate:.1%}"


def money(amount: float) -> str:
    """An amount in whatever currency the price was, with at least three digits that count.

    >>> money(1234.5), money(0.25), money(8.75e-5)
    ('1,234.50', '0.250', '0.0000875')
    """
    return three_digits(amount) if 0 < amount < 1 else f"{amount:,.2f}"


def size(count: int) -> str:
    """A number of bytes in the unit that suits it."""
    if count >= MB:
        return f"{count / MB:,.1f} MB"
    return f"{count / 1e3:.1f} kB" if count >= 1000 else f"{count} B"


def counted(count: int, one: str, many: str = "") -> str:
    """
    >>> counted(1, "id"), counted(1200, "id"), counted(2, "has", "have")
    ('1 id', '1,200 ids', '2 have')
    """
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def listed(names: Iterable[str], joint: str = "and") -> str:
    """
    >>> listed(["a"]), listed(["a", "b", "c"], "or")
    ('a', 'a, b or c')
    """
    *others, last = names
    return f"{', '.join(others)} {joint} {last}" if others else last
