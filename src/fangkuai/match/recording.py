"""A game or a match as it is kept: who played, and each round's replays and places."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

from ..engine.kernel.garbage import MOST_GARBAGE
from ..errors import FangkuaiError
from ..formats import documents
from ..modes import Rules
from ..replay import Replay
from ..schema import Between, decode
from .participants import MOST_PLAYERS, Participant, participants_for
from .places import winner_of, wins_in
from .round import Round

Place = Annotated[int, Between(1, MOST_PLAYERS)]
Participants = Annotated[tuple[Participant, ...], Between(1, MOST_PLAYERS)]


@dataclass(frozen=True)
class StoredMatch:
    rounds: Annotated[tuple[Annotated[tuple[Any, ...], Between(2, MOST_PLAYERS)], ...], Between(1, 100_000)]
    players: Participants | None = None
    places: tuple[tuple[Place | None, ...], ...] | None = None
    """Version 1 had neither of these."""
    in_room: bool = False


class PlayedRound(NamedTuple):
    replays: Sequence[Replay]
    places: Sequence[int | None]

    @classmethod
    def of(cls, played: Round) -> "PlayedRound":
        return cls([Replay.of(game) for game in played.games], tuple(played.places))

    @property
    def duration(self) -> int:
        return max(replay.duration for replay in self.replays)

    def replayed(self) -> Round:
        """As it stood at its end. Raises `FangkuaiError` at the first piece that differs."""
        return Round([replay.verify() for replay in self.replays], self.places)


class Recording(NamedTuple):
    """A game alone is one round with one player."""

    participants: Sequence[Participant]
    rounds: Sequence[PlayedRound]
    in_room: bool = False
    """Whether each player had a clock of their own, and attacks took time to arrive."""

    @property
    def rules(self) -> Rules:
        return self.rounds[0].replays[0].rules

    def wins(self, rounds: int) -> tuple[int, ...]:
        """Each player's, after so many rounds."""
        return wins_in([winner_of(played.places) for played in self.rounds[:rounds]], len(self.participants))

    def continues(self, earlier: "Recording") -> bool:
        """Whether it has the same start as another, and every lock of it."""
        if len(self.rounds) < len(earlier.rounds) or len(self.participants) != len(earlier.participants):
            return False
        return all(
            (long.rules, long.setup.seed) == (short.rules, short.setup.seed)
            and long.locks[: len(short.locks)] == short.locks
            for mine, theirs in zip(self.rounds, earlier.rounds, strict=False)
            for long, short in zip(mine.replays, theirs.replays, strict=True)
        )

    def dumps(self) -> str:
        if len(self.participants) == 1:
            return documents.compact(self.rounds[0].replays[0].as_data() | {"bot": self.participants[0].bot})
        places = tuple(tuple(each.places) for each in self.rounds)
        stored = StoredMatch((), tuple(self.participants), places, self.in_room)
        rounds = [[replay.as_data() for replay in played.replays] for played in self.rounds]
        return documents.dumps("match", stored, rounds=rounds)

    @classmethod
    def loads(cls, text: str) -> "Recording":
        kind, data = documents.parse(text, "replay", "match")
        if kind == "replay":
            return cls(
                [decode(Participant, {"bot": data.get("bot")})], [PlayedRound([Replay.from_data(data)], ())]
            )
        stored = decode(StoredMatch, data)
        rounds = [
            [Replay.from_data(documents.unwrap(one, "replay")[1]) for one in each] for each in stored.rounds
        ]
        players = stored.players or participants_for(rounds[0][0].rules, Participant(), 2)
        places = [_places_in_play(replays) for replays in rounds] if stored.places is None else stored.places
        if len(places) != len(rounds) or any(len(each) != len(players) for each in (*rounds, *places)):
            raise FangkuaiError("each round must have a replay and a place for each player")
        return cls(players, [PlayedRound(*pair) for pair in zip(rounds, places, strict=True)], stored.in_room)


def _places_in_play(replays: Sequence[Replay]) -> Sequence[int | None]:
    with suppress(FangkuaiError):  # Whoever watches it hears of the damage on getting there.
        return PlayedRound(replays, ()).replayed().places
    return [None] * len(replays)


def attack_of(logged: int | list[int], target: int) -> tuple[int, int]:
    """The rows and the sender of garbage in a log. Version 1 logged no sender, and had only two players."""
    return (min(logged, MOST_GARBAGE), 1 - target) if isinstance(logged, int) else (logged[0], logged[1])
