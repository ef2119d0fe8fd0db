"""The package's version, which every saved result records."""

__version__ = "0.3.0"
