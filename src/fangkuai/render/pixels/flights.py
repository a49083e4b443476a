"""An attack on its way from a clear to its target's meter."""

from functools import lru_cache
from typing import NamedTuple

from .ops import Box, Glow, Op, Sprite, faded
from .pen import Pen, PixelStyle
from .tiles import WHITE

SECONDS = 0.45
TAIL = 7
RADIUS = 13
"""Units."""


class Flight(NamedTuple):
    start: float
    sender: int
    target: int
    """The keys of their fields."""
    rows: int
    height: float
    """Of the clear, as a share of its well."""


def draw(style: PixelStyle, flight: Flight, now: float, sender: Box, target: Box, waiting: float) -> list[Op]:
    """The wells are given as boxes. `waiting` is the share of the target's meter that is full."""
    age, pen = (now - flight.start) / SECONDS, Pen(style)
    x0, y0 = sender.x + sender.w / 2, sender.bottom - sender.h * flight.height
    x1, y1 = target.x - 9 * style.unit, target.bottom - target.h * waiting

    def place(share: float) -> tuple[float, float]:
        gone = share * share * (3 - 2 * share)
        return x0 + (x1 - x0) * gone, y0 + (y1 - y0) * gone - sender.h * 0.7 * gone * (1 - gone)

    for step in range(TAIL, 0, -1):
        pen.dot(
            *place(max(0, age - step * 0.03)), 8 - step * 0.85, faded(style.theme.special, 0.9 - step * 0.1)
        )
    (x, y), orb = place(age), _orb(style, flight.rows)
    return [*pen.ops, orb.at(round(x - orb.w / 2), round(y - orb.h / 2))]


@lru_cache(maxsize=12)
def _orb(style: PixelStyle, rows: int) -> Sprite:
    pen, side = Pen(style), round(4 * RADIUS * style.unit)
    pen.ops.append(Glow(0, 0, side, side, style.theme.special))
    pen.dot(side / 2, side / 2, RADIUS, WHITE)
    pen.text(str(rows), side / 2, side / 2, 15, style.theme.on_highlight, True, 0.5)
    return Sprite(side, side, pen.ops)
