"""Figures that several commands use."""
