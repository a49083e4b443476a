"""Patches as JSON for `painter.js`. A sprite is sent once, and goes by a number until it is dropped."""

import json
import weakref
from collections.abc import Iterable
from itertools import count

from ....render.pixels.damage import Patch
from ....render.pixels.ops import Op, Sprite


class Frames:
    def __init__(self) -> None:
        self._numbers: weakref.WeakKeyDictionary[Sprite, int] = weakref.WeakKeyDictionary()
        self._count = count()
        self._new: list[Sprite] = []
        self._dropped: list[int] = []
        self._encode = json.JSONEncoder(
            check_circular=False, separators=(",", ":"), default=self._number
        ).encode

    def encode(self, patches: Iterable[Patch], state: object) -> str:
        """`[patches, new sprites, the numbers of dropped sprites, state]`."""
        painted = self._encode([(area, _named(ops)) for area, ops in patches])
        sprites = []
        while self._new:  # Encoding a sprite may bring to light the ones that it holds.
            new = self._new.pop()
            sprites.append(self._encode((self._numbers[new], new.w, new.h, _named(new.ops))))
        dropped = [self._dropped.pop() for _ in range(len(self._dropped))]
        return f"[{painted},[{','.join(sprites)}],{dropped},{self._encode(state)}]"

    def _number(self, sprite: Sprite) -> int:
        if (number := self._numbers.get(sprite)) is None:
            number = self._numbers[sprite] = next(self._count)
            self._new.append(sprite)
            weakref.finalize(sprite, self._dropped.append, number)
        return number


def _named(ops: Iterable[Op]) -> list[tuple[str, Op]]:
    return [(type(op).__name__, op) for op in ops]
