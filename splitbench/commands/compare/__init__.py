"""How several tokenizers cut one text or chat: their stripes and their figures."""

SUMMARY = "show how tokenizers cut a text, with counts and timings"
PLACE = 10
