"""Painting the scene's operations on a pygame surface."""

from collections.abc import Iterable
from functools import cache, lru_cache
from weakref import WeakKeyDictionary

import pygame
from pygame import SRCALPHA, Color, Surface

from ...render.pixels.damage import Patch
from ...render.pixels.lettering import FONTS
from ...render.pixels.ops import BASELINE, Glow, Op, Picture, Polygon, Rect, Sprite, Stamp, Text

SUPERSAMPLE = 4
"""pygame draws shapes with hard edges, so they are drawn this much larger and scaled down."""
LARGE_SHAPE = 120_000
"""Pixels. A larger line or polygon is supersampled only twice."""

_bitmaps: WeakKeyDictionary[Sprite, Surface] = WeakKeyDictionary()


def paint(surface: Surface, patches: Iterable[Patch]) -> None:
    for area, ops in patches:
        surface.set_clip(area)
        for op in ops:
            _draw(surface, op)
    surface.set_clip(None)


def _draw(surface: Surface, op: Op) -> None:
    match op:
        case Stamp(x, y, w, h, sprite, opacity, left, top):
            bitmap = _bitmaps.get(sprite) or _render(sprite)
            if not sprite.opaque:
                bitmap.set_alpha(round(opacity * 255))
            surface.blit(bitmap, (x, y), (left, top, w, h))
        case Text(x, y, w, h, text, size, bold, color, align):
            line, ascent = _line(text, size, bold, color)
            left, top = round((w - line.width) * align), round(size * BASELINE) - ascent
            surface.blit(line, (x, y), (-left, -top, w, h))
        case Rect():
            _rect(surface, op)
        case Polygon(x, y, w, h, points, color, stroke):
            surface.blit(_polygon(w, h, points, color, stroke), (x, y))
        case Glow(x, y, w, h, color):
            surface.blit(pygame.transform.smoothscale(_glow(color), (w, h)), (x, y))
        case Picture(x, y, w, h, path, left, side):
            surface.blit(_picture(path, left, side, w, h), (x, y))


def _render(sprite: Sprite) -> Surface:
    bitmap = _bitmaps[sprite] = Surface((sprite.w, sprite.h), 0 if sprite.opaque else SRCALPHA, 32)
    for op in sprite.ops:
        _draw(bitmap, op)
    return bitmap


def _rect(surface: Surface, op: Rect) -> None:
    x, y, w, h, color, radius, stroke, fade_to = op
    if not (radius or stroke or fade_to):
        _fill(surface, color, x, y, w, h)
    elif fade_to or min(w, h) <= 2 * max(radius, stroke):
        surface.blit(_shape(w, h, color, radius, stroke, fade_to), (x, y))
    else:
        # Only the corners are curved. They come from one small shape, and the rest is plain fills.
        r = max(radius, stroke)
        corners = _shape(2 * r, 2 * r, color, radius, stroke, "")
        for right, low in ((0, 0), (0, 1), (1, 0), (1, 1)):
            surface.blit(corners, (x + right * (w - r), y + low * (h - r)), (right * r, low * r, r, r))
        thick = stroke or r
        _fill(surface, color, x + r, y, w - 2 * r, thick)
        _fill(surface, color, x + r, y + h - thick, w - 2 * r, thick)
        for left, wide in ((x, stroke), (x + w - stroke, stroke)) if stroke else ((x, w),):
            _fill(surface, color, left, y + r, wide, h - 2 * r)


def _fill(surface: Surface, color: str, x: int, y: int, w: int, h: int) -> None:
    area = surface.get_clip().clip(x, y, w, h)
    if len(color) == 7:
        surface.fill(color, area)
    else:
        layer = Surface(area.size, SRCALPHA)
        layer.fill(color)
        surface.blit(layer, area)


@lru_cache(maxsize=96)
def _shape(w: int, h: int, color: str, radius: int, stroke: int, fade_to: str) -> Surface:
    ends = Surface((1, 2), SRCALPHA)
    ends.set_at((0, 0), color)
    ends.set_at((0, 1), fade_to or color)
    shape = pygame.transform.scale(pygame.transform.smoothscale(ends, (1, h)), (w, h))
    if radius or stroke:
        mask = _canvas(w, h, "#FFFFFF", SUPERSAMPLE)
        pygame.draw.rect(mask, "#FFFFFF", mask.get_rect(), stroke * SUPERSAMPLE, radius * SUPERSAMPLE)
        shape.blit(pygame.transform.smoothscale(mask, (w, h)), (0, 0), special_flags=pygame.BLEND_RGBA_MULT)
    return shape


def _canvas(w: int, h: int, color: str, scale: int) -> Surface:
    """Clear, but of the colour that will be drawn on it, so that scaling down leaves no dark fringe."""
    canvas = Surface((w * scale, h * scale), SRCALPHA)
    canvas.fill(f"{color[:7]}00")
    return canvas


@lru_cache(maxsize=32)
def _polygon(w: int, h: int, points: tuple[tuple[float, float], ...], color: str, stroke: int) -> Surface:
    scale = SUPERSAMPLE if w * h < LARGE_SHAPE else 2
    canvas, large = _canvas(w, h, color, scale), [pygame.Vector2(point) * scale for point in points]
    if not stroke:
        pygame.draw.polygon(canvas, color, large)
    for start, end in zip(large, large[1:] if stroke else (), strict=False):
        side = (end - start).rotate(90).normalize() * stroke * scale / 2 if end != start else start * 0
        pygame.draw.polygon(canvas, color, [start + side, end + side, end - side, start - side])
    for point in large if stroke else ():
        pygame.draw.circle(canvas, color, point, stroke * scale / 2)
    return pygame.transform.smoothscale(canvas, (w, h))


@lru_cache(maxsize=16)
def _glow(color: str) -> Surface:
    glow = _falloff().copy()
    glow.fill(Color(color), special_flags=pygame.BLEND_RGBA_MULT)
    return glow


@cache
def _falloff(side: int = 33) -> Surface:
    steps = [(2 * n / (side - 1) - 1) ** 2 for n in range(side)]
    opacities = (round(255 * max(0, 1 - x - y) ** 2) for y in steps for x in steps)
    return pygame.image.frombytes(
        b"".join(bytes((255, 255, 255, a)) for a in opacities), (side, side), "BGRA"
    )


def _picture(path: str, left: int, side: int, w: int, h: int) -> Surface:
    square = Surface((side, side), SRCALPHA)
    try:
        square.blit(pygame.image.load(path), (-left, 0))
    except (pygame.error, OSError):  # It was sound when it was chosen, and has gone since.
        square.fill("#808080")
    return pygame.transform.smoothscale(square, (w, h))


@lru_cache(maxsize=24)
def _font(size: int, bold: bool) -> pygame.Font:
    pygame.font.init()
    return pygame.Font(FONTS[bold], size)


@lru_cache(maxsize=192)
def _line(text: str, size: int, bold: bool, color: str) -> tuple[Surface, int]:
    """The text and the height of its baseline."""
    # SDL_ttf rounds each glyph to whole pixels, which spaces small text unevenly.
    scale = 3 if size < 24 else 1
    font = _font(size * scale, bold)
    large = font.render(text, True, color)
    top = -font.get_ascent() % scale
    width, height = -(-large.width // scale), -(-(large.height + top) // scale)
    canvas = _canvas(width, height, color, scale)
    canvas.blit(large, (0, top))
    return pygame.transform.smoothscale(canvas, (width, height)), (font.get_ascent() + top) // scale
