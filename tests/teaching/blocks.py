"""Small blocks, so that a short text has the seams that a long one does."""

from splitbench.teaching import simple, toy_unigram


def use_blocks_of(size, monkeypatch):
    for module in (simple, toy_unigram):
        monkeypatch.setattr(module, "BLOCK", size)
