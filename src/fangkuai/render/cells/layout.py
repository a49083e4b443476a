"""Sharing the screen between a page and its fields."""

import math
from typing import NamedTuple

from ...app.view import Field, View
from . import hud, invitation, well
from .canvas import Size
from .hud import Area, Hud
from .page import ROOMY
from .style import CellStyle

SMALLEST = (40, 14)
LIST_WIDTH, NARROWEST_LIST, REPORT_WIDTH, ROOM_WIDTH, GUTTER = 50, 38, 96, 62, 3


class ScreenLayout(NamedTuple):
    needed: Size
    """The least size that the view can be shown at."""
    column: Area | None
    """For the page, unless it is a bar."""
    huds: dict[int, Hud]
    """By the number of their fields. One that has no room is left out."""
    beside: Area | None = None
    """For the page's invitation."""


def lay_out(style: CellStyle, view: View, screen: Area) -> ScreenLayout:
    if view.page and view.page.invitation and screen.width >= invitation.WIDTH + NARROWEST_LIST + GUTTER:
        return _room(screen)
    if view.page and view.page.style != "bar":
        return _page(style, view.page.style, view.fields[0] if view.fields else None, screen)
    return _games(style, view.fields, screen, foot=2 if view.page else 1)


def _games(style: CellStyle, fields: tuple[Field, ...], screen: Area, foot: int) -> ScreenLayout:
    if len(fields) > 2:
        return _crowd(style, fields, screen._replace(height=screen.height - foot), foot)
    widest = well.size(fields[0].rules, hud.LARGEST_SCALE)[0] + 4 * hud.SIDE
    share = min(screen.width // len(fields), widest)
    left, huds = (screen.width - share * len(fields)) // 2, {}
    for number, field in enumerate(fields):
        place = Area(left + number * share, 0, share, screen.height - foot)
        huds[number] = Hud(style, field, hud.largest_scale(field, place) or 0, place)
    columns, rows = hud.least_size(fields[0])
    return ScreenLayout((max(SMALLEST[0], columns * len(fields)), max(SMALLEST[1], rows + foot)), None, huds)


def _crowd(style: CellStyle, fields: tuple[Field, ...], area: Area, foot: int) -> ScreenLayout:
    """The first with its panels, and beside it as many small wells as there is room for: any target too."""
    (own_wide, own_high), (wide, high) = hud.least_size(fields[0]), hud.least_size(fields[1])
    rows = max(1, area.height // high)
    roomy = hud.least_size(
        fields[0], min(1, hud.largest_scale(fields[0], area._replace(width=area.width - wide)) or 0)
    )[0]
    columns = max(1, min(math.ceil((len(fields) - 1) / rows), (area.width - roomy) // wide))
    own, high = area._replace(width=area.width - columns * wide), area.height // rows
    places = [Area(own.width + x * wide, y * high, wide, high) for y in range(rows) for x in range(columns)]
    shown = sorted(range(1, len(fields)), key=lambda n: (not fields[n].is_target, fields[n].lost))[
        : len(places)
    ]
    huds = {0: Hud(style, fields[0], hud.largest_scale(fields[0], own) or 0, own)}
    huds |= {n: Hud(style, fields[n], 0, place) for n, place in zip(sorted(shown), places, strict=False)}
    return ScreenLayout((max(SMALLEST[0], own_wide + wide), max(SMALLEST[1], own_high + foot)), None, huds)


def _room(screen: Area) -> ScreenLayout:
    wide = min(ROOM_WIDTH, screen.width - 1 - invitation.WIDTH)
    x, high = (screen.width - wide - invitation.WIDTH) // 2, screen.height - 1
    return ScreenLayout(
        SMALLEST, Area(x + invitation.WIDTH + 1, 0, wide, high), {}, Area(x, 0, invitation.WIDTH, high)
    )


def _page(style: CellStyle, kind: str, field: Field | None, screen: Area) -> ScreenLayout:
    area, needed = screen._replace(height=screen.height - 1), SMALLEST
    if field and kind == "study":
        columns, rows = hud.least_size(field)
        needed = (columns + NARROWEST_LIST + GUTTER, max(SMALLEST[1], rows + 1))
    scale = field and hud.largest_scale(field, area._replace(width=area.width - NARROWEST_LIST - GUTTER))
    beside = hud.least_size(field, scale)[0] + GUTTER if field and scale is not None else 0
    wide = min(REPORT_WIDTH if kind == "report" else LIST_WIDTH, area.width - max(2, beside))
    x = (area.width - wide - beside + 1) // 2
    top = int(area.height > ROOMY)
    column = Area(x + beside * (kind == "study"), top, wide, area.height - top)
    if not field or scale is None:
        return ScreenLayout(needed, column, {})
    place = area._replace(x=x if kind == "study" else x + wide, width=beside)
    return ScreenLayout(needed, column, {0: Hud(style, field, scale, place)})
