"""Tokenizers as users write them: a name, encode and decode, and no offsets."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass


@dataclass
class Own:
    name: str
    encode: Callable[[str], list[str]]
    decode: Callable[[list[str]], str] = " ".join


def _without_accents(text):
    return "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))


def _word_pieces(text):
    tokens = []
    for word in re.findall(r"\w+|\S", _without_accents(text.lower())):
        pieces = [f"{'##' * bool(i)}{word[i : i + 3]}" for i in range(0, len(word), 3)]
        tokens += pieces if word.isascii() else ["[UNK]"]
    return ["[CLS]", *tokens, "[SEP]"]


def _byte_fallback(text):
    tokens = []
    for piece in re.findall(r" ?[a-z]+|.", " " + text, re.DOTALL):
        in_bytes = [f"<0x{byte:02X}>" for byte in piece.encode()]
        tokens += [piece.replace(" ", "▁")] if piece.isascii() else in_bytes
    return tokens


def _from_byte_fallback(tokens):
    parts = (bytes.fromhex(t[3:5]) if t.startswith("<0x") else t.encode() for t in tokens)
    return b"".join(parts).decode(errors="replace").replace("▁", " ").removeprefix(" ")


def hex_chunks(size, errors):
    def encode(text):
        data = text.encode()
        return [data[start : start + size].hex() for start in range(0, len(data), size)]

    return Own("hex", encode, lambda tokens: bytes.fromhex("".join(tokens)).decode(errors=errors))


def known_words(*vocabulary):
    return Own("known", lambda text: [w if w in vocabulary else "<unk>" for w in text.split()])


def recording(seen):
    """A text is one token, and is added to the list."""
    return Own("recording", lambda text: seen.append(text) or [text], "".join)


LOWER_WORDS = Own("lower", lambda text: re.findall(r"\w+", text.lower()))
WORD_PIECES = Own("pieces", _word_pieces, lambda tokens: " ".join(tokens).replace(" ##", ""))
BYTE_FALLBACK = Own("fallback", _byte_fallback, _from_byte_fallback)
SPACE_MARKS = Own(
    "marks",
    lambda text: [token.replace(" ", "Ġ") for token in re.findall(r" ?\S+|\s", text)],
    lambda tokens: "".join(tokens).replace("Ġ", " "),
)
BYTE_NUMBERS = Own(
    "bytes",
    lambda text: [str(byte) for byte in text.encode()],
    lambda tokens: bytes(map(int, tokens)).decode(),
)
CODE_POINTS = Own(
    "codes",
    lambda text: [str(ord(character)) for character in text],
    lambda tokens: "".join(chr(int(token)) for token in tokens),
)
