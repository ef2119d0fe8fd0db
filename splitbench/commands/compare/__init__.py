"""Several tokenizers on one text: their figures, and the cells of their stripes."""
