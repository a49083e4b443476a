"""Help during a game: the bot's hint, and the trainer that repeats a piece until its keys are the fewest."""

from collections.abc import Callable, Generator
from typing import TYPE_CHECKING

from ..engine.board import Piece
from ..engine.events import Event, Held, Locked, Rewound
from ..engine.game import Game
from ..engine.handling import Action
from ..engine.routes import Key, Route
from ..engine.well import Placement
from ..records.replay import Replay
from ..records.stats import fewest_keys
from .bindings import COMMANDS
from .texts import _
from .view import Tone

if TYPE_CHECKING:
    from ..bot.review import Mark


def spell(route: Route, key_name: Callable[[str], str] | None = None, drop: bool = True) -> str:
    """A route as a player would press it: by the keys' labels where there are keys, or else in words."""

    def one(key: Key) -> str:
        name = (key_name and key_name(key.action)) or _(COMMANDS[key.action])
        return _("{key} (held)", key=name) if key.held else name

    return " · ".join(map(one, (*route, Key(Action.HARD_DROP)) if drop else route))


def analyse(replay: Replay) -> Generator[float, None, list["Mark"]]:
    """The review of a game, which yields its progress."""
    from ..bot.review import review  # The bot loads when it is first needed, so that the game starts sooner.

    return review(replay.turns(), len(replay.lock_times))


class Coach:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.target: Piece | None = None
        self.route: Route | None = None
        """The trainer's keys to the target. A hint has none."""
        self._thought: Generator[None, None, Placement] | None = None
        self._needs_hold = False

    @property
    def busy(self) -> bool:
        return self._thought is not None

    @property
    def outlines(self) -> tuple[tuple[Piece, Tone], ...]:
        return ((self.target, "good"),) if self.target else ()

    def advice(self, key_name: Callable[[str], str] | None) -> str:
        if self.route is not None:
            return _("Try again: {keys}", keys=spell(self.route, key_name))
        return _("Hold first") if self.target and self._needs_hold else ""

    def hint(self) -> None:
        from ..bot import Bot

        if self.game.piece and not self.busy:
            self._thought = Bot().think(self.game)

    def think(self) -> None:
        assert self._thought
        try:
            next(self._thought)
        except StopIteration as done:
            self.target, self._needs_hold, self.route, self._thought = (
                done.value.piece,
                done.value.hold,
                None,
                None,
            )

    def note(self, events: list[Event]) -> list[Event]:
        """Follow the game. Returns the events of taking a piece back, if the trainer does."""
        for event in events:
            if isinstance(event, Held) and self._needs_hold and not self.busy:
                self._needs_hold = False
            elif isinstance(event, Locked | Rewound) or (isinstance(event, Held) and self.route is None):
                self.target = self.route = self._thought = None
            if isinstance(event, Locked) and self.game.rules.trainer:
                fewest = fewest_keys(event, self.game.rules)
                if fewest is not None and event.keys > len(fewest):
                    undone = self.game.undo()
                    was_held = self.game.piece and self.game.piece.kind != event.piece.kind
                    self.target, self.route = event.piece, (Key(Action.HOLD), *fewest) if was_held else fewest
                    return undone
        return []
