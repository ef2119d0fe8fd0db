"""How vocabularies spell bytes, taken from `tokenizers` and not from the code under test."""

from tokenizers.pre_tokenizers import ByteLevel

_CHARACTERS = sorted(ByteLevel.alphabet())
_STAND_INS = (char for char in _CHARACTERS if ord(char) > 0xFF)
ALPHABET = "".join(chr(n) if chr(n) in _CHARACTERS else next(_STAND_INS) for n in range(256))
BYTE_TOKENS = tuple(f"<0x{byte:02X}>" for byte in range(256))


def spell(data: bytes) -> str:
    return "".join(ALPHABET[byte] for byte in data)


def unspell(token: str) -> bytes:
    return bytes(map(ALPHABET.index, token))
