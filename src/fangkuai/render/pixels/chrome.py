"""What lies around and over any screen: the ground, key hints, touch buttons, banners and messages."""

from functools import lru_cache

from ...app.themes import mix
from ...app.view import Control, Hint
from . import icons, lettering
from .ops import Box, Glow, Op, Rect, Sprite, box, faded
from .pen import LINE, Pen, PixelStyle, Target

HINT_BAR, BUTTON, BUTTON_GAP, EXTRA_BUTTON, PAD_WIDTH = 34, 56, 8, 38, 168
"""Units."""
_LEFT_HAND = (("left", "right"), ("soft_drop", "hold"))
_RIGHT_HAND = (("ccw", "cw"), ("hard_drop",))
_ON_A_HAND = {"pause", "menu", *(command for row in (*_LEFT_HAND, *_RIGHT_HAND) for command in row)}


@lru_cache(maxsize=2)
def ground(w: int, h: int, color: str, glow: str) -> Sprite:
    return Sprite(
        w, h, [Rect(0, 0, w, h, color), Glow(-w // 5, -h // 3, w * 7 // 5, h * 3 // 2, glow)], opaque=True
    )


def keycap(pen: Pen, keys: str, x: float, middle: float, room: float = 1e9) -> float:
    wide, high = min(room, pen.width(keys, 12, True) + 14 * pen.u), max(21 * pen.u, pen.pixels(12) * 1.4)
    pen.rect(box(x, middle - high / 2, wide, high), pen.theme.frame, 5)
    pen.text(keys, x + wide / 2, middle, 12, pen.theme.text, True, 0.5, wide - 4 * pen.u)
    return wide


@lru_cache(maxsize=4)
def hint_bar(style: PixelStyle, hints: tuple[Hint, ...], area: Box) -> list[Op]:
    """As many as fit, from the first."""
    pen = Pen(style)
    widths = [pen.width(hint.keys, 12, True) + pen.width(hint.label, 13) + 36 * pen.u for hint in hints]
    while widths and sum(widths) - 15 * pen.u > area.w:
        widths.pop()
    x, middle = area.x + (area.w - sum(widths) + 15 * pen.u) / 2, area.y + area.h / 2
    for hint, wide in zip(hints, widths, strict=False):
        pen.text(hint.label, x + keycap(pen, hint.keys, x, middle) + 7 * pen.u, middle, 13, pen.theme.quiet)
        x += wide
    return pen.ops


@lru_cache(maxsize=4)
def buttons(
    style: PixelStyle, controls: tuple[Control, ...], area: Box, down: frozenset[str]
) -> tuple[Pen, Box]:
    """Under the game on an upright screen, or else on both sides. Returns the area that is left."""
    pen, labels = Pen(style), dict(controls)
    u, gap, upright = style.unit, BUTTON_GAP * style.unit, area.h > area.w
    size = style.button_size
    for command in labels.keys() & {"pause", "menu"}:
        _corner_button(pen, command, box(area.right - 44 * u, area.y + 2 * u, 42 * u, 42 * u))
    extras = [command for command in labels if command not in _ON_A_HAND]
    hands = [
        [found for row in hand if (found := [c for c in row if c in labels])]
        for hand in (_LEFT_HAND, _RIGHT_HAND)[:: -1 if style.mirrored else 1]
    ]
    beside = min(PAD_WIDTH * u * size, area.w * 0.22, max(PAD_WIDTH * u, (area.w - 1.3 * area.h) / 2))
    wide = min((area.w - 2 * gap) / 2, 220 * u * size) if upright else beside
    high = 2 * BUTTON * u * size + gap if any(hands) else 0
    for x, rows in zip((area.x, area.right - wide), hands, strict=True):
        for number, row in enumerate(rows):
            tall = (high + gap) / len(rows)
            _button_row(pen, row, labels, box(x, area.bottom - high + number * tall, wide, tall - gap), down)
    if extras and upright:
        high += EXTRA_BUTTON * u + gap * bool(high)
        _button_row(pen, extras, labels, box(area.x, area.bottom - high, area.w, EXTRA_BUTTON * u), down)
    for number, command in enumerate(() if upright else extras):
        place = box(area.x, area.y + number * (EXTRA_BUTTON * u + gap), wide * 0.6, EXTRA_BUTTON * u)
        _button_row(pen, [command], labels, place, down)
    if upright:
        return pen, area.inset(0, 0, 0, high + gap * bool(high))
    return pen, area.inset(wide, 0, wide, 0) if high or extras else area


def _button_row(
    pen: Pen, commands: list[str], labels: dict[str, str], area: Box, down: frozenset[str]
) -> None:
    gap, theme = BUTTON_GAP * pen.u, pen.theme
    step = (area.w + gap) / len(commands)
    for number, command in enumerate(commands):
        place = box(area.x + number * step, area.y, step - gap, area.h)
        fill, ink = (
            (theme.highlight, theme.on_highlight) if command == "hard_drop" else (theme.frame, theme.text)
        )
        pen.rect(place, mix(fill, ink, 0.3) if command in down else fill, 16)
        x, y = place.x + place.w / 2, place.y + place.h / 2
        if command in icons.ICONS:
            icons.draw(pen, command, x, y, 12 * pen.style.button_size**0.5, ink)
        else:
            pen.text(labels[command], x, y, 16, ink, True, 0.5, place.w - gap)
        pen.targets.append(Target(place.inset(*[-gap / 2] * 4), "control", command=command))


def _corner_button(pen: Pen, command: str, place: Box) -> None:
    pen.rect(place, pen.theme.panel, 12)
    bars = [(x, 0.3, 0.115, 0.4) for x in (0.33, 0.56)]
    for x, y, w, h in bars if command == "pause" else [(0.29, y, 0.42, 0.07) for y in (0.31, 0.465, 0.62)]:
        bar = Box(
            place.x + round(place.w * x), place.y + round(place.h * y), round(place.w * w), round(place.h * h)
        )
        pen.rect(bar, pen.theme.text if pen.style.touch else pen.theme.quiet, 2)
    pen.targets.append(Target(place, "control", command=command))


@lru_cache(maxsize=4)
def banner(style: PixelStyle, text: str, well: Box) -> Sprite:
    pen = Pen(style)
    size = min(84 if len(text) < 3 else 38, well.w / pen.u / 2.6)
    size = min(size, size * well.w * 0.9 / max(1, pen.width(text, size, True)))
    high = round(pen.pixels(size) * 1.7)
    pen.rect(Box(0, 0, well.w, high), faded(pen.theme.panel, 0.8))
    pen.text(text, well.w / 2, high / 2, size, pen.theme.accent, True, 0.5, well.w * 0.92)
    return Sprite(well.w, high, pen.ops)


@lru_cache(maxsize=4)
def message(style: PixelStyle, text: str, area: Box, fill: str, color: str) -> list[Op]:
    """A box of words, at the top middle of an area."""
    pen = Pen(style)
    pad, size = 12 * pen.u, pen.pixels(14)
    lines = lettering.wrap(text, size, False, min(area.w, 560 * pen.u) - 2 * pad)[:8]
    wide = max(pen.width(line, 14) for line in lines) + 2 * pad
    place = box(area.x + (area.w - wide) / 2, area.y, wide, len(lines) * size * LINE + pad * 1.2)
    pen.rect(place, fill, 10)
    for number, line in enumerate(lines):
        pen.text(
            line, place.x + wide / 2, place.y + pad * 0.6 + (number + 0.5) * size * LINE, 14, color, align=0.5
        )
    return pen.ops
