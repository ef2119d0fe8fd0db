"""Packs, which only the site's build writes."""

from splitbench.formats.pack import writer
from tests.formats.loading import load_bytes


def can_pack(tokenizer):
    return writer.can_pack(tokenizer)


def pack_of(tokenizer):
    return writer.write_pack(tokenizer)


def repacked(tokenizer):
    """As it comes back from its pack."""
    return load_bytes(pack_of(tokenizer))
