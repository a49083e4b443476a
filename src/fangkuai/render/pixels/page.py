"""Laying out a page: a column that scrolls, buttons that stay, and a place for any well."""

from functools import lru_cache
from typing import NamedTuple

from ...app.view import Block, Invitation, Item, Leaderboard, Page, item_of
from ...engine.board import LETTERS
from ...modes import Rules
from . import blocks, invitation, items, leaderboard, tiles
from .ops import Box, Op, Sprite, box, moved
from .pen import Pen, PixelStyle, Target

COLUMNS = {"list": 420, "home": 440, "study": 410, "report": 720, "bar": 640, "room": 460}
"""The widest that each style's column gets, in units."""
ROW_GAP, WIDE_ROOM, INVITATION_SHARE = 6, 760, 0.37
LEAST_UNDER_A_TITLE, LEAST_UNDER_PINNED = 400, 110
"""With less room than this to scroll in, the head of a page scrolls too."""
ROOM_FOR_A_WELL = 620
LOGO = ((0, 0), (1, 0), (1, 1), (2, 0))


class Sheet(NamedTuple):
    body: Pen
    """Drawn as if scrolled to the top."""
    foot: Pen
    """All that does not scroll."""
    window: Box
    """The part of the screen that the body shows through."""
    overflow: int
    """How far it can scroll."""
    focus: Box | None
    wells: Box | None


def has_room(style: PixelStyle, area: Box) -> bool:
    return area.w >= ROOM_FOR_A_WELL * style.unit and area.w > area.h * 0.9


@lru_cache(maxsize=2)
def lay_out(style: PixelStyle, page: Page, focus: int, area: Box, rules: Rules | None) -> Sheet:
    """`rules` are those of the well that goes with the page, if it has one."""
    u = style.unit
    column, wells = _divide(style, page, area, rules)
    head, body, foot = Pen(style), Pen(style), Pen(style)
    y = head_bottom = column.y + _header(head, page, column, rules)
    focused, whole, beside = None, column, page.invitation if has_room(style, area) else None
    if beside:
        column = column.inset(column.w * INVITATION_SHARE + 2 * ROW_GAP * u, 0, 0, 0)
    for place, row in enumerate(row for row in page.rows if row[0] is not beside):
        pen = head if place < page.pinned else body
        step = (column.w + ROW_GAP * u) / (2 if isinstance(row[0], Item) and row[0].half else 1)
        high = max(
            _block(pen, page, block, focus, column.x + n * step, y, step - ROW_GAP * u)
            for n, block in enumerate(row)
        )
        if page.items and page.items[focus] in map(item_of, row):
            focused = box(column.x, y, column.w, high)
        y += high + ROW_GAP * u
        head_bottom = y if pen is head else head_bottom
    listed, foot_height = len(page.items) - len(page.buttons), 0.0
    if page.buttons:
        is_plain = page.style == "home"
        foot_height = (
            items.buttons(foot, page.buttons, listed, focus, whole.x, 7 * u, whole.w, is_plain) + 7 * u
        )
    y -= ROW_GAP * u * (not page.buttons)
    if beside:
        wide, most = whole.w * INVITATION_SHARE, column.bottom - foot_height - head_bottom
        y = max(y, head_bottom + min(most, invitation.height(head, beside, wide) + ROW_GAP * u))
        invitation.draw(
            head, beside, box(whole.x, head_bottom, wide, min(most, y - head_bottom) - ROW_GAP * u)
        )
    spare = column.bottom - y - foot_height
    # A report that is leafed through stays at the top, so that its arrows stay under the mouse.
    is_centred = (wells is None or wells.h > area.h / 2) and not (page.style == "report" and page.has_back)
    down = round(max(0, spare) * (1 if page.style == "bar" else 0.42 * is_centred))
    foot_top = round(y + down if spare > 0 else column.bottom - foot_height)
    _shift(body, down)
    _shift(foot, foot_top)
    if page.style == "bar":
        wells = area.inset(0, 0, 0, area.bottom - column.y - down + 4 * u)
        if page.has_back:
            _back_button(foot, area.right - 20 * u, area.y + 22 * u)
    _shift(head, down)
    stays = (
        beside or foot_top - head_bottom > (LEAST_UNDER_PINNED if page.pinned else LEAST_UNDER_A_TITLE) * u
    )
    holder, top = (foot, round(head_bottom - 3 * u)) if stays else (body, column.y)
    holder.ops += head.ops
    holder.targets += head.targets
    window = Box(column.x, top, column.w, max(1, foot_top - top))
    return Sheet(body, foot, window, max(0, round(-spare)), focused, wells)


def _block(pen: Pen, page: Page, block: Block, focus: int, x: float, y: float, wide: float) -> float:
    """Returns its height."""
    number = page.items.index(item) if (item := item_of(block)) else -1
    if isinstance(block, Item):
        return items.row(pen, block, number, number == focus, x, y, wide)
    if isinstance(block, Leaderboard):
        return leaderboard.draw(pen, block, number, number == focus, x, y, wide) + 3 * pen.u
    if isinstance(block, Invitation):
        invitation.draw(pen, block, area := box(x, y, wide, invitation.height(pen, block, wide)))
        return area.h + 3 * pen.u
    return blocks.draw(pen, block, x, y, wide) + 3 * pen.u


