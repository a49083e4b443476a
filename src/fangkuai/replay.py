"""A recorded game, which can be played again, checked and sought through."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Annotated, Any

from .engine.events import Event, Locked, Rewound
from .engine.kernel.tables import NEVER
from .engine.start import Setup
from .engine.timed import Entry
from .errors import FangkuaiError
from .formats import documents, inputs
from .formats.inputs import StoredSetup
from .formats.playback import Playback
from .game import Game
from .modes import Rules
from .schema import Between, decode, require

BOOKMARK_EVERY = 50
"""Pieces between the copies that a seek starts from."""


@dataclass(frozen=True)
class StoredReplay:
    setup: StoredSetup
    duration: Annotated[int, Between(0, NEVER - 2)]
    inputs: Any
    bot: int | None = None
    """The level of our bot, if that played it."""


class Replay:
    """The rules in full, the handling, the seed, the inputs by name, and a checksum at each lock."""

    def __init__(self, rules: Rules, setup: Setup, entries: Sequence[Entry], duration: int) -> None:
        self.rules = rules
        self.setup = setup
        self.entries = entries
        self.duration = duration
        """Microseconds."""
        self._bookmarks = [Playback(Game.begin(rules, setup), entries)]

    @classmethod
    def of(cls, game: Game) -> "Replay":
        require("game", game, Game, "a Game")
        return cls(game.rules, game.setup, list(game.log), game.time)

    def dumps(self) -> str:
        return documents.compact(self.as_data())

    def as_data(self) -> dict[str, Any]:
        stored = StoredReplay(StoredSetup.of(self.rules, self.setup), self.duration, None)
        return documents.wrap("replay", stored, inputs=inputs.write(self.entries))

    @classmethod
    def loads(cls, text: str) -> "Replay":
        return cls.from_data(documents.parse(text, "replay")[1])

    @classmethod
    def from_data(cls, data: object) -> "Replay":
        """From a document without its envelope."""
        stored = decode(StoredReplay, data)
        entries = inputs.read(stored.inputs)
        if entries and entries[-1][0] > stored.duration:
            raise FangkuaiError("inputs: they go on after the end of the replay")
        return cls(stored.setup.rules, stored.setup.setup, entries, stored.duration)

    @cached_property
    def locks(self) -> list[Entry]:
        return [entry for entry in self.entries if entry[1] == "lock"]

    @cached_property
    def lock_times(self) -> list[int]:
        return [time for time, _name, _checksum in self.locks]

    def game_at(self, time: int) -> Game:
        """A game of its own, as it stood after all that happened up to and at `time`."""
        require("time", time, Real, "a number of microseconds")
        return self.playback_at(time).game

    def playback_at(self, time: int) -> Playback[Game]:
        time = int(max(0, min(time, self.duration)))
        playback = self.playback_after(bisect_right(self.lock_times, time))
        playback.play(time)
        return playback

    def playback_after(self, locks: int) -> Playback[Game]:
        """The instant at which that many pieces have locked."""
        locks = max(0, min(locks, len(self.lock_times)))
        while len(self._bookmarks) <= locks // BOOKMARK_EVERY:
            bookmark = self._bookmarks[-1].copy()
            bookmark.play(self.duration, len(self._bookmarks) * BOOKMARK_EVERY)
            self._bookmarks.append(bookmark)
        playback = self._bookmarks[locks // BOOKMARK_EVERY].copy()
        playback.play(self.duration, locks)
        return playback

    def each_piece(self, first: int = 0) -> Iterator[tuple[Game, Locked]]:
        """For each piece from the `first`: the game as that piece came into play, and how it locked."""
        playback = self.playback_after(first)
        while playback.locks < len(self.lock_times):
            if not playback.game.state.live:
                playback.play(min(self.duration, playback.game.clock.spawn_at - 1), playback.locks + 1)
            before = playback.game.copy()
            if not (before.state.live or before.over):  # The log may have an input at that very instant.
                before.advance(before.clock.spawn_at - before.time)
            events = playback.play(self.duration, playback.locks + 1)
            if any(isinstance(event, Rewound) for event in events):
                before = playback.game.copy()
                before.undo()
            yield from ((before, event) for event in events if isinstance(event, Locked))

    def events(self) -> Iterator[list[Event]]:
        """All that happened, a lock at a time."""
        return self.playback_after(0).by_lock(self.duration)

    def verify(self) -> Game:
        """Play it all and return the final game. Raises `FangkuaiError` with the first piece that differs."""
        return self.game_at(self.duration)
