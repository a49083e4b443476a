"""How one cell of a board looks, at each scale and with any number of colours.

At scale 1 a cell is two characters wide and one high, which is square. At scale 0 it is half a character.
"""

from functools import lru_cache
from typing import Literal, NamedTuple

from ...app.themes import lightness, mix, palette
from ...engine.board import GARBAGE, Piece
from ...modes import Rules
from .canvas import Canvas, Character, Size
from .colors import BOLD, FAINT, FILLED, TRUE_COLOR, UNDERLINED
from .style import CellStyle

TileUse = Literal["empty", "grid", "ghost", "outline", "warning", "garbage", "stack", "piece", "flash"]
MARKS = ("==", "<>", "//", "()", "\\\\", "++", "><", "##", "~~")
"""Those of the colour-blind theme."""
_SOLID = ("garbage", "stack", "piece", "flash")
_PLAIN: dict[TileUse, tuple[str, int]] = {
    "empty": ("  ", 0),
    "grid": (" ·", FAINT),
    "ghost": ("░░", 0),
    "garbage": ("▓▓", 0),
    "stack": ("[]", FILLED),
    "piece": ("██", 0),
    "flash": ("██", 0),
}
"""The characters that tell the kinds apart without colour."""
_PLAIN_HALVES = {"ghost": " ⠛⣤⣿", "outline": " °o8", "warning": " '.:"}


class CellTile(NamedTuple):
    kind: TileUse
    color: str
    ground: str
    mark: int = -1


def tile_of(style: CellStyle, rules: Rules, code: int, kind: TileUse, ground: str) -> CellTile:
    """For a byte of a board."""
    colors = palette(style.theme, rules)
    if code % 32 == GARBAGE:
        return CellTile("garbage", colors.cells[code], ground)
    return CellTile(kind, colors.cells[code], ground, colors.marks[code] if kind in _SOLID else -1)


def extent(columns: int, rows: int, scale: int) -> Size:
    """In characters, of so many cells."""
    return (2 * scale * columns, scale * rows) if scale else (columns, (rows + 1) // 2)


@lru_cache(maxsize=512)
def block(style: CellStyle, tile: CellTile, scale: int) -> list[list[Character]]:
    """The rows of characters of a tile at scale 1 or more."""
    kind, color, ground, mark = tile
    inner = 2 * scale - 1
    if kind == "warning":
        return [[(glyph, (color, ground, BOLD)) for glyph in "><" * scale] for _ in range(scale)]
    if kind == "outline":
        frame = [
            f"╭{'─' * (inner - 1)}╮",
            *[f"│{' ' * (inner - 1)}│"] * (scale - 2),
            f"╰{'─' * (inner - 1)}╯",
        ]
        ink = (color, mix(ground, color, 0.25) if style.depth == TRUE_COLOR else ground, BOLD)
        return [[(glyph, ink) for glyph in line] for line in (frame if scale > 1 else ["[]"])]
    if not style.has_shades or (kind == "ghost" and style.depth != TRUE_COLOR):
        glyphs, flags = _PLAIN["piece" if style.depth and kind in _SOLID else kind]
        rows = [[(glyph, (color, ground, flags)) for glyph in glyphs * scale] for _ in range(scale)]
    elif kind in ("empty", "grid"):
        rows = [[(" ", (color, color, 0))] * (inner + 1) for _ in range(scale)]
    else:
        face = _flat(tile)
        edge = mix(face, ground if kind == "ghost" else "#000000", 0.55)
        rows = [[(" ", (edge, face, 0))] * inner + [("▕", (edge, face, 0))] for _ in range(scale)]
        glyphs, flags = ("▁\U0001fb7f", 0) if style.has_corners else (" ▕", UNDERLINED)
        rows[-1] = [(glyph, (edge, face, flags)) for glyph in glyphs[0] * inner + glyphs[1]]
    if mark >= 0 and (style.depth or kind == "stack"):
        ink = ("#000000" if lightness(color) > 0.45 else "#FFFFFF", color, FILLED)
        rows[(scale - 1) // 2][scale - 1 : scale + 1] = [(glyph, ink) for glyph in MARKS[mark % len(MARKS)]]
    return rows


@lru_cache(maxsize=512)
def halves(style: CellStyle, upper: CellTile, lower: CellTile) -> Character:
    """Two tiles at scale 0."""
    if style.has_shades:
        top, bottom = _flat(upper), _flat(lower)
        return " " if top == bottom else "▄", (bottom, top, 0)
    if style.depth and upper.kind in _SOLID and lower.kind in _SOLID:
        return "▄", (lower.color, upper.color, 0)
    for kinds in (_SOLID, ("outline",), ("ghost",), ("warning",)):
        if shown := [tile for tile in (upper, lower) if tile.kind in kinds]:
            glyph = _PLAIN_HALVES.get(kinds[0], " ▀▄█")[(upper.kind in kinds) + 2 * (lower.kind in kinds)]
            at_rest = all(tile.kind in ("stack", "garbage") for tile in shown)
            return glyph, (shown[0].color, upper.ground, FAINT * at_rest)
    return " ", (upper.ground, upper.ground, 0)


def _flat(tile: CellTile) -> str:
    if tile.kind == "flash":
        return mix(tile.color, "#FFFFFF", 0.6)
    share = {"ghost": 0.38, "outline": 0.6, "warning": 0.45}.get(tile.kind)
    return mix(tile.ground, tile.color, share) if share else tile.color


def span(piece: Piece) -> Size:
    """In cells."""
    return max(x for x, _y in piece.outline) + 1, max(y for _x, y in piece.outline) + 1


@lru_cache(maxsize=64)
def shape(style: CellStyle, piece: Piece, tile: CellTile, scale: int) -> Canvas:
    """A piece on its own."""
    columns, rows = span(piece)
    canvas, empty = (
        style.canvas(*extent(columns, rows, scale), tile.ground),
        CellTile("empty", tile.ground, tile.ground),
    )
    for x, y in piece.outline:
        down = rows - 1 - y
        if scale:
            canvas.stamp(2 * scale * x, scale * down, block(style, tile, scale))
        else:
            upper = y + down % 2
            pair = (tile if (x, row) in piece.outline else empty for row in (upper, upper - 1))
            canvas.put(x, down // 2, [halves(style, *pair)])
    return canvas
