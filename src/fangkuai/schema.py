"""Checked conversion between dataclasses and the plain values of TOML and JSON.

The annotations are the schema. Rule files, settings, saves and replays are all read through `decode`, so
they all fail the same way: with the key, what was expected there, and the nearest name that would do.
"""

import re
from collections.abc import Callable, Collection
from dataclasses import MISSING, fields, is_dataclass
from enum import Enum
from functools import cache
from math import inf
from numbers import Integral, Real
from types import UnionType
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, Union, get_args, get_origin

from .errors import FangkuaiError

T = TypeVar("T")
Reader = Callable[[Any, str], Any]

EXACT_IN_JSON = 2**53
"""Larger integers are written in hexadecimal, since many JSON readers would round them."""


class Between(NamedTuple):
    """Bounds on a number, or on the length of a text, list or table."""

    low: float
    high: float


class Pattern(NamedTuple):
    regex: str
    meaning: str


OneLine = Annotated[
    str, Pattern(r"[^\x00-\x1f\x7f-\x9f\ud800-\udfff]{0,200}", "one line of up to 200 characters")
]
Count = Annotated[int, Between(0, EXACT_IN_JSON)]


def decode(kind: type[T], data: object, key: str = "") -> T:
    """Build a `kind` from plain data. Keys and fixed words may be in any letter case."""
    value: T = _reader(kind)(data, key)  # type: ignore[arg-type]
    return value


def decode_fields(kind: Any, data: object, key: str = "") -> dict[str, Any]:
    """The values of some of a dataclass's fields, from a table of plain data."""
    if not isinstance(data, dict):
        raise invalid(key, "a table", data)
    readers, values = _field_readers(kind), {}
    for written, item in data.items():
        name = str(written).lower()
        if name not in readers:
            raise FangkuaiError(f"{_inner(key, str(written))}: unknown key; {suggest(name, readers)}")
        values[name] = readers[name](item, f"{key}.{name}" if key else name)
    return values


def encode(value: Any) -> Any:
    """The plain data that `decode` reads back as `value`."""
    if type(value) is str:
        return value
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, int):
        return hex(value) if value > EXACT_IN_JSON else value
    if isinstance(value, tuple | list):
        return [encode(item) for item in value]
    if isinstance(value, dict):
        return {name: encode(item) for name, item in value.items()}
    if hasattr(value, "__dataclass_fields__"):
        return {name: encode(getattr(value, name)) for name in value.__dataclass_fields__}
    return value


def suggest(word: str, known: Collection[str]) -> str:
    """The end of an error message: the known word nearest to `word`, or else some that would do."""
    from difflib import get_close_matches

    if nearest := get_close_matches(word[:80], known, n=1, cutoff=0.5):
        return f"did you mean {nearest[0]!r}?"
    return f"expected one of {', '.join(list(known)[:14]) or 'none'}{', …' if len(known) > 14 else ''}"


def invalid(key: str, expected: str, found: object) -> FangkuaiError:
    return FangkuaiError(f"{key or 'the file'}: expected {expected}, found {_described(found)}")


def whole(key: str, value: Any, low: float = -inf, high: float = inf) -> int:
    """A caller's number as a plain integer. NumPy's integers will do, and booleans will not."""
    is_whole = type(value) is int or (isinstance(value, Integral) and not isinstance(value, bool))
    if is_whole and low <= (number := int(value)) <= high:
        return number
    bounds = "" if low == -inf else f", {low:,} or more" if high == inf else f" from {low:,} to {high:,}"
    raise invalid(key, f"a whole number{bounds}", value)


def require(key: str, value: object, kind: type | UnionType, expected: str) -> None:
    if not isinstance(value, kind):
        raise invalid(key, expected, value)


def _described(found: object) -> str:
    if isinstance(found, dict):
        return "a table"
    if isinstance(found, list | tuple):
        return "a list"
    if isinstance(found, int) and found.bit_length() > 100:  # Python refuses to print the largest.
        return "a number of over 30 digits"
    return repr(found)[:40]


