"""Tables for a paper, which needs no package for them but booktabs."""
