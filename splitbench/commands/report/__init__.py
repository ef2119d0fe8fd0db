"""Saved results together, as one page or one chart."""

SUMMARY = "turn saved results into one page or a chart"
PLACE = 50
