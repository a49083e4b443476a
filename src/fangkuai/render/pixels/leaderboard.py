"""Drawing a graph and a ranking, side by side where there is room."""

from ...app.view import Graph, Item, Leaderboard, Ranking
from .ops import Box, box, faded
from .pen import Pen, Target

GAP, PAD, HEAD = 9, 15, 36
"""Units."""


def draw(
    pen: Pen, board: Leaderboard, number: int, has_focus: bool, x: float, y: float, wide: float
) -> float:
    """`number` is that of its tabs among the page's items. Returns its height."""
    u, graph, ranking = pen.u, board.graph, board.ranking
    row = max(24 * u, pen.pixels(15) * 1.5) if pen.style.short else max(36 * u, pen.pixels(26) * 1.35)
    is_beside = wide > 560 * u or not ranking.rows
    ranks = box(x, y, wide, (HEAD + 6) * u + (5 if graph and is_beside else len(ranking.rows)) * row)
    if graph:
        split = wide * 0.57 if is_beside and ranking.rows else wide
        area = box(x, y, split, ranks.h if is_beside else 190 * u)
        pen.rect(area, pen.theme.panel, 12)
        _head(pen, graph, board.tabs, number, has_focus, area)
        (_bars if graph.bars else _line)(pen, graph, area.inset(PAD * u, HEAD * u, PAD * u, 0))
        ranks = (
            ranks.inset(split + GAP * u, 0, 0, 0)
            if is_beside
            else ranks._replace(y=round(area.bottom + GAP * u))
        )
    if ranking.rows:
        _ranking(pen, ranking, ranks, row)
    return ranks.bottom - y


def _head(pen: Pen, graph: Graph, tabs: Item | None, number: int, has_focus: bool, area: Box) -> None:
    u, theme, middle, left = pen.u, pen.theme, area.y + 19 * pen.u, area.x + PAD * pen.u
    titles = tabs.tabs if tabs else (graph.title,)
    needs = [pen.width(title.upper(), 11.5, True) + 14 * u for title in titles]
    squeeze = min(1, (area.w - PAD * u) / sum(needs))
    for place, (title, need) in enumerate(zip(titles, needs, strict=True)):
        step, tab = place - titles.index(graph.title), box(left - 7 * u, area.y, need * squeeze, 40 * u)
        if tabs and not step:
            pen.rect(tab.inset(0, 7 * u, 0, 9 * u), theme.frame, 7)
        if tabs and not step and has_focus and not pen.style.touch:
            pen.rect(tab.inset(0, 7 * u, 0, 9 * u), theme.highlight, 7, 2)
        ink = theme.text if tabs and not step else theme.quiet
        pen.text(title.upper(), tab.x + tab.w / 2, middle, 11.5, ink, True, 0.5, tab.w - 6 * u)
        pen.targets += [Target(tab, "adjust", number, step)] if tabs else []
        left += tab.w
    if pen.width(graph.note, 11.5) < area.right - left - PAD * u:
        pen.text(graph.note, area.right - PAD * u, middle, 11.5, theme.quiet, align=1)
    else:
        pen.text(graph.note, area.right - PAD * u, area.bottom - 9 * u, 10.5, theme.quiet, align=1)


def _line(pen: Pen, graph: Graph, area: Box) -> None:
    u, theme = pen.u, pen.theme
    plot = area.inset(10 * u + max(pen.width(tick, 11.5) for tick in graph.ticks), 12 * u, 7 * u, 24 * u)
    for number, tick in enumerate(graph.ticks):
        y = plot.bottom - plot.h * number / (len(graph.ticks) - 1)
        pen.text(tick, area.x, y, 11.5, theme.quiet)
        pen.rect(box(plot.x, y, plot.w, 1), faded(theme.frame, 0.7))
    points = [(plot.x + plot.w * across, plot.bottom - plot.h * up) for across, up in graph.points]
    pen.polygon(points, theme.graph, 2)
    pen.dot(*points[-1], 5, theme.highlight)


def _bars(pen: Pen, graph: Graph, area: Box) -> None:
    u, theme, step = pen.u, pen.theme, area.w / len(graph.bars)
    floor = area.bottom - (56 if graph.bars[0].change else 32) * u
    for number, (label, value, share, change) in enumerate(graph.bars):
        middle, high = area.x + (number + 0.5) * step, max(2, (floor - area.y - 22 * u) * share)
        pen.rect(box(middle - step * 0.42, floor - high, step * 0.84, high), theme.graph, 6)
        pen.text(value, middle, floor - high - 11 * u, 14, theme.text, True, 0.5, step)
        pen.text(label, middle, floor + 13 * u, 12, theme.quiet, False, 0.5, step)
        if change:
            pen.text(change[0], middle, floor + 32 * u, 14, theme.tone(change[1]), True, 0.5, step)


def _ranking(pen: Pen, ranking: Ranking, area: Box, row: float) -> None:
    u, theme = pen.u, pen.theme
    pen.rect(area, theme.panel, 12)
    pen.text(ranking.title.upper(), area.x + PAD * u, area.y + 19 * u, 11.5, theme.quiet, True)
    for number, (name, result, details) in enumerate(ranking.rows):
        top, mine = area.y + (HEAD - 1) * u + number * row, number == ranking.highlight
        if mine:
            pen.rect(box(area.x + 7 * u, top, area.w - 14 * u, row), faded(theme.highlight, 0.16), 8)
        pen.text(
            str(number + 1),
            area.x + 23 * u,
            top + row / 2,
            15,
            theme.accent if mine else theme.quiet,
            True,
            0.5,
        )
        used = pen.text(result, area.right - 17 * u, top + row / 2, 16, theme.text, True, 1, area.w * 0.4)
        left, room = area.x + 42 * u, area.w - used - 66 * u
        pen.text(name, left, top + row * (0.5 if pen.style.short else 0.32), 14.5, theme.text, room=room)
        if not pen.style.short:
            pen.text(details, left, top + row * 0.75, 10.5, theme.quiet, room=room)
