"""The figures of a finished game, each with its change against the games before it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..match.figures import Figures
from ..modes import Rules
from ..storage.history import Record
from . import texts
from .texts import _, later, plural
from .view import Stat, Tiles, Tone


class Played(NamedTuple):
    figures: Figures
    time: int
    level: int = 0

    @classmethod
    def of(cls, record: Record) -> "Played":
        return cls(record.stats, record.time, record.level)


class Measure(NamedTuple):
    label: str
    of: Callable[[Played], float | None]
    """None where a game does not have it."""
    show: Callable[[float], str] = "{:,.0f}".format
    better: int = 1
    """1 where more is better, -1 where less is, and 0 where neither is."""


def ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


PACE = Measure(later("Pieces / s"), lambda p: ratio(p.figures.pieces * 1e6, p.time), "{:.2f}".format)
ATTACK = Measure(later("Attack / min"), lambda p: ratio(p.figures.attack * 60e6, p.time), "{:.1f}".format)
KEYS = Measure(later("Keys / piece"), lambda p: ratio(p.figures.keys, p.figures.pieces), "{:.1f}".format, -1)
FINESSE = Measure(later("Finesse"), lambda p: p.figures.finesse, texts.percent)
QUAD_RATE = Measure(later("Quad rate"), lambda p: p.figures.quad_rate, texts.percent)
QUADS = Measure(later("Quads"), lambda p: p.figures.fours)
LINES = Measure(later("Lines"), lambda p: p.figures.lines)
SENT = Measure(later("Sent"), lambda p: p.figures.sent)
PIECES = Measure(later("Pieces"), lambda p: p.figures.pieces, better=0)
LEVEL = Measure(later("Level"), lambda p: p.level)
TIME = Measure(later("Time"), lambda p: p.time, lambda time: texts.clock(round(time)), 0)
OF_A_MATCH = (SENT, ATTACK, PACE, LINES, FINESSE, QUADS)


def of_a_game(record: Record, mode: Rules | None) -> list[Measure]:
    """Only those that its mode has, and that its result does not already say."""
    is_race_won = record.rank_by == "time" and record.won
    measures = [
        (not is_race_won and record.rank_by != "lines", LINES),
        (is_race_won or record.rank_by == "lines", PIECES),
        (not is_race_won, TIME),
        (True, PACE),
        (True, KEYS),
        (True, FINESSE),
        (not record.stats.judged and shows_level(record, mode), LEVEL),
        (True, QUAD_RATE if mode and mode.show_quads else QUADS),
    ]
    return [measure for applies, measure in measures if applies]


def shows_level(record: Record, mode: Rules | None) -> bool:
    return mode.shows_level if mode else record.level != 1


def tiles(measures: Sequence[Measure], played: Played, earlier: Sequence[Record] = ()) -> Tiles:
    stats = []
    for measure in measures:
        if (value := measure.of(played)) is not None:
            before = [old for record in earlier if (old := measure.of(Played.of(record))) is not None]
            change = _change(measure, value - sum(before) / len(before)) if before else None
            stats.append(Stat(_(measure.label), measure.show(value), change=change))
    note = plural(
        "▲▼ against your last game", "▲▼ against the mean of your last {count} games", count=len(earlier)
    )
    return Tiles(tuple(stats), note if any(stat.change for stat in stats) else "")


def _change(measure: Measure, change: float) -> tuple[str, Tone] | None:
    if (shown := measure.show(abs(change))) == measure.show(0):
        return None
    tone: Tone = "quiet" if not measure.better else "good" if change * measure.better > 0 else "bad"
    return f"{'▲' if change > 0 else '▼'} {shown}", tone
