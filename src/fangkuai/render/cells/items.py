"""Drawing what can have the focus: rows of a list, sliders and buttons."""

from collections.abc import Sequence

from ...app.view import Item
from . import tiles
from .canvas import Canvas, width, wrap
from .colors import FILLED, Ink
from .style import CellStyle

MARGIN = 2
ICON = 6
SLIDER = 14
"""The length of a slider that shares a line with its label."""


def row(style: CellStyle, item: Item, wide: int, focused: bool) -> Canvas:
    """Its height does not depend on the focus."""

    def ink(tone: str, bold: bool = False) -> Ink:
        if focused:
            return style.focus if bold else (*style.focus[:2], FILLED)
        return style.ink(tone, bold=bold)

    left, right = MARGIN + (ICON if item.icon else 2 if item.tone else 0), wide - MARGIN
    value = f"‹ {item.value} ›" if item.adjust and item.fraction is None else item.value
    value = f"{value} ›".lstrip() if item.leads_on else value
    value, detail = ("", value) if item.half else (value, item.detail)
    value_room = max(9, width(value)) if item.fraction is not None and value else width(value)
    beside = bool(value) and not item.marks and right - left - width(item.label) - value_room > SLIDER + 1
    details = wrap(detail, right - left)[: 1 if item.half else None]
    canvas = style.canvas(wide, 1 + max(item.half, len(details)) + (item.fraction is not None and not beside))
    canvas.fill(0, 0, wide, canvas.height, ink("text"))
    if item.icon:
        _icon(style, canvas, item, focused)
    elif item.tone:
        canvas.write(MARGIN, 0, "●", ink(item.tone))
    room = right - left - min(value_room + 1, (right - left) // 2) * bool(value)
    label_ink = ink("accent" if item.primary else "text", focused or item.primary or bool(item.icon))
    used = canvas.write(left, 0, item.label, label_ink, room)
    shown = canvas.write(
        right, 0, value, ink("text" if item.adjust else item.value_tone), right - left - used - 1, 1
    )
    canvas.write(left + used + 1, 0, item.aside, ink("quiet"), right - left - used - shown - 2)
    if item.primary and not value:
        canvas.write(right, 0, "►", ink("accent"), align=1)
    for y, line in enumerate(details, 1):
        canvas.write(left, y, line, ink("quiet"))
    if item.fraction is not None:
        x, y, length = (
            (right - value_room - SLIDER, 0, SLIDER) if beside else (left, canvas.height - 1, right - left)
        )
        slider(style, canvas, x, y, length, item, focused)
    return canvas


def slider(style: CellStyle, canvas: Canvas, x: int, y: int, length: int, item: Item, on_fill: bool) -> None:
    share = item.fraction or 0
    if on_fill:
        done = (*style.focus[:2], FILLED)
        canvas.fill(x, y, length, 1, done, "─")
        canvas.fill(x, y, round(share * (length - 1)), 1, done, "━")
    else:
        done = style.ink("accent")
        style.bar(canvas, x, y, length, share, done, style.ink("frame"))
    for place, tone in item.marks:
        # The accent would not show on the fill of the focus.
        ink = done if on_fill and tone == "accent" else (style.theme.tone(tone), *done[1:])
        canvas.write(x + round(place * (length - 1)), y, "●", ink)
    if item.slide:
        canvas.write(x + round(share * (length - 1)), y, "█", (*done[:2], done[2]))


def _icon(style: CellStyle, canvas: Canvas, item: Item, focused: bool) -> None:
    assert item.icon
    rules, piece = item.icon
    tile = tiles.tile_of(style, rules, piece.code, "piece", style.theme.ground)
    if focused:
        tile = tile._replace(color=style.theme.on_highlight, ground=style.theme.highlight)
    elif rules.look.well and len(rules.look.colors) == 1:  # One colour, chosen for that mode's own well.
        tile = tile._replace(color=style.theme.quiet)
    shape = tiles.shape(style, piece, tile, 0)
    cells = [
        (glyph, (front, back, FILLED * focused)) for glyph, (front, back, _) in shape.rows[0][: ICON - 1]
    ]
    canvas.put(MARGIN + max(0, 4 - shape.width) // 2, 0, cells)


def buttons(style: CellStyle, shown: Sequence[Item], wide: int, focus: int, padded: bool) -> Canvas:
    """One row, which moves along if it is too long. A `padded` one is three lines high."""
    needed = sum(width(item.label) + 3 for item in shown) - 1
    extra = max(0, min(10 if padded else 0, (wide - needed) // len(shown)))
    strip, x, end = style.canvas(max(wide, needed), 3 if padded else 1), 0, 0
    for number, item in enumerate(shown):
        ink = style.ink("accent" if item.primary else "text", style.panel, item.primary)
        ink, length = style.focus if number == focus else ink, width(item.label) + 2 + extra
        strip.fill(x, padded, length, 1, ink)
        strip.write(x + 1 + extra // 2, padded, item.label, ink)
        if padded:
            style.pad(strip, x, 1, length, 1, ink[1])
        x += length + 1
        end = x - 1 if number == focus else end
    canvas = style.canvas(wide, strip.height)
    canvas.paste(min(0, wide - end), 0, strip)
    return canvas
