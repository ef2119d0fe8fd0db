"""Say what a file is when it is no tokenizer, and what to give in its place."""

import re
from codecs import BOM_UTF8
from json import JSONDecodeError

from splitbench.chat.fields import ends_in_a_string, follows_a_value

_SUPPORTED = "a tokenizer.json, tekken.json, GGUF, SentencePiece model or tiktoken rank file"
_BESIDE_IT = "Give the tokenizer.json or tokenizer.model beside it, or the folder."
_WITH_ITS_FOLDER = "Give the model's folder, with this file in it."
_AGAIN = "Download or save it again."
BARE_WORD_LIST = (
    "it is a WordPiece vocab.txt, which doesn't say how text is cased and split. Give a folder "
    "that also holds its tokenizer_config.json, or give the tokenizer.json."
)

_KNOWN_STARTS = {
    rb"\s*\Z": f"the file is empty. {_AGAIN}",
    rb"version https://git-lfs": (
        "it is a Git LFS pointer, not the file itself. Run `git lfs pull` in its repository."
    ),
    rb"(?i)\s*<(!doctype|html|head|body|\?xml|!--|meta|title|h1|div)": (
        "it is an HTML page, not a tokenizer: perhaps an error or sign-in page. Download the raw "
        "file (on the Hub its address has /resolve/, not /blob/), or give the model's Hub id."
    ),
    rb"(Entry|Repository) not found|Invalid (username|credentials)|Access to model|40\d\b": (
        "it is a server's error message, not a tokenizer. Download the file again, or give the "
        "model's Hub id."
    ),
    rb"\x1f\x8b|PK\x03\x04|\xfd7zXZ|\x28\xb5\x2f\xfd": (
        "it is a compressed archive. Unpack it and give the tokenizer file inside."
    ),
    rb'(?s).{4}\0{4}\{"': f"it holds a model's weights, not a tokenizer. {_BESIDE_IT}",
    rb"#version:": "it is a merges.txt, half of a tokenizer. Give the folder with its vocab.json.",
    rb"\s*\{[{%#]": f"it is a chat template, with no vocabulary. {_WITH_ITS_FOLDER}",
    rb"\[(PAD|UNK|CLS)\]\s": BARE_WORD_LIST,
    rb"<(unk|pad)>\t": "it is SentencePiece's .vocab listing. Give the .model file beside it.",
    rb"\xff\xfe|\xfe\xff": "it is UTF-16 text. If it is a rank file, save it as UTF-8.",
}


def describe_file(data: bytes) -> str:
    """Why a file is in no supported format."""
    for start, description in _KNOWN_STARTS.items():
        if re.match(start, data.removeprefix(BOM_UTF8)):
            return description
    return f"it is not {_SUPPORTED}. It starts with {data[:24]!r}."


def describe_document(document: object) -> str:
    """Why a well-formed JSON document is no tokenizer."""
    keys = document if isinstance(document, dict) else {}
    only_numbers = set(map(type, keys.values())) == {int}
    if only_numbers and keys.keys().isdisjoint({"vocab_size", "model_max_length", "eos_token_id"}):
        return (
            "it is a bare vocabulary, such as a vocab.json, and doesn't say how to cut text. "
            "Give the tokenizer.json, or a folder that also holds its merges.txt."
        )
    if keys.keys() & {"tokenizer_class", "added_tokens_decoder", "model_max_length", "eos_token"}:
        return (
            f"it holds settings, as a tokenizer_config.json does, but no vocabulary. {_BESIDE_IT}"
        )
    if "eos_token_id" in keys and keys.keys().isdisjoint({"architectures", "model_type"}):
        return f"it is a generation_config.json, with no vocabulary. {_WITH_ITS_FOLDER}"
    if keys.keys() & {"architectures", "model_type", "vocab_size", "transformers_version"}:
        return f"it is a model's config.json, not its tokenizer. {_BESIDE_IT}"
    if "error" in keys:
        return f"it is a server's error message ({keys['error']!r:.80}). {_AGAIN}"
    return f'it is JSON without a "model" object, so it is not {_SUPPORTED}.'


def describe_json_error(error: ValueError) -> str:
    """Why a file that starts as JSON doesn't parse."""
    truncated = f"its JSON stops in the middle, so the file is truncated. {_AGAIN}"
    if isinstance(error, UnicodeDecodeError):
        if error.end == len(error.object):
            return truncated
        return f"byte {error.start:,} is not valid {error.encoding.upper()}. {_AGAIN}"
    if not isinstance(error, JSONDecodeError):
        return f"it holds a number that is too long to read. {_AGAIN}"
    # A cut inside a literal or an escape is reported at its start, a few characters earlier.
    rest = error.doc[error.pos :].strip()
    cut_short = len(rest) < 12 and not rest.endswith("}")
    if (cut_short or ends_in_a_string(error)) and not follows_a_value(error):
        return truncated
    return f"it is not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}."
