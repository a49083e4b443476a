"""Drawing what can have the focus: rows, sliders and buttons."""

from ...app.themes import mix
from ...app.view import Item
from . import lettering, tiles
from .ops import Box, box
from .pen import LINE, Pen, Target

ROW, TOUCH_ROW, PAD, ARROW = 40, 46, 15, 30
"""Units."""


def row(pen: Pen, item: Item, number: int, has_focus: bool, x: float, y: float, wide: float) -> float:
    """Returns its height."""
    u, theme = pen.u, pen.theme
    if item.half:
        return _cell(pen, item, number, has_focus and not pen.style.touch, x, y, wide)
    left = x + (PAD + 46 * bool(item.icon) + 18 * bool(item.tone) + 4 * item.primary) * u
    right = x + wide - (PAD + 24 * item.primary) * u
    line = max((TOUCH_ROW if pen.style.touch else ROW) * u, pen.pixels(16) * 1.7) + 4 * u * item.primary
    details = lettering.wrap(item.detail, pen.pixels(12.5), False, right - left)[:3] if item.detail else []
    detail_height = len(details) * pen.pixels(12.5) * LINE
    high = (
        line
        + (detail_height - 2 * u if details else 8 * u * item.primary)
        + 14 * u * (item.fraction is not None)
    )
    area, middle = box(x, y, wide, high), y + (line if details or item.fraction is not None else high) / 2
    lit = item.primary and (has_focus or pen.style.touch)
    shows_focus = has_focus and not lit and (not pen.style.touch or item.focused is not None)
    pen.rect(area, theme.highlight if lit else mix(theme.panel, theme.frame, 0.8 * shows_focus), 11)
    if shows_focus:
        pen.rect(area, theme.highlight, 11, 2)
    ink = theme.on_highlight if lit else theme.accent if item.primary else theme.text
    quiet = theme.on_highlight if lit else theme.quiet
    pen.targets.append(Target(area.inset(0, -3 * u, 0, -3 * u), "choose", number))
    _icon(pen, item, x + 31 * u, y + high / 2)
    if item.tone:
        pen.dot(x + (PAD + 4) * u, middle, 4.5, theme.tone(item.tone))
    if item.leads_on:
        pen.chevron(right - 5 * u, middle, 1, theme.quiet)
    if item.primary:
        tip, reach = x + wide - 20 * u, 8 * u
        pen.polygon(
            [
                (tip - 1.7 * reach, y + high / 2 - reach),
                (tip, y + high / 2),
                (tip - 1.7 * reach, y + high / 2 + reach),
            ],
            ink,
        )
    size = 21 if item.primary else 16.5
    spare = right - left - min(pen.width(item.label, size, True), (right - left) * 0.6) - 10 * u
    used = _value(pen, item, number, right - 20 * u * item.leads_on, middle, spare, area)
    end = right - used - 8 * u * bool(used)
    after = left + pen.text(item.label, left, middle, size, ink, True, room=end - left) + 9 * u
    if end - after > 30 * u:
        pen.text(item.aside, after, middle + u, 12.5, quiet, room=end - after)
    for count, detail in enumerate(details):
        pen.text(detail, left, y + line - 9 * u + (count + 0.5) * pen.pixels(12.5) * LINE, 12.5, quiet)
    if item.fraction is not None:
        _slider(pen, item, number, box(left, y + high - 16 * u, right - left, 5 * u), area)
    return high


def _cell(pen: Pen, item: Item, number: int, has_focus: bool, x: float, y: float, wide: float) -> float:
    """One of a grid. Where that is narrow, its value goes under its label."""
    u, theme, is_narrow = pen.u, pen.theme, wide < 205 * pen.u
    area = box(
        x, y, wide, max((44 if pen.style.short else 58 if is_narrow else 52) * u, pen.pixels(16) * 2.2)
    )
    middle, left, right = y + area.h / 2, x + 54 * u, area.right - 11 * u
    pen.rect(area, mix(theme.panel, theme.frame, 0.8 * has_focus), 11)
    if has_focus:
        pen.rect(area, theme.highlight, 11, 2)
    pen.targets.append(Target(area.inset(*[-3 * u] * 4), "choose", number))
    _icon(pen, item, x + 28 * u, middle)
    if is_narrow:
        pen.text(
            item.label, left, middle - 9 * u * bool(item.value), 16.5, theme.text, True, room=right - left
        )
        pen.text(item.value, left, middle + 11 * u, 12.5, theme.quiet, room=right - left)
    else:
        left += pen.text(item.label, left, middle, 16.5, theme.text, True, room=right - left) + 5 * u
        pen.text(item.value, right, middle, 12.5, theme.quiet, align=1, room=max(1, right - left))
    return area.h


