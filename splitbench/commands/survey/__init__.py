"""Measure tokenizers on many languages and rank them."""
