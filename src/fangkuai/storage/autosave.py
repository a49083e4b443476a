"""Unfinished games in a store, saved at a cost that does not grow with the game.

The head, `save/<id>`, is rewritten at each save. All that no longer changes lies under `part/<folder>/`:
the setup, each earlier round, and each full page of inputs. Whoever continues or discards a game writes a
token to `owner/<id>`, and from then on the store drops what any other copy writes for that game.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Annotated, Any

from ..engine.position import Position
from ..errors import FangkuaiError
from ..formats import documents, inputs
from ..formats.inputs import StoredSetup
from ..game import Game
from ..match import Match
from ..match.figures import Figures
from ..match.participants import MOST_PLAYERS, Participant, Seat, participants_for
from ..match.recording import Participants, Place, PlayedRound, Recording
from ..match.round import Round
from ..schema import Between, Count, OneLine, decode, encode
from .history import History, Record
from .session import Facts, Id, Session, fresh_id, twin_id
from .store import Guard, Store, now

CLAIM_SECONDS = 1
OWNER_MS = 30 * 86_400_000
"""How long a game's owner is remembered after its save has gone."""


@dataclass(frozen=True)
class Tail:
    """One player's game in this round, less its full pages."""

    position: Position
    pages: Count
    inputs: Any
    figures: Figures | None = None


@dataclass(frozen=True)
class Head:
    """What is written again at each save."""

    mode: OneLine
    title: OneLine
    saved_at: Count
    """Milliseconds since 1970."""
    folder: Id
    facts: Facts
    round: Count
    wins: tuple[Count, ...]
    players: Annotated[tuple[Tail, ...], Between(1, MOST_PLAYERS)]
    participants: Participants | None = None
    places: tuple[Place | None, ...] = ()
    targets: tuple[Seat, ...] = ()
    """Version 1 had none of these three."""

    def __post_init__(self) -> None:
        counts = {len(each) for each in (self.participants, self.places, self.targets, self.players) if each}
        if len(counts) > 1 or self.facts.seat >= len(self.wins) or len(self.wins) not in counts:
            raise FangkuaiError("it has the wrong number of players")


def load_head(text: str) -> Head:
    return documents.loads("save", Head, text)


def parts(store: Store, head: Head) -> dict[str, str]:
    return dict(store.scan(f"part/{head.folder}/"))


def saved_games(store: Store) -> list[Head]:
    """The newest first. A finished one is only left out: a tab hears of a record before its save has gone."""
    history = History(store)
    heads = [head for head in _heads(store) if not _is_finished(history, head.facts.id)]
    if any(history.has(head.facts.id) for head in heads):
        settle(store)
        heads = _heads(store)
    return sorted(heads, key=lambda head: -head.saved_at)


def open_save(store: Store, game_id: str) -> tuple[Head, Session] | None:
    """None if it has gone, or will not open."""

    def load(text: str) -> tuple[Head, Session]:
        head = load_head(text)
        return head, assemble(head, parts(store, head))

    return store.read(f"save/{game_id}", load)


def discard(store: Store, game_id: str) -> None:
    """Even a copy that is playing it now loses it."""
    guard = _claim(store, game_id)
    if head := store.read(f"save/{game_id}", load_head):
        store.write(dict.fromkeys([f"save/{game_id}", *parts(store, head)]), guard)


def settle(store: Store) -> int:
    """Deal with each save of a game that has a record, as after an import. Returns how many were dropped.

    One that went another way than the finished game is kept, as a game of its own.
    """
    history, dropped = History(store), 0
    for head in _heads(store):
        game_id = head.facts.id
        records = [*filter(None, (history.get(known) for known in (game_id, head.facts.twin_of) if known))]
        if not (records and (opened := open_save(store, game_id))):
            continue
        if any(ended_as(history, record, opened[1]) for record in records):
            discard(store, game_id)
            dropped += 1
        elif records[0].id == game_id:
            twin = replace(head, facts=as_twin(head))
            moved = {f"save/{game_id}": None, f"save/{twin.facts.id}": documents.dumps("save", twin)}
            store.write(moved, _claim(store, game_id))
    return dropped


def as_twin(head: Head) -> Facts:
    return replace(head.facts, id=twin_id(head.facts.id, head.saved_at), twin_of=head.facts.id)


def ended_as(history: History, record: Record, session: Session) -> bool:
    """Whether a finished game is what became of an unfinished one. With no replay, only the time can tell."""
    with suppress(FangkuaiError):
        return history.recording(record).continues(session.match.recording())
    return record.id == session.facts.id and record.time >= session.match.time


def _is_finished(history: History, game_id: str) -> bool:
    record = history.get(game_id)
    opened = record and open_save(history.store, game_id)
    return bool(record and opened and ended_as(history, record, opened[1]))


def _heads(store: Store) -> list[Head]:
    return [*filter(None, (store.read(key, load_head) for key, _ in store.scan("save/")))]


def forget_old_owners(store: Store) -> None:
    oldest = f"{now() - OWNER_MS:015}"
    old = [key for key, token in store.scan("owner/") if token < oldest]
    store.write({key: None for key in old if store.get(key.replace("owner/", "save/")) is None})


