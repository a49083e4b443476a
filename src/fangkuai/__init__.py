"""Fangkuai: an exact falling-block engine, and the game that is built on it.

>>> game = Game("marathon", seed=7, queue="T")
>>> [event.cells for event in game.tap(Action.HARD_DROP) if isinstance(event, Locked)]
[((3, 0), (4, 0), (4, 1), (5, 0))]
"""

from .engine.board import Board, Piece
from .engine.events import Locked
from .engine.handling import Action, Handling
from .engine.well import Placement
from .errors import FangkuaiError
from .formats.fumen import read_fumen, write_fumen
from .game import Game
from .match import Match
from .modes import Rules
from .replay import Replay

__all__ = [
    "Action",
    "Board",
    "FangkuaiError",
    "Game",
    "Handling",
    "Locked",
    "Match",
    "Piece",
    "Placement",
    "Replay",
    "Rules",
    "read_fumen",
    "write_fumen",
]
