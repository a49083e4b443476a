"""Finished games: their records and replays, their ranking, and lifetime totals.

Each game has keys of its own, so two copies of the program never overwrite each other. The `rank/` and
`recent/` keys sort as a screen wants them, so no screen reads more games than it shows. Those keys and the
totals can always be made again from the records.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Annotated, Literal
from urllib.parse import quote, urlencode

from ..engine.physics import Level
from ..errors import FangkuaiError
from ..formats import documents
from ..match.figures import Figures
from ..match.match import Match, Standing
from ..match.participants import MOST_PLAYERS, Seat
from ..match.recording import Recording
from ..modes import Rules, files
from ..modes.identity import changed_keys, fingerprint, namesake
from ..schema import Between, Count, OneLine, Pattern
from .session import Facts, Id, Session
from .store import AFTER_ALL, Changes, Guard, Store, now

TOTALS_KEY = "totals"
ROOM = "/room"
"""In place of a mode's name for a match in a room, so that all of them stand in one list."""
DELETED = "deleted/"
"""The games that the player removed, which a backup need not be spared for."""
INDEXES = ("recent/", "rank/")
Choice = Annotated[str, Pattern(r"[^\ud800-\udfff]*", "text")]
"""Of any length, since the first release named a table of rules by all that was in it."""
LOOK_BACK = 300
HIGHEST = 2**64
LAST_DATE = 32_503_680_000_000
"""The year 3000: some systems cannot show a later date."""


@dataclass(frozen=True)
class Record:
    """A finished game or match."""

    id: Id
    name: OneLine
    date: Annotated[int, Between(0, LAST_DATE)]
    """Milliseconds since 1970."""
    mode: OneLine
    title: OneLine
    options: Annotated[dict[OneLine, Choice], Between(0, 9)]
    rank_by: Literal["score", "time", "lines"]
    ranked: bool
    by_bot: bool
    won: bool
    score: Annotated[int, Between(0, HIGHEST - 1)]
    level: Level
    time: Count
    stats: Figures
    """Like all the above, they are the player's own."""
    players: Annotated[tuple[Standing, ...], Between(0, MOST_PLAYERS)] = ()
    """Of a match. One from version 1 has no figures until `History.completed` has counted them."""
    seat: Seat = 0
    winner: Seat | None = None
    rules: OneLine = ""
    """Their fingerprint, unless they are a built-in mode's. An edited file is another game."""
    fixed_seed: bool = False
    from_replay: bool = False
    """Whether it began part of the way through another game, whose pieces it then includes."""
    watched: bool = False
    """Whether the player had no seat in it."""
    is_race: bool = False
    """Whether it is a match with no attacks."""

    def __post_init__(self) -> None:
        if max(self.seat, self.winner or 0) >= max(1, len(self.players)):
            raise FangkuaiError("players: its seat or its winner is not among them")

    @classmethod
    def of(cls, session: Session, name: str) -> "Record":
        match, facts = session
        rules, standings, won = match.rules, match.standings(), match.winner == facts.seat
        options, mark = _identity(rules, session.game.setup.level)
        has_usual_bots = all(who.bot in (None, rules.opponent or None) for who in match.participants)
        is_fair = len(session.people) == 1 and has_usual_bots and not (facts.assisted or facts.fixed_seed)
        mine, is_match = standings[facts.seat], len(standings) > 1
        return cls(
            id=facts.id,
            name=name,
            date=now(),
            mode=rules.name,
            title=rules.title,
            options=options,
            rules=mark,
            fixed_seed=facts.fixed_seed,
            rank_by=rules.rank_by,
            ranked=(won or rules.rank_by != "time") and is_fair,
            by_bot=not session.people,
            won=won,
            score=mine.score,
            level=session.game.level,
            time=match.time,
            stats=mine.figures or Figures(),
            players=tuple(standings) if is_match else (),
            seat=facts.seat,
            winner=match.winner if is_match else None,
            from_replay=facts.from_replay,
            is_race=is_match and not rules.rounds,
        )

    @classmethod
    def in_a_room(cls, match: Match, seat: int | None, game_id: str, options: dict[str, str]) -> "Record":
        record = cls.of(Session(match, Facts(game_id, seat=seat or 0)), match.participants[seat or 0].name)
        record = replace(record, mode=ROOM, options=options, rules="", ranked=False, by_bot=False)
        return replace(record, watched=True, won=False, stats=Figures()) if seat is None else record

    @property
    def in_room(self) -> bool:
        return self.mode == ROOM

    @property
    def lacks_fingerprint(self) -> bool:
        return not self.rules and self.mode not in (*files.names(), ROOM)

    @property
    def is_complete(self) -> bool:
        return all(player.figures for player in self.players)

    @property
    def table(self) -> str:
        return table_name(self.mode, {} if self.in_room else self.options, self.rules)

    @property
    def result(self) -> int:
        """What it is ranked by."""
        return {"score": self.score, "time": self.time, "lines": self.stats.lines}[self.rank_by]

    @property
    def index_keys(self) -> list[str]:
        table = self.table
        recent = f"recent/{table}/{LAST_DATE - self.date:015}/{self.id}"
        return [recent, f"rank/{table}/{self.rank_order}"] if self.ranked else [recent]

    @property
    def rank_order(self) -> str:
        """Sorts the best first, and of equals the earliest."""
        behind = self.result if self.rank_by == "time" else HIGHEST - self.result
        return f"{behind:020}/{self.date:015}/{self.id}"


