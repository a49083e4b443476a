"""Sharing the screen between a page and its fields."""

from typing import NamedTuple

from ...app.view import Field, View
from . import hud, well
from .canvas import Size
from .hud import Area, Hud
from .page import ROOMY
from .style import Style

SMALLEST = (40, 14)
LIST_WIDTH, NARROWEST_LIST, REPORT_WIDTH, GUTTER = 50, 38, 96, 3


class Layout(NamedTuple):
    needed: Size
    """The least size that the view can be shown at."""
    column: Area | None
    """For the page, unless it is a bar."""
    huds: list[Hud]
    """Empty if a field that only decorates has no room."""


def lay_out(style: Style, view: View, screen: Area) -> Layout:
    if view.page and view.page.style != "bar":
        return _page(style, view.page.style, view.fields[0] if view.fields else None, screen)
    return _games(style, view.fields, screen, foot=2 if view.page else 1)


def _games(style: Style, fields: tuple[Field, ...], screen: Area, foot: int) -> Layout:
    widest = well.size(fields[0].rules, hud.LARGEST_SCALE)[0] + 4 * hud.SIDE
    share = min(screen.width // len(fields), widest)
    left, huds = (screen.width - share * len(fields)) // 2, []
    for number, field in enumerate(fields):
        place = Area(left + number * share, 0, share, screen.height - foot)
        huds.append(Hud(style, field, hud.largest_scale(field, place) or 0, place))
    columns, rows = hud.least_size(fields[0])
    return Layout((max(SMALLEST[0], columns * len(fields)), max(SMALLEST[1], rows + foot)), None, huds)


def _page(style: Style, kind: str, field: Field | None, screen: Area) -> Layout:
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
        return Layout(needed, column, [])
    place = area._replace(x=x if kind == "study" else x + wide, width=beside)
    return Layout(needed, column, [Hud(style, field, scale, place)])