def _icon(pen: Pen, item: Item, x: float, y: float) -> None:
    if item.icon:
        (rules, piece), u = item.icon, pen.u
        sprite = tiles.piece(pen.style, rules, piece.outline, piece.code, max(3, round(8.5 * u)))
        if rules.look.colors and rules.look.well:  # Its colour may not show against a panel.
            pen.rect(box(x - 21 * u, y - 15 * u, 42 * u, 30 * u), rules.look.well, 6)
        pen.ops.append(sprite.at(round(x - sprite.w / 2), round(y - sprite.h / 2)))


def _value(pen: Pen, item: Item, number: int, right: float, middle: float, room: float, area: Box) -> float:
    """Returns the width that it took."""
    u, theme = pen.u, pen.theme
    if not item.adjust or (item.fraction is not None and not item.arrows):
        ink = theme.text if item.adjust else theme.tone(item.value_tone)
        return pen.text(item.value, right, middle, 14, ink, align=1, room=room)
    wide = min(room, max(pen.width(item.value, 15) + 1, 44 * u) + 2 * 20 * u)
    pen.text(item.value, right - wide / 2, middle, 15, theme.text, align=0.5, room=wide - 40 * u + 1)
    for step, x in ((-1, right - wide + 5 * u), (1, right - 5 * u)):
        pen.chevron(x, middle, step, theme.accent)
        pen.targets.append(
            Target(box(x - ARROW * u * 0.75, area.y, ARROW * u * 1.5, area.h), "adjust", number, step)
        )
    return wide


def _slider(pen: Pen, item: Item, number: int, track: Box, area: Box) -> None:
    assert item.fraction is not None
    theme, middle = pen.theme, track.y + track.h / 2
    pen.rect(track, mix(theme.frame, theme.quiet, 0.25), 3)
    fill = theme.text if item.marks else theme.highlight
    pen.rect(track._replace(w=max(track.h, round(track.w * item.fraction))), fill, 3)
    for place, tone in item.marks:
        pen.dot(track.x + track.w * place, middle, 8 if place == item.fraction else 4.5, theme.tone(tone))
    if item.slide:
        if not item.marks:
            pen.dot(track.x + track.w * item.fraction, middle, 7, theme.highlight)
        reach = box(area.x, track.y - 14 * pen.u, area.w, area.bottom - track.y + 14 * pen.u)
        pen.targets.append(Target(reach, "slide", number, track=track))


def buttons(
    pen: Pen, items: tuple[Item, ...], first: int, focus: int, x: float, y: float, wide: float, plain: bool
) -> float:
    """A row of them, or two where one is too tight. `plain` ones are only words. Returns the height."""
    u, theme = pen.u, pen.theme
    size, gap = (15, 4 * u) if plain else (16.5, 9 * u)
    high = max((36 if plain and not pen.style.touch else 46) * u, pen.pixels(size) * 1.8)
    needs = [pen.width(item.label, size, True) + (22 + 24 * item.primary) * u for item in items]
    split = (
        1 if sum(needs) + gap * (len(items) - 1) > wide * 1.12 and items[0].primary and len(items) > 2 else 0
    )
    rows = [range(split), range(split, len(items))] if split else [range(len(items))]
    for line, numbers in enumerate(rows):
        spare = (wide - gap * (len(numbers) - 1) - sum(needs[n] for n in numbers)) / len(numbers)
        left = x
        for n in numbers:
            item, area = items[n], box(left, y + line * (high + gap), needs[n] + spare, high)
            lit = item.primary if pen.style.touch else first + n == focus
            if lit or not plain:
                pen.rect(area, theme.highlight if lit else theme.panel, 12)
            ink = (
                theme.on_highlight
                if lit
                else theme.quiet
                if plain
                else theme.accent
                if item.primary
                else theme.text
            )
            pen.text(
                item.label,
                area.x + area.w / 2,
                area.y + high / 2,
                size,
                ink,
                lit or not plain,
                0.5,
                area.w - 6 * u,
            )
            pen.targets.append(Target(area, "choose", first + n))
            left += area.w + gap
    return len(rows) * (high + gap) - gap
