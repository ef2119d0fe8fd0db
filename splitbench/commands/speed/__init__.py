"""Time tokenizers and engines: ids checked first, rivals in turn, medians with their spread."""

SUMMARY = "time tokenizers and engines in several scenarios"
PLACE = 40
