"""How several tokenizers cut one text or chat: their stripes and their figures."""