@dataclass
class Totals:
    """Over all the player's games."""

    records: Count
    index_keys: Count
    """What these sums cover, the bot's games too. If the store has other counts, all is made again."""
    games: Count = 0
    time: Count = 0
    pieces: Count = 0
    lines: Count = 0
    fours: Count = 0
    spins: Count = 0

    def add(self, record: Record, times: int = 1) -> None:
        self.records += times
        self.index_keys += times * (1 + record.ranked)
        if not (record.by_bot or record.from_replay or record.watched):
            self.games += times
            self.time += times * record.time
            self.pieces += times * record.stats.pieces
            self.lines += times * record.stats.lines
            self.fours += times * record.stats.fours
            self.spins += times * record.stats.spins


def _extent(record: Record) -> tuple[bool, int]:
    """How much of a match a record has."""
    return any(player.place for player in record.players), sum(player.time for player in record.players)


def _identity(rules: Rules, level: int) -> tuple[dict[str, str], str]:
    """The options and the fingerprint that a game is filed under."""
    mode = namesake(rules)
    mode = mode if mode and not changed_keys(rules, mode) else None
    options = (mode or rules).chosen | ({} if level == rules.level else {"level": str(level)})
    return options, "" if mode else fingerprint(rules, level)


def _fingerprinted(record: Record, packed: str | None) -> Record:
    """One of version 1 gets its fingerprint from the rules in its replay."""
    if packed and record.lacks_fingerprint:
        with suppress(FangkuaiError):
            first = Recording.loads(documents.unpack(packed)).rounds[0].replays[0]
            return replace(record, rules=fingerprint(first.rules, first.setup.level))
    return record


def table_name(mode: str, options: dict[str, str], rules: str = "") -> str:
    """Games are ranked against those of the same mode and options, or of the same fingerprint."""
    return f"{quote(mode, safe='')}?{urlencode({'rules': rules} if rules else sorted(options.items()))}"


def load_record(text: str) -> Record:
    return documents.loads("record", Record, text)


