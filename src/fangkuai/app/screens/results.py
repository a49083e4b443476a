"""How a game went, and where it stands among the others."""

from dataclasses import replace
from typing import TYPE_CHECKING

from ...engine.errors import FangkuaiError
from ...records.history import History, Record
from ...records.replay import Recording
from ...records.session import Session
from .. import texts, wording
from ..screen import PageScreen, Press
from ..texts import _
from ..view import Graph, Hint, Item, Page, Ranking, Standings, Stat, Tiles, Tone
from . import play
from .name import NameEntry
from .review import Review
from .viewer import Viewer

if TYPE_CHECKING:
    from ..app import App

RECENT_GAMES = 30


def standings(history: History, table: str, mine: Record | None = None) -> Standings:
    best = history.best(table, 5)
    rows = tuple((wording.player(record), wording.result(record), wording.details(record)) for record in best)
    highlight = next((n for n, record in enumerate(best) if mine and record.id == mine.id), None)
    recent = [record for record in reversed(history.recent(table, RECENT_GAMES)) if record.ranked]
    return Standings(_graph(recent), Ranking(_("Top five"), rows, highlight))


def _graph(records: list[Record]) -> Graph:
    title = _("Recent games")
    if not records:
        return Graph(title, (), ())
    values, is_time = [record.result for record in records], records[0].rank_by == "time"
    # Ticks fall on round numbers: whole seconds, or a power of ten near the spread.
    grain = 1_000_000 if is_time else 10 ** max(0, len(str(max(values) - min(values) or max(values))) - 2)
    low = min(values) // grain * grain
    half = ((max(values) - low) // (2 * grain) + 1) * grain
    ticks = (texts.clock(tick) if is_time else f"{tick:,}" for tick in (low, low + half, low + 2 * half))
    return Graph(title, tuple((value - low) / (2 * half) for value in values), tuple(ticks))


class Results(PageScreen):
    """Of the game just played, or without a `session`, of one from the records."""

    def __init__(self, app: "App", record: Record, session: Session | None = None) -> None:
        super().__init__(app)
        self.record = record
        self.session = session
        if session and record.ranked and app.history.rank(record)[0] == 1:
            app.play("best")

    def build(self) -> Page:
        app, record, session = self.app, self.record, self.session
        buttons = [Item(_("Review"), self._review), Item(_("Replay"), self._watch)]
        if session:
            buttons.insert(0, Item(_("Play again"), lambda: play.start_again(app, session), primary=True))
            if record.ranked:
                buttons.append(Item(_("Name"), lambda: app.push(NameEntry(app, self._rename))))
        buttons.append(Item(_("Menu") if session else _("Back"), app.pop))
        unfinished = record.rank_by == "time" and not record.won
        title = _("Not finished") if unfinished else wording.result(record)
        if record.rank_by == "lines":
            title = _("{count} rows", count=title)
        if record.wins:
            title = "{} : {}".format(*record.wins)
        return Page(
            title,
            (Tiles(self._figures()), standings(app.history, record.table, record)),
            tuple(buttons),
            kicker=wording.table(record, app.modes.get(record.mode)),
            badge=self._verdict(),
            style="report",
            has_back=False,
        )

    def hints(self) -> tuple[Hint, ...]:
        key = self.app.key_for("retry")
        retry = (Hint(key, _("Retry")),) if self.session and key else ()
        return (*super().hints(), *retry)

    def press(self, key: Press) -> None:
        if self.session and not key.repeat and self.shortcut(key, ("retry",)):
            play.start_again(self.app, self.session)
        elif key.code != "Space":  # It was the drop key a moment ago, and may still be going.
            super().press(key)

    def _figures(self) -> tuple[Stat, ...]:
        record, stats = self.record, self.record.stats
        figures = [
            Stat(_("Lines"), f"{stats.lines:,}")
            if record.rank_by == "score"
            else Stat(_("Pieces"), f"{stats.pieces:,}"),
            Stat(_("Pieces / s"), texts.rate(stats.pieces, record.time)),
            Stat(_("Keys / piece"), f"{stats.keys / max(1, stats.pieces):.1f}"),
            Stat(_("Finesse"), texts.percent(stats.finesse))
            if stats.judged
            else Stat(_("Level"), str(record.level)),
            Stat(_("Quads"), str(stats.fours)),
        ]
        if record.rank_by != "time" or not record.won:
            figures.insert(1, Stat(_("Time"), texts.clock(record.time)))
        return tuple(figures)

    def _verdict(self) -> tuple[str, Tone]:
        record = self.record
        if not record.ranked:
            return _("Not ranked"), "quiet"
        place, total = self.app.history.rank(record)
        others = [other for other in self.app.history.best(record.table, 2) if other.id != record.id]
        gap = f"  {wording.difference(record, others[0])}" if others else ""
        if place == 1:
            return (_("New best") if self.session else _("Best")) + gap, "accent"
        return _("No. {place} of {total}", place=place, total=total) + gap, "quiet"

    def _rename(self, name: str) -> None:
        self.record = replace(self.record, name=name)
        self.app.history.rewrite(self.record)

    def _recording(self) -> Recording | None:
        try:
            return self.session.recording() if self.session else self.app.history.recording(self.record)
        except FangkuaiError as error:
            self.app.tell(_("Cannot open {name}: {reason}", name=_("Replay"), reason=error), urgent=True)
            return None

    def _watch(self) -> None:
        if recording := self._recording():
            self.app.push(Viewer(self.app, recording))

    def _review(self) -> None:
        if recording := self._recording():
            self.app.push(Review(self.app, recording[-1]))
