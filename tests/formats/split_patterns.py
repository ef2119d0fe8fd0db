"""Well-known split patterns, as their makers give them and not as the code under test does."""

from unittest.mock import patch

from tiktoken_ext import openai_public

with patch.object(openai_public, "load_tiktoken_bpe"):  # which would download the ranks
    PATTERNS = {
        name: getattr(openai_public, f"{name}_base")()["pat_str"]
        for name in ("r50k", "cl100k", "o200k")
    }
PATTERNS["gpt2"] = PATTERNS["r50k"]
PATTERNS["llama3"] = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
