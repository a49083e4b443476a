"""Laying out a page: its head, its body, which may scroll, and its buttons."""

from dataclasses import replace
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from ...app.frame import Extent
from ...app.themes import SPARE_COLORS
from ...app.view import Block, Card, Heading, Item, Leaderboard, Page, TextField, Tiles, View, item_of
from . import blocks, items, lettering
from .canvas import Canvas, width
from .items import MARGIN
from .style import CellStyle

ROWS_A_STEP = 2
ROOMY = 20
"""From this height, a page has large letters and tall buttons."""

_draw_block = lru_cache(maxsize=64, typed=True)(blocks.draw)


class Parts(NamedTuple):
    head: Canvas
    body: Canvas
    foot: Canvas
    shown: int
    pinned: int
    """How many of the body's rows show, and how many of those stay at the top."""
    extent: Extent


@lru_cache(maxsize=2)
def lay_out(style: CellStyle, page: Page, focus: int, wide: int, high: int, is_beside: bool) -> Parts:
    """At most `high`. The last column is for the scroll bar. With `is_beside`, any invitation is left out."""
    if is_beside:
        page = replace(page, body=tuple(block for block in page.body if block is not page.invitation))
    wide, roomy, listed = wide - 1, high >= ROOMY, len(page.items) - len(page.buttons)
    head, foot = _head(style, page, wide, roomy), style.canvas(wide, int(roomy))
    if page.buttons:
        foot = items.buttons(style, page.buttons, wide, focus - listed, roomy and page.style != "home")
    room = high - head.height - foot.height
    focused = page.items[focus] if focus < listed else None
    body, spans = _body(style, page, focused, wide, room)
    shown = min(room, body.height)
    pinned = _pinned(page, spans, room) if body.height > room else 0
    start, end = next(
        (span for row, span in zip(page.rows, spans, strict=True) if focused in map(item_of, row)), (-1, -1)
    )
    span = (start - 1 - pinned, end + 1 - pinned) if focused and (focus == 0 or start >= pinned) else None
    return Parts(
        head, body, foot, shown, pinned, Extent(room - pinned, body.height - shown, ROWS_A_STEP, span)
    )


