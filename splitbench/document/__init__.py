"""The blocks that a result is shown as, and a writer for each format."""
