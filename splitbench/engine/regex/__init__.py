"""The references' regular expressions, run by Python's `re`.

`parser` reads Oniguruma or tiktoken syntax into the tree of `nodes`, `analysis` proves things
about it, and `emit` writes it for `re` over one of the alphabets of `alphabet`.
"""

from splitbench.engine.regex.pattern import Pattern, escape

__all__ = ["Pattern", "escape"]
