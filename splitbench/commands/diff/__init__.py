"""Whether two tokenizers agree: what differs in their files, and texts on which they differ."""
