"""Cut a text into chunks that fit a model's input.

`window` holds the part of a text that is being cut, in which `outline` finds the headings and
paragraphs and `boundaries` the smaller units. `ruler` counts tokens, `search` finds the best
boundary that fits, and `splitter` goes from one chunk to the next.
"""

from splitbench.engine.splitting.splitter import Chunk, Splitter

__all__ = ["Chunk", "Splitter"]
