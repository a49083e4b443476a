"""A recording that is being watched: played, sought and stepped through, across its rounds."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import accumulate

from ..engine.kernel.tables import NEVER
from ..errors import FangkuaiError
from ..formats.playback import Playback
from ..game import Game
from ..replay import BOOKMARK_EVERY, Replay
from .figures import Figures, figures_by_lock
from .recording import PlayedRound, Recording, attack_of
from .round import Attacked, Report

PLACING_TIME = 400_000
"""For which each piece shows, in a round that `place` played in no time."""


def _is_timeless(played: PlayedRound) -> bool:
    return played.duration == 0


def _length(played: PlayedRound) -> int:
    return played.duration or PLACING_TIME * max(len(replay.locks) for replay in played.replays)


def _playbacks_at(played: PlayedRound, time: int) -> list[Playback[Game]]:
    if _is_timeless(played) and time < _length(played):
        return [replay.playback_after(time // PLACING_TIME) for replay in played.replays]
    return [replay.playback_at(time) for replay in played.replays]


class Rerun:
    """Its methods raise `FangkuaiError` on coming to a piece that differs from the one recorded."""

    round: int
    lead: int
    """Whose pieces are counted and stepped through: those of `seat`, or of the first of the last two left."""
    _time: int
    _length: int
    _replays: Sequence[Replay]
    _playbacks: list[Playback[Game]]

    def __init__(self, recording: Recording, seat: int | None = None) -> None:
        self.recording, self.seat = recording, seat
        *self._starts, self.duration = 0, *accumulate(map(_length, recording.rounds))
        self._figures: dict[Replay, list[Figures]] = {}
        self.rewind()

    @property
    def position(self) -> int:
        return self._starts[self.round] + self._time

    @property
    def games(self) -> list[Game]:
        """They are new ones after any jump."""
        return [playback.game for playback in self._playbacks]

    @property
    def pieces(self) -> int:
        """The lead's, in this round."""
        return len(self._replays[self.lead].lock_times)

    @property
    def locks(self) -> int:
        return self._playbacks[self.lead].locks

    @property
    def wins(self) -> tuple[int, ...]:
        return self.recording.wins(self.round + self._is_round_over)

    @property
    def figures(self) -> list[Figures | None]:
        """Each player's where the panels need them, as far as `prepare` has come."""
        known = [self._figures.get(replay, []) for replay in self._replays]
        return [f[p.locks] if p.locks < len(f) else None for f, p in zip(known, self._playbacks, strict=True)]

    @property
    def is_at_end(self) -> bool:
        return self._is_round_over and self.round + 1 == len(self._starts)

    def prepare(self) -> Iterator[None]:
        """Count the figures, and lay bookmarks so that any seek is quick."""
        for replay in (replay for played in self.recording.rounds for replay in played.replays):
            with suppress(FangkuaiError):  # The watcher hears of it on getting there.
                for figures in (
                    figures_by_lock(replay) if replay.rules.rounds or replay.rules.show_quads else ()
                ):
                    self._figures.setdefault(replay, []).append(figures)
                    yield
                for locks in range(0, len(replay.lock_times) + 1, BOOKMARK_EVERY):
                    replay.playback_after(locks)
                    yield

    def play(self, microseconds: int, most_locks: int) -> list[Report]:
        if self._is_round_over and not self.is_at_end:
            self._begin(self.round + 1)
            return []
        self._time = min(self._length, self._time + microseconds)
        is_paced = _is_timeless(self.recording.rounds[self.round]) and self._time < self._length
        due, reports = self._time // PLACING_TIME if is_paced else NEVER, []
        for seat, (replay, playback) in enumerate(zip(self._replays, self._playbacks, strict=True)):
            cursor = playback.cursor
            events = playback.play(min(self._time, replay.duration), min(due, playback.locks + most_locks))
            reports += [Report(seat, event) for event in events]
            for _time, name, value in (replay.entries[n] for n in range(cursor, playback.cursor)):
                if name == "garbage":
                    rows, sender = attack_of(value, seat)
                    reports.append(Report(sender, Attacked(seat, rows)))
        return reports

    def rewind(self) -> None:
        self._begin(0)

    def seek(self, position: int) -> None:
        number = bisect_right(self._starts, position, lo=1) - 1
        time = max(0, min(position, self.duration)) - self._starts[number]
        self._stand(number, time, _playbacks_at(self.recording.rounds[number], time))

    def step(self, pieces: int) -> None:
        """By one of the lead's pieces, either way. The end of a round is a stop too."""
        locks = self.locks + pieces
        if locks > self.pieces and self._is_round_over and not self.is_at_end:
            self._begin(self.round + 1)
        elif locks > self.pieces or (locks < 0 < self.round):
            self._end(self.round - (locks < 0))
        elif locks <= 0:
            self._begin(self.round)
        else:
            played, lead = self.recording.rounds[self.round], self._replays[self.lead].playback_after(locks)
            time = locks * PLACING_TIME if _is_timeless(played) else lead.game.time
            playbacks = _playbacks_at(played, time)
            playbacks[self.lead] = lead
            self._stand(self.round, time, playbacks)

    @property
    def _is_round_over(self) -> bool:
        is_played = all(playback.cursor == len(playback.entries) for playback in self._playbacks)
        return is_played and self._time == self._length

    def _begin(self, number: int) -> None:
        self._stand(number, 0, [replay.playback_after(0) for replay in self.recording.rounds[number].replays])

    def _end(self, number: int) -> None:
        played = self.recording.rounds[number]
        self._stand(number, _length(played), _playbacks_at(played, _length(played)))

    def _stand(self, number: int, time: int, playbacks: list[Playback[Game]]) -> None:
        self.round, self._time, self._playbacks = number, time, playbacks
        played = self.recording.rounds[number]
        self._replays, self._length = played.replays, _length(played)
        last_two = (seat for seat, place in enumerate(played.places) if (place or 1) <= 2)
        wanted = last_two if self.seat is None else (self.seat, *last_two)
        self.lead = next((seat for seat in wanted if played.replays[seat].lock_times), 0)
