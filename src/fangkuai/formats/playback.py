"""Playing a log of inputs again, with each lock checked against the one that was recorded."""

from collections.abc import Iterator, Sequence
from typing import Generic, TypeVar

from ..engine.engine import Engine
from ..engine.events import Event, Locked
from ..engine.timed import Entry
from ..errors import FangkuaiError
from . import inputs

G = TypeVar("G", bound=Engine)


class Playback(Generic[G]):
    """A game part of the way through its log."""

    def __init__(self, game: G, entries: Sequence[Entry], cursor: int = 0, locks: int = 0) -> None:
        self.game = game
        self.entries = entries
        self.cursor = cursor
        """How many entries have been played."""
        self.locks = locks
        """How many pieces have locked, with those that were undone."""

    def copy(self) -> "Playback[G]":
        return Playback(self.game.copy(), self.entries, self.cursor, self.locks)

    def play(self, until: int, most_locks: int | None = None) -> list[Event]:
        """Play on to a time, or until `most_locks` have locked. Raises at the first piece that differs."""
        game, entries = self.game, self.entries
        events: list[Event] = []
        while most_locks is None or self.locks < most_locks:
            time, name, value = entries[self.cursor] if self.cursor < len(entries) else (until + 1, "", None)
            due = game.clock.next_due()
            # One deadline at a time, so that a damaged time cannot run on past an unrecorded lock.
            if due <= min(time, until):
                caused = game.advance(due - game.time)
            elif time > until:
                game.advance(max(0, until - game.time))
                break
            elif name == "lock" or game.over or time < game.time:
                raise self._differs()
            else:
                game.advance(time - game.time)
                self.cursor += 1
                try:
                    caused = inputs.play(game, name, value)
                except FangkuaiError:
                    raise self._differs() from None
            for event in caused:
                if type(event) is Locked:
                    self._check(event)
            events += caused
        return events

    def by_lock(self, until: int) -> Iterator[list[Event]]:
        """Play on to a time, and yield the events up to each lock, and then the rest."""
        while True:
            locks = self.locks
            yield self.play(until, locks + 1)
            if self.locks == locks:
                return

    def _check(self, locked: Locked) -> None:
        if self.cursor == len(self.entries) or self.entries[self.cursor] != (
            locked.time,
            "lock",
            locked.checksum,
        ):
            raise self._differs()
        self.cursor += 1
        self.locks += 1

    def _differs(self) -> FangkuaiError:
        return FangkuaiError(f"piece {self.locks + 1} differs from the one that was recorded")
