"""Pieces named by their centre and their turn, as fumen and the Tetris Bot Protocol both name them."""

from ..engine.board import Cell

NORTH = {
    "I": ((-1, 0), (0, 0), (1, 0), (2, 0)),
    "O": ((0, 0), (0, 1), (1, 0), (1, 1)),
    "T": ((-1, 0), (0, 0), (0, 1), (1, 0)),
    "L": ((-1, 0), (0, 0), (1, 0), (1, 1)),
    "J": ((-1, 0), (-1, 1), (0, 0), (1, 0)),
    "S": ((-1, 0), (0, 0), (0, 1), (1, 1)),
    "Z": ((-1, 1), (0, 0), (0, 1), (1, 0)),
}
"""Each piece's cells, from its centre, when it points up. Here y runs upwards."""


def cells_at(kind: str, turn: int, x: int, y: int) -> list[Cell]:
    offsets = list(NORTH[kind])
    for _ in range(turn):
        offsets = [(dy, -dx) for dx, dy in offsets]
    return sorted((x + dx, y + dy) for dx, dy in offsets)
