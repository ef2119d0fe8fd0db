"""Read JSON and write it again with every digit, which a float may not hold."""

import json
import os
from dataclasses import dataclass

# The encoder can't be given a number's text. It gets a string between marks that no data holds.
_MARK = os.urandom(16).hex()


@dataclass(frozen=True)
class Numeral:
    """A number that Python would write in another way."""

    spelling: str


def _number(spelling: str) -> float | Numeral:
    number = float(spelling)
    return number if repr(number) == spelling else Numeral(spelling)


class _Encoder(json.JSONEncoder):
    def default(self, o: object) -> object:
        return f"{_MARK}{o.spelling}{_MARK}" if isinstance(o, Numeral) else super().default(o)


from_json = json.JSONDecoder(parse_float=_number).decode
_encode = _Encoder(ensure_ascii=False).encode


def as_json(value: object) -> str:
    """As `json.dumps` writes it, with no escape for a character that needs none.

    >>> as_json(from_json('{"price": [1.10, 0.5], "far": 1e400}'))
    '{"price": [1.10, 0.5], "far": 1e400}'
    """
    return _encode(value).replace(f'"{_MARK}', "").replace(f'{_MARK}"', "")
