"""The wells of a room's round: whose is the large one, who is the target, and who is left."""

from collections.abc import Sequence

from ..engine.kernel.tables import NEVER
from ..engine.objective import rows_left
from ..game import Game
from ..match.places import race_merit
from ..match.round import Report
from ..net.client import Client
from ..net.remote_match import RemoteMatch
from . import texts, wording
from .context import Context
from .frame import FRAME
from .presenter import RoundPresenter
from .texts import _
from .view import Field, Panels, Stat

LINGER = 2_000_000
"""For which a game that has ended stays the large one."""


class RoomBoards:
    def __init__(self, context: Context, client: Client, match: RemoteMatch) -> None:
        self._context, self._client, self._match = context, client, match
        self.names = wording.names(match.participants)
        self._games: list[Game] = []
        self._front, self._ended_at = 0, NEVER
        self._others: tuple[object, list[Field]] = (None, [])
        self._places = match.places
        self.update()

    @property
    def due(self) -> int:
        return min(self._boards.due, self._context.now + FRAME if self._boards.wiping else NEVER)

    def update(self) -> None:
        match, now = self._match, self._context.now
        if (games := match.games) != self._games:
            self._games = games
            self._show(self._front if match.seat is None else match.seat)
        elif games[self._front].over and match.is_on:
            self._ended_at = min(self._ended_at, now)
            if now >= self._ended_at + LINGER:
                self.follow_next(1)

    def follow_next(self, step: int) -> None:
        """Make another who is still in the large one. Two wells stay as they are."""
        count, front = len(self._games), self._front
        others = ((front + step * n) % count for n in range(1, count))
        seat = next((seat for seat in others if not self._games[seat].over), None)
        is_lingering = self._games[front].over and self._context.now < self._ended_at + LINGER
        if count > 2 and seat is not None and not is_lingering:
            self._show(seat)

    def note(self, reports: Sequence[Report]) -> None:
        if reports:
            self._boards.note(reports)

    def fields(self) -> tuple[Field, ...]:
        """Most frames move only the large one, and the others are made again only when they must be."""
        match, (front, *others) = self._match, self._boards.seats
        facts = (self._boards, match.moves, self._client.roster)
        if facts != self._others[0] or len(others) == 1:
            self._places, marked = match.places, self._marked()
            self._others = facts, [self._field(seat, is_marked=seat == marked) for seat in others]
        large = self._field(front, is_marked=False)
        if large.panels and len(others) > 1:
            large = large._replace(panels=self._with_who_is_left(large.panels))
        return (large, *self._others[1])

    def _field(self, seat: int, is_marked: bool) -> Field:
        match = self._match
        name = _("You") if seat == match.seat else self.names[seat]
        field = self._boards.field(seat, name, match.wins[seat], match.tallies[seat].figures)
        if state := self._state(seat, self._places[seat], is_small=seat != self._front):
            field = field._replace(caption=f"{name} · {state}", short_caption=state)
        if is_marked:
            field = field._replace(is_target=True, short_caption=name if match.rules.rounds else state)
        if seat == match.seat and match.own and match.is_on:
            field = field._replace(flying=match.own.coming)
        return field

    def _with_who_is_left(self, panels: Panels) -> Panels:
        count = sum(not game.over for game in self._games)
        left = Stat(_("Still in"), _("{count} of {total}", count=count, total=len(self._games)))
        kept = panels.main[::2] if self._match.rules.goal_lines and len(panels.main) > 2 else panels.main[:2]
        others = (stat for stat in panels.main if stat not in kept)
        return panels._replace(main=(*kept, left), minor=(*others, *panels.minor))

    def _marked(self) -> int | None:
        """Among several others, the target, or in a race the one who is doing best."""
        match, games, front = self._match, self._games, self._front
        if len(games) < 3:
            return None
        if match.rules.rounds and (target := match.target(front)) is not None:
            return target
        others = (seat for seat in range(len(games)) if seat != front)
        if match.rules.rounds:
            return max(others, key=lambda seat: games[seat].time)
        return max(others, key=lambda seat: race_merit(games[seat], match.participants[seat].handicap))

    def _state(self, seat: int, place: int | None, is_small: bool) -> str:
        """What stands in place of a player's wins."""
        game, rules, match = self._games[seat], self._match.rules, self._match
        member = self._client.roster.member(match.began.members[seat])
        if member and member.away and not game.over:
            return _("Reconnecting...")
        if game.has_resigned:
            return _("Retired")
        if place and len(self._games) > 2 and (game.over or not rules.rounds):
            return _("no. {place}", place=place)
        if rules.rounds or not is_small:
            return ""
        if rules.rank_by != "time":
            return f"{game.score if rules.rank_by == 'score' else game.lines:,}"
        goal = rules.rubble or rules.goal_lines
        return (
            texts.clock(game.time, 2) if game.won else f"{goal - (rows_left(game.objectives) or 0)} / {goal}"
        )

    def _show(self, front: int) -> None:
        self._front, self._ended_at = front, NEVER
        self._boards = RoundPresenter(self._context, self._games, [front])