def _inner(key: str, name: str) -> str:
    name = name[:40] if name.isprintable() else repr(name[:40])
    return f"{key}.{name}" if key else name


@cache
def _reader(kind: Any) -> Reader:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Annotated:
        read, limit = _reader(arguments[0]), arguments[1]
        return _matching(read, limit) if isinstance(limit, Pattern) else _bounded(read, limit)
    if origin in (Union, UnionType):  # Only `X | None`.
        read = _reader(arguments[0])
        return lambda data, key: None if data is None else read(data, key)
    if origin is Literal:
        return _word({word: word for word in arguments})
    if origin is tuple:
        return _sequence(arguments)
    if origin is dict:
        return _table(*map(_reader, arguments))
    if is_dataclass(kind):
        return _record(kind)
    if kind is Any:
        return lambda data, key: data
    if issubclass(kind, Enum):
        return _word({member.value: member for member in kind})
    return _scalar(kind)


def _scalar(kind: type) -> Reader:
    expected = {bool: "true or false", int: "a whole number", float: "a number", str: "text in quotes"}[kind]

    def read(data: Any, key: str) -> Any:
        if type(data) is kind:
            return data
        if kind in (int, float) and isinstance(data, Integral) and not isinstance(data, bool):
            return int(data)
        if kind is float and isinstance(data, Real) and not isinstance(data, bool):
            return float(data)
        if kind is int and isinstance(data, str) and re.fullmatch("0x[0-9a-f]+", data):
            return int(data, 16)
        raise invalid(key, expected, data)

    return read


def _word(known: dict[str, Any]) -> Reader:
    def read(data: Any, key: str) -> Any:
        if isinstance(data, str) and data.lower() in known:
            return known[data.lower()]
        raise invalid(key, "one of " + ", ".join(map(repr, known)), data)

    return read


def _matching(read_text: Reader, pattern: Pattern) -> Reader:
    matches = re.compile(pattern.regex).fullmatch

    def read(data: Any, key: str) -> Any:
        if not matches(read_text(data, key)):
            raise invalid(key, pattern.meaning, data)
        return data

    return read


def _bounded(read_any: Reader, limit: Between) -> Reader:
    def read(data: Any, key: str) -> Any:
        value = read_any(data, key)
        if isinstance(value, (int, float)):
            if not limit.low <= value <= limit.high:
                raise invalid(key, f"a number from {limit.low:,} to {limit.high:,}", value)
        elif not limit.low <= len(value) <= limit.high:
            raise invalid(key, f"a length from {limit.low:,} to {limit.high:,}", len(value))
        return value

    return read


def _sequence(arguments: tuple[Any, ...]) -> Reader:
    any_length = arguments[-1] is ...
    readers = [_reader(kind) for kind in arguments if kind is not ...]

    def read(data: Any, key: str) -> Any:
        if not isinstance(data, list | tuple) or not (any_length or len(data) == len(readers)):
            raise invalid(key, "a list" if any_length else f"a list of {len(readers)}", data)
        return tuple(readers[0 if any_length else n](item, f"{key}[{n}]") for n, item in enumerate(data))

    return read


def _table(read_name: Reader, read_item: Reader) -> Reader:
    def read(data: Any, key: str) -> Any:
        if not isinstance(data, dict):
            raise invalid(key, "a table", data)
        return {read_name(name, key): read_item(item, _inner(key, name)) for name, item in data.items()}

    return read


def _record(kind: Any) -> Reader:
    required = [f.name for f in fields(kind) if f.default is MISSING and f.default_factory is MISSING]

    def read(data: Any, key: str) -> Any:
        if isinstance(data, kind):
            return data
        values = decode_fields(kind, data, key)
        for name in required:
            if name not in values:
                raise FangkuaiError(f"{_inner(key, name)}: this key is missing")
        return kind(**values)

    return read


@cache
def _field_readers(kind: Any) -> dict[str, Reader]:
    return {field.name: _reader(field.type) for field in kind.__dataclass_fields__.values()}
