"""Where a well and its panels stand in an area, and the drawing of those panels."""

from functools import lru_cache
from typing import NamedTuple

from ...app.themes import palette
from ...app.view import Field, Panels, Stat
from ...engine.board import GARBAGE, Piece
from ...modes import Rules
from . import lettering, tiles, well
from .canvas import Canvas, Size, width, wrap
from .style import CellStyle
from .well import WellPainter

SIDE, NARROW_SIDE, TALL_ENOUGH = 18, 13, 20
"""Characters: the columns beside a well, and the height that two of them need."""
LARGEST_SCALE = 3


class Area(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    def holds(self, size: Size) -> bool:
        return size[0] <= self.width and size[1] <= self.height


def least_size(field: Field, scale: int = 0) -> Size:
    columns, rows = well.size(field.rules, scale)
    return columns + NARROW_SIDE * bool(field.panels), rows


def largest_scale(field: Field, area: Area) -> int | None:
    """None if the field does not fit at all. Large cells are chosen only with room to spare."""
    for scale in range(LARGEST_SCALE, -1, -1):
        columns, rows = least_size(field, scale)
        if area.holds((columns, rows + (scale + 1) * (scale > 1))):
            return scale
    return None


class Hud:
    """A field laid out in an area."""

    def __init__(self, style: CellStyle, field: Field, scale: int, area: Area) -> None:
        self.style, self.rules = style, field.rules
        wide, high = well.size(field.rules, scale)
        self._side = min((area.width - wide) // 2 - 1, SIDE + 8 * max(0, scale - 1))
        self._is_wide = bool(field.panels) and self._side >= SIDE - 2 and area.height >= TALL_ENOUGH
        if not self._is_wide:
            self._side = min(area.width - wide - 1, SIDE - 4 + 8 * max(0, scale - 1)) if field.panels else -1
        x = area.x + (area.width - wide - (0 if self._is_wide else self._side + 1)) // 2
        y = area.y + max(0, area.height - high + 1 - 2 * bool(field.caption)) // 2
        self.well = WellPainter(style, field.rules, scale, x, y)
        self._high = max(high, min(area.height, TALL_ENOUGH + 2))
        self._top = max(area.y, min(y - (self._high - high) // 2, area.y + area.height - self._high))
        self._bottom = area.y + area.height
        self._caption_y = min(self.well.floor + 1, self._bottom - 1)

    def draw_backing(self, canvas: Canvas, field: Field) -> None:
        self.well.draw_empty(canvas, field)
        ink = self.style.ink("accent" if field.is_target else "text" if field.panels else "quiet")
        room = self.well.width + (2 if field.panels else -1)
        is_split = width(field.caption) > room and self._caption_y + 1 < self._bottom
        for y, line in enumerate(field.caption.rsplit(" · ", is_split), self._caption_y):
            canvas.write(self.well.x + self.well.width // 2, y, line, ink, room, 0.5)

    def draw_trays(self, canvas: Canvas, panels: Panels) -> None:
        """The hold and the queue, at the largest scale that leaves room for the figures."""
        style, rules, right = self.style, self.rules, self.well.x + self.well.width + 1
        stacked = bool(panels.hold_label) and not self._is_wide
        room = self._high - (len(panels.minor) if self._is_wide else self._figure_rows(panels))
        for scale in range(max(1, self.well.scale), -1, -1):
            hold = _tray(style, rules, panels.hold_label, (panels.held,), scale, panels.can_hold)
            queue = _tray(style, rules, panels.next_label, panels.previews, scale, True)
            if queue.width <= self._side and queue.height + hold.height * stacked <= room:
                break
        if panels.hold_label:
            canvas.paste(right if stacked else self.well.x - 1 - hold.width, self._top, hold)
        if panels.previews:
            y = hold.height * stacked
            canvas.stamp(right, self._top + y, queue.rows[: max(0, room - y)])

    def draw_figures(self, canvas: Canvas, panels: Panels) -> None:
        style, side, bottom = self.style, self._side, self._top + self._high - 1
        right = self.well.x + self.well.width + 1
        if self._is_wide:
            for y, stat in enumerate(panels.minor, bottom - len(panels.minor)):
                canvas.paste(right, y, _figure_line(style, stat, min(side, SIDE)))
            for number, stat in enumerate(reversed(panels.main), 1):
                canvas.paste(self.well.x - 1 - side, bottom + 1 - 3 * number, _figure(style, stat, side, 1))
        else:
            y = bottom + 1 - self._figure_rows(panels)
            for stat in panels.main:
                figure = _figure(style, stat, side, 0) if self._is_roomy else _figure_line(style, stat, side)
                canvas.paste(right, y, figure)
                y += figure.height

    def draw_callout(self, canvas: Canvas, field: Field) -> None:
        for y, (text, tone, size) in enumerate(field.callout.lines if field.callout else ()):
            if self._is_wide:
                y += self._top + 4 + 2 * max(1, self.well.scale)
                ink = self.style.ink(tone, bold=size > 0)
                canvas.write(self.well.x - 1, y, text, ink, self._side, 1)
            else:
                self.well.draw_words(canvas, self.well.y + self.well.height // 5 + y, text, tone)

    def draw_banner(self, canvas: Canvas, text: str) -> None:
        style, middle = self.style, self.well.x + self.well.width // 2
        wide = max(self.well.width - 2, NARROW_SIDE - 1)
        large = lettering.large(text, [style.theme.accent], style.theme.ground, wide)
        lines = [] if large else wrap(text, wide - 2)
        band = style.canvas(wide, 2 + (len(lines) or 3), style.theme.ground)
        if large:
            band.paste((wide - large.width) // 2, 1, large)
        for y, line in enumerate(lines, 1):
            band.write(wide // 2, y, line, style.ink("accent", style.theme.ground, bold=True), align=0.5)
        canvas.paste(
            max(0, middle - wide // 2), self.well.y + (self.well.height - band.height) * 2 // 5, band
        )

    @property
    def _is_roomy(self) -> bool:
        return self._high >= TALL_ENOUGH

    def _figure_rows(self, panels: Panels) -> int:
        return 2 * len(panels.main) + 1 if self._is_roomy else len(panels.main)


@lru_cache(maxsize=16)
def _tray(
    style: CellStyle, rules: Rules, label: str, pieces: tuple[Piece | None, ...], scale: int, usable: bool
) -> Canvas:
    t, colors = rules.tables, palette(style.theme, rules)
    spans = [
        (t.orientations[first].width, t.orientations[first].height)
        for first in t.first_orientation[: len(t.letters)]
    ]
    spans += [tiles.span(piece) for piece in pieces if piece]
    columns, rows = tiles.extent(max(4, *(x for x, _y in spans)), max(2, *(y for _x, y in spans)), scale)
    wide, ground = columns + 4 + 4 * (not scale), colors.well if rules.look.well else style.panel
    inner = len(pieces) * (rows + 1) - 1
    canvas = style.canvas(wide, inner + 3)
    canvas.write(0, 0, label.upper(), style.ink("quiet", bold=style.depth > 0), wide)
    canvas.fill(0, 2, wide, inner, (ground, ground, 0))
    style.pad(canvas, 0, 2, wide, inner, ground)
    for number, piece in enumerate(pieces):
        if piece:
            tile = tiles.tile_of(style, rules, piece.code if usable else GARBAGE, "piece", ground)
            shape = tiles.shape(style, piece._replace(x=0, y=0), tile, scale)
            canvas.paste(
                (wide - shape.width) // 2, 2 + number * (rows + 1) + (rows - shape.height) // 2, shape
            )
    return canvas


@lru_cache(maxsize=16)
def _figure(style: CellStyle, stat: Stat, wide: int, align: int) -> Canvas:
    """A label over its value, with any progress beside that."""
    canvas = style.canvas(wide, 2)
    canvas.write(wide * align, 0, stat.label.upper(), style.ink("quiet"), wide, align)
    used = canvas.write(wide * align, 1, stat.value, style.ink(stat.tone, bold=True), wide, align) + 1
    if stat.progress is not None and (length := min(10, wide - used)) > 3:
        x = wide - used - length if align else used
        style.bar(canvas, x, 1, length, stat.progress, style.ink("accent"), style.ink("frame"))
    return canvas


@lru_cache(maxsize=16)
def _figure_line(style: CellStyle, stat: Stat, wide: int) -> Canvas:
    canvas = style.canvas(wide, 1)
    canvas.write(0, 0, stat.label.upper(), style.ink("quiet"), wide - width(stat.value) - 1)
    canvas.write(wide, 0, stat.value, style.ink(stat.tone, bold=True), wide, 1)
    return canvas
