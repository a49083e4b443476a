"""The best and the latest games of each mode and choice of options, and lifetime totals."""

from functools import partial
from typing import TYPE_CHECKING

from ...records.history import Record, table_name
from .. import texts, wording
from ..screen import PageScreen
from ..texts import _
from ..view import Block, Heading, Item, Page, Paragraph, Stat, Tiles
from .results import Results, standings

if TYPE_CHECKING:
    from ..app import App

GAMES_LISTED = 20


class Records(PageScreen):
    def __init__(self, app: "App") -> None:
        super().__init__(app)
        places = {table_name(name, {}): place for place, name in enumerate(app.modes)}
        self._tables = sorted(
            app.history.tables(), key=lambda t: places.get(t[: t.find("?") + 1], len(places))
        )
        last = app.history.tables(app.settings.last_mode)
        self._shown = self._tables.index(last[0]) if last and last[0] in self._tables else 0

    def build(self) -> Page:
        history = self.app.history
        if not self._tables:
            empty = Paragraph(_("Finish a game, and it will be here with its replay."))
            return Page(_("Records"), (empty,), (Item(_("Back"), self.app.pop),))
        table, totals = self._tables[self._shown], history.totals()
        recent, best = history.recent(table, GAMES_LISTED), history.best(table, 1)
        name = wording.table(recent[0], self.app.modes.get(recent[0].mode)) if recent else table
        lifetime = (
            Stat(_("Games"), f"{totals.games:,}"),
            Stat(_("Time"), texts.clock(totals.time)),
            Stat(_("Pieces"), f"{totals.pieces:,}"),
            Stat(_("Lines"), f"{totals.lines:,}"),
            Stat(_("Quads"), f"{totals.fours:,}"),
            Stat(_("T-spins"), f"{totals.spins:,}"),
        )
        body: list[Block] = [
            Item(name, value=f"{self._shown + 1} / {len(self._tables)}", adjust=self._step),
            standings(history, table),
            Heading(_("All modes together")),
            Tiles(lifetime),
            Heading(_("Games")),
            *(
                self._game(record, record in best)
                for record in [*(r for r in best if r not in recent), *recent]
            ),
        ]
        return Page(_("Records"), tuple(body), style="report")

    def _game(self, record: Record, is_best: bool) -> Item:
        note = _("Best") if is_best else "" if record.ranked else _("Not ranked")
        value = " · ".join(filter(None, (note, wording.player(record), texts.date(record.date))))
        show = partial(self._open, record)
        return Item(wording.result(record), show, value, tone="accent" if is_best else "quiet")

    def _open(self, record: Record) -> None:
        self.app.push(Results(self.app, record))

    def _step(self, step: int) -> None:
        self._shown = (self._shown + step) % len(self._tables)
