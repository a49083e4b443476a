"""The six draw operations that a painter knows.

Each starts with the box that it stays inside, in device pixels. Colours are "#RRGGBB" or "#RRGGBBAA".
"""

from collections.abc import Sequence
from typing import NamedTuple

BASELINE = 1.08
"""From the top of a `Text` to its baseline, in font sizes."""


class Box(NamedTuple):
    x: int
    y: int
    w: int
    h: int

    @property
    def right(self) -> int:
        return self.x + self.w

    @property
    def bottom(self) -> int:
        return self.y + self.h

    def inset(self, left: float, top: float, right: float, bottom: float) -> "Box":
        return box(self.x + left, self.y + top, self.w - left - right, self.h - top - bottom)

    def distance(self, x: float, y: float) -> float:
        return max(self.x - x, x - self.right, self.y - y, y - self.bottom, 0)

    def holds(self, x: float, y: float) -> bool:
        return self.x <= x < self.right and self.y <= y < self.bottom


def box(x: float, y: float, w: float, h: float) -> Box:
    """On whole pixels, and never empty."""
    left, top = round(x), round(y)
    return Box(left, top, max(1, round(x + w) - left), max(1, round(y + h) - top))


class Rect(NamedTuple):
    x: int
    y: int
    w: int
    h: int
    color: str
    radius: int = 0
    stroke: int = 0
    """The width of an outline that lies inside the box. At 0 the box is filled."""
    fade_to: str = ""
    """The colour at the bottom, for a gradient."""


class Text(NamedTuple):
    x: int
    y: int
    w: int
    h: int
    text: str
    size: int
    bold: bool
    color: str
    align: float
    """0 for the left of the box, 0.5 for the middle and 1 for the right."""


class Polygon(NamedTuple):
    x: int
    y: int
    w: int
    h: int
    points: tuple[tuple[float, float], ...]
    """From the corner of the box."""
    color: str
    stroke: int = 0
    """The width of an open line through the points. At 0 the shape is closed and filled."""


class Glow(NamedTuple):
    """An ellipse whose opacity falls from the colour's own to nothing, as (1 - distance²)²."""

    x: int
    y: int
    w: int
    h: int
    color: str


class Picture(NamedTuple):
    """One square of a strip in a file, scaled to the box."""

    x: int
    y: int
    w: int
    h: int
    path: str
    left: int
    side: int


class Stamp(NamedTuple):
    """The part of a sprite that starts at (`left`, `top`), unscaled."""

    x: int
    y: int
    w: int
    h: int
    sprite: "Sprite"
    opacity: float = 1
    left: int = 0
    top: int = 0


Op = Rect | Text | Polygon | Glow | Picture | Stamp


class Sprite:
    """Operations that a painter draws once and keeps as a bitmap, for as long as this object lives."""

    __slots__ = ("__weakref__", "h", "opaque", "ops", "w")

    def __init__(self, w: int, h: int, ops: Sequence[Op], opaque: bool = False) -> None:
        self.w, self.h, self.ops, self.opaque = w, h, ops, opaque

    def at(self, x: int, y: int, opacity: float = 1) -> Stamp:
        return Stamp(x, y, self.w, self.h, self, opacity)


def faded(color: str, opacity: float) -> str:
    return f"{color[:7]}{int(max(0, min(1, opacity)) * 255):02x}"


def moved(ops: Sequence[Op], dy: int) -> list[Op]:
    return [op._replace(y=op.y + dy) for op in ops] if dy else list(ops)
