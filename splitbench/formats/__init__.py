"""One reader per file format, each building the same engine."""
