"""Where the fields of a dataclass lie in an array of 64-bit words. The annotations decide.

An integer or a truth value is one word, and `Bits` are several. A tuple is two: the distance to its items,
and their number. Text and the colour layer's imprints are left out.
"""

from dataclasses import dataclass, fields, is_dataclass
from functools import cache
from typing import Annotated, Any, TypeVar, get_args, get_origin

import numpy as np
from numpy.typing import NDArray

from ..engine.kernel.tables import Bits, Imprint, Tables
from ..errors import FangkuaiError

T = TypeVar("T")
Words = NDArray[np.int64]
MOST_BITS = 1024
UNREAD = (str, tuple[Imprint, ...])


@dataclass(frozen=True)
class Layout:
    """What compiled code takes as constant. Modes with the same board share their machine code."""

    words: int
    width: int
    rows: int
    stride: int

    def __repr__(self) -> str:
        return f"{self.width}x{self.rows}"

    @classmethod
    def of(cls, t: Tables) -> "Layout":
        needed = (t.rows + 1) * t.stride  # The features look at the row above the ceiling.
        if needed > MOST_BITS:
            raise FangkuaiError(
                f"the board is too large for the lab: with {t.width} columns it may have "
                f"{MOST_BITS // t.stride - 1} rows, hidden ones included, and it has {t.rows}"
            )
        return cls(max(2, 1 << ((needed - 1) // 64).bit_length()), t.width, t.rows, t.stride)

    def size(self, kind: Any) -> int:
        if _is_record(kind):
            return sum(self.size(inner) for inner, _ in places(self, kind).values())
        return self.words if kind == Bits else 2 if get_origin(kind) is tuple else 1

    def pack(self, value: Any) -> Words:
        """A dataclass as words. The items of its tuples follow it."""
        words = [0] * self.size(type(value))
        self._write(words, 0, type(value), value)
        return np.array(words, np.int64)

    def unpack(self, kind: type[T], words: Words) -> T:
        """A dataclass that holds no tuples."""
        values: dict[str, int] = {}
        record: type = kind
        for name, (inner, at) in places(self, record).items():
            value = int.from_bytes(
                words[at : at + self.size(inner)].tobytes(), "little", signed=inner != Bits
            )
            values[name] = bool(value) if inner is bool else value
        return kind(**values)

    def _write(self, words: list[int], at: int, kind: Any, value: Any) -> None:
        if _is_record(kind):
            for name, (inner, offset) in places(self, kind).items():
                self._write(words, at + offset, inner, getattr(value, name))
        elif kind == Bits:
            words[at : at + self.words] = np.frombuffer(value.to_bytes(8 * self.words, "little"), np.int64)
        elif get_origin(kind) is tuple:
            item = get_args(kind)[0]
            start, size = len(words), self.size(item)
            words[at : at + 2] = start - at, len(value)
            words += [0] * size * len(value)
            for number, each in enumerate(value):
                self._write(words, start + number * size, item, each)
        else:
            words[at] = value


def _is_record(kind: Any) -> bool:
    return is_dataclass(kind)


@cache
def places(layout: Layout, record: Any) -> dict[str, tuple[Any, int]]:
    """The type of each field, and its first word."""
    found, at = {}, 0
    for field in fields(record):
        kind = field.type
        if get_origin(kind) is Annotated and kind != Bits:
            kind = get_args(kind)[0]
        if kind not in UNREAD:
            found[field.name] = (kind, at)
            at += layout.size(kind)
    return found
