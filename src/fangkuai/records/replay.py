"""A recorded game, which can be played again, checked and sought through."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Annotated, Any

from ..engine import game as engine
from ..engine.errors import FangkuaiError
from ..engine.events import Locked, Rewound
from ..engine.schema import Between, decode, require
from ..engine.tables import NEVER
from ..engine.timed import Entry
from ..engine.well import Setup
from . import documents, inputs
from .game import Game
from .inputs import StoredSetup
from .playback import Playback

BOOKMARK_EVERY = 50
"""Pieces between the copies that a seek starts from."""


@dataclass(frozen=True)
class StoredReplay:
    setup: StoredSetup
    duration: Annotated[int, Between(0, NEVER - 2)]
    inputs: Any


@dataclass(frozen=True)
class StoredMatch:
    rounds: Annotated[tuple[tuple[Any, Any], ...], Between(1, 100_000)]


class Replay:
    """The rules in full, the handling, the seed, the inputs by name, and a checksum at each lock."""

    def __init__(self, setup: Setup, entries: Sequence[Entry], duration: int) -> None:
        self.setup = setup
        self.entries = entries
        self.duration = duration
        """Microseconds."""
        self._bookmarks = [Playback(Game.start(setup), entries)]

    @classmethod
    def of(cls, game: engine.Game) -> "Replay":
        require("game", game, engine.Game, "a Game")
        return cls(game.setup, list(game.log), game.time)

    def dumps(self) -> str:
        stored = StoredReplay(StoredSetup.of(self.setup), self.duration, None)
        return documents.dumps("replay", stored, inputs=inputs.write(self.entries))

    @classmethod
    def loads(cls, text: str) -> "Replay":
        return _from_data(documents.parse(text, "replay")[1])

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

    def turns(self, first: int = 0) -> Iterator[tuple[Game, Locked]]:
        """For each piece from the `first`: the game as that piece came into play, and how it locked."""
        playback = self.playback_after(first)
        while playback.locks < len(self.lock_times):
            if not playback.game.state.live:
                playback.play(min(self.duration, playback.game.clock.spawn_at), playback.locks + 1)
            before = playback.game.copy()
            events = playback.play(self.duration, playback.locks + 1)
            if any(isinstance(event, Rewound) for event in events):
                before = playback.game.copy()
                before.undo()
            yield from ((before, event) for event in events if isinstance(event, Locked))

    def verify(self) -> Game:
        """Play it all and return the final game. Raises `FangkuaiError` with the first piece that differs."""
        return self.game_at(self.duration)


Recording = Sequence[Sequence[Replay]]
"""The rounds of a match, each with a replay for each player. A single game is one round of one."""


def continues(later: Recording, earlier: Recording) -> bool:
    """Whether a recording has the same start as another, and every lock of it."""
    if len(later) < len(earlier) or len(later[0]) != len(earlier[0]):
        return False
    pairs = (pair for rounds in zip(later, earlier, strict=False) for pair in zip(*rounds, strict=True))
    return all(
        (long.setup.rules, long.setup.seed) == (short.setup.rules, short.setup.seed)
        and long.locks[: len(short.locks)] == short.locks
        for long, short in pairs
    )


def write_recording(recording: Recording) -> str:
    if len(recording[0]) == 1:
        return recording[0][0].dumps()
    rounds = [[documents.from_json(replay.dumps()) for replay in players] for players in recording]
    return documents.dumps("match", {}, rounds=rounds)


def read_recording(text: str) -> Recording:
    kind, data = documents.parse(text, "replay", "match")
    if kind == "replay":
        return [[_from_data(data)]]
    rounds = decode(StoredMatch, data).rounds
    return [[_from_data(documents.unwrap(game, "replay")[1]) for game in players] for players in rounds]


def _from_data(data: object) -> Replay:
    stored = decode(StoredReplay, data)
    entries = inputs.read(stored.inputs)
    if entries and entries[-1][0] > stored.duration:
        raise FangkuaiError("inputs: they go on after the end of the replay")
    return Replay(stored.setup.restore(), entries, stored.duration)
