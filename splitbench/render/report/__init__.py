"""Saved results as one self-contained page."""
