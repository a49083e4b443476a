"""How a game went, and where it stands among the others."""

from dataclasses import replace
from functools import partial
from itertools import islice

from ...errors import FangkuaiError
from ...match.recording import Recording
from ...storage.history import Record
from ...storage.session import Session
from .. import charts, measures, standings, starting, texts, wording
from ..context import Context
from ..keyboard import Press
from ..measures import Played
from ..navigation import Close, Next
from ..page_screen import SavingScreen
from ..screen import Open
from ..texts import _, plural
from ..view import Block, Heading, Hint, Item, Leaderboard, Page, Paragraph, Tone
from .confirm import Confirm
from .name import NameEntry
from .review import review_of
from .viewer import Viewer

RECENT_GAMES = 30


def _compares(record: Record) -> bool:
    is_whole_match = record.winner is not None and not record.by_bot and record.is_complete
    return record.stats.keys > 0 and (record.ranked or is_whole_match)


class Results(SavingScreen):
    """Of the game just played, or without a `session`, of one from the records."""

    def __init__(self, context: Context, record: Record, session: Session | None = None) -> None:
        super().__init__(context)
        self.record = context.history.completed(record)
        self.session = session
        self._mode = context.modes.get(record.mode)
        self._graph = 0
        # Only those that were played, to their end and with no help, compare.
        self._earlier = list(
            islice(filter(_compares, context.history.before(record.table, record)), RECENT_GAMES)
        )
        if session and self._is_best:
            context.outbox.play_sound("best")
        self.focus = len(self.page.items) - len(self.page.buttons)

    @property
    def is_fresh(self) -> bool:
        return self.session is not None

    @property
    def _is_best(self) -> bool:
        return (
            self.record.ranked and self.record.result > 0 and self.context.history.rank(self.record)[0] == 1
        )

    def build(self) -> Page:
        record = self.record
        unfinished = record.rank_by == "time" and not record.won
        title = _("Not finished") if unfinished else wording.result(record)
        if record.rank_by == "lines":
            title = wording.rows(record.result)
        kicker, body = wording.table(record, self._mode), self._figures()
        if record.in_room:
            title, kicker = wording.outcome(record), wording.mode(record.title, record.options, None)
        elif record.players:
            title = wording.score([player.wins for player in record.players])
            kicker += f" · {texts.clock(record.time)}"
        if self.is_fresh and self.status != "saved":
            saving = self.status == "saving"
            body.insert(0, Paragraph(_("Saving..."), "quiet") if saving else Paragraph(_("Not saved"), "bad"))
        if reason := self._why_unranked():
            body.append(Paragraph(reason))
        if not record.players and ((board := self._leaderboard()).graph or board.ranking.rows):
            body.append(board)
        return Page(
            title,
            tuple(body),
            tuple(self.buttons()),
            kicker=kicker,
            badge=standings.own_place(record) if record.in_room else self._verdict(),
            style="report",
            has_back=False,
        )

    def buttons(self) -> list[Item]:
        context, record, session = self.context, self.record, self.session
        buttons = [Item(_("Review"), self._review), Item(_("Replay"), self._watch)]
        if session:
            buttons.insert(0, Item(_("Play again"), lambda: starting.again(context, session), primary=True))
            if record.ranked:
                buttons.append(Item(_("Name"), lambda: Open(NameEntry(context, self._rename))))
        else:
            buttons.append(Item(_("Delete"), self._ask_to_delete))
        buttons.append(Item(_("Menu") if session else _("Back"), Close))
        return buttons

    def hints(self) -> tuple[Hint, ...]:
        key = self.context.keys.key_for("retry")
        retry = (Hint(key, _("Retry")),) if self.session and key else ()
        return (*super().hints(), *retry)

    def press(self, key: Press) -> Next | None:
        if self.session and not key.repeat and self.shortcut(key, ("retry",)):
            return starting.again(self.context, self.session, beats=1)
        was_drop_key = self.session and key.code == "Space"
        return None if was_drop_key else super().press(key)

    def _figures(self) -> list[Block]:
        record, blocks = self.record, list[Block]()
        earlier = self._earlier if _compares(record) or record.fixed_seed else []
        if record.in_room:
            return [*standings.rows(record)]
        if not record.players:
            return [measures.tiles(measures.of_a_game(record, self._mode), Played.of(record), earlier)]
        for seat, (name, player) in enumerate(zip(wording.players(record), record.players, strict=True)):
            if figures := player.figures:
                own = earlier if seat == record.seat else []
                blocks += [
                    Heading(name),
                    measures.tiles(measures.OF_A_MATCH, Played(figures, record.time), own),
                ]
        return blocks

    def _leaderboard(self) -> Leaderboard:
        record, history = self.record, self.context.history
        recent = [other for other in [record, *self._earlier][:RECENT_GAMES] if other.ranked]
        title = plural("Last game", "Last {count} games", count=len(recent))
        graphs = (charts.of_one_game(record, self._rival), charts.of_many_games(title, recent))
        ranking = charts.top_five(history, record.table, partial(wording.details, mode=self._mode), record)
        return charts.leaderboard(graphs, self._graph, partial(setattr, self, "_graph"), ranking)

    @property
    def _rival(self) -> Record | None:
        """The best of the other games."""
        return next(
            (
                other
                for other in self.context.history.best(self.record.table, 2)
                if other.id != self.record.id
            ),
            None,
        )

    def _verdict(self) -> tuple[str, Tone]:
        record, rival = self.record, self._rival
        if not record.ranked:
            return wording.outcome(record) if record.players else _("Not ranked"), "quiet"
        gap = wording.difference(record, rival) if rival and rival.result != record.result else ""
        if self._is_best and self.session:
            return _("New best, by {gap}", gap=gap) if gap else _("New best"), "accent"
        if self._is_best:
            return _("Best, by {gap}", gap=gap) if gap else _("Best"), "accent"
        place, total = self.context.history.rank(record)
        words = _("No. {place} of {total}, {gap} behind the best") if gap else _("No. {place} of {total}")
        return words.format(place=place, total=total, gap=gap), "quiet"

    def _why_unranked(self) -> str:
        record = self.record
        if record.ranked or (record.rank_by == "time" and not record.won):
            return ""
        if record.fixed_seed:
            return _("Games with a chosen seed are kept, but not ranked.")
        if record.players:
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

    @property
    def _seat(self) -> int | None:
        """Whom the replay and the review open on, in a room."""
        return self.record.seat if self.record.in_room and not self.record.watched else None

    def _watch(self) -> Next | None:
        recording = self._recording()
        return recording and Open(
            Viewer(self.context, recording, wording.own_name(self.record), seat=self._seat)
        )

    def _review(self) -> Next | None:
        recording = self._recording()
        return recording and Open(
            review_of(self.context, recording, wording.players(self.record), seat=self._seat)
        )
