"""Boards and moves as the Tetris Bot Protocol writes them."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from ..engine.board import Board, Cell
from ..engine.well import Placement
from ..errors import FangkuaiError
from ..formats.centres import NORTH, cells_at
from ..modes import Rules

COLUMNS, ROWS = 10, 40
NEEDS = "a TBP bot needs 10 columns, the seven usual pieces, previews and hold"
ORIENTATIONS = ("north", "east", "south", "west")


def read_move(move: Any) -> tuple[str, list[Cell]]:
    """Its piece and its cells. Several names may stand for the same cells."""
    with suppress(KeyError, TypeError, ValueError):
        kind, turn, x, y = (move["location"][key] for key in ("type", "orientation", "x", "y"))
        if type(x) is type(y) is int:
            return kind, cells_at(kind, ORIENTATIONS.index(turn), x, y)
    raise FangkuaiError(f"this is no move: {str(move)[:100]}")


def write_move(placement: Placement) -> dict[str, Any]:
    piece = placement.piece
    turn, x, y = _location(piece.kind, sorted(piece.cells), piece.turn) or (0, 0, 0)
    location = {"type": piece.kind, "orientation": ORIENTATIONS[turn], "x": x, "y": y}
    return {"location": location, "spin": placement.spin}


def _location(kind: str, cells: list[Cell], likeliest_turn: int = 0) -> tuple[int, int, int] | None:
    turns = ((likeliest_turn + more) % 4 for more in range(4))
    return next(
        ((turn, x, y) for turn in turns for x, y in cells if cells_at(kind, turn, x, y) == cells), None
    )


def write_board(board: Board) -> list[list[str | None]]:
    rows: list[list[str | None]] = [[None] * COLUMNS for _ in range(ROWS)]
    for x, y, letter in board.cells():
        rows[y][x] = letter if letter in NORTH else "G"
    return rows


def read_board(rows: Sequence[Sequence[str | None]]) -> Board:
    return Board.parse("/".join("".join("X" if cell else "." for cell in row) for row in reversed(rows)))


def can_play(rules: Rules) -> bool:
    t = rules.tables
    is_usual = all(
        each.letter in NORTH and _location(each.letter, sorted(each.outline)) for each in t.imprints
    )
    return is_usual and t.width == COLUMNS and t.rows <= ROWS and rules.hold and rules.previews > 0
