"""Drawing the parts of a page that only tell: words, figures, a graph and a ranking."""

from itertools import pairwise

from ...app.view import (
    Block,
    Card,
    Graph,
    Heading,
    Invitation,
    Item,
    KeyList,
    Leaderboard,
    Paragraph,
    Ranking,
    TextField,
    Tiles,
)
from . import invitation, items
from .canvas import Canvas, width, wrap
from .items import MARGIN
from .style import CellStyle

BOARD_HEIGHT = 6
_BRAILLE_DOTS = ((1, 2, 4, 64), (8, 16, 32, 128))


def draw(style: CellStyle, block: Block, wide: int, focused: bool) -> Canvas:
    match block:
        case Item():
            return items.row(style, block, wide, focused)
        case Heading():
            return _lines(style, wrap(block.text.upper(), wide - 2 * MARGIN), wide, "accent", bold=True)
        case Paragraph():
            return _lines(style, wrap(block.text, wide - 2 * MARGIN), wide, block.tone)
        case Card():
            return _card(style, block, wide)
        case Tiles():
            return _tiles(style, block, wide)
        case Leaderboard():
            return _leaderboard(style, block, wide, focused)
        case KeyList():
            return _keys(style, block, wide)
        case Invitation():
            return invitation.draw(style, block, wide, 0)
        case TextField():
            return _entry(style, block, wide)


def _lines(style: CellStyle, lines: list[str], wide: int, tone: str, bold: bool = False) -> Canvas:
    canvas = style.canvas(wide, len(lines))
    for y, line in enumerate(lines):
        canvas.write(MARGIN, y, line, style.ink(tone, bold=bold))
    return canvas


def _card(style: CellStyle, card: Card, wide: int) -> Canvas:
    title, text = wrap(card.title, wide - 2 * MARGIN), wrap(card.text, wide - 2 * MARGIN)
    canvas = style.canvas(wide, 1 + max(4, len(title) + len(text)), style.panel)
    style.chip(canvas, MARGIN, 0, card.badge, card.tone)
    for y, line in enumerate([*title, *text]):
        is_title = y < len(title)
        canvas.write(MARGIN, y + 1, line, style.ink("text" if is_title else "quiet", style.panel, is_title))
    return canvas


