"""How many tokens some documents are, whether they fit, and what they cost."""
