"""What is wrong with a tokenizer, or worth knowing."""

SUMMARY = "find a tokenizer's faults, such as tokens that no text reaches"
PLACE = 90
