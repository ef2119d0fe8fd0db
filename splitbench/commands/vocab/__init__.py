"""Look inside vocabularies."""

SUMMARY = "describe, search and compare vocabularies"
PLACE = 70
