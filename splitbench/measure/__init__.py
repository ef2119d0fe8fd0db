"""Measurements: data in, frozen dataclasses out."""
