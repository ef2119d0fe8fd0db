"""Why a text became its tokens. Slow, obvious twins of the models: the fast path pays nothing."""

SUMMARY = "follow a text through a tokenizer, step by step"
PLACE = 60
