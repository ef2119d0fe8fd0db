"""Dataclasses as JSON data and back, going by the types of their fields.

The names of the fields are a stored format: add to them, and never rename one without an upgrade.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import MISSING, Field, field, fields, is_dataclass
from functools import cache
from math import isfinite
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, TypeVar, Union, get_args, get_origin, get_type_hints

_SCALARS = {str, int, float, bool, NoneType}
_LARGEST_INT = 2**63

_Record = TypeVar("_Record")
_Reader = Callable[[Any], Any]


class Packing(NamedTuple):
    """A shorter form in which a tuple is stored: its type, the way to it and the way back."""

    kind: Any
    pack: Callable[[Any], Iterable[Any]]
    unpack: Callable[[Any], Iterable[Any]]


def stored(
    *,
    default: Any = MISSING,
    key: str = "",
    prefix: str = "",
    optional: bool = False,
    why_null: str = "",
    packing: Packing | None = None,
) -> Any:
    """A field that is stored under another `key`, or if `optional` only when it has a value.

    An optional field is stored as null where the one named by `why_null` says why it has none.
    A mapping with a `prefix` is spread out, so that a row stays flat: `role_user`, `role_tool`.
    A field whose name starts with an underscore is not stored at all. The properties that a class
    names in `stored_properties` are written for other programs, and never read back.
    """
    how = {"key": key, "prefix": prefix, "optional": optional, "packing": packing}
    how |= {"why_null": why_null}
    if prefix:
        return field(default_factory=dict, metadata=how)
    return field(default=default, metadata=how)


class MisfitError(Exception):
    """A value that its field can't have. `path` has the keys and indexes that lead to it."""

    def __init__(self, value: object) -> None:
        self.value = value
        self.path: list[str | int] = []


def plain(value: Any) -> Any:
    """JSON data. A value of a type that it does not know is left as it is."""
    if type(value) in _SCALARS or isinstance(value, str):
        return value
    if is_dataclass(value):
        return _record(value)
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, Sequence):
        return [*map(plain, value)]
    return value.tolist() if hasattr(value, "tolist") else value  # numpy's numbers and arrays


def typed(kind: type[_Record], data: object) -> _Record:
    """The way back from `plain`. Keys that a later release may add are left out."""
    record: _Record = _reader(kind)(data)  # type: ignore[arg-type]
    return record


def _record(record: Any) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for one, key, prefix, optional in _stored_fields(type(record)):  # type: ignore[arg-type]
        value = getattr(record, one.name)
        if type(value) not in _SCALARS:
            packing = one.metadata.get("packing")
            value = plain([*packing.pack(value)] if packing else value)
        if prefix:
            data |= {prefix + name: item for name, item in value.items()}
        elif not optional or value not in (None, []):
            data[key] = value
        elif (reason := one.metadata["why_null"]) and getattr(record, reason):
            data[key] = None
    for name in getattr(record, "stored_properties", ()):
        data[name] = plain(getattr(record, name))
    return data


@cache
def _stored_fields(kind: Any) -> list[tuple[Field[Any], str, str, bool]]:
    """Each with its key, its prefix and whether it is optional."""
    hows = ((one, one.metadata) for one in fields(kind) if not one.name.startswith("_"))
    return [
        (one, how.get("key") or one.name, how.get("prefix", ""), how.get("optional", False))
        for one, how in hows
    ]


@cache
def _reader(hint: Any) -> _Reader:
    """A function that checks JSON data against a type, and gives it as that type."""
    origin, arguments = get_origin(hint), get_args(hint)
    if hint is Any:
        return lambda value: value
    if is_dataclass(hint):
        return _record_reader(hint)
    if origin in (Union, UnionType) and not _SCALARS.issuperset(arguments):
        return _first_fitting([*map(_reader, arguments)])
    if origin is tuple and arguments[-1] is not Ellipsis:
        return _tuple_reader([*map(_reader, arguments)])
    if origin in (list, tuple, Sequence):
        return _list_reader(_reader(arguments[0]), list if origin is list else tuple)
    if origin in (dict, Mapping):
        return _mapping_reader(_reader(arguments[1]))
    if origin is Literal:
        return lambda value: _checked(value, value in arguments)
    return _scalar_reader(set(arguments or [hint]))


def _checked(value: Any, fits: bool) -> Any:
    if not fits:
        raise MisfitError(value)
    return value


def _scalar_reader(types: set[type]) -> _Reader:
    def read_scalar(value: Any) -> Any:
        if (kind := type(value)) is int:
            fits = abs(value) < _LARGEST_INT and (int in types or float in types)
        else:
            fits = kind in types and (kind is not float or isfinite(value))
        if not fits:
            raise MisfitError(value)
        return value

    return read_scalar


def _at(place: str | int, read: _Reader, value: object) -> Any:
    try:
        return read(value)
    except MisfitError as misfit:
        misfit.path.insert(0, place)
        raise


def _list_reader(read: _Reader, collection: Any) -> _Reader:
    def read_list(data: Any) -> Any:
        _checked(data, isinstance(data, list | tuple))
        return collection(_at(index, read, item) for index, item in enumerate(data))

    return read_list


def _tuple_reader(readers: Sequence[_Reader]) -> _Reader:
    def read_tuple(data: Any) -> Any:
        _checked(data, isinstance(data, list | tuple) and len(data) == len(readers))
        return tuple(_at(index, readers[index], item) for index, item in enumerate(data))

    return read_tuple


def _mapping_reader(read: _Reader) -> _Reader:
    def read_mapping(data: Any) -> Any:
        _checked(data, isinstance(data, dict))
        return {key: _at(key, read, item) for key, item in data.items()}

    return read_mapping


def _first_fitting(readers: Sequence[_Reader]) -> _Reader:
    def read_union(data: Any) -> Any:
        misfits = []
        for read in readers:
            try:
                return read(data)
            except MisfitError as misfit:
                misfits.append(misfit)
        # Rows of several kinds are told apart by `kind`, so the fault is of the one that matched.
        raise min(misfits, key=lambda misfit: misfit.path == ["kind"])

    return read_union


def _field_reader(one: Field[Any], hint: Any) -> _Reader:
    if packing := one.metadata.get("packing"):
        return lambda data: tuple(packing.unpack(_reader(packing.kind)(data)))
    return _reader(hint)


def _record_reader(kind: Any) -> _Reader:
    hints, stored_fields = get_type_hints(kind), _stored_fields(kind)
    readers = {one.name: _field_reader(one, hints[one.name]) for one, *_ in stored_fields}
    own_keys = {key for _, key, _, _ in stored_fields}

    def read_record(data: Any) -> Any:
        _checked(data, isinstance(data, dict))
        values = {}
        for one, key, prefix, _ in stored_fields:
            if prefix:
                spread = (name for name in data if name.startswith(prefix) and name not in own_keys)
                gathered = {name.removeprefix(prefix): data[name] for name in spread}
                values[one.name] = _at(key, readers[one.name], gathered)
            elif key in data or one.default is one.default_factory is MISSING:
                values[one.name] = _at(key, readers[one.name], data.get(key))
        return kind(**values)

    return read_record
