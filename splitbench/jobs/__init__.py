"""What every command has: options, a set of tokenizers, progress, workers and a result."""
