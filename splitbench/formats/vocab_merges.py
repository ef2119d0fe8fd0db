"""Read the vocab.json and merges.txt that `ByteLevelBPETokenizer.save_model` writes.

The pair holds only the model. The rest is what that class puts around it: GPT-2's split, no prefix
space and no special tokens. Any other BPE could have any pipeline, so it is refused.
"""

from splitbench.engine.pipeline import Pipeline
from splitbench.errors import SplitbenchError
from splitbench.formats import tokenizer_json

_BYTE_LEVEL = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": False}


def read(vocab: object, merges: bytes) -> Pipeline:
    """The pipeline of a parsed vocab.json and the content of its merges.txt."""
    if not isinstance(vocab, dict) or not _is_byte_level(vocab):
        raise SplitbenchError(
            "it is not a byte-level vocabulary, and vocab.json with merges.txt doesn't say how "
            'text is split. Save the whole tokenizer with tokenizer.save("tokenizer.json").'
        )
    try:
        lines = merges.decode("utf-8-sig").splitlines()
    except UnicodeDecodeError as error:
        raise SplitbenchError(f"byte {error.start:,} of its merges.txt is not UTF-8.") from error
    pairs = [line for line in lines if line and not line.startswith("#version")]
    model = {"type": "BPE", "vocab": vocab, "merges": pairs}
    document = {"model": model, "pre_tokenizer": _BYTE_LEVEL, "decoder": _BYTE_LEVEL}
    return tokenizer_json.read({"version": "1.0", **document})


def _is_byte_level(vocab: dict[str, object]) -> bool:
    """Whether it has the byte alphabet's space and NUL, and no CLIP-style end-of-word tokens."""
    return "Ġ" in vocab and "Ā" in vocab and not any(token.endswith("</w>") for token in vocab)
