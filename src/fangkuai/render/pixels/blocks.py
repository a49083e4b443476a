"""Drawing the parts of a page that only tell something. Each function returns the height that it took."""

import math

from ...app.view import Card, Heading, KeyList, Paragraph, TextField, Tiles
from . import icons
from .chrome import keycap
from .ops import Box, Rect, box
from .pen import Pen

GAP, PAD = 9, 15
"""Units."""
Passive = Heading | Paragraph | Card | Tiles | KeyList | TextField


def draw(pen: Pen, block: Passive, x: float, y: float, wide: float) -> float:
    match block:
        case Heading(text):
            pen.text(text.upper(), x + 2 * pen.u, y + 17 * pen.u, 12.5, pen.theme.accent, True, room=wide)
            return 23 * pen.u
        case Paragraph(text, tone):
            return (
                pen.paragraph(text, x + 2 * pen.u, y, wide - 4 * pen.u, 15, pen.theme.tone(tone)) + 5 * pen.u
            )
        case Card():
            return _card(pen, block, x, y, wide)
        case Tiles():
            return _tiles(pen, block, x, y, wide)
        case KeyList():
            return _keys(pen, block, x, y, wide)
        case TextField():
            return _text_field(pen, block, box(x, y, wide, 54 * pen.u))


def _text_field(pen: Pen, field: TextField, area: Box) -> float:
    u, (text, caret, composing), left = pen.u, field, area.x + PAD * pen.u
    pen.rect(area, pen.theme.well, 11)
    pen.rect(area, pen.theme.quiet, 11, 1.5)
    while caret and pen.width(text[:caret] + composing, 15) > area.w - 60 * u:
        text, caret = text[1:], caret - 1  # A long link moves along with the caret.
    shown = text[:caret] + composing + text[caret:]
    used = pen.text(shown, left, area.y + area.h / 2, 22, pen.theme.text, room=area.w - 36 * u)
    start, end = (
        used * pen.width(shown[:n], 22) / (pen.width(shown, 22) or 1) for n in (caret, caret + len(composing))
    )
    if composing:
        pen.rect(box(left + start, area.y + 41 * u, end - start, 2 * u), pen.theme.quiet)
    pen.rect(box(left + end, area.y + 14 * u, 2 * u, 26 * u), pen.theme.accent)
    return area.h


def badge(pen: Pen, text: str, tone: str, x: float, middle: float, size: float, room: float) -> float:
    theme = pen.theme
    fills = {"quiet": (theme.frame, theme.text), "accent": (theme.highlight, theme.on_highlight)}
    return pen.pill(text, x, middle, size, *fills.get(tone, (theme.tone(tone), theme.panel)), room)


def _card(pen: Pen, card: Card, x: float, y: float, wide: float) -> float:
    u, first = pen.u, len(pen.ops)
    left, room = x + PAD * u, wide - 2 * PAD * u
    badge(pen, card.badge, card.tone, left, y + 25 * u, 12.5, room)
    high = 44 * u + pen.paragraph(card.title, left, y + 44 * u, room, 18, pen.theme.text, True) + 3 * u
    high += pen.paragraph(card.text, left, y + high, room, 14.5, pen.theme.quiet) + 12 * u
    pen.ops.insert(first, Rect(*box(x, y, wide, high), pen.theme.panel, round(12 * u)))
    return high


def _tiles(pen: Pen, tiles: Tiles, x: float, y: float, wide: float) -> float:
    u, count = pen.u, len(tiles.stats)
    lines = math.ceil(count / max(1, int(wide / max(104 * u, pen.pixels(11.5) * 8.6))))
    columns, high = math.ceil(count / lines), max((56 if pen.style.short else 64) * u, pen.pixels(12) * 3.6)
    for number, stat in enumerate(tiles.stats):
        line, column = divmod(number, columns)
        step = (wide + GAP * u) / min(columns, count - line * columns)
        area = box(x + column * step, y + line * (high + GAP * u), step - GAP * u, high)
        pen.rect(area, pen.theme.panel, 12)
        left, room = area.x + 12 * u, area.w - 18 * u
        pen.text(stat.label.upper(), left, area.y + high * 0.28, 11.5, pen.theme.quiet, True, room=room)
        if stat.change:
            words, tone = stat.change
            room -= (
                pen.text(words, area.right - 8 * u, area.y + high * 0.7, 11.5, pen.theme.tone(tone), True, 1)
                + 8 * u
            )
        pen.text(stat.value, left, area.y + high * 0.64, 26, pen.theme.text, True, room=room)
    bottom = lines * (high + GAP * u) - GAP * u
    pen.text(tiles.note, x + wide - 4 * u, y + bottom + 9 * u, 10.5, pen.theme.quiet, align=1, room=wide)
    return bottom + 10 * u * bool(tiles.note)


def _keys(pen: Pen, keys: KeyList, x: float, y: float, wide: float) -> float:
    u = pen.u
    columns, high = max(1, int(wide / (215 * u))), max(30 * u, pen.pixels(14) * 1.7)
    lines, step = math.ceil(len(keys.hints) / columns), (wide - PAD * u) / columns
    pen.rect(box(x, y, wide, lines * high + PAD * u), pen.theme.panel, 12)
    for number, hint in enumerate(keys.hints):
        column, line = divmod(number, lines)
        left, middle = x + PAD * u + column * step, y + PAD * u / 2 + (line + 0.5) * high
        pen.text(hint.label, left, middle, 14, pen.theme.text, room=step * 0.45)
        if hint.button:
            icons.draw(pen, hint.button, left + step * 0.46 + 14 * u, middle, 8, pen.theme.text)
        else:
            keycap(pen, hint.keys, left + step * 0.46, middle, step * 0.54 - PAD * u)
    return lines * high + PAD * u