def _shift(pen: Pen, dy: int) -> None:
    pen.ops = moved(pen.ops, dy)
    pen.targets = [target._replace(box=target.box._replace(y=target.box.y + dy)) for target in pen.targets]


def _divide(style: PixelStyle, page: Page, area: Box, rules: Rules | None) -> tuple[Box, Box | None]:
    """The column, and the area of the well if it shows."""
    u, is_study = style.unit, page.style == "study"
    widest = WIDE_ROOM if page.invitation and has_room(style, area) else COLUMNS[page.style]
    area = area.inset(6 * u, 8 * u, 6 * u, 2 * u)
    wide = min(area.w, widest * u)
    middle = box(area.x + (area.w - wide) / 2, area.y, wide, area.h)
    fits_above = page.style == "list" and len(page.items) < 6 and area.h > 660 * u
    if rules is None or page.style == "bar" or not (is_study or fits_above or has_room(style, area)):
        return middle, None
    if area.w <= area.h * 0.9 or not (is_study or has_room(style, area)):
        return middle.inset(0, area.h * 0.4 + 6 * u, 0, 0), area.inset(0, -8 * u, 0, area.h * 0.6)
    gap = min(70 * u, area.w * 0.06)
    wide = min(wide, area.w * 0.6)
    # The same room for any board, so that the column stays put as the focus moves between modes.
    high = min(area.h, 560 * u)
    well_wide = min(
        area.w - wide - gap, high * (0.53 if is_study and rules.width <= rules.height / 2 else 0.56)
    )
    left, top = area.x + (area.w - wide - gap - well_wide) / 2, area.y + (area.h - high) / 2
    if is_study:
        return box(left + well_wide + gap, top, wide, high), box(left, top, well_wide, high)
    return box(left, area.y, wide, area.h), box(left + wide + gap, top, well_wide, high)


def _header(pen: Pen, page: Page, column: Box, rules: Rules | None) -> float:
    u, theme = pen.u, pen.theme
    x: float = column.x
    if page.style == "bar":
        return 0
    if page.style == "home" and rules:
        size = round(min(20 * u, column.w / 17))
        logo = tiles.piece(pen.style, rules, LOGO, LETTERS.index("T"), size)
        pen.ops.append(logo.at(column.x + size // 4, round(column.y + 30 * u - logo.h / 2)))
        x += logo.w + size
        x += pen.text(page.title, x, column.y + 29 * u, 44, theme.text, True, room=column.w * 0.58) + 9 * u
        pen.text(page.kicker, x, column.y + 36 * u, 23, theme.quiet, room=column.right - x)
        return (60 if pen.style.short else 72) * u
    y: float = column.y
    if page.kicker:
        pen.text(page.kicker.upper(), x + 2 * u, y + 9 * u, 13, theme.quiet, True, room=column.w)
        y += 20 * u
    size = (
        (36 if pen.style.short else 58)
        if page.badge
        else {"study": 22, "room": 30 if pen.style.short else 42}.get(page.style, 30)
    )
    high = max(36, size * 1.25) * u
    if page.has_back:
        _back_button(pen, x + 18 * u, y + high / 2)
        x += 48 * u
    x += pen.text(page.title, x, y + high / 2, size, theme.text, True, room=column.right - x) + 20 * u
    if page.badge:
        if x + pen.width(page.badge[0], 15, True) + 30 * u > column.right:
            x, y = column.x, y + high * 0.5 + 17 * u
        blocks.badge(pen, *page.badge, x, y + high / 2, 15, column.right - x)
    return y + high + (0 if page.badge and x == column.x else (4 if pen.style.short else 10) * u) - column.y


def _back_button(pen: Pen, x: float, middle: float) -> None:
    place = box(x - 18 * pen.u, middle - 18 * pen.u, 36 * pen.u, 36 * pen.u)
    pen.rect(place, pen.theme.panel, 11)
    pen.chevron(x, middle, -1, pen.theme.text, 6.5)
    pen.targets.append(Target(place.inset(*[-8 * pen.u] * 4), "back"))


def targets(sheet: Sheet, scroll: int) -> list[Target]:
    """Those that show, where they show."""
    window, visible = sheet.window, []
    for target in sheet.body.targets:
        top, bottom = max(window.y, target.box.y - scroll), min(window.bottom, target.box.bottom - scroll)
        if top < bottom:
            visible.append(target._replace(box=target.box._replace(y=top, h=bottom - top)))
    return [*visible, *sheet.foot.targets]


@lru_cache(maxsize=2)
def scrolled(sheet: Sheet, scroll: int, ground: Sprite) -> list[Op]:
    if not sheet.overflow:
        return [*sheet.body.ops, *sheet.foot.ops]
    window, pen = sheet.window, Pen(sheet.body.style)
    top, bottom = window.y + scroll, window.bottom + scroll
    pen.ops = moved([op for op in sheet.body.ops if op.y < bottom and op.y + op.h > top], -scroll)
    # The ground is painted again over what has scrolled out of the window.
    for y, high in ((0, window.y), (window.bottom, ground.h - window.bottom)):
        if high > 0:
            pen.ops.append(ground.at(0, y)._replace(h=high, top=y))
    thumb = window.h * window.h / (window.h + sheet.overflow)
    place = box(
        window.right + 4 * pen.u, window.y + (window.h - thumb) * scroll / sheet.overflow, 3 * pen.u, thumb
    )
    pen.rect(place, pen.theme.quiet, 2)
    return [*pen.ops, *sheet.foot.ops]
