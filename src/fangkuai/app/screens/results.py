"""How a game went, and where it stands among the others."""

from dataclasses import replace

from ...errors import FangkuaiError
from ...match.figures import Figures
from ...match.recording import Recording
from ...storage.history import History, Record
from ...storage.session import Session
from .. import starting, texts, wording
from ..context import Context
from ..keyboard import Press
from ..navigation import Close, Next
from ..page_screen import SavingScreen
from ..screen import Open
from ..texts import _
from ..view import Block, Graph, Heading, Hint, Item, Leaderboard, Page, Paragraph, Ranking, Stat, Tiles, Tone
from .confirm import Confirm
from .name import NameEntry
from .review import review_of
from .viewer import Viewer

RECENT_GAMES = 30


def leaderboard(history: History, table: str, mine: Record | None = None) -> Leaderboard:
    best = history.best(table, 5)
    rows = tuple((wording.player(record), wording.result(record), wording.details(record)) for record in best)
    highlight = next((n for n, record in enumerate(best) if mine and record.id == mine.id), None)
    recent = [record for record in reversed(history.recent(table, RECENT_GAMES)) if record.ranked]
    return Leaderboard(_graph(recent), Ranking(_("Top five"), rows, highlight))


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


def _match_figures(figures: Figures, time: int) -> tuple[Stat, ...]:
    finesse = [Stat(_("Finesse"), texts.percent(figures.finesse))] if figures.judged else []
    return (
        Stat(_("Sent"), f"{figures.sent:,}"),
        Stat(_("Lines"), f"{figures.lines:,}"),
        Stat(_("Time"), texts.clock(time)),
        Stat(_("Pieces / s"), texts.rate(figures.pieces, time)),
        *finesse,
        Stat(_("Quads"), str(figures.fours)),
    )


class Results(SavingScreen):
    """Of the game just played, or without a `session`, of one from the records."""

    def __init__(self, context: Context, record: Record, session: Session | None = None) -> None:
        super().__init__(context)
        self.record = context.history.completed(record)
        self.session = session
        if session and record.ranked and context.history.rank(record)[0] == 1:
            context.outbox.play_sound("best")

    def build(self) -> Page:
        context, record, session = self.context, self.record, self.session
        buttons = [Item(_("Review"), self._review), Item(_("Replay"), self._watch)]
        if session:
            buttons.insert(0, Item(_("Play again"), lambda: starting.again(context, session), primary=True))
            if record.ranked:
                buttons.append(Item(_("Name"), lambda: Open(NameEntry(context, self._rename))))
        else:
            buttons.append(Item(_("Delete"), self._ask_to_delete))
        buttons.append(Item(_("Menu") if session else _("Back"), Close))
        unfinished = record.rank_by == "time" and not record.won
        title = _("Not finished") if unfinished else wording.result(record)
        if record.rank_by == "lines":
            title = wording.rows(record.result)
        body: list[Block] = [Tiles(self._figures())]
        if record.players:
            title, body = (
                wording.score([player.wins for player in record.players]),
                self._each_players_figures(),
            )
        if session and self.status != "saved":
            saving = self.status == "saving"
            body.insert(0, Paragraph(_("Saving..."), "quiet") if saving else Paragraph(_("Not saved"), "bad"))
        if reason := self._why_unranked():
            body.append(Paragraph(reason))
        if (others := leaderboard(context.history, record.table, record)).ranking.rows:
            body.append(others)
        return Page(
            title,
            tuple(body),
            tuple(buttons),
            kicker=wording.table(record, context.modes.get(record.mode)),
            badge=self._verdict(),
            style="report",
            has_back=False,
        )

    def hints(self) -> tuple[Hint, ...]:
        key = self.context.keys.key_for("retry")
        retry = (Hint(key, _("Retry")),) if self.session and key else ()
        return (*super().hints(), *retry)

    def press(self, key: Press) -> Next | None:
        if self.session and not key.repeat and self.shortcut(key, ("retry",)):
            return starting.again(self.context, self.session, beats=1)
        was_drop_key = self.session and key.code == "Space"
        return None if was_drop_key else super().press(key)

    def _each_players_figures(self) -> list[Block]:
        record, blocks = self.record, list[Block]()
        for name, player in zip(wording.players(record), record.players, strict=True):
            if figures := player.figures:
                blocks += [Heading(name), Tiles(_match_figures(figures, record.time))]
        return blocks

    def _figures(self) -> tuple[Stat, ...]:
        record, stats = self.record, self.record.stats
        is_race_won = record.rank_by == "time" and record.won
        figures = [
            (not is_race_won and record.rank_by != "lines", _("Lines"), f"{stats.lines:,}"),
            (is_race_won or record.rank_by == "lines", _("Pieces"), f"{stats.pieces:,}"),
            (not is_race_won, _("Time"), texts.clock(record.time)),
            (True, _("Pieces / s"), texts.rate(stats.pieces, record.time)),
            (True, _("Keys / piece"), f"{stats.keys / max(1, stats.pieces):.1f}"),
            (stats.judged, _("Finesse"), texts.percent(stats.finesse)),
            (not stats.judged and record.rank_by == "score", _("Level"), str(record.level)),
            (True, _("Quads"), str(stats.fours)),
        ]
        return tuple(Stat(label, value) for applies, label, value in figures if applies)

    def _verdict(self) -> tuple[str, Tone]:
        record = self.record
        if record.players and not record.ranked:
            return wording.outcome(record), "quiet"
        if not record.ranked:
            return _("Not ranked"), "quiet"
        place, total = self.context.history.rank(record)
        others = [other for other in self.context.history.best(record.table, 2) if other.id != record.id]
        gap = f"  {wording.difference(record, others[0])}" if others else ""
        if place == 1:
            return (_("New best") if self.session else _("Best")) + gap, "accent"
        return _("No. {place} of {total}", place=place, total=total) + gap, "quiet"

    def _why_unranked(self) -> str:
        record = self.record
        if record.ranked or record.players or (record.rank_by == "time" and not record.won):
            return ""
        if record.by_bot:
            return _("The bot played this game.")
        return _("Games with undo, hints, the cheat or a prepared start are kept, but not ranked.")

    def _rename(self, name: str) -> None:
        self.record = replace(self.record, name=name)
        self.context.history.rewrite(self.record)

    def _ask_to_delete(self) -> Next:
        context, record = self.context, self.record

        def delete() -> Next:
            context.history.delete(record)
            return Close(screens=2)

        detail = f"{wording.result(record)} · {texts.date(record.date)}"
        return Open(Confirm(context, _("Delete this game and its replay?"), detail, _("Delete"), delete))

    def _recording(self) -> Recording | None:
        try:
            return (
                self.session.match.recording()
                if self.session
                else self.context.history.recording(self.record)
            )
        except FangkuaiError as error:
            self.context.outbox.tell(
                _("Cannot open {name}: {reason}", name=_("Replay"), reason=error), urgent=True
            )
            return None

    def _watch(self) -> Next | None:
        recording = self._recording()
        return recording and Open(Viewer(self.context, recording, wording.name(self.record.name)))

    def _review(self) -> Next | None:
        recording = self._recording()
        return recording and Open(review_of(self.context, recording, wording.players(self.record)))
