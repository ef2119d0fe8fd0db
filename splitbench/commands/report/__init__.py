"""Saved results together, as one page or one chart."""
