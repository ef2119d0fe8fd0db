"""Stripes in each medium: text, a screen, HTML and SVG."""
