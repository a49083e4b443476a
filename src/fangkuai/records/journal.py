"""Unfinished games in a store, saved at a cost that does not grow with the game.

The head, `save/<id>`, is rewritten at each save. All that no longer changes lies under `part/<folder>/`:
the setup, each earlier round, and each full page of inputs.
"""

import time
from dataclasses import dataclass
from typing import Annotated, Any

from ..engine.errors import FangkuaiError
from ..engine.rules import Text
from ..engine.schema import Between, Count, decode, encode
from . import documents, inputs
from .game import Game
from .inputs import StoredSetup
from .position import Position
from .replay import read_recording, write_recording
from .session import Id, Progress, Session, fresh_id
from .store import Store, set_aside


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
    round: Annotated[int, Between(0, 200)]
    players: Annotated[tuple[Tail, ...], Between(1, 2)]

    @property
    def time(self) -> int:
        return self.progress.earlier_time + self.players[0].position.clock.now


def head_key(head: Head) -> str:
    return f"save/{head.progress.id}"


def parts(store: Store, head: Head) -> dict[str, str]:
    return dict(store.scan(f"part/{head.folder}/"))


def saved_games(store: Store) -> list[Head]:
    """The newest first."""
    heads = []
    for key, text in store.scan("save/"):
        try:
            heads.append(documents.loads("save", Head, text))
        except FangkuaiError as error:
            set_aside(store, [key], error)
    return sorted(heads, key=lambda head: -head.saved_at)


def discard(store: Store, head: Head) -> None:
    store.write(dict.fromkeys([head_key(head), *parts(store, head)]))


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


class Journal:
    """Keeps one session saved."""

    def __init__(self, store: Store, session: Session) -> None:
        self.store = store
        self.session = session
        self._move_house()

    @classmethod
    def resume(cls, store: Store, head: Head) -> "Journal | None":
        """Take over a saved game. One that will not open is set aside."""
        # Another copy of the game may have played on, or finished it, since the menu read this head.
        latest = next((other for other in saved_games(store) if head_key(other) == head_key(head)), None)
        if latest is None:
            return None
        stored = parts(store, latest)
        try:
            journal = cls(store, assemble(latest, stored))
        except FangkuaiError as error:
            set_aside(store, [head_key(latest), *stored], error)
            return None
        store.write(dict.fromkeys(stored) | journal._changes())
        return journal

    def save(self) -> None:
        self._part_ways()
        self.store.write(self._changes())

    def removal(self) -> dict[str, str | None]:
        """The changes that delete the save, to be written together with whatever replaces it."""
        self._part_ways()
        return dict.fromkeys([f"save/{self.session.progress.id}", *self._written])

    def _move_house(self) -> None:
        self._folder = fresh_id()
        self._written: list[str] = []
        self._round = -1
        self._pages = [0, 0]

    def _part_ways(self) -> None:
        """If another copy of the game has taken this save, go on as a game of our own, so both are kept."""
        if self._written and self.store.get(self._written[0]) is None:
            self.session.progress.id = fresh_id()
            self._move_house()

    def _changes(self) -> dict[str, str | None]:
        session, number = self.session, len(self.session.earlier)
        new: dict[str, str] = {}
        if self._round != number:
            new[f"{number}.setup"] = documents.compact(
                encode([StoredSetup.of(g.setup) for g in session.games])
            )
            for earlier in range(max(0, self._round), number):
                new[f"{earlier}.replay"] = write_recording([session.earlier[earlier]])
            self._round, self._pages = number, [0, 0]
        tails = []
        for player, game in enumerate(session.games):
            full = len(game.log.pages)
            for page in range(self._pages[player], full):
                new[f"{number}.{player}.{page}"] = documents.compact(inputs.write(game.log.page(page)))
            self._pages[player] = full
            tails.append(
                encode(Tail(Position.of(game), full, None)) | {"inputs": inputs.write(game.log.recent)}
            )
        changes = {f"part/{self._folder}/{name}": documents.pack(text) for name, text in new.items()}
        self._written += changes
        rules, now = session.rules, time.time_ns() // 1_000_000
        head = Head(rules.name, rules.title, now, self._folder, session.progress, number, ())
        return {**changes, head_key(head): documents.dumps("save", head, players=tails)}
