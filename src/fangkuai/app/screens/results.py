"""How a game went, and where it stands among the others."""

from dataclasses import replace
from typing import TYPE_CHECKING

from ...engine.errors import FangkuaiError
from ...records.replay import Recording
from ...records.session import Session
from ...storage.history import History, Record
from .. import texts, wording
from ..screen import Press, SavingScreen
from ..texts import _
from ..view import Block, Graph, Hint, Item, Page, Paragraph, Ranking, Standings, Stat, Tiles, Tone
from . import play
from .confirm import Confirm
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
    low = min(values) // grain * grain if len(values) > 1 else 0
    half = ((max(values) - low) // (2 * grain) + 1) * grain
    ticks = (texts.clock(tick) if is_time else f"{tick:,}" for tick in (low, low + half, low + 2 * half))
    return Graph(title, tuple((value - low) / (2 * half) for value in values), tuple(ticks))


class Results(SavingScreen):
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
            buttons.insert(
                0, Item(_("Play again"), lambda: play.start_again(app, session, beats=3), primary=True)
            )
            if record.ranked:
                buttons.append(Item(_("Name"), lambda: app.push(NameEntry(app, self._rename))))
        else:
            buttons.append(Item(_("Delete"), self._ask_to_delete))
        buttons.append(Item(_("Menu") if session else _("Back"), app.pop))
        unfinished = record.rank_by == "time" and not record.won
        title = _("Not finished") if unfinished else wording.result(record)
        if record.rank_by == "lines":
            title = _("{count} rows", count=title)
        if record.wins:
            title = "{} : {}".format(*record.wins)
        body: list[Block] = [Tiles(self._figures())]
        if session and self.status != "saved":
            saving = self.status == "saving"
            body.insert(0, Paragraph(_("Saving..."), "quiet") if saving else Paragraph(_("Not saved"), "bad"))
        if reason := self._why_unranked():
            body.append(Paragraph(reason))
        if (others := standings(app.history, record.table, record)).ranking.rows:
            body.append(others)
        return Page(
            title,
            tuple(body),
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
        elif key.code != "Space" or not self.session:  # It was the drop key a moment ago.
            super().press(key)

    def _figures(self) -> tuple[Stat, ...]:
        record, stats = self.record, self.record.stats
        is_race_won = record.rank_by == "time" and record.won and not record.wins
        figures = [
            (record.wins, _("Sent"), f"{stats.attack:,}"),
            (not is_race_won and record.rank_by != "lines", _("Lines"), f"{stats.lines:,}"),
            (is_race_won or record.rank_by == "lines", _("Pieces"), f"{stats.pieces:,}"),
            (not is_race_won, _("Time"), texts.clock(record.time)),
            (True, _("Pieces / s"), texts.rate(stats.pieces, record.time)),
            (not record.wins, _("Keys / piece"), f"{stats.keys / max(1, stats.pieces):.1f}"),
            (stats.judged, _("Finesse"), texts.percent(stats.finesse)),
            (not stats.judged and record.rank_by == "score", _("Level"), str(record.level)),
            (True, _("Quads"), str(stats.fours)),
        ]
        return tuple(Stat(label, value) for applies, label, value in figures if applies)

    def _verdict(self) -> tuple[str, Tone]:
        record = self.record
        if record.wins and not record.ranked and max(record.wins) > min(record.wins):
            return _("Winner: {name}", name=self._winner()), "quiet"
        if not record.ranked:
            return _("Not ranked"), "quiet"
        place, total = self.app.history.rank(record)
        others = [other for other in self.app.history.best(record.table, 2) if other.id != record.id]
        gap = f"  {wording.difference(record, others[0])}" if others else ""
        if place == 1:
            return (_("New best") if self.session else _("Best")) + gap, "accent"
        return _("No. {place} of {total}", place=place, total=total) + gap, "quiet"

    def _winner(self) -> str:
        record = self.record
        if record.between_people:
            return _("Player 1") if record.won else _("Player 2")
        return wording.player(record) if record.won else _("Bot")

    def _why_unranked(self) -> str:
        record = self.record
        if record.ranked or record.wins or (record.rank_by == "time" and not record.won):
            return ""
        if record.by_bot:
            return _("The bot played this game.")
        return _("Games with undo, hints, the cheat or a prepared start are kept, but not ranked.")

    def _rename(self, name: str) -> None:
        self.record = replace(self.record, name=name)
        self.app.history.rewrite(self.record)

    def _ask_to_delete(self) -> None:
        app, record = self.app, self.record

        def delete() -> None:
            app.history.delete(record)
            app.show(*app.stack[:-2])

        detail = f"{wording.result(record)} · {texts.date(record.date)}"
        app.push(Confirm(app, _("Delete this game and its replay?"), detail, _("Delete"), delete))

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
