"""Where a well and its panels stand in an area, and the drawing of those panels."""

from functools import lru_cache
from typing import Literal, NamedTuple

from ...app.view import Callout, Panels, Stat
from ...engine.board import Piece
from ...modes import Rules
from . import tiles, well
from .ops import Box, Op, Sprite, box, faded
from .pen import Pen, PixelStyle

SIDE, NARROW_SIDE, TOP_BAR, CAPTION, STAT = 138, 58, 50, 28, 57
TRAY, CORNER = 108, 48
"""Units. The corner at the top right is the pause button's."""


class WellLayout(NamedTuple):
    kind: Literal["wide", "compact", "bare"]
    """With panels on both sides; with one narrow column and a bar on top; or the well alone."""
    well: Box
    left: Box
    """The left column, or the bar on top."""
    right: Box
    caption: Box
    unit: float


@lru_cache(maxsize=8)
def plan(style: PixelStyle, rules: Rules, area: Box, has_panels: bool, has_caption: bool) -> WellLayout:
    u = style.unit
    inner = area.inset(0, 0, 0, CAPTION * u * has_caption)
    side = min(SIDE * u, max(96 * u, area.w * 0.2))
    wide = well.largest_cell(rules, inner.w - 2 * side - 24 * u, inner.h)
    compact = well.largest_cell(rules, inner.w - (NARROW_SIDE + 4) * u, inner.h - TOP_BAR * u)
    kind: Literal["wide", "compact", "bare"] = (
        "bare" if not has_panels else "wide" if wide >= compact * 0.9 else "compact"
    )
    cell = {"wide": wide, "compact": compact}.get(kind) or well.largest_cell(rules, inner.w, inner.h)
    w, h, edge = rules.width * cell, rules.height * cell, well.rim(cell, style)
    column = (NARROW_SIDE + 4) * u if kind == "compact" else 0
    above = well.headroom(rules) * cell + (TOP_BAR * u if kind == "compact" else 0)
    x, y = (
        round(inner.x + (inner.w - w - column) / 2),
        round(inner.y + above + (inner.h - above - h - edge) / 2),
    )
    cells, caption = Box(x, y, w, h), box(x - 30 * u, y + h + edge, w + 60 * u, CAPTION * u)
    if kind == "bare" and area.w < caption.w:
        caption = caption._replace(x=area.x, w=area.w)
    if kind == "compact":
        right = box(
            x + w + edge + 5 * u, y - edge, min(area.right - x - w - edge - 5 * u, 76 * u), h + 2 * edge
        )
        least = 290 * u
        bar_left = max(area.x, min(x, area.x + (area.w - least - CORNER * u) / 2))
        bar = box(
            bar_left,
            y - above,
            min(area.right - CORNER * u, max(x + w, bar_left + least)) - bar_left,
            TOP_BAR * u,
        )
        return WellLayout(kind, cells, bar, right, caption, u)
    top, gap = max(inner.y, min(y - edge, y + h - 470 * u)), edge + 13 * u
    tall = y + h + edge - top
    left, right = box(x - gap - side, top, side, tall), box(x + w + gap, top, side, tall)
    if right.x + min(side, TRAY * u) > area.right - CORNER * u:
        right = right.inset(0, max(0, area.y + (CORNER - 18) * u - top), 0, 0)
    return WellLayout(kind, cells, left, right, caption, min(u, tall / 400))


def draw(style: PixelStyle, rules: Rules, layout: WellLayout, panels: Panels) -> list[Op]:
    queue = panels._replace(main=(), minor=())
    if layout.kind == "compact":
        wanted = tuple(stat for stat in panels.minor if stat.is_wanted)
        return [
            *_column(style, rules, layout, queue),
            *_bar(style, layout, panels.main),
            *_under_the_queue(style, layout, queue, wanted),
        ]
    return [
        *_sides(style, rules, layout, queue, len(panels.main)),
        *_stats(style, layout, panels.minor, on_left=True),
        *_stats(style, layout, panels.main, on_left=False),
    ]


def queue_height(style: PixelStyle, layout: WellLayout, panels: Panels) -> float:
    """How much of the narrow column the hold and the queue take."""
    slot = _slot(style, layout, panels)
    return (
        ((26 * style.unit + slot) if panels.hold_label else 0) + 26 * style.unit + slot * len(panels.previews)
    )


@lru_cache(maxsize=2)
def _under_the_queue(
    style: PixelStyle, layout: WellLayout, panels: Panels, stats: tuple[Stat, ...]
) -> list[Op]:
    pen, area = Pen(style), layout.right
    top = area.y + queue_height(style, layout, panels) + 8 * pen.u
    for number, stat in enumerate(stats):
        if top + (number + 1) * TOP_BAR * pen.u <= area.bottom:
            _stat(
                pen, stat, box(area.x, top + number * TOP_BAR * pen.u, area.w, TOP_BAR * pen.u), 18, align=0
            )
    return pen.ops


def _slot(style: PixelStyle, layout: WellLayout, panels: Panels) -> float:
    count = len(panels.previews) + bool(panels.hold_label)
    return min(layout.right.w * 0.78, (layout.right.h - 52 * style.unit) / max(1, count))


@lru_cache(maxsize=4)
def _column(style: PixelStyle, rules: Rules, layout: WellLayout, panels: Panels) -> list[Op]:
    pen, area, slot = Pen(style), layout.right, _slot(style, layout, panels)
    y: float = area.y
    if panels.hold_label:
        y = (
            _tray(pen, rules, panels.hold_label, (panels.held,), area.x, y, area.w, slot, panels.can_hold)
            + 6 * pen.u
        )
    if panels.previews:
        _tray(pen, rules, panels.next_label, panels.previews, area.x, y, area.w, slot)
    return pen.ops