def draw(style: CellStyle, parts: Parts, scroll: int) -> Canvas:
    head, body, foot, shown, pinned, _extent = parts
    wide = body.width
    window = style.canvas(wide + 1, shown)
    window.paste(0, -scroll, body)
    window.stamp(0, 0, body.rows[:pinned])
    if body.height - 1 > shown:  # Its last row is only a margin.
        track = shown - pinned
        thumb = max(1, track * track // (body.height - pinned))
        y = pinned + round((track - thumb) * scroll / (body.height - shown))
        window.fill(wide, pinned, 1, track, style.ink("frame"), "│")
        window.fill(wide, y, 1, thumb, style.ink("quiet"), "┃")
    canvas = style.canvas(wide + 1, head.height + shown + foot.height)
    canvas.paste(0, 0, head)
    canvas.paste(0, head.height, window)
    canvas.paste(0, head.height + shown, foot)
    return canvas


def draw_bar(style: CellStyle, view: View, wide: int) -> tuple[Canvas, int]:
    """A line for the slider and one for the buttons, and how much of the last they take."""
    assert view.page
    timeline, buttons = view.page.items[0], view.page.buttons
    canvas, ink = style.canvas(wide, 2), style.focus if view.focus == 0 else style.ink()
    left = canvas.write(0, 0, f" {timeline.label} ", ink, wide // 2 - 4)
    left = max(left, min(22, wide // 3)) + 1
    right = canvas.write(wide, 0, timeline.value, style.ink("quiet"), align=1) + 1
    items.slider(style, canvas, left, 0, max(1, wide - left - right), timeline, on_fill=False)
    canvas.paste(0, 1, items.buttons(style, buttons, wide, view.focus - 1, padded=False))
    return canvas, sum(width(item.label) + 3 for item in buttons)


def _head(style: CellStyle, page: Page, wide: int, roomy: bool) -> Canvas:
    theme, is_home = style.theme, page.style == "home"
    large = None
    if roomy and page.style in ("home", "report"):
        colors = (theme.pieces or SPARE_COLORS) if is_home else [theme.text]
        beside = width(page.kicker if is_home else page.badge[0] if page.badge else "")
        large = lettering.large(page.title, colors, theme.ground, wide - MARGIN - beside - 2)
    y = int(bool(page.kicker) and not is_home)
    canvas = style.canvas(wide, y + (3 if large else 1))
    if y:
        canvas.write(MARGIN, 0, page.kicker.upper(), style.ink("quiet"), wide - MARGIN)
    if large:
        canvas.paste(MARGIN, y, large)
        x, y = MARGIN + large.width + 2, y + 1
    else:
        canvas.write(0, y, "▐", style.ink("accent"))
        x = MARGIN + canvas.write(MARGIN, y, page.title, style.ink(bold=True), wide - MARGIN) + 2
    if is_home:
        canvas.write(x, y, page.kicker, style.ink("quiet"))
    elif page.badge:
        style.chip(canvas, x, y, *page.badge)
    return canvas


def _body(
    style: CellStyle, page: Page, focused: Item | None, wide: int, room: int
) -> tuple[Canvas, list[tuple[int, int]]]:
    """With the first row of each block and the row after its last. Plain rows close up to save scrolling."""
    parts, firsts = [_row(style, row, wide, focused) for row in page.rows], [row[0] for row in page.rows]
    crowded = sum(part.height + 1 for part in parts) + 1 > room
    gaps = [1, *(_gap(*pair, crowded) for pair in pairwise(firsts)), 1]
    ends = list(accumulate(part.height + gap for part, gap in zip(parts, gaps, strict=False)))
    spans = [(end - part.height, end) for part, end in zip(parts, ends, strict=True)]
    canvas = style.canvas(wide, max(ends, default=0) + 1)
    for number, (row, part, (y, _end)) in enumerate(zip(page.rows, parts, spans, strict=True)):
        if focused and focused in row and gaps[number] and gaps[number + 1]:
            step = wide // (1 + focused.half)
            style.pad(canvas, row.index(focused) * step, y, step, part.height, style.theme.highlight)
        elif _is_panel(row[0]) and style.has_shades:
            _pad_panel(style, canvas, y, part)
        canvas.paste(0, y, part)
    return canvas, spans


def _row(style: CellStyle, row: tuple[Block, ...], wide: int, focused: Item | None) -> Canvas:
    if not (isinstance(row[0], Item) and row[0].half):
        return _draw_block(style, row[0], wide, focused is not None and item_of(row[0]) is focused)
    canvas = style.canvas(wide, 2)
    for number, block in enumerate(row):
        canvas.paste(number * (wide // 2), 0, _draw_block(style, block, wide // 2, block is focused))
    return canvas


def _is_panel(block: Block) -> bool:
    return isinstance(block, Card | TextField | Leaderboard | Tiles)


def _pad_panel(style: CellStyle, canvas: Canvas, y: int, part: Canvas) -> None:
    """A little room above the words, where the focus has not taken that row."""
    for x, (_glyph, (_front, back, _flags)) in enumerate(part.rows[0]):
        if back != style.theme.ground and canvas.rows[y - 1][x][0] == " ":
            canvas.put(x, y - 1, [("▃", (style.panel, style.theme.ground, 0))])


def _gap(above: Block, below: Block, crowded: bool) -> int:
    if isinstance(above, Heading) and not _is_panel(below):
        return 0
    plain = all(
        isinstance(b, Item) and not (b.detail or b.primary or (b.icon and b.half)) for b in (above, below)
    )
    return int(not (crowded and plain))


def _pinned(page: Page, spans: list[tuple[int, int]], room: int) -> int:
    """In a study, the rows that stay while the list under them scrolls."""
    words = [end for row, (_, end) in zip(page.rows, spans, strict=True) if not isinstance(row[0], Item)]
    return words[-1] + 1 if page.style == "study" and words and words[-1] + 4 <= room else 0
