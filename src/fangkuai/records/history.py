"""Finished games: their records and replays, their ranking, and lifetime totals.

Each game has keys of its own, so two copies of the program never overwrite each other. The `rank/` and
`recent/` keys sort as a screen wants them, so no screen reads more games than it shows.
"""

import time
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from typing import Annotated, Literal
from urllib.parse import quote, urlencode

from ..engine.errors import FangkuaiError
from ..engine.rules import Level, Rules, Text
from ..engine.schema import Between, Count
from . import documents
from .replay import Recording, read_recording, write_recording
from .session import Id, Session, fresh_id
from .stats import Stats
from .store import Changes, Store, set_aside

HIGHEST = 2**64
LAST_DATE = 32_503_680_000_000
"""The year 3000: some systems cannot show a later date."""


@dataclass(frozen=True)
class Record:
    id: Id
    name: Text
    date: Annotated[int, Between(0, LAST_DATE)]
    """Milliseconds since 1970."""
    mode: Text
    title: Text
    options: Annotated[dict[Text, Text], Between(0, 9)]
    rank_by: Literal["score", "time", "lines"]
    ranked: bool
    by_bot: bool
    won: bool
    score: Annotated[int, Between(0, HIGHEST - 1)]
    level: Level
    time: Count
    stats: Stats
    wins: tuple[Count, Count] | None = None
    """The score of a match."""
    between_people: bool = False
    borrowed: bool = False
    """Whether it began part of the way through another game, whose pieces it then includes."""

    @classmethod
    def of(cls, session: Session, name: str) -> "Record":
        rules, progress, game = session.rules, session.progress, session.games[0]
        between_people = len(session.games) == 2 and not (rules.opponent or progress.by_bot)
        finished = (session.won or rules.rank_by != "time") and not between_people
        return cls(
            id=progress.id,
            name=name,
            date=time.time_ns() // 1_000_000,
            mode=rules.name,
            title=rules.title,
            options=_options(rules, game.setup.level),
            rank_by=rules.rank_by,
            ranked=finished and not (progress.assisted or progress.by_bot),
            by_bot=progress.by_bot,
            won=session.won,
            score=session.score,
            level=game.level,
            time=session.time,
            stats=progress.stats,
            between_people=between_people,
            borrowed=progress.borrowed,
            wins=session.wins if len(session.games) == 2 else None,
        )

    @property
    def table(self) -> str:
        return table_name(self.mode, self.options)

    @property
    def result(self) -> int:
        """What it is ranked by."""
        return {"score": self.score, "time": self.time, "lines": self.stats.lines}[self.rank_by]

    @property
    def rank_order(self) -> str:
        """Sorts the best first, and of equals the earliest."""
        behind = self.result if self.rank_by == "time" else HIGHEST - self.result
        return f"{behind:020}/{self.date:015}/{self.id}"


@dataclass
class Totals:
    records: Count = 0
    """How many records these sums cover, the bot's too. If the store has more, they are made again."""
    games: Count = 0
    time: Count = 0
    pieces: Count = 0
    lines: Count = 0
    fours: Count = 0
    spins: Count = 0

    def add(self, record: Record) -> None:
        self.records += 1
        if not (record.by_bot or record.borrowed):
            self.games += 1
            self.time += record.time
            for name in {item.name for item in fields(self)} & {item.name for item in fields(Stats)}:
                setattr(self, name, getattr(self, name) + getattr(record.stats, name))


def _options(rules: Rules, level: int | None) -> dict[str, str]:
    return rules.chosen | ({} if level in (None, rules.level) else {"level": str(level)})


def table_name(mode: str, options: dict[str, str]) -> str:
    """Games are ranked against those of the same mode and options."""
    return f"{quote(mode, safe='')}?{urlencode(sorted(options.items()))}"


def entries(record: Record, packed_replay: str | None) -> dict[str, str | None]:
    """All that a store holds for one game."""
    found: dict[str, str | None] = {
        f"game/{record.id}": documents.dumps("record", record),
        f"replay/{record.id}": packed_replay,
        f"table/{record.table}": "",
        f"recent/{record.table}/{LAST_DATE - record.date:015}/{record.id}": "",
    }
    if record.ranked:
        found[f"rank/{record.table}/{record.rank_order}"] = ""
    return found


class History:
    def __init__(self, store: Store) -> None:
        self.store = store

    def add(self, record: Record, recording: Recording, together_with: Changes) -> Record:
        """Keep a game, and return its record as it was stored."""
        if self.store.get(f"game/{record.id}") is not None:  # It was also finished elsewhere, and imported.
            record = replace(record, id=fresh_id())
        totals = self.totals()
        totals.add(record)
        changes = entries(record, documents.pack(write_recording(recording)))
        self.store.write({**together_with, **changes, "totals": documents.dumps("totals", totals)})
        return record

    def get(self, game_id: str) -> Record | None:
        return next(iter(self._listed(f"game/{game_id}", 1)), None)

    def best_at(self, rules: Rules, level: int | None = None) -> Record | None:
        """The best game of a mode with its options as they are set."""
        return next(iter(self.best(table_name(rules.name, _options(rules, level)), 1)), None)

    def rewrite(self, record: Record) -> None:
        """Store a change that leaves the ranking alone, such as the name."""
        self.store.write({f"game/{record.id}": documents.dumps("record", record)})

    def tables(self, mode: str | None = None) -> list[str]:
        prefix = "table/" if mode is None else f"table/{table_name(mode, {})}"
        return [key.removeprefix("table/") for key, _ in self.store.scan(prefix)]

    def best(self, table: str, limit: int) -> list[Record]:
        return self._listed(f"rank/{table}/", limit)

    def recent(self, table: str, limit: int) -> list[Record]:
        """The newest first, ranked or not."""
        return self._listed(f"recent/{table}/", limit)

    def rank(self, record: Record) -> tuple[int, int]:
        """A ranked record's place from 1, and out of how many."""
        prefix = f"rank/{record.table}/"
        place = self.store.count(prefix, record.rank_order) + 1
        return place, max(place, self.store.count(prefix))

    def all(self) -> list[Record]:
        return self._listed("game/", None)

    def recording(self, record: Record) -> Recording:
        packed = self.store.get(f"replay/{record.id}")
        if packed is None:
            raise FangkuaiError("its replay is missing")
        return read_recording(documents.unpack(packed))

    def totals(self) -> Totals:
        totals = Totals()
        with suppress(FangkuaiError):  # They are only sums, and can be made again.
            totals = documents.loads("totals", Totals, self.store.get("totals") or "")
        if totals.records != self.store.count("game/"):
            totals = Totals()
            for record in self.all():
                totals.add(record)
            self.store.write({"totals": documents.dumps("totals", totals)})
        return totals

    def _listed(self, prefix: str, limit: int | None) -> list[Record]:
        records = []
        for key, _ in self.store.scan(prefix, limit):
            game_key = f"game/{key.rpartition('/')[2]}"
            if (text := self.store.get(game_key)) is None:
                self.store.write({key: None})  # Its game was set aside.
                continue
            try:
                records.append(documents.loads("record", Record, text))
            except FangkuaiError as error:
                set_aside(self.store, [game_key], error)
        return records
