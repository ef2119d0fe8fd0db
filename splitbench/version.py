"""The package's version, which every saved result records."""

__version__ = "0.3.0"
RESULT_FORMAT = 1  # of the JSON that results are stored as
