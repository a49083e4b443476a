"""How one game went, and how many did. There is no chart of fewer than two values."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

from ..match.figures import PIECE
from ..storage.history import History, Record
from . import measures, texts, wording
from .measures import Measure, Played
from .texts import _
from .view import Bar, Graph, Item, Leaderboard, Ranking

SPLITS = 4
FEWEST_PIECES = 3
"""In a span, on average, for its pace to say anything."""


def of_one_game(record: Record, best: Record | None) -> Graph | None:
    """A race's splits, against those of the `best` other game, or else the score or the pace over time."""
    title, figures = _("This game"), record.stats
    if record.won and len(figures.splits) >= SPLITS:
        rival = best.stats.splits if best and len(best.stats.splits) == len(figures.splits) else ()
        return Graph(title, _("against your best") if rival else "", bars=_splits(figures.splits, rival))
    course, span = [0, *figures.samples], figures.sample_time
    if len(course) < 3:
        return None
    if record.rank_by == "score":
        times = [*range(0, len(course) * span, span), record.time]
        return _line(title, _("score over time"), [*course, record.score], measures.LINES.show, times)
    spans = math.ceil(FEWEST_PIECES * PIECE * len(figures.samples) / max(1, course[-1]))
    paces = [(b - a) * 1e6 / (span * spans * PIECE) for a, b in pairwise(course[::spans])]
    return _line(title, _("pieces a second over time"), paces, measures.PACE.show)


def of_many_games(
    title: str, records: Sequence[Record], measure: Measure | None = None, note: str = ""
) -> Graph | None:
    """Of their results, unless another measure is given. The records come newest first."""
    if measure:
        values = (measure.of(Played.of(record)) for record in reversed(records))
        return _line(title, note, [value for value in values if value is not None], measure.show)
    results = [record.result for record in reversed(records)]
    if records and records[0].rank_by == "time":
        return _line(
            title, note, [time / 1e6 for time in results], lambda seconds: texts.clock(round(seconds * 1e6))
        )
    return _line(title, note, results, measures.LINES.show)


def leaderboard(
    graphs: Sequence[Graph | None], shown: int, show: Callable[[int], None], ranking: Ranking
) -> Leaderboard:
    """One of some graphs, with tabs for the others, beside a ranking."""
    present = [graph for graph in graphs if graph]
    if len(present) < 2:
        return Leaderboard(next(iter(present), None), ranking)
    graph, titles = present[shown % len(present)], tuple(graph.title for graph in present)
    tabs = Item(graph.title, adjust=lambda step: show((shown + step) % len(present)), tabs=titles)
    return Leaderboard(graph, ranking, tabs)


def top_five(
    history: History, table: str, details: Callable[[Record], str], mine: Record | None = None
) -> Ranking:
    best = history.best(table, 5)
    rows = tuple((wording.player(record), wording.result(record), details(record)) for record in best)
    return Ranking(
        _("Top five"), rows, next((n for n, r in enumerate(best) if mine and r.id == mine.id), None)
    )


def _splits(splits: Sequence[int], rival: Sequence[int]) -> tuple[Bar, ...]:
    ends = [round(len(splits) * part / SPLITS) for part in range(SPLITS + 1)]

    def spans(times: Sequence[int]) -> list[int]:
        return [b - a for a, b in pairwise([0, *(times[end - 1] for end in ends[1:])])]

    own = spans(splits)
    gaps = (
        [mine - theirs for mine, theirs in zip(own, spans(rival), strict=True)] if rival else [None] * SPLITS
    )
    return tuple(
        Bar(
            f"{first + 1}–{last}",
            _("{seconds} s", seconds=texts.tenths(span)),
            span / max(1, *own),
            None if gap is None else (texts.tenths(gap, signed=True), "bad" if gap > 0 else "good"),
        )
        for (first, last), span, gap in zip(pairwise(ends), own, gaps, strict=True)
    )


def _line(
    title: str, note: str, values: Sequence[float], show: Callable[[float], str], places: Sequence[int] = ()
) -> Graph | None:
    """At even steps, unless `places` are given. Its three ticks are round numbers that read apart."""
    if len(values) < 2:
        return None
    grain = 10.0 ** math.floor(math.log10(max(max(values) - min(values), max(values) / 10) / 2 or 1))
    while len({show(grain * step) for step in range(3)}) < 3:
        grain *= 10
    low = math.floor(min(values) / grain) * grain
    half = max(1, math.ceil(round((max(values) - low) / (2 * grain), 6))) * grain
    if show is texts.percent:
        low = min(low, 1 - 2 * half)  # No tick is over 100%.
    across = places or range(len(values))
    points = tuple(
        (x / across[-1], (value - low) / (2 * half)) for x, value in zip(across, values, strict=True)
    )
    return Graph(title, note, points, tuple(show(low + step * half) for step in range(3)))
