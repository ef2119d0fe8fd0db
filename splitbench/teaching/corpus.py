"""A short, model-written sample. Its words share stems, so a tokenizer has something to learn."""

DEFAULT_CORPUS = (
    "A tokenizer cuts text into tokens, and a model reads the tokens, never the text.\n"
    "Common words stay whole. Uncommon words, like untokenizable, are cut into pieces.\n"
    "The lower the count, the lower the cost; the longer the tokens, the larger the vocabulary.\n"
    "Then there are numbers (3.14159), accents (naïve café), 日本語 and emoji 🙂."
)
