"""Make data fit a model's window: split, drop or truncate what is over."""

SUMMARY = "split, drop or truncate what is too long for a model, and write the data"
PLACE = 25
