"""Unfinished games in a store, saved at a cost that does not grow with the game.

The head, `save/<id>`, is rewritten at each save. All that no longer changes lies under `part/<folder>/`:
the setup, each earlier round, and each full page of inputs. Whoever continues or discards a game writes a
token to `owner/<id>`, and from then on the store drops what any other copy writes for that game.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Annotated, Any

from ..engine.errors import FangkuaiError
from ..engine.rules import Text
from ..engine.schema import Between, Count, decode, encode
from ..records import documents, inputs
from ..records.game import Game
from ..records.inputs import StoredSetup
from ..records.position import Position
from ..records.replay import continues, read_recording, write_recording
from ..records.session import Id, Progress, Session, fresh_id, twin_id
from .history import History, Record
from .store import Guard, Store, now

CLAIM_SECONDS = 1
OWNER_MS = 30 * 86_400_000
"""How long a game's owner is remembered after its save has gone."""


@dataclass(frozen=True)
class Tail:
    """One player's game, less its full pages."""

    position: Position
    pages: Count
    inputs: Any


@dataclass(frozen=True)
class Head:
    mode: Text
    title: Text
    saved_at: Count
    """Milliseconds since 1970."""
    folder: Id
    progress: Progress
    round: Count
    players: Annotated[tuple[Tail, ...], Between(1, 2)]

    @property
    def time(self) -> int:
        return self.progress.earlier_time + self.players[0].position.clock.now


def load_head(text: str) -> Head:
    return documents.loads("save", Head, text)


def parts(store: Store, head: Head) -> dict[str, str]:
    return dict(store.scan(f"part/{head.folder}/"))


def saved_games(store: Store) -> list[Head]:
    """The newest first."""
    settle(store)
    heads = filter(None, (store.read(key, load_head) for key, _ in store.scan("save/")))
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
    for game_id in [key.removeprefix("save/") for key, _ in store.scan("save/")]:
        if (record := history.get(game_id)) and (opened := open_save(store, game_id)):
            head, session = opened
            if ended_as(history, record, session):
                discard(store, game_id)
                dropped += 1
            else:
                twin = replace(head, progress=replace(head.progress, id=twin_id(game_id, head.saved_at)))
                moved = {f"save/{game_id}": None, f"save/{twin.progress.id}": documents.dumps("save", twin)}
                store.write(moved, _claim(store, game_id))
    return dropped


def ended_as(history: History, record: Record, session: Session) -> bool:
    """Whether a finished game is what became of an unfinished one. With no replay, only the time can tell."""
    with suppress(FangkuaiError):
        return continues(history.recording(record), session.recording())
    return record.time >= session.time


def forget_old_owners(store: Store) -> None:
    oldest = f"{now() - OWNER_MS:015}"
    old = [key for key, token in store.scan("owner/") if token < oldest]
    store.write({key: None for key in old if store.get(key.replace("owner/", "save/")) is None})


def _claim(store: Store, game_id: str) -> Guard:
    """Once this is on disk, the save can be read with no fear that its last owner changes it."""
    guard = Guard(f"owner/{game_id}", f"{now():015}-{fresh_id()}")
    store.write({guard.key: guard.value})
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
    earlier = [list(read_recording(part(f"{number}.replay"))[0]) for number in range(head.round)]
    return Session(games, head.progress, earlier)


class Autosave:
    """Keeps one session saved, for as long as no other copy of the game takes it over."""

    def __init__(self, store: Store, session: Session) -> None:
        self.store = store
        self.session = session
        self._key = f"save/{session.progress.id}"
        self._guard = Guard(f"owner/{session.progress.id}", "")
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
        guard = _claim(store, session.progress.id)
        store.write(dict.fromkeys(parts(store, old) if old else ()) | autosave._changes(saved_at), guard)

    @property
    def has_moved(self) -> bool:
        """Whether another copy has continued, finished or discarded the game."""
        return not self.store.allows(self._guard) or History(self.store).has(self.session.progress.id)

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
        History(self.store).add(record, self.session.recording(), self._removal(), self._guard)

    def _removal(self) -> dict[str, str | None]:
        return dict.fromkeys([self._key, *(f"part/{self._folder}/{name}" for name in self._written)])

    def _changes(self, saved_at: int) -> dict[str, str | None]:
        session, number = self.session, len(self.session.earlier)
        new: dict[str, str] = {}
        if self._round != number:
            setups = [StoredSetup.of(game.setup) for game in session.games]
            new[f"{number}.setup"] = documents.compact(encode(setups))
            for earlier in range(max(0, self._round), number):
                new[f"{earlier}.replay"] = write_recording([session.earlier[earlier]])
            self._round, self._pages = number, [0] * len(session.games)
        tails = []
        for player, game in enumerate(session.games):
            full = len(game.log.pages)
            for page in range(self._pages[player], full):
                new[f"{number}.{player}.{page}"] = documents.compact(inputs.write(game.log.page(page)))
            self._pages[player] = full
            tails.append(
                encode(Tail(Position.of(game), full, None)) | {"inputs": inputs.write(game.log.recent)}
            )
        self._written.update(new)
        rules = session.rules
        head = Head(rules.name, rules.title, saved_at, self._folder, session.progress, number, ())
        changes = {f"part/{self._folder}/{name}": documents.pack(text) for name, text in new.items()}
        return {**changes, self._key: documents.dumps("save", head, players=tails)}
