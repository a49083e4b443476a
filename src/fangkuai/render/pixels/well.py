"""Drawing a well and what is in it."""

from functools import lru_cache

from ...app.themes import lightness, mix, palette
from ...app.view import Field
from ...engine.board import Board, Piece
from ...modes import Rules
from . import tiles
from .effects import CellGrid, Effects
from .ops import Box, Op, Rect, Sprite, Stamp, faded
from .pen import PixelStyle


def rim(cell: int, style: PixelStyle) -> int:
    """From the cells to the outside of the frame."""
    return max(2, round(min(cell * 0.24, 7 * style.unit)))


def headroom(rules: Rules) -> float:
    """Rows to leave above a well, for the part of a piece that is there."""
    return 1.25 if rules.hidden_rows and rules.spawn_above > 0 else 0.2


def largest_cell(rules: Rules, width: float, height: float) -> int:
    return max(1, int(min(width / (rules.width + 0.5), height / (rules.height + headroom(rules) + 0.3))))


def draw(style: PixelStyle, field: Field, area: Box, effects: Effects | None, now: float) -> list[Op]:
    """`area` is exactly the visible cells."""
    rules, strength = field.rules, style.effects
    cell, colors = area.w // rules.width, palette(style.theme, rules)
    effects = effects if effects and now < effects.until else None
    grid = CellGrid(
        area.x, area.bottom + (round(effects.spring(now, strength) * cell) if effects else 0), cell
    )
    edge, top = rim(cell, style), grid.floor - area.h
    frame = (
        style.theme.highlight if field.is_target else style.theme.bad if field.danger else style.theme.frame
    )
    ops: list[Op] = [_backing(style, rules, cell, frame).at(area.x - edge, top - edge)]
    if headroom(rules) > 1 and abs(lightness(colors.well) - lightness(style.theme.ground)) > 0.4:
        # Its pieces are coloured to show against the well, and would be lost against the ground.
        above = round(headroom(rules) * cell)
        ops.insert(0, Rect(area.x, top - above, area.w, above, faded(colors.well, 0.75), edge))
    if field.danger:
        ops.append(
            Rect(
                area.x,
                top,
                area.w,
                area.h // 4,
                faded(style.theme.bad, 0.3),
                fade_to=faded(style.theme.bad, 0),
            )
        )
    if effects:
        if pulse := effects.pulse(now):
            ring = _ring(area.w + 2 * edge, area.h + 2 * edge, edge, style.theme.highlight)
            ops.append(ring.at(area.x - edge, top - edge, round(pulse, 2)))
        ops += effects.behind(now, strength, grid, colors)
    grey_rows = round((effects.greyed(now) if effects else 1) * (rules.height + 1)) if field.lost else 0
    ops += _stack(style, rules, field.board, grid, grey_rows)
    if effects:
        ops += effects.burning(now, strength, grid, colors, rules.width)
    if field.warning:
        ops.append(_placed(tiles.crosses(field.warning.outline, cell, style.theme.bad), field.warning, grid))
    if field.ghost and field.piece:
        color = colors.cells[field.ghost.code]
        visible = mix(color, "#000000", 0.2) if lightness(colors.well) > 0.6 else color
        ops.append(_placed(tiles.silhouette(field.ghost.outline, cell, visible, 0.13), field.ghost, grid))
    if piece := field.piece:
        halo = round(cell * 0.45) if rules.look.tile == "gloss" and lightness(colors.well) < 0.3 else 0
        ops.append(
            _placed(tiles.piece(style, rules, piece.outline, piece.code, cell, halo), piece, grid, halo)
        )
    for target, tone in field.outlines:
        color = (
            style.theme.tone(tone)
            if tone != "text"
            else tiles.BLACK
            if lightness(colors.well) > 0.5
            else tiles.WHITE
        )
        sprite = (
            tiles.silhouette(target.outline, cell, color, 0)
            if target == piece
            else tiles.dashes(target.outline, cell, color)
        )
        ops.append(_placed(sprite, target, grid))
    if effects:
        ops += effects.in_front(now, strength, grid, colors)
    for rows, color in (
        (field.flying and field.incoming + field.flying, style.theme.highlight),
        (field.incoming, style.theme.bad),
    ):
        if rows:
            high, wide = min(rows, rules.height) * cell, max(3, edge)
            ops.append(Rect(area.x - edge - wide - 1, grid.floor - high, wide, high, color, wide // 2))
    return ops


def _placed(sprite: Sprite, piece: Piece, grid: CellGrid, margin: int = 0) -> Stamp:
    return sprite.at(
        grid.x + piece.x * grid.cell - margin, grid.floor - piece.y * grid.cell - sprite.h + margin
    )


@lru_cache(maxsize=4)
def _stack(style: PixelStyle, rules: Rules, board: Board, grid: CellGrid, grey_rows: int) -> list[Op]:
    ops: list[Op] = []
    for y, cells in enumerate(board.rows[: rules.height + 1]):
        if any(cells):
            sprite = tiles.row(style, rules, cells, grid.cell, y < grey_rows)
            ops.append(sprite.at(grid.x, grid.floor - (y + 1) * grid.cell))
    return ops


@lru_cache(maxsize=6)
def _backing(style: PixelStyle, rules: Rules, cell: int, frame: str) -> Sprite:
    colors, edge = palette(style.theme, rules), rim(cell, style)
    w, h, line = rules.width * cell, rules.height * cell, max(1, cell // 32)
    ops: list[Op] = [Rect(1, 1, w + 2 * edge - 2, h + 2 * edge - 2, colors.well, edge * 2)]
    if style.grid:
        ops += [Rect(edge + x, edge, line, h, colors.grid) for x in range(cell - line, w - line, cell)]
        ops += [Rect(edge, edge + y, w, line, colors.grid) for y in range(cell - line, h - line, cell)]
    return Sprite(w + 2 * edge, h + 2 * edge, [*ops, *_ring(w + 2 * edge, h + 2 * edge, edge, frame).ops])


@lru_cache(maxsize=4)
def _ring(w: int, h: int, edge: int, color: str) -> Sprite:
    return Sprite(w, h, [Rect(0, 0, w, h, color, edge * 2, max(1, round(edge * 0.55)))])
