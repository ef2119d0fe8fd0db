"""Vega-Lite specs, shared by reports, notebooks and the site."""
