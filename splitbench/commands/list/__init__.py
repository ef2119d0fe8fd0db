"""The tokenizers that have a short name."""

SUMMARY = "list or search the tokenizers that have a short name"
PLACE = 80
