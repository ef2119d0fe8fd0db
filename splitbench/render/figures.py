"""Numbers as a reader wants them."""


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


def money(amount: float) -> str:
    """An amount in whatever currency the price was, with at least three digits that count."""
    return f"{amount:,.2f}" if amount >= 1 or amount == 0 else f"{amount:#.3g}"


def size(count: int) -> str:
    """A number of bytes in the unit that suits it."""
    if count >= 1_000_000:
        return f"{count / 1e6:,.1f} MB"
    return f"{count / 1e3:.1f} kB" if count >= 1000 else f"{count} B"
