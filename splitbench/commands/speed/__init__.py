"""Time tokenizers and engines: ids checked first, rivals in turn, medians with their spread."""
