"""Reading one JSON object of a tokenizer file, with errors that say which field is wrong."""

from collections.abc import Iterable
from typing import Any, TypeVar

from splitbench.errors import SplitbenchError

T = TypeVar("T")

_REQUIRED: Any = object()
_KINDS = {
    str: "text",
    int: "a whole number from 0 up",
    bool: "true or false",
    list: "a list",
    dict: "an object",
}
MAX_NUMBER = 2**32 - 1
_POWERS_OF_TEN = [float(10**power) for power in range(309)]


def read_float(literal: str) -> float:
    """A number as `tokenizers` reads it, for `json.loads(parse_float=...)`.

    It rounds the digits to a float and then divides, which can land one step from the nearest
    float. That decides ties between Unigram paths, such as T5's for `-------`.
    """
    whole, _, fraction = literal.partition(".")
    if len(literal) < 21 and fraction.isdigit():
        return int(whole + fraction) / _POWERS_OF_TEN[len(fraction)]
    mantissa, _, exponent = literal.lower().partition("e")
    whole, _, fraction = mantissa.lstrip("-").partition(".")
    digits, power = int(whole + fraction), int(exponent or 0) - len(fraction)
    while digits >= 2**64:  # it stops reading digits where they would overflow
        digits, power = digits // 10, power + 1
    if abs(power) >= len(_POWERS_OF_TEN):
        return float(literal)
    value = digits * _POWERS_OF_TEN[power] if power >= 0 else digits / _POWERS_OF_TEN[-power]
    return -value if literal[0] == "-" else value


def is_text(strings: Iterable[Any]) -> bool:
    """Whether all are strings of valid Unicode. JSON can spell a lone surrogate."""
    try:
        "".join(strings).encode()
    except (TypeError, UnicodeEncodeError):
        return False
    return True


def are_ids(numbers: Iterable[Any]) -> bool:
    """Whether all can be ids. `numbers` is read more than once."""
    return (
        set(map(type, numbers)) <= {int}
        and min(numbers, default=0) >= 0
        and max(numbers, default=0) <= MAX_NUMBER
    )


class JsonObject:
    """A JSON object and its path in the file, such as `normalizer.normalizers[0]`."""

    def __init__(self, fields: object, path: str) -> None:
        if not isinstance(fields, dict):
            raise SplitbenchError(f"{path} must be an object, not {fields!r:.60}")
        self.fields: dict[str, Any] = fields
        self.path = path

    def where(self, key: str) -> str:
        return f"{self.path}.{key}" if self.path else key

    def error(self, key: str, problem: str) -> SplitbenchError:
        return SplitbenchError(f"{self.where(key)} {problem}")

    def has(self, key: str) -> bool:
        return self.fields.get(key) is not None

    def get(self, key: str, kind: type[T], default: T = _REQUIRED) -> T:
        """A field of the given type. Null is the same as missing."""
        value = self.fields.get(key)
        if value is None:
            if default is _REQUIRED:
                raise self.error(key, "is missing")
            return default
        check = is_text if kind is str else are_ids if kind is int else None
        if type(value) is not kind or (check and not check([value])):
            raise self.error(key, f"must be {_KINDS[kind]}, not {value!r:.60}")
        return value

    def char(self, key: str) -> str:
        if len(value := self.get(key, str)) != 1:
            raise self.error(key, f"must be one character, not {value!r:.60}")
        return value

    def choice(self, key: str, choices: Iterable[str], default: str = _REQUIRED) -> str:
        if (value := self.get(key, str, default)) not in choices:
            raise self.error(key, f"is {value!r:.60}, which is not one of {', '.join(choices)}")
        return value

    def child(self, key: str) -> "JsonObject":
        return JsonObject(self.get(key, dict), self.where(key))

    def children(self, key: str, default: list[Any] = _REQUIRED) -> list["JsonObject"]:
        items = enumerate(self.get(key, list, default))
        return [JsonObject(item, f"{self.where(key)}[{at}]") for at, item in items]
