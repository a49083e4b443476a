"""Who is attacked next, and who has which place."""

from collections.abc import Sequence
from itertools import groupby

from ..engine.kernel.tables import NEVER
from ..game import Game

OUT, STANDING, THROUGH = range(3)
"""The merits of a game that is lost, that is still on, and that has reached its goal."""


def next_target(player: int, start: int, games: Sequence[Game]) -> int | None:
    """The first other player who is still in, going round from a seat. A race has no targets."""
    others = [seat for seat, game in enumerate(games) if seat != player and not game.state.over]
    if not (others and games[player].rules.rounds):
        return None
    return min(others, key=lambda other: (other - start) % len(games))


def places_for(ended: Sequence[int], games: Sequence[Game], places: Sequence[int | None]) -> dict[int, int]:
    """Of games with attacks that have ended together, and of the last one standing, if only one is left.

    The best places that are free go to those who reach the goal, and the worst to those who go out.
    """
    playing = [number for number, place in enumerate(places) if place is None]
    merits = {n: STANDING if n not in ended else THROUGH if games[n].won else OUT for n in playing}
    best = 1 + sum(game.won and place is not None for game, place in zip(games, places, strict=True))
    ranked = playing if len(playing) - len(ended) == 1 else ended
    return {number: best + sum(merit > merits[number] for merit in merits.values()) for number in ranked}


def race_merit(game: Game, handicap: int) -> tuple[bool, float]:
    """By the mode's ranking, less a percentage. Against the clock, who did not finish goes by rows."""
    rules, share = game.rules, 100 - handicap
    if rules.rank_by == "time" and game.won:
        return True, -game.time / share
    rows = game.state.dug if rules.rubble and rules.rank_by == "time" else game.lines
    return False, (game.score if rules.rank_by == "score" else rows) * share


def ranks(merits: Sequence[tuple[float, ...]]) -> list[int]:
    """From 1 for the highest. Equals share a place."""
    return [1 + sum(other > merit for other in merits) for merit in merits]


def settled_places(games: Sequence[Game], handicaps: Sequence[int]) -> list[int | None]:
    """Those that no more play can change, though each game stands at a time of its own.

    A race has none until everyone has finished.
    """
    places: list[int | None] = [None] * len(games)
    reached = min([game.time for game in games if not game.over], default=NEVER)
    if not games[0].rules.rounds:
        return places if reached < NEVER else [*ranks([*map(race_merit, games, handicaps)])]
    endings = sorted(
        (game.time, seat) for seat, game in enumerate(games) if game.over and game.time < reached
    )
    for _time, together in groupby(endings, lambda ending: ending[0]):
        if None in places:
            for seat, place in places_for([seat for _, seat in together], games, places).items():
                places[seat] = place
    return places


def winner_of(places: Sequence[int | None]) -> int | None:
    return places.index(1) if places.count(1) == 1 and None not in places else None


def wins_in(winners: list[int | None], players: int) -> tuple[int, ...]:
    return tuple(map(winners.count, range(players)))
