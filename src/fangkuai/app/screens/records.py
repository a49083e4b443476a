"""The best and the latest games of each mode and choice of options, and lifetime totals."""

from functools import partial
from operator import attrgetter

from ...storage.history import Record, table_name
from .. import charts, measures, texts, wording
from ..context import Context
from ..navigation import Close, Next
from ..page_screen import PageScreen
from ..screen import Open
from ..texts import _
from ..view import Block, Heading, Item, Page, Paragraph, Stat, Tiles
from .results import Results

GAMES_LISTED = 20
SPANS = (30, 100, 300, 1_000, 3_000, 10_000)
MOST_POINTS = 100


class Records(PageScreen):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        latest = (record for table in context.history.tables() for record in context.history.recent(table, 1))
        self._table = last.table if (last := max(latest, key=attrgetter("date"), default=None)) else ""
        self._best_first = False
        self._page_number = self._graph = self._span = 0
        self._records: list[Record] = []
        self._tried: set[str] = set()

    @property
    def busy(self) -> bool:
        return self._incomplete is not None

    def think(self) -> None:
        """A match of version 1 is played through once, to learn who won it."""
        assert self._incomplete
        record = self._incomplete
        self._tried.add(record.id)
        self.context.history.completed(record)
        self.refresh()

    @property
    def _incomplete(self) -> Record | None:
        return next((r for r in self._records if not (r.is_complete or r.won or r.id in self._tried)), None)

    def build(self) -> Page:
        history = self.context.history
        totals, tables = history.mend(), self._tables()
        if not tables:
            empty = Paragraph(_("Finish a game, and it will be here with its replay."))
            return Page(_("Records"), (empty,), (Item(_("Back"), Close),))
        table = self._table = self._table if self._table in tables else tables[0]
        latest = history.recent(table, 1)
        name = wording.table(latest[0], self.context.modes.get(latest[0].mode)) if latest else table
        lifetime = (
            Stat(_("Games"), f"{totals.games:,}"),
            Stat(_("Time"), texts.clock(totals.time)),
            Stat(_("Pieces"), f"{totals.pieces:,}"),
            Stat(_("Lines"), f"{totals.lines:,}"),
            Stat(_("Quads"), f"{totals.fours:,}"),
            Stat(_("T-spins"), f"{totals.spins:,}"),
        )
        body: list[Block] = [
            Item(name, value=f"{tables.index(table) + 1} / {len(tables)}", adjust=self._step_table),
            *self._charts(latest[0] if latest else None),
            Heading(_("All modes together")),
            Tiles(lifetime),
            Heading(_("Games")),
            *self._list(),
        ]
        return Page(_("Records"), tuple(body), style="report")

    def _charts(self, latest: Record | None) -> list[Block]:
        """Of so many of the latest ranked games, or of all."""
        history, table = self.context.history, self._table
        count = history.count(table, ranked=True)
        if latest is None or not count:
            return []
        spans = [*(span for span in SPANS if span < count), count]
        span = spans[self._span % len(spans)]
        records = history.spread(table, span, MOST_POINTS)
        note = _("a sample of {count}", count=len(records)) if span > MOST_POINTS else ""
        result = {"score": _("Score"), "time": _("Time"), "lines": _("Lines")}[latest.rank_by]
        graphs = [charts.of_many_games(result, records, None, note)]
        graphs += [
            charts.of_many_games(_(m.label), records, m, note)
            for m in (measures.PACE, measures.KEYS, measures.FINESSE)
        ]
        ranking = charts.top_five(
            history, table, partial(wording.details, mode=self.context.modes.get(latest.mode))
        )
        board = charts.leaderboard(graphs, self._graph, partial(setattr, self, "_graph"), ranking)
        words = _("All {count:,}", count=span) if span == count else _("Last {count:,}", count=span)
        choice = Item(_("Games in the chart"), value=words, adjust=self._step_span)
        return [board, choice] if len(spans) > 1 else [board]

    def _step_span(self, step: int) -> None:
        self._span += step

    def _tables(self) -> list[str]:
        """Those of the built-in modes come first, in the order of the menu."""
        catalog = self.context.modes
        modes = [*catalog.listed("main"), *catalog.listed("classics")]
        places = {table_name(mode.name, {}): place for place, mode in enumerate(modes)}
        return sorted(
            self.context.history.tables(), key=lambda t: places.get(t[: t.find("?") + 1], len(places))
        )

    def _list(self) -> list[Item]:
        history, table = self.context.history, self._table
        best = history.best(table, 1)
        best_first = self._best_first and bool(best)
        last_page = max(0, history.count(table, ranked=best_first) - 1) // GAMES_LISTED
        page = self._page_number = min(self._page_number, last_page)
        order = _("Best first") if best_first else _("Newest first")
        items = [Item(_("Order"), value=order, adjust=self._flip_order)] if best else []
        if last_page:
            items.append(
                Item(
                    _("Page"),
                    value=f"{page + 1:,} / {last_page + 1:,}",
                    adjust=lambda step: self._turn_to((page + step) % (last_page + 1)),
                    fraction=page / last_page,
                    slide=lambda fraction: self._turn_to(round(fraction * last_page)),
                )
            )
        skip = page * GAMES_LISTED
        self._records = (history.best if best_first else history.recent)(table, GAMES_LISTED, skip)
        for place, record in enumerate(self._records, skip + 1):
            items.append(
                self._game(record, record in best and record.result > 0, place if best_first else None)
            )
        return items

    def _game(self, record: Record, is_best: bool, place: int | None) -> Item:
        note, result = (
            _("Best") if is_best else "" if record.ranked else _("Not ranked"),
            wording.result(record),
        )
        words = [note, wording.player(record)]
        if record.rank_by == "time" and not record.won:
            result, words = wording.rows(record.stats.lines), [_("Not finished"), wording.player(record)]
        if record.in_room:
            result, words = wording.mode(record.title, record.options, None), [wording.outcome(record)]
        elif record.players:
            result = (
                wording.score([player.wins for player in record.players]) + f" · {result}" * record.ranked
            )
            words = [note * is_best, wording.outcome(record)]
        value = " · ".join(filter(None, (*words, texts.date(record.date))))
        label = f"{place}.  {result}" if place else result
        return Item(label, partial(self._open, record), value, tone="accent" if is_best else "quiet")

    def _open(self, record: Record) -> Next:
        return Open(Results(self.context, record))

    def _step_table(self, step: int) -> None:
        tables = self._tables()
        if self._table in tables:
            self._table, self._page_number = tables[(tables.index(self._table) + step) % len(tables)], 0

    def _flip_order(self, _step: int) -> None:
        self._best_first, self._page_number = not self._best_first, 0

    def _turn_to(self, page: int) -> None:
        self._page_number = page
