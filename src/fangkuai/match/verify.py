"""What playing a recording again can prove, and what it cannot."""

from collections import Counter
from contextlib import suppress
from dataclasses import fields
from itertools import permutations
from typing import NamedTuple

from ..engine.events import Locked, Sent
from ..engine.kernel.garbage import MOST_GARBAGE
from ..engine.physics import Physics
from ..errors import FangkuaiError
from ..game import Game
from ..modes import Rules, files
from ..modes.rules import MatchFormat
from ..replay import Replay
from .match import Match
from .recording import PlayedRound, Recording
from .round import Round

_PLAYED_BY = [item.name for part in (Physics, MatchFormat) for item in fields(part)]


class Attack(NamedTuple):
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
            rounds.append(_verified_round(played, recording.rules) if is_match else played.replayed())
        except FangkuaiError as error:
            raise FangkuaiError(f"round {number}, {error}" if is_match else str(error)) from None
    return Match.resume(recording.participants, rounds)


def changed_keys(rules: Rules) -> list[str] | None:
    """Where rules play otherwise than the built-in mode of their name, with any of its options.

    None if no such mode is built in.
    """
    if rules.name.lower() not in files.names():
        return None
    mode = Rules.load(rules.name)
    for option, choice in rules.replace(options=mode.options).chosen.items():
        with suppress(FangkuaiError):
            mode = mode.choose(**{option: choice})
    return [key for key in _PLAYED_BY if getattr(rules, key) != getattr(mode, key)]


def count_inputs(recording: Recording) -> Counter[str]:
    return Counter(
        name for played in recording.rounds for one in played.replays for _, name, _ in one.entries
    )


def _verified_round(played: PlayedRound, rules: Rules) -> Round:
    games, sent, first = [], [], played.replays[0].setup
    for player, replay in enumerate(played.replays):
        try:
            if replay.rules != rules or replay.setup._replace(handling=first.handling) != first:
                raise FangkuaiError("the rules, the pieces or the start are not the first player's")
            game, attacks = _played(replay)
        except FangkuaiError as error:
            raise FangkuaiError(f"player {player + 1}: {error}") from None
        games.append(game)
        sent.append(attacks if rules.rounds else [])
    for player, replay in enumerate(played.replays):
        _match_garbage(player, replay, sent)
    for player, attacks in enumerate(sent):
        others = [game for number, game in enumerate(games) if number != player]
        if any(not game.over or game.time > attack.time for attack in attacks for game in others):
            raise FangkuaiError(f"player {player + 1}: an attack reached nobody")
    _check_places(games, list(played.places))
    return Round(games, played.places)


def _played(replay: Replay) -> tuple[Game, list[Attack]]:
    playback, attacks, time = replay.playback_after(0), [], 0
    for events in playback.by_lock(replay.duration):
        for event in events:
            if isinstance(event, Locked):
                time = event.time
            elif isinstance(event, Sent):
                attacks.append(Attack(time, min(event.rows, MOST_GARBAGE)))
    return playback.game, attacks


def _match_garbage(player: int, replay: Replay, sent: list[list[Attack]]) -> None:
    """Cross off the attack that each of a player's rows came from: the latest that fits."""
    for time, _name, value in (entry for entry in replay.entries if entry[1] == "garbage"):
        # Version 1 logged no sender, and had only two players.
        rows, sender = (min(value, MOST_GARBAGE), 1 - player) if isinstance(value, int) else value
        attacks = sent[sender] if sender != player and 0 <= sender < len(sent) else []
        fitting = [attack for attack in attacks if attack.rows == rows and attack.time <= time]
        if not fitting:
            raise FangkuaiError(f"player {player + 1}: garbage came that nobody had sent")
        attacks.remove(fitting[-1])


def _check_places(games: list[Game], places: list[int | None]) -> None:
    """Logs cannot tell the order of what happened at one instant, so any such order is taken."""
    is_over = sum(not game.over for game in games) <= 1
    outcomes = [(0, game.time) if game.won else (2, -game.time) if game.over else (1, 0) for game in games]
    placed = [(place, outcome) for place, outcome in zip(places, outcomes, strict=True) if place is not None]
    is_sound = all(
        (place is not None) == (is_over or game.over) for place, game in zip(places, games, strict=True)
    )
    in_order = all(a[0] < b[0] for a, b in permutations(placed, 2) if a[1] < b[1])
    if not (is_sound and in_order):
        raise FangkuaiError("the places are not those that the games gave")