class History:
    def __init__(self, store: Store) -> None:
        self.store = store

    def add(self, record: Record, recording: Recording, together_with: Changes, guard: Guard | None) -> None:
        packed = documents.pack(recording.dumps())
        self.store.write({**together_with, **self.additions([(record, packed)])}, guard)

    def put(self, record: Record, recording: Recording) -> None:
        """Add a game, or replace what was kept of it. A late tab that knows less changes nothing."""
        old = self.get(record.id)
        if old is None or _extent(old) <= _extent(record):
            self.store.write(self.additions([(record, documents.pack(recording.dumps()))], old))

    def additions(
        self, games: Iterable[tuple[Record, str | None]], replaced: Record | None = None
    ) -> Changes:
        """The changes that store new games, each with its packed replay if it has one."""
        totals = self._stored_totals() or Totals(0, 0)
        changes: dict[str, str | None] = dict.fromkeys(replaced.index_keys if replaced else ())
        if replaced:
            totals.add(replaced, -1)
        for record, packed in games:
            record = _fingerprinted(record, packed)
            totals.add(record)
            changes[f"game/{record.id}"] = documents.dumps("record", record)
            changes |= dict.fromkeys(record.index_keys, "")
            if packed:
                changes[f"replay/{record.id}"] = packed
        return changes | {TOTALS_KEY: documents.dumps("totals", totals)}

    def delete(self, record: Record) -> None:
        totals = self._stored_totals() or Totals(0, 0)
        totals.add(record, -1)
        gone = dict.fromkeys([f"game/{record.id}", f"replay/{record.id}", *record.index_keys])
        self.store.write({**gone, DELETED + record.id: "", TOTALS_KEY: documents.dumps("totals", totals)})

    def rewrite(self, record: Record) -> None:
        """Store a change that leaves the ranking alone, such as the name."""
        if self.has(record.id):
            self.store.write({f"game/{record.id}": documents.dumps("record", record)})

    def has(self, game_id: str) -> bool:
        return self.store.get(f"game/{game_id}") is not None

    def get(self, game_id: str) -> Record | None:
        return self.store.read(f"game/{game_id}", load_record)

    def completed(self, record: Record) -> Record:
        """A match of version 1 gets its winner and each player's figures from its replay, once."""
        if record.is_complete:
            return record
        with suppress(FangkuaiError):
            rounds = [played.replayed() for played in self.recording(record).rounds]
            if len(rounds[0].games) == len(record.players):
                match = Match.resume([player.who for player in record.players], rounds)
                record = replace(record, players=tuple(match.standings()), winner=match.winner)
                self.rewrite(record)
        return record

    def all(self) -> Iterator[Record]:
        return filter(None, (self.store.read(key, load_record) for key, _ in self.store.walk("game/")))

    def recording(self, record: Record) -> Recording:
        packed = self.store.get(f"replay/{record.id}")
        if packed is None:
            raise FangkuaiError("its replay is missing")
        return Recording.loads(documents.unpack(packed))

    def tables(self, mode: str | None = None) -> list[str]:
        prefix, tables = "recent/" if mode is None else f"recent/{table_name(mode, {})}", list[str]()
        while found := self.store.scan(prefix, 1, f"recent/{tables[-1]}/{AFTER_ALL}" if tables else ""):
            tables.append(found[0][0].split("/")[1])
        return tables

    def best(self, table: str, limit: int, skip: int = 0) -> list[Record]:
        return self._listed(f"rank/{table}/", limit, skip)

    def best_at(self, rules: Rules, level: int | None = None) -> Record | None:
        """The best game of a mode with its options as they are set."""
        table = table_name(rules.name, *_identity(rules, rules.level if level is None else level))
        return next((record for record in self.best(table, 1) if record.result), None)

    def recent(self, table: str, limit: int, skip: int = 0) -> list[Record]:
        """The newest first, ranked or not."""
        return self._listed(f"recent/{table}/", limit, skip)

    def before(self, table: str, record: Record | None = None) -> Iterator[Record]:
        """The games that came before one, or else the latest, newest first. It looks only so far back."""
        found = self.store.scan(f"recent/{table}/", LOOK_BACK, record.index_keys[0] if record else "")
        return (record for entry in found for record in self._records([entry]))

    def spread(self, table: str, latest: int, most: int) -> list[Record]:
        """Of so many of the latest ranked games, at most `most` at even steps. The newest first."""
        nearby = (
            list(islice((record for record in self.before(table) if record.ranked), latest))
            if latest <= most
            else []
        )
        if len(nearby) == latest:
            return nearby
        by_date = sorted(
            self.store.scan(f"rank/{table}/"), key=lambda entry: entry[0].split("/")[3], reverse=True
        )
        return self._records(by_date[: latest : max(1, -(-latest // most))])

    def count(self, table: str, ranked: bool = False) -> int:
        return self.store.count(f"rank/{table}/" if ranked else f"recent/{table}/")

    def rank(self, record: Record) -> tuple[int, int]:
        """A ranked record's place from 1, and out of how many."""
        place = self.store.count(f"rank/{record.table}/", record.rank_order) + 1
        return place, max(place, self.count(record.table, ranked=True))

    def mend(self, thorough: bool = True) -> Totals:
        """Make the indexes and the totals again, if those are missing or, when `thorough`, do not add up."""
        store, totals = self.store, self._stored_totals()
        if totals is None:
            return self._rebuild() if store.scan("game/", 1) or self.tables() else Totals(0, 0)
        counts = thorough and (store.count("game/"), sum(map(store.count, INDEXES)))
        return self._rebuild() if thorough and counts != (totals.records, totals.index_keys) else totals

    def _rebuild(self) -> Totals:
        store, totals, failure = self.store, Totals(0, 0), self.store.read_failure
        for stored in self.all():
            if (record := _fingerprinted(stored, self._replay_if_needed(stored))) is not stored:
                self.rewrite(record)
            totals.add(record)
            store.write({key: "" for key in record.index_keys if store.get(key) is None})
        if sum(map(store.count, INDEXES)) != totals.index_keys:
            for key, _ in (found for prefix in INDEXES for found in store.walk(prefix)):
                if self._is_stray(key) and store.read_failure is failure:
                    store.write({key: None})
        if store.read_failure is not failure and store.read_failure and store.read_failure.kind == "damaged":
            return self._rebuild()  # The file was replaced on the way.
        # Sums that leave out a newer version's games are not kept.
        is_whole = totals.records == store.count("game/")
        store.write({TOTALS_KEY: documents.dumps("totals", totals) if is_whole else None})
        return totals

    def _replay_if_needed(self, record: Record) -> str | None:
        return self.store.get(f"replay/{record.id}") if record.lacks_fingerprint else None

    def _is_stray(self, index_key: str) -> bool:
        game_id = index_key.rpartition("/")[2]
        record = self.get(game_id)
        return index_key not in record.index_keys if record else not self.has(game_id)

    def _stored_totals(self) -> Totals | None:
        with suppress(FangkuaiError):
            return documents.loads("totals", Totals, self.store.get(TOTALS_KEY) or "")
        return None

    def _listed(self, prefix: str, limit: int, skip: int) -> list[Record]:
        return self._records(self.store.scan(prefix, skip + limit)[skip:])

    def _records(self, index: list[tuple[str, str]]) -> list[Record]:
        return [record for key, _ in index if (record := self.get(key.rpartition("/")[2]))]
