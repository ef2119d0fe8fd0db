"""Whether two tokenizers agree: what differs in their files, and texts on which they differ."""

SUMMARY = "find texts on which two tokenizers differ"
PLACE = 100
