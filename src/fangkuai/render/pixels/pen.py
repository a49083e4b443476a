"""The look in force, and a pen that collects operations and the places that answer to a pointer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ...app.skins import Strip
from ...app.themes import Theme
from . import lettering
from .ops import Box, Op, Polygon, Rect, Text, box

LINE = 1.4
"""The height of a line of text, in font sizes."""


@dataclass(frozen=True, eq=False)
class PixelStyle:
    """Caches are keyed on this object, and a new one is made when any of it changes."""

    theme: Theme
    unit: float
    """Device pixels for each unit of the layout, in which a row of a menu is about 40 high."""
    smallest_text: int
    skin: str
    strip: tuple[Strip, int | None] | None
    grid: bool
    effects: float
    """From 0 to 1. It is 0 with reduced motion."""
    touch: bool
    button_size: float
    mirrored: bool
    short: bool
    """Whether the screen is as low as a phone that is held sideways."""


class Target(NamedTuple):
    box: Box
    kind: Literal["choose", "adjust", "slide", "back", "control"]
    number: int = 0
    """An item's index."""
    step: int = 0
    command: str = ""
    track: Box | None = None


class Pen:
    """Places are in device pixels. Sizes of text, corners and outlines are in units."""

    def __init__(self, style: PixelStyle, unit: float | None = None) -> None:
        self.style = style
        self.theme = style.theme
        self.u = unit or style.unit
        self.ops: list[Op] = []
        self.targets: list[Target] = []

    def pixels(self, size: float) -> int:
        return max(self.style.smallest_text, round(size * self.u))

    def width(self, text: str, size: float, bold: bool = False) -> float:
        return lettering.ems(text, bold) * self.pixels(size)

    def rect(self, area: Box, color: str, radius: float = 0, stroke: float = 0) -> None:
        corner = min(round(radius * self.u), area.w // 2, area.h // 2)
        self.ops.append(Rect(*area, color, corner, max(1, round(stroke * self.u)) if stroke else 0))

    def dot(self, x: float, y: float, radius: float, color: str) -> None:
        side = max(2, round(radius * self.u)) * 2
        self.ops.append(Rect(round(x - side / 2), round(y - side / 2), side, side, color, side // 2))

    def polygon(self, points: Sequence[tuple[float, float]], color: str, stroke: float = 0) -> None:
        xs, ys = zip(*points, strict=True)
        width = max(1, round(stroke * self.u)) if stroke else 0
        area = box(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)).inset(*[-width - 1] * 4)
        inside = tuple((round(x - area.x, 1), round(y - area.y, 1)) for x, y in points)
        self.ops.append(Polygon(*area, inside, color, width))

    def chevron(self, x: float, y: float, direction: int, color: str, size: float = 5) -> None:
        reach = size * self.u
        back = x - direction * reach / 2
        self.polygon([(back, y - reach), (x + direction * reach / 2, y), (back, y + reach)], color, 2)

    def text(
        self,
        text: str,
        x: float,
        middle: float,
        size: float,
        color: str,
        bold: bool = False,
        align: float = 0,
        room: float = 1e9,
    ) -> float:
        """One line, centred on `middle`. To fit its `room` it shrinks by up to a third, and then is cut.

        Returns its width.
        """
        if not text:
            return 0
        pixels, ems = self.pixels(size), lettering.ems(text, bold)
        if ems * pixels > room:
            pixels = max(self.pixels(size * 0.67 if size > 18 else size * 0.85), int(room / ems))
            text = lettering.shortened(text, pixels, bold, room)
        width = lettering.ems(text, bold) * pixels
        # Painters round each glyph in their own way, so the box is a little wider than the table says.
        wide, high = round(width * 1.05) + 3, round(pixels * LINE)
        is_bold = bold and lettering.can_be_bold(text)
        self.ops.append(
            Text(
                round(x - wide * align),
                round(middle - high / 2),
                wide,
                high,
                text,
                pixels,
                is_bold,
                color,
                align,
            )
        )
        return width

    def paragraph(
        self, text: str, x: float, top: float, room: float, size: float, color: str, bold: bool = False
    ) -> float:
        """Returns its height."""
        lines = lettering.wrap(text, self.pixels(size), bold, room) if text else []
        step = self.pixels(size) * LINE
        for number, line in enumerate(lines):
            self.text(line, x, top + (number + 0.5) * step, size, color, bold)
        return len(lines) * step

    def pill(
        self, text: str, x: float, middle: float, size: float, fill: str, color: str, room: float = 1e9
    ) -> float:
        """Returns its width."""
        high = self.pixels(size) * 1.85
        wide = min(room, self.width(text, size, True) + high)
        self.rect(box(x, middle - high / 2, wide, high), fill, 99)
        self.text(text, x + wide / 2, middle, size, color, True, 0.5, wide - high / 2)
        return wide
