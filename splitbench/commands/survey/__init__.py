"""Rank tokenizers for natural and programming languages."""

SUMMARY = "rank tokenizers across natural and programming languages"
PLACE = 30
