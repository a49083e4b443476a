"""Tiles, pieces and rows of the stack, as sprites that are drawn once for each size."""

from collections.abc import Callable
from functools import lru_cache

from ...app.themes import lightness, mix, palette
from ...engine.board import GARBAGE, LETTERS, Cell
from ...modes import Rules
from .ops import Box, Glow, Op, Picture, Polygon, Rect, Sprite, faded
from .pen import PixelStyle

WHITE, BLACK = "#FFFFFF", "#000000"
GREY = 0
"""In place of a cell's byte: the tile of a game that is lost."""


def _face(size: int, inset: float = 0) -> Box:
    """A tile less its gap, and less `inset` of its size on each side."""
    gap = 0 if size < 7 else max(1, round(size / 16))
    edge = max(1, round(size * inset)) if inset else 0
    side = max(1, size - gap - 2 * edge)
    return Box(gap // 2 + edge, gap // 2 + edge, side, side)


def _gloss(size: int, color: str) -> list[Op]:
    corner = round(size * 0.17)
    return [
        Rect(*_face(size), mix(color, WHITE, 0.24), corner, fade_to=mix(color, BLACK, 0.16)),
        Rect(*_face(size, 0.13), mix(color, WHITE, 0.14), corner * 2 // 3, fade_to=color),
    ]


def _bevel(size: int, color: str, depth: float) -> list[Op]:
    """Four sloping sides, lit from the top left, around a flat top."""
    face, top = _face(size), _face(size, depth)
    side, edge = face.w, top.x - face.x
    outer = ((0, 0), (side, 0), (side, side), (0, side))
    inner = ((edge, edge), (side - edge, edge), (side - edge, side - edge), (edge, side - edge))
    shades = (
        mix(color, WHITE, 0.55),
        mix(color, BLACK, 0.28),
        mix(color, BLACK, 0.48),
        mix(color, WHITE, 0.25),
    )
    sides = [Polygon(*face, (outer[n - 3], outer[n], inner[n], inner[n - 3]), shades[n]) for n in range(4)]
    return [Rect(*face, color), *sides]


def _button(size: int, color: str) -> list[Op]:
    dish = _face(size, 0.2)
    return [
        Rect(*_face(size), mix(color, WHITE, 0.4), round(size * 0.24), fade_to=mix(color, BLACK, 0.42)),
        Rect(*dish, mix(color, BLACK, 0.16), dish.w // 2, fade_to=mix(color, WHITE, 0.22)),
    ]


def _brick(size: int, color: str) -> list[Op]:
    stud = _face(size, 0.27)
    return [
        *_bevel(size, color, 0.08),
        Rect(*stud._replace(y=stud.y + max(1, size // 14)), mix(color, BLACK, 0.4), stud.w // 2),
        Rect(*stud, mix(color, WHITE, 0.4), stud.w // 2, fade_to=color),
    ]


def _metal(size: int, color: str) -> list[Op]:
    plate, rivet = _face(size, 0.21), max(1, size // 9)
    corners = [(x, y) for x in (plate.x, plate.right - rivet) for y in (plate.y, plate.bottom - rivet)]
    return [
        *_bevel(size, color, 0.11),
        Rect(*_face(size, 0.11), mix(color, WHITE, 0.45), fade_to=mix(color, BLACK, 0.2)),
        *(Rect(x, y, rivet, rivet, mix(color, BLACK, 0.5), rivet // 2) for x, y in corners),
    ]


def _flat(size: int, color: str) -> list[Op]:
    face, glint = _face(size), max(1, size // 7)
    shine = mix(color, WHITE, 0.75) if lightness(color) < 0.85 else "#4F83FF"
    return [Rect(*face, color), Rect(face.x + glint, face.y + glint, glint, glint, shine)]


def _lcd(size: int, color: str) -> list[Op]:
    return [Rect(*_face(size, 0.03), color, stroke=max(1, size // 9)), Rect(*_face(size, 0.25), color)]


PAINTS: dict[str, Callable[[int, str], list[Op]]] = {
    "gloss": _gloss,
    "classic": lambda size, color: _bevel(size, color, 0.16),
    "gem": lambda size, color: [
        *_bevel(size, color, 0.3),
        Rect(*_face(size, 0.3), mix(color, WHITE, 0.4), fade_to=color),
    ],
    "button": _button,
    "brick": _brick,
    "metal": _metal,
    "flat": _flat,
    "lcd": _lcd,
}


def _mark(size: int, color: str, number: int) -> list[Op]:
    """A pattern that tells a piece apart with no colour at all."""
    area, line = _face(size, 0.3), max(1, size // 9)
    side, ink = area.w, faded(BLACK if lightness(color) > 0.5 else WHITE, 0.6)
    across = Rect(area.x, area.y + (side - line) // 2, side, line, ink)
    upright = Rect(area.x + (side - line) // 2, area.y, line, side, ink)
    marks: list[list[Op]] = [
        [across],
        [upright],
        [Polygon(*area, ((side / 2, 0), (side, side), (0, side)), ink)],
        [Rect(*area, ink, stroke=line)],
        [Rect(*area, ink, side // 2)],
        [across, upright],
        [Polygon(*area, ((side / 2, 0), (side, side / 2), (side / 2, side), (0, side / 2)), ink)],
    ]
    return marks[number % len(marks)]


@lru_cache(maxsize=256)
def tile(style: PixelStyle, rules: Rules, code: int, size: int) -> Sprite:
    colors = palette(style.theme, rules)
    color = colors.cells[code or GARBAGE]
    kind = rules.tables.letters.find(LETTERS[code % 32])
    ops: list[Op]
    if style.strip and kind >= 0:
        strip, only = style.strip
        ops = [
            Picture(
                *_face(size),
                str(strip.path),
                (kind % strip.tiles if only is None else only) * strip.size,
                strip.size,
            )
        ]
    elif size < 7:
        ops = [Rect(0, 0, size, size, mix(color, WHITE, 0.15), fade_to=mix(color, BLACK, 0.15))]
    else:
        ops = PAINTS[style.skin if style.skin in PAINTS else rules.look.tile](size, color)
        if colors.marks[code] >= 0:
            ops += _mark(size, color, colors.marks[code])
    return Sprite(size, size, ops)


@lru_cache(maxsize=200)
def row(style: PixelStyle, rules: Rules, cells: bytes, size: int, grey: bool) -> Sprite:
    stamps = [
        tile(style, rules, GREY if grey else code, size).at(x * size, 0)
        for x, code in enumerate(cells)
        if code
    ]
    return Sprite(len(cells) * size, size, stamps)


def extent(outline: tuple[Cell, ...]) -> tuple[int, int]:
    return max(x for x, _ in outline) + 1, max(y for _, y in outline) + 1


@lru_cache(maxsize=160)
def piece(
    style: PixelStyle, rules: Rules, outline: tuple[Cell, ...], code: int, size: int, halo: int = 0
) -> Sprite:
    """A `halo` of light reaches that many pixels past the piece on each side."""
    columns, rows = extent(outline)
    corners = [(x * size, (rows - 1 - y) * size) for x, y in outline]
    light = faded(palette(style.theme, rules).cells[code], 0.5)
    glows = [Glow(x, y, size + 2 * halo, size + 2 * halo, light) for x, y in corners if halo]
    stamps = [tile(style, rules, code, size).at(x + halo, y + halo) for x, y in corners]
    return Sprite(columns * size + 2 * halo, rows * size + 2 * halo, [*glows, *stamps])


@lru_cache(maxsize=64)
def silhouette(outline: tuple[Cell, ...], size: int, color: str, fill: float) -> Sprite:
    """A piece in outline: the ghost, or a flash."""
    face, corner = _face(size), round(size * 0.17)
    return _of_cells(
        outline,
        size,
        [Rect(*face, faded(color, fill), corner), Rect(*face, color, corner, max(1, round(size / 16)))],
    )


@lru_cache(maxsize=8)
def dashes(outline: tuple[Cell, ...], size: int, color: str) -> Sprite:
    """A landing that is pointed to. No ghost is broken so."""
    (x, y, side, _), thick = _face(size), max(1, round(size / 11))
    arm = max(thick, round(side * 0.32))
    corners = [(right, low) for right in (0, 1) for low in (0, 1)]
    arms = [
        Rect(x + right * (side - w), y + low * (side - h), w, h, color)
        for right, low in corners
        for w, h in ((arm, thick), (thick, arm))
    ]
    return _of_cells(outline, size, [Rect(*_face(size), faded(color, 0.16)), *arms])


@lru_cache(maxsize=8)
def crosses(outline: tuple[Cell, ...], size: int, color: str) -> Sprite:
    near, far = size * 0.3, size * 0.7
    lines = (((near, near), (far, far)), ((near, far), (far, near)))
    return _of_cells(
        outline, size, [Polygon(0, 0, size, size, line, color, max(1, round(size / 10))) for line in lines]
    )


def _of_cells(outline: tuple[Cell, ...], size: int, ops: list[Op]) -> Sprite:
    (columns, rows), cell = extent(outline), Sprite(size, size, ops)
    return Sprite(columns * size, rows * size, [cell.at(x * size, (rows - 1 - y) * size) for x, y in outline])
