"""Drawing the parts of a page that only tell something. Each function returns the height that it took."""

import math

from ...app.view import Card, Graph, Heading, KeyList, Leaderboard, Paragraph, Ranking, TextField, Tiles
from .chrome import keycap
from .ops import Box, Rect, box, faded
from .pen import Pen

GAP, PAD = 9, 15
"""Units."""
Passive = Heading | Paragraph | Card | Tiles | Leaderboard | KeyList | TextField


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
        case Leaderboard():
            return _leaderboard(pen, block, x, y, wide)
        case KeyList():
            return _keys(pen, block, x, y, wide)
        case TextField(text):
            area = box(x, y, wide, 54 * pen.u)
            pen.rect(area, pen.theme.well, 11)
            pen.rect(area, pen.theme.quiet, 11, 1.5)
            used = pen.text(text, x + PAD * pen.u, y + area.h / 2, 22, pen.theme.text, room=wide - 36 * pen.u)
            pen.rect(
                box(x + (PAD + 2) * pen.u + used, y + 14 * pen.u, 2 * pen.u, 26 * pen.u), pen.theme.accent
            )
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
    columns, high = math.ceil(count / lines), max(64 * u, pen.pixels(12) * 3.6)
    for number, stat in enumerate(tiles.stats):
        line, column = divmod(number, columns)
        step = (wide + GAP * u) / min(columns, count - line * columns)
        area = box(x + column * step, y + line * (high + GAP * u), step - GAP * u, high)
        pen.rect(area, pen.theme.panel, 12)
        left, room = area.x + 12 * u, area.w - 18 * u
        pen.text(stat.label.upper(), left, area.y + high * 0.28, 11.5, pen.theme.quiet, True, room=room)
        pen.text(stat.value, left, area.y + high * 0.64, 26, pen.theme.text, True, room=room)
    return lines * (high + GAP * u) - GAP * u


def _leaderboard(pen: Pen, standings: Leaderboard, x: float, y: float, wide: float) -> float:
    u = pen.u
    row = max(36 * u, pen.pixels(15) * 1.35 + pen.pixels(11) * 1.35)
    if wide > 560 * u:
        high, split = 42 * u + 5 * row, wide * 0.52
        _graph(pen, standings.graph, box(x, y, split, high))
        _ranking(pen, standings.ranking, box(x + split + GAP * u, y, wide - split - GAP * u, high), row)
        return high
    high = 42 * u + max(1, len(standings.ranking.rows)) * row
    _ranking(pen, standings.ranking, box(x, y, wide, high), row)
    _graph(pen, standings.graph, box(x, y + high + GAP * u, wide, 150 * u))
    return high + (GAP + 150) * u


def _panel(pen: Pen, title: str, area: Box, is_empty: bool) -> None:
    pen.rect(area, pen.theme.panel, 12)
    pen.text(title.upper(), area.x + PAD * pen.u, area.y + 19 * pen.u, 11.5, pen.theme.quiet, True)
    if is_empty:
        pen.text("–", area.x + area.w / 2, area.y + area.h / 2 + 10 * pen.u, 20, pen.theme.quiet, align=0.5)


def _graph(pen: Pen, graph: Graph, area: Box) -> None:
    u, theme = pen.u, pen.theme
    _panel(pen, graph.title, area, not graph.points)
    if not graph.points:
        return
    labels = max(pen.width(tick, 11.5) for tick in graph.ticks)
    plot = area.inset((PAD + 10) * u + labels, 48 * u, 22 * u, 22 * u)
    for number, tick in enumerate(graph.ticks):
        y = plot.bottom - plot.h * number / (len(graph.ticks) - 1)
        pen.text(tick, area.x + PAD * u, y, 11.5, theme.quiet)
        pen.rect(box(plot.x, y, plot.w, 1), faded(theme.frame, 0.7))
    last = len(graph.points) - 1
    points = [
        (plot.x + plot.w * (n / last if last else 0.5), plot.bottom - plot.h * p)
        for n, p in enumerate(graph.points)
    ]
    if last:
        pen.polygon(points, theme.graph, 2)
    pen.dot(*points[-1], 5, theme.highlight)


def _ranking(pen: Pen, ranking: Ranking, area: Box, row: float) -> None:
    u, theme = pen.u, pen.theme
    _panel(pen, ranking.title, area, not ranking.rows)
    for number, (name, result, details) in enumerate(ranking.rows):
        top, mine = area.y + 35 * u + number * row, number == ranking.highlight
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
        pen.text(name, left, top + row * 0.32, 14.5, theme.text, room=room)
        pen.text(details, left, top + row * 0.75, 10.5, theme.quiet, room=room)


def _keys(pen: Pen, keys: KeyList, x: float, y: float, wide: float) -> float:
    u = pen.u
    columns, high = max(1, int(wide / (215 * u))), max(30 * u, pen.pixels(14) * 1.7)
    lines, step = math.ceil(len(keys.hints) / columns), (wide - PAD * u) / columns
    pen.rect(box(x, y, wide, lines * high + PAD * u), pen.theme.panel, 12)
    for number, hint in enumerate(keys.hints):
        column, line = divmod(number, lines)
        left, middle = x + PAD * u + column * step, y + PAD * u / 2 + (line + 0.5) * high
        pen.text(hint.label, left, middle, 14, pen.theme.text, room=step * 0.45)
        keycap(pen, hint.keys, left + step * 0.46, middle, step * 0.54 - PAD * u)
    return lines * high + PAD * u
