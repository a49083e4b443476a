"""An observation as text or as a picture."""

import numpy as np
from numpy.typing import NDArray

from ..modes import Rules
from .setting import HELD, KIND, QUEUE, Grid, Line

CELL_PIXELS = 16
EMPTY_COLOR, STACK_COLOR, PIECE_COLOR, GRID_COLOR = "#14172B", "#8A90A8", "#FFFFFF", "#0B0D1A"


def ansi(rules: Rules, board: Grid, pieces: Line) -> str:
    letters = "-" + rules.tables.letters
    marks = (".", "#", letters[pieces[KIND]])
    queue = "".join(letters[kind] for kind in pieces[QUEUE:]) or "-"
    rows = ("".join(marks[cell] for cell in row) for row in board)
    return "\n".join((*rows, f"hold {letters[pieces[HELD]]}  next {queue}")) + "\n"


def rgb_array(rules: Rules, board: Grid, pieces: Line) -> NDArray[np.uint8]:
    colors = [None, *(shape.color for shape in rules.shapes.values())]
    palette = np.array([_rgb(EMPTY_COLOR), _rgb(STACK_COLOR), _rgb(colors[pieces[KIND]] or PIECE_COLOR)])
    picture = palette.astype(np.uint8)[board].repeat(CELL_PIXELS, 0).repeat(CELL_PIXELS, 1)
    picture[::CELL_PIXELS] = picture[:, ::CELL_PIXELS] = _rgb(GRID_COLOR)
    return picture


def _rgb(color: str) -> list[int]:
    return list(bytes.fromhex(color[1:]))


PAINTERS = {"ansi": ansi, "rgb_array": rgb_array}