def _claim(store: Store, game_id: str) -> Guard:
    """Once this is on disk, the save can be read with no fear that its last owner changes it."""
    guard = Guard(f"owner/{game_id}", f"{now():015}-{fresh_id()}")
    # A claim that lands late, as from a locked database, must not undo one that was made after it.
    store.write({guard.key: guard.value}, Guard(guard.key, store.get(guard.key) or ""))
    store.flush(CLAIM_SECONDS)
    return guard


def assemble(head: Head, stored: dict[str, str]) -> Session:
    def part(name: str) -> str:
        if (packed := stored.get(f"part/{head.folder}/{name}")) is None:
            raise FangkuaiError(f"its part {name} is missing")
        return documents.unpack(packed)

    setups = decode(tuple[StoredSetup, ...], documents.from_json(part(f"{head.round}.setup")))
    if len(setups) != len(head.players):
        raise FangkuaiError("it has the wrong number of players")
    games = []
    for player, (setup, tail) in enumerate(zip(setups, head.players, strict=True)):
        pages = (documents.from_json(part(f"{head.round}.{player}.{page}")) for page in range(tail.pages))
        entries = [entry for page in (*pages, tail.inputs) for entry in inputs.read(page)]
        games.append(Game.restore(setup, tail.position, entries))
    earlier = [Recording.loads(part(f"{number}.replay")).rounds[0].replayed() for number in range(head.round)]
    if any(len(played.games) != len(games) for played in earlier):
        raise FangkuaiError("it has the wrong number of players")
    current = Round(games, head.places, head.targets, [tail.figures for tail in head.players])
    participants = head.participants or participants_for(games[0].rules, Participant(), len(games))
    return Session(Match.resume(participants, [*earlier, current]), replace(head.facts))


class Autosave:
    """Keeps one session saved, for as long as no other copy of the game takes it over."""

    def __init__(self, store: Store, session: Session) -> None:
        self.store = store
        self.session = session
        self._key = f"save/{session.facts.id}"
        self._guard = Guard(f"owner/{session.facts.id}", "")
        self._folder = fresh_id()
        self._written: set[str] = set()
        """The names of the parts."""
        self._round = -1
        self._pages: list[int] = []

    @classmethod
    def resume(cls, store: Store, game_id: str) -> "Autosave | None":
        """Take over a saved game. None if it has gone, or will not open."""
        guard = _claim(store, game_id)
        if (opened := open_save(store, game_id)) is None:
            return None
        head, session = opened
        autosave = cls(store, session)
        autosave._guard, autosave._folder = guard, head.folder
        autosave._written = {key.rpartition("/")[2] for key in parts(store, head)}
        autosave._round, autosave._pages = head.round, [tail.pages for tail in head.players]
        return autosave

    @classmethod
    def take_in(cls, store: Store, session: Session, saved_at: int) -> None:
        """Store a game from elsewhere, in place of any save under its id."""
        autosave = cls(store, session)
        old = store.read(autosave._key, load_head)
        guard = _claim(store, session.facts.id)
        store.write(dict.fromkeys(parts(store, old) if old else ()) | autosave._changes(saved_at), guard)

    @property
    def has_moved(self) -> bool:
        """Whether another copy has continued, finished or discarded the game."""
        return not self.store.allows(self._guard) or History(self.store).has(self.session.facts.id)

    def save(self) -> None:
        self.store.write(self._changes(now()), self._guard)

    def save_whole(self) -> None:
        """As `save`, but also write again any part that the store has lost."""
        if self.store.count(f"part/{self._folder}/") < len(self._written):
            self._round = -1
        self.save()

    def discard(self) -> None:
        self.store.write(self._removal(), self._guard)

    def finish(self, record: Record) -> None:
        """Put the game's record and replay in the place of its save."""
        History(self.store).add(record, self.session.match.recording(), self._removal(), self._guard)

    def _removal(self) -> dict[str, str | None]:
        return dict.fromkeys([self._key, *(f"part/{self._folder}/{name}" for name in self._written)])

    def _changes(self, saved_at: int) -> dict[str, str | None]:
        match, new = self.session.match, dict[str, str]()
        current, number = match.round, len(match.rounds) - 1
        if self._round != number:
            setups = [StoredSetup.of(game.rules, game.setup) for game in current.games]
            new[f"{number}.setup"] = documents.compact(encode(setups))
            for earlier in range(max(0, self._round), number):
                played = PlayedRound.of(match.rounds[earlier])
                new[f"{earlier}.replay"] = Recording(match.participants, [played]).dumps()
            self._round, self._pages = number, [0] * len(current.games)
        tails = []
        for player, (game, tally) in enumerate(zip(current.games, current.tallies, strict=True)):
            full = len(game.log.pages)
            for page in range(self._pages[player], full):
                new[f"{number}.{player}.{page}"] = documents.compact(inputs.write(game.log.page(page)))
            self._pages[player] = full
            tails.append(Tail(game.position, full, None, tally.figures))
        self._written.update(new)
        rules, seating = match.rules, (match.participants, tuple(current.places), tuple(current.targets))
        head = Head(
            rules.name,
            rules.title,
            saved_at,
            self._folder,
            self.session.facts,
            number,
            match.wins,
            tuple(tails),
            *seating,
        )
        data = documents.wrap("save", head)
        for tail, game in zip(data["players"], current.games, strict=True):
            tail["inputs"] = inputs.write(game.log.recent)  # They are plain already, and `encode` is slow.
        changes = {f"part/{self._folder}/{name}": documents.pack(text) for name, text in new.items()}
        return {**changes, self._key: documents.compact(data)}
