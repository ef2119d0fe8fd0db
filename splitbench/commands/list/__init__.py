"""The tokenizers that have a short name."""
