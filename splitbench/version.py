"""The versions that every saved result records: the package's, and that of the result format."""

__version__ = "0.1.0"
RESULT_FORMAT = 1
