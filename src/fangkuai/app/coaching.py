"""Help during a game: the bot's hint, and the trainer that repeats a piece until its keys are the fewest."""

from collections.abc import Callable, Sequence

from ..engine.board import Piece
from ..engine.events import Held, Locked, Rewound
from ..engine.handling import Action
from ..engine.routes import Key, Route
from ..engine.well import Placement
from ..game import Game
from ..match import Match
from ..match.figures import fewest_keys
from ..match.round import Report
from ..steps import Steps
from .bindings import COMMANDS
from .texts import _
from .view import Tone


def spell(route: Route, key_name: Callable[[str], str] | None = None, drop: bool = True) -> str:
    """A route as a player would press it: by the keys' labels where there are keys, or else in words."""

    def one(key: Key) -> str:
        name = (key_name and key_name(key.action)) or _(COMMANDS[key.action])
        return _("{key} (held)", key=name) if key.held else name

    return " · ".join(map(one, (*route, Key(Action.HARD_DROP)) if drop else route))


class Coach:
    """For one seat, in the round that is in play."""

    def __init__(self, match: Match, seat: int) -> None:
        self._match, self._seat, self._game = match, seat, match.games[seat]
        self._target: Piece | None = None
        self._route: Route | None = None
        """The trainer's keys to the target. A hint has none."""
        self._search: Steps[Placement] | None = None
        self._needs_hold = False

    @property
    def busy(self) -> bool:
        return self._search is not None

    @property
    def outlines(self) -> tuple[tuple[Piece, Tone], ...]:
        return ((self._target, "text"),) if self._target else ()

    def advice(self, key_name: Callable[[str], str]) -> str:
        if self._route is not None:
            return _("Try again: {keys}", keys=spell(self._route, key_name))
        return _("Hold first") if self._target and self._needs_hold else ""

    def hint(self) -> None:
        from ..bot import Bot  # It loads when it is first needed, so that the game starts sooner.

        if self._game.piece and not self.busy:
            self._search = Bot().think(self._game)

    def think(self) -> None:
        assert self._search
        try:
            next(self._search)
        except StopIteration as done:
            self._target, self._needs_hold = done.value.piece, done.value.hold
            self._route = self._search = None

    def note(self, events: Sequence[object]) -> list[Report]:
        """Follow the game. Returns what came of taking a piece back, if the trainer does."""
        game = self._game
        for event in events:
            if isinstance(event, Held) and self._needs_hold and not self.busy:
                self._needs_hold = False
            elif isinstance(event, Locked | Rewound) or (isinstance(event, Held) and self._route is None):
                self._target = self._route = self._search = None
            if isinstance(event, Locked) and game.rules.trainer and not game.over:
                fewest = fewest_keys(event, game.rules)
                if fewest is not None and event.keys > len(fewest):
                    undone = self._match.apply(self._seat, Game.undo)
                    was_held = game.piece and game.piece.kind != event.piece.kind
                    self._target = event.piece
                    self._route = (Key(Action.HOLD), *fewest) if was_held else fewest
                    return undone
        return []
