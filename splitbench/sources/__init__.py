"""Where tokenizers and texts come from. Only this package downloads."""
