"""The two ways in which a vocabulary spells a byte: as one visible character, or as `<0xE2>`."""

from codecs import charmap_decode, charmap_encode


def _alphabet() -> str:
    """Visible Latin-1 characters stand for themselves; the other bytes count up from U+0100."""
    spare = iter(range(0x100, 0x200))
    visible = {*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)}
    return "".join(chr(byte if byte in visible else next(spare)) for byte in range(256))


ALPHABET = _alphabet()
_BYTE_OF = {ord(char): byte for byte, char in enumerate(ALPHABET)}

BYTE_TOKENS = tuple(f"<0x{byte:02X}>" for byte in range(256))
_HEX = "0123456789abcdefABCDEF"
BYTE_OF_TOKEN = {f"<0x{high}{low}>": int(high + low, 16) for high in _HEX for low in _HEX}


def spell(data: bytes) -> str:
    """Write bytes in the alphabet: `b" a"` is `"Ġa"`."""
    return charmap_decode(data, "strict", ALPHABET)[0]


def unspell(token: str) -> bytes:
    """The bytes of a token. One with a character outside the alphabet is ordinary text."""
    try:
        return charmap_encode(token, "strict", _BYTE_OF)[0]
    except UnicodeEncodeError:
        return token.encode()
