"""Measure tokenizers on many languages and rank them."""

from splitbench.measure.survey.run import run_survey

__all__ = ["run_survey"]
