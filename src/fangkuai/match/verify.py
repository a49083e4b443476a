"""What playing a recording again can prove, and what it cannot."""

from collections import Counter
from itertools import groupby
from typing import NamedTuple

from ..engine.events import Locked, Sent
from ..engine.kernel.garbage import MOST_GARBAGE
from ..engine.start import Setup
from ..errors import FangkuaiError
from ..game import Game
from ..replay import Replay
from .attacks import FLIGHT
from .match import Match, next_setup
from .places import places_for, settled_places
from .recording import PlayedRound, Recording, attack_of
from .round import Round


class Sending(NamedTuple):
    time: int
    rows: int


def verify(recording: Recording) -> Match:
    """The match as it ended. Raises `FangkuaiError` at the first thing that is not as it was recorded."""
    rounds: list[Round] = []
    is_match = len(recording.participants) > 1
    for number, played in enumerate(recording.rounds, 1):
        try:
            if rounds and (not rounds[-1].over or Match.resume(recording.participants, rounds).over):
                raise FangkuaiError("there can be no such round after the one before")
            if rounds and not _starts_alike(played.replays[0].setup, next_setup(rounds[-1].games[0])):
                raise FangkuaiError("its pieces or its start do not follow from the round before")
            rounds.append(_verified_round(played, recording) if is_match else played.replayed())
        except FangkuaiError as error:
            raise FangkuaiError(f"round {number}, {error}" if is_match else str(error)) from None
    return Match.resume(recording.participants, rounds)


def count_inputs(recording: Recording) -> Counter[str]:
    return Counter(
        name for played in recording.rounds for one in played.replays for _, name, _ in one.entries
    )


def _verified_round(played: PlayedRound, recording: Recording) -> Round:
    rules = recording.rules
    games, sent, first = [], [], played.replays[0].setup
    for player, replay in enumerate(played.replays):
        try:
            if replay.rules != rules or not _starts_alike(replay.setup, first):
                raise FangkuaiError("the rules, the pieces or the start are not the first player's")
            game, attacks = _played(replay)
        except FangkuaiError as error:
            raise FangkuaiError(f"player {player + 1}: {error}") from None
        games.append(game)
        sent.append(attacks if rules.rounds else [])
    if recording.in_room:
        _check_flights(played, sent)
    else:
        _check_one_clock(played, games, sent)
    handicaps = [who.handicap if recording.in_room else 0 for who in recording.participants]
    is_by_inputs = rules.rounds and not recording.in_room
    if (_places(games, played) if is_by_inputs else settled_places(games, handicaps)) != list(played.places):
        raise FangkuaiError("the places are not those that the games gave")
    return Round(games, played.places)


def _starts_alike(one: Setup, other: Setup) -> bool:
    """Each player has their own handling."""
    return one._replace(handling=other.handling) == other


def _played(replay: Replay) -> tuple[Game, list[Sending]]:
    playback, attacks, time = replay.playback_after(0), [], 0
    for events in playback.by_lock(replay.duration):
        for event in events:
            if isinstance(event, Locked):
                time = event.time
            elif isinstance(event, Sent):
                attacks.append(Sending(time, min(event.rows, MOST_GARBAGE)))
    return playback.game, attacks


def _check_flights(played: PlayedRound, sent: list[list[Sending]]) -> None:
    """In a room, rows land some time after they were sent, and some are cancelled on the way."""
    landed = [0] * len(sent)
    garbage = sorted(
        (time, player, *attack_of(value, player))
        for player, replay in enumerate(played.replays)
        for time, name, value in replay.entries
        if name == "garbage"
    )
    for time, player, rows, sender in garbage:
        attacks = _attacks_by(sender, player, sent)
        if not attacks or landed[sender] + rows > sum(a.rows for a in attacks if a.time + FLIGHT <= time):
            raise FangkuaiError(f"player {player + 1}: garbage came that nobody had sent")
        landed[sender] += rows


def _attacks_by(sender: int, target: int, sent: list[list[Sending]]) -> list[Sending]:
    return sent[sender] if sender != target and 0 <= sender < len(sent) else []


def _check_one_clock(played: PlayedRound, games: list[Game], sent: list[list[Sending]]) -> None:
    for player, replay in enumerate(played.replays):
        _match_garbage(player, replay, sent)
    for player, attacks in enumerate(sent):
        others = [game for number, game in enumerate(games) if number != player]
        if any(not game.over or game.time > attack.time for attack in attacks for game in others):
            raise FangkuaiError(f"player {player + 1}: an attack reached nobody")
    end = max(game.time for game in games)
    if any(game.time < end for game in games if not game.over) or (
        None not in played.places and all(game.time < end for game in games if game.over)
    ):
        raise FangkuaiError("the players' clocks differ")


def _match_garbage(player: int, replay: Replay, sent: list[list[Sending]]) -> None:
    """Cross off the attack that each of a player's rows came from, at that very instant."""
    for time, _name, value in (entry for entry in replay.entries if entry[1] == "garbage"):
        rows, sender = attack_of(value, player)
        attacks = _attacks_by(sender, player, sent)
        if (time, rows) not in attacks:
            raise FangkuaiError(f"player {player + 1}: garbage came that nobody had sent")
        attacks.remove(Sending(time, rows))


def _places(games: list[Game], played: PlayedRound) -> list[int | None]:
    """Logs cannot tell in which order inputs came at one instant, so there the recorded places decide."""

    def moment(seat: int) -> tuple[int, ...]:
        game, place = games[seat], played.places[seat] or 0
        inputs = (time for time, name, _ in reversed(played.replays[seat].entries) if name != "lock")
        is_by_input = next(inputs, None) == game.time
        return (game.time, place if game.won else -place, seat) if is_by_input else (game.time,)

    places: list[int | None] = [None] * len(games)
    for _moment, together in groupby(sorted((n for n, g in enumerate(games) if g.over), key=moment), moment):
        if None not in places:
            raise FangkuaiError("a game goes on after the end of the round")
        for seat, place in places_for(list(together), games, places).items():
            places[seat] = place
    return places
