"""Rank tokenizers for natural and programming languages."""