@lru_cache(maxsize=4)
def _sides(style: PixelStyle, rules: Rules, layout: WellLayout, panels: Panels, stats: int) -> list[Op]:
    pen, left, right = Pen(style, layout.unit), layout.left, layout.right
    wide = min(left.w, TRAY * pen.u)
    if panels.hold_label:
        _tray(
            pen,
            rules,
            panels.hold_label,
            (panels.held,),
            left.right - wide,
            left.y,
            wide,
            68 * pen.u,
            panels.can_hold,
        )
    if panels.previews:
        room = right.h - stats * _stat_height(pen) - 44 * pen.u
        slot = min((57 if len(panels.previews) > 2 else 84) * pen.u, room / len(panels.previews))
        _tray(pen, rules, panels.next_label, panels.previews, right.x, right.y, wide, slot)
    return pen.ops


def _tray(
    pen: Pen,
    rules: Rules,
    label: str,
    pieces: tuple[Piece | None, ...],
    x: float,
    y: float,
    wide: float,
    slot: float,
    usable: bool = True,
) -> float:
    """Returns its bottom."""
    label_height = pen.pixels(12) * 1.6
    pen.text(label.upper(), x + 3 * pen.u, y + label_height * 0.45, 12, pen.theme.quiet, True, room=wide)
    area = box(x, y + label_height, wide, slot * len(pieces) + slot * 0.1)
    pen.rect(area, rules.look.well if rules.look.well and not pen.theme.pieces else pen.theme.panel, 11)
    for number, piece in enumerate(pieces):
        if piece:
            columns, rows = tiles.extent(piece.outline)
            size = max(2, int(min(wide / (max(4, columns) + 1.1), slot / (max(2, rows) + 0.8))))
            sprite = tiles.piece(pen.style, rules, piece.outline, piece.code if usable else tiles.GREY, size)
            middle = area.y + slot * (number + 0.55)
            pen.ops.append(sprite.at(round(x + (wide - sprite.w) / 2), round(middle - sprite.h / 2)))
    return area.bottom


def _stat_height(pen: Pen) -> float:
    return max(STAT * pen.u, pen.pixels(12) * 1.3 + pen.pixels(24) * 1.3)


@lru_cache(maxsize=8)
def _stats(style: PixelStyle, layout: WellLayout, stats: tuple[Stat, ...], on_left: bool) -> list[Op]:
    pen, area = Pen(style, layout.unit), layout.left if on_left else layout.right
    step = _stat_height(pen)
    for number, stat in enumerate(stats):
        top = area.bottom - (len(stats) - number) * step
        size = 30 if number == 0 and not on_left else 24
        _stat(pen, stat, box(area.x, top, area.w, step), size, align=on_left)
    return pen.ops


@lru_cache(maxsize=4)
def _bar(style: PixelStyle, layout: WellLayout, stats: tuple[Stat, ...]) -> list[Op]:
    pen, area = Pen(style), layout.left
    shares = [
        max(pen.width(stat.label.upper(), 12, True), pen.width("0" * max(len(stat.value), 3), 24, True))
        + 12 * pen.u
        for stat in stats
    ]
    x: float = area.x
    for stat, share in zip(stats, shares, strict=True):
        wide = area.w * share / sum(shares)
        _stat(pen, stat._replace(progress=None), box(x, area.y, wide - 6 * pen.u, area.h), 24, align=0)
        x += wide
    return pen.ops


def _stat(pen: Pen, stat: Stat, area: Box, size: float, align: float) -> None:
    x, middle = area.x + area.w * align, area.y + area.h * 0.68
    pen.text(stat.label.upper(), x, area.y + area.h * 0.24, 12, pen.theme.quiet, True, align, area.w)
    used = pen.text(stat.value, x, middle, size, pen.theme.tone(stat.tone), True, align, area.w) + 10 * pen.u
    if stat.progress is not None and (room := min(area.w, TRAY * pen.u) - used) > 24 * pen.u:
        track = box(x + used, middle - 2.5 * pen.u, room, 5 * pen.u)
        pen.rect(track, pen.theme.frame, 3)
        if stat.progress:
            pen.rect(track._replace(w=max(track.h, round(track.w * stat.progress))), pen.theme.highlight, 3)


@lru_cache(maxsize=4)
def callout(style: PixelStyle, layout: WellLayout, label: Callout) -> tuple[Sprite, int, int]:
    """A label for a clear, with its place: beside the well if there is room, or else high up in it."""
    pen, beside = Pen(style, layout.unit), layout.kind == "wide"
    wide, align = (layout.left.w, 1.0) if beside else (layout.well.w, 0.5)
    y = 0.0
    for text, tone, level in label.lines:
        size = (13, 20, 28)[level] * (1 if beside else 0.85)
        high = pen.pixels(size) * 1.22
        color = pen.theme.tone(tone)
        pen.text(
            text,
            wide * align,
            y + high / 2 + 2,
            size,
            color if beside else faded(color, 0.85),
            True,
            align,
            wide,
        )
        y += high
    sprite = Sprite(wide, round(y) + 6, pen.ops)
    if beside:
        return sprite, layout.left.x, round(layout.left.y + 112 * pen.u)
    return sprite, layout.well.x, layout.well.y + layout.well.h // 6