def _tiles(style: CellStyle, tiles: Tiles, wide: int) -> Canvas:
    """In as few rows as their words allow."""
    sizes = [
        max(width(stat.label), width(stat.value) + (width(stat.change[0]) + 1 if stat.change else 0)) + 3
        for stat in tiles.stats
    ]
    rows = 1 if sum(sizes) <= wide + 1 else -(-len(sizes) // max(1, (wide + 1) // max(sizes)))
    across = -(-len(sizes) // rows)
    sizes = sizes if rows == 1 else [max(sizes)] * across
    spare = wide + 1 - sum(sizes)
    sizes = [size + (spare + number) // across for number, size in enumerate(sizes)]
    canvas = style.canvas(wide, 3 * rows - 1 + bool(tiles.note))
    canvas.write(wide, canvas.height - 1, tiles.note, style.ink("quiet"), wide, 1)
    for number, stat in enumerate(tiles.stats):
        row, column = divmod(number, across)
        tile = style.canvas(sizes[column] - 1, 2, style.panel)
        tile.write(1, 0, stat.label.upper(), style.ink("quiet", style.panel))
        used = tile.write(1, 1, stat.value, style.ink(stat.tone, style.panel, bold=True))
        if stat.change:
            tile.write(used + 2, 1, stat.change[0], style.ink(stat.change[1], style.panel))
        canvas.paste(sum(sizes[:column]), 3 * row, tile)
    return canvas


def _leaderboard(style: CellStyle, board: Leaderboard, wide: int, focused: bool) -> Canvas:
    if board.graph is None:
        return _ranking(style, board.ranking, wide)
    beside = wide >= 60 and bool(board.ranking.rows)
    graph = _graph(style, board.graph, wide * 11 // 20 if beside else wide, bool(board.tabs), focused)
    if not board.ranking.rows:
        return graph
    ranking = _ranking(style, board.ranking, wide - graph.width - 1 if beside else wide)
    canvas = style.canvas(wide, BOARD_HEIGHT if beside else 2 * BOARD_HEIGHT + 1)
    canvas.paste(0, 0, graph)
    canvas.paste(wide - ranking.width, canvas.height - ranking.height, ranking)
    return canvas


def _graph(style: CellStyle, graph: Graph, wide: int, has_tabs: bool, focused: bool) -> Canvas:
    canvas, title = (
        style.canvas(wide, BOARD_HEIGHT, style.panel),
        f"‹ {graph.title} ›" if has_tabs else graph.title.upper(),
    )
    used = canvas.write(1, 0, title, style.focus if focused else style.ink("quiet", style.panel), wide - 2)
    if used + width(graph.note) + 4 <= wide:
        canvas.write(wide - 1, 0, graph.note, style.ink("quiet", style.panel), align=1)
    return (_bars if graph.bars else _line)(style, graph, canvas)


def _bars(style: CellStyle, graph: Graph, canvas: Canvas) -> Canvas:
    for y, (label, value, share, change) in enumerate(graph.bars, 1):
        canvas.write(7, y, label, style.ink("quiet", style.panel), align=1)
        canvas.fill(8, y, max(1, round((canvas.width - 24) * share)), 1, style.ink("graph", style.panel), "■")
        canvas.write(canvas.width - 7, y, value, style.ink("text", style.panel), align=1)
        if change:
            canvas.write(canvas.width - 1, y, change[0], style.ink(change[1], style.panel), align=1)
    return canvas


def _line(style: CellStyle, graph: Graph, canvas: Canvas) -> Canvas:
    """Of Braille dots, which are two across and four down in a character."""
    wide, high = canvas.width, BOARD_HEIGHT - 1
    left = max(map(width, graph.ticks), default=0) + 2
    for number, tick in enumerate(graph.ticks):
        y = high - round(number * (high - 1) / max(1, len(graph.ticks) - 1))
        canvas.write(left - 1, y, tick, style.ink("quiet", style.panel), align=1)
    dots = [((2 * (wide - left - 1) - 1) * x, 1.5 + (1 - y) * 4 * (high - 1)) for x, y in graph.points]
    cells: dict[tuple[int, int], int] = {}
    for (x0, y0), (x1, y1) in pairwise(dots):
        steps = int(max(x1 - x0, abs(y1 - y0))) + 1
        for step in range(steps):
            x, y = round(x0 + (x1 - x0) * step / steps), round(y0 + (y1 - y0) * step / steps)
            cells[x // 2, y // 4] = cells.get((x // 2, y // 4), 0) | _BRAILLE_DOTS[x % 2][y % 4]
    for (x, y), bits in cells.items():
        canvas.write(left + x, 1 + y, chr(0x2800 + bits), style.ink("graph", style.panel))
    for x0, y0 in dots[-1:]:
        canvas.write(left + round(x0) // 2, 1 + round(y0) // 4, "●", style.ink("accent", style.panel))
    return canvas


def _ranking(style: CellStyle, ranking: Ranking, wide: int) -> Canvas:
    canvas = style.canvas(wide, BOARD_HEIGHT, style.panel)
    canvas.write(1, 0, ranking.title.upper(), style.ink("quiet", style.panel), wide - 2)
    names, results, details = (max((width(row[n]) for row in ranking.rows), default=0) for n in range(3))
    right = wide - 1 - (details + 2 if 7 + min(names, 8) + results + details < wide else 0)
    for number, (name, result, detail) in enumerate(ranking.rows):
        y, mine = number + 1, number == ranking.highlight
        ink, quiet = (
            style.ink("accent" if mine else "text", style.panel, mine),
            style.ink("quiet", style.panel),
        )
        canvas.write(0, y, f"{'►' if mine else ' '}{number + 1}", ink if mine else quiet)
        canvas.write(3, y, name, ink, right - results - 4)
        canvas.write(right, y, result, ink, align=1)
        canvas.write(right + 2, y, detail, quiet)
    return canvas


def _keys(style: CellStyle, keys: KeyList, wide: int) -> Canvas:
    key_room = max(width(hint.keys) for hint in keys.hints) + 3
    column = key_room + max(width(hint.label) for hint in keys.hints) + 2
    across = max(1, (wide - MARGIN) // column)
    canvas = style.canvas(wide, -(-len(keys.hints) // across))
    for number, hint in enumerate(keys.hints):
        x, y = MARGIN + number // canvas.height * ((wide - MARGIN) // across), number % canvas.height
        canvas.write(x + key_room - 3, y, hint.keys, style.ink(bold=True), align=1)
        canvas.write(x + key_room - 1, y, hint.label, style.ink("quiet"))
    return canvas


def _entry(style: CellStyle, entry: TextField, wide: int) -> Canvas:
    """The terminal's own cursor stands in it, and an input method shows its choices there."""
    canvas = style.canvas(wide, 2, style.panel)
    text, caret = entry.text, entry.caret
    while width(text[:caret]) > wide - 2 * MARGIN - 1:
        text, caret = text[1:], caret - 1  # A long link moves along with the caret.
    used = canvas.write(MARGIN, 0, text, style.ink("text", style.panel, bold=True), wide - MARGIN - 1)
    canvas.fill(MARGIN, 1, wide - 2 * MARGIN, 1, style.ink("accent", style.panel), "─")
    canvas.cursor = (MARGIN + min(used, width(text[:caret])), 0)
    return canvas
