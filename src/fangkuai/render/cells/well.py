"""Drawing a well and what is in it."""

from functools import lru_cache

from ...app.themes import lightness, mix, palette
from ...app.view import Field
from ...engine.board import GARBAGE, Cell
from ...modes import Rules
from . import tiles
from .canvas import Canvas, Size
from .colors import BOLD
from .style import CellStyle
from .tiles import CellTile

HEADROOM = 2
"""Rows of cells that may show above a well, where pieces come in."""


def size(rules: Rules, scale: int) -> Size:
    """With its rim."""
    columns, rows = tiles.extent(rules.width, rules.height, scale)
    return columns + 2, rows + 2


class WellPainter:
    """A well at a place on the screen. `x` and `y` are those of its rim's top left corner."""

    def __init__(self, style: CellStyle, rules: Rules, scale: int, x: int, y: int) -> None:
        self.style, self.rules, self.scale, self.x, self.y = style, rules, scale, x, y
        self.width, self.height = size(rules, scale)
        self.floor = y + self.height - 1
        self._colors = palette(style.theme, rules)
        self._tile = lru_cache(maxsize=None)(self._make_tile)
        self._block = lru_cache(maxsize=None)(lambda tile: tiles.block(style, tile, scale))

    def draw_empty(self, canvas: Canvas, field: Field) -> None:
        """The rim, the grid and the meter of waiting garbage."""
        style, x, y, wide, high = self.style, self.x, self.y, self.width - 2, self.height - 2
        is_lit = field.danger or field.is_target
        ink = style.ink("accent" if field.is_target else "bad", bold=True) if is_lit else style.ink("frame")
        lines = "  ▂▐▌▆  " if style.has_shades else "╔╗═║║═╚╝" if is_lit else "┌┐─││─└┘"
        canvas.write(x, y, lines[0] + lines[2] * wide + lines[1], ink)
        canvas.write(x, self.floor, lines[6] + lines[5] * wide + lines[7], ink)
        if style.has_shades:  # No character is a top quarter, so this one is drawn in reverse.
            canvas.fill(x + 1, self.floor, wide, 1, (ink[1], ink[0], 0), lines[5])
        canvas.fill(x, y + 1, 1, high, ink, lines[3])
        canvas.fill(x + wide + 1, y + 1, 1, high, ink, lines[4])
        squares = [(column, row) for row in range(self.rules.height) for column in range(self.rules.width)]
        self._draw(canvas, {square: self._empty(*square) for square in squares}, [])
        for rows, tone, glyph in (
            (field.incoming + field.flying, "accent", "▒"),
            (field.incoming, "bad", "█"),
        ):
            meter = min(high, tiles.extent(0, rows, self.scale)[1])
            canvas.fill(x, self.floor - meter, 1, meter, style.ink(tone), glyph)

    def draw_stack(self, canvas: Canvas, field: Field) -> None:
        rows = field.board.rows[: self.rules.height + HEADROOM]
        stack = {
            (x, y): self._tile(GARBAGE if field.lost else code, "stack")
            for y, row in enumerate(rows)
            for x, code in enumerate(row)
            if code
        }
        self._draw(canvas, stack, [])

    def draw_moving(self, canvas: Canvas, field: Field, flash: tuple[Cell, ...]) -> None:
        """The piece, and all else that comes and goes over the stack."""
        over: dict[Cell, CellTile] = {}
        if field.warning:
            over |= {
                cell: self._empty(*cell)._replace(kind="warning", color=self.style.theme.bad)
                for cell in field.warning.cells
            }
        if field.ghost and field.piece:
            over |= dict.fromkeys(field.ghost.cells, self._tile(field.ghost.code, "ghost"))
        rows = field.board.rows if flash or not self.scale else []
        for x, y in flash:
            over[x, y] = self._tile(rows[y][x] if y < len(rows) else 0, "flash")
        for target, tone in field.outlines:
            over |= dict.fromkeys(
                target.cells, CellTile("outline", self.style.theme.tone(tone), self._colors.well)
            )
        if field.piece and field.piece not in dict(field.outlines):  # A review outlines the piece itself.
            over |= {(x, y): self._piece_tile(field.piece.code, y) for x, y in field.piece.cells}
        self._draw(canvas, over, rows)

    def draw_words(self, canvas: Canvas, y: int, text: str, tone: str) -> None:
        """Across the well, on a patch that any mode's colours leave readable."""
        ink = (self.style.theme.tone(tone), self.style.panel, BOLD)
        canvas.write(self.x + self.width // 2, y, f" {text} ", ink, align=0.5)

    def _draw(self, canvas: Canvas, squares: dict[Cell, CellTile], stack: list[bytes]) -> None:
        """At scale 0 two cells share a character, and `stack` gives those that are not among `squares`."""
        scale, left, floor, top = self.scale, self.x + 1, self.floor, self.rules.height + HEADROOM

        def tile_at(x: int, y: int) -> CellTile:
            code = stack[y][x] if y < len(stack) else 0
            return squares.get((x, y)) or (self._tile(code, "stack") if code else self._empty(x, y))

        for (x, y), tile in squares.items():
            if y < top and scale:
                canvas.stamp(left + 2 * scale * x, floor - scale * (y + 1), self._block(tile))
            elif y < top:
                cell = tiles.halves(self.style, tile_at(x, y | 1), tile_at(x, y & ~1))
                canvas.put(left + x, floor - 1 - y // 2, [cell])

    def _empty(self, x: int, y: int) -> CellTile:
        style, colors = self.style, self._colors
        if y >= self.rules.height:
            return CellTile("empty", style.theme.ground, style.theme.ground)
        if style.grid and not style.has_shades:
            return CellTile("grid", style.theme.frame, colors.well)
        if style.grid and (x + y) % 2:
            return CellTile("grid", mix(colors.well, colors.grid, 0.55), colors.well)
        return CellTile("empty", colors.well, colors.well)

    def _piece_tile(self, code: int, y: int) -> CellTile:
        """Above the well, a colour that would be lost against the ground gives way to the well's own."""
        tile = self._tile(code, "piece")
        is_lost = abs(lightness(tile.color) - lightness(self.style.theme.ground)) < 0.15
        return tile._replace(color=self._colors.well) if y >= self.rules.height and is_lost else tile

    def _make_tile(self, code: int, kind: tiles.TileUse) -> CellTile:
        return tiles.tile_of(self.style, self.rules, code, kind, self._colors.well)
