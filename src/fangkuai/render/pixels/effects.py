"""How a well answers each event. An effect is a function of its age, whatever the frame rate."""

import math
from random import Random
from typing import NamedTuple

from ...app.themes import Palette, lightness, mix
from ...engine.board import Board
from ...engine.events import Ended, Event, HardDropped, LevelRose, Locked, Rose, Swept
from . import tiles
from .ops import Op, Rect, faded
from .tiles import WHITE

TRAIL, FLASH, BURN, SPRING, SPARKS, PULSE, ENDING = 0.16, 0.16, 0.2, 0.2, 0.7, 0.45, 1.2
"""Seconds."""
MOST_SPARKS = 56
SPARK_GRAVITY = 26


class CellGrid(NamedTuple):
    """Where a well is: its left edge, its floor, and the side of a cell."""

    x: int
    floor: int
    cell: int


class Spark(NamedTuple):
    """In cells, and cells a second."""

    x: float
    y: float
    dx: float
    dy: float
    size: float
    life: float
    code: int


class Effects:
    """The recent events of one well."""

    def __init__(self) -> None:
        self._recent: list[tuple[float, Event, list[Spark]]] = []
        self.until = 0.0
        """When all is still again."""

    def add(self, event: Event, now: float, strength: float, board: Board) -> None:
        cells: list[tuple[int, int, int]] = []
        if isinstance(event, Locked) and event.filled:
            rows = event.filled.rows
            cells = [(x, y, code) for y in event.rows for x, code in enumerate(rows[y])]
        elif isinstance(event, Swept) or (isinstance(event, Ended) and event.won):
            rows = event.board.rows if isinstance(event, Swept) else board.rows
            cells = [(x, y, code) for y, row in enumerate(rows) for x, code in enumerate(row) if code]
        lasts = {HardDropped: SPRING, Locked: FLASH, Rose: SPRING, LevelRose: PULSE, Ended: ENDING}.get(
            type(event), 0
        )
        if lasts := max(lasts, SPARKS if cells else 0):
            self.until = max(self.until, now + lasts)
            self._recent = [entry for entry in self._recent[-7:] if now - entry[0] < ENDING]
            self._recent.append((now, event, _sparks(cells, strength, board.width)))

    def spring(self, now: float, strength: float) -> float:
        """How far the whole well has sunk, in cells."""
        sunk = 0.0
        for start, event, _ in self._recent:
            if (age := (now - start) / SPRING) < 1:
                weight = {HardDropped: 0.13, Rose: -0.2}.get(type(event), 0)
                weight += 0.07 * event.lines if isinstance(event, Locked) else 0
                sunk += weight * strength * math.sin(math.pi * age**0.5) * (1 - age) * 2
        return max(-0.4, min(0.4, sunk))

    def greyed(self, now: float) -> float:
        """The share of a lost game's well that has turned grey."""
        ended = [start for start, event, _ in self._recent if isinstance(event, Ended)]
        return min(1, (now - ended[0]) / ENDING * 1.4) if ended else 1

    def pulse(self, now: float) -> float:
        """How brightly the frame shows a new level."""
        ages = [(now - start) / PULSE for start, event, _ in self._recent if isinstance(event, LevelRose)]
        return max(0, 1 - min(ages, default=1))

    def behind(self, now: float, strength: float, grid: CellGrid, colors: Palette) -> list[Op]:
        ops: list[Op] = []
        for start, event, _ in self._recent:
            if isinstance(event, HardDropped) and event.rows and (age := (now - start) / TRAIL) < 1:
                color, length = (
                    colors.cells[event.piece.code],
                    round(min(event.rows, 9) * (1 - age * 0.6) * grid.cell),
                )
                for x, y in dict(
                    event.piece.cells
                ).items():  # Cells are sorted, so this keeps each column's top.
                    top = grid.floor - (y + 1) * grid.cell - length
                    bright = faded(color, 0.55 * strength * (1 - age))
                    ops.append(
                        Rect(grid.x + x * grid.cell, top, grid.cell, length, faded(color, 0), fade_to=bright)
                    )
        return ops

    def burning(self, now: float, strength: float, grid: CellGrid, colors: Palette, width: int) -> list[Op]:
        """Where each full row was, a light narrows to a line. The rows above have already fallen."""
        ops: list[Op] = []
        for start, event, _ in self._recent:
            if isinstance(event, Locked) and (age := (now - start) / BURN) < 1:
                light = mix(
                    colors.cells[event.piece.code], WHITE, 0.8 * (1 - age) * (lightness(colors.well) < 0.6)
                )
                light, thick = (
                    faded(light, strength * (1 - age * 0.5)),
                    max(1, round(grid.cell * (1 - age) ** 1.5)),
                )
                tops = (grid.floor - y * grid.cell - (grid.cell + thick) // 2 for y in event.rows)
                ops += [Rect(grid.x, top, width * grid.cell, thick, light) for top in tops]
        return ops

    def in_front(self, now: float, strength: float, grid: CellGrid, colors: Palette) -> list[Op]:
        ops: list[Op] = []
        cell = grid.cell
        for start, event, sparks in self._recent:
            age = now - start
            if isinstance(event, Locked) and not event.rows and age < FLASH:
                flash, piece = tiles.silhouette(event.piece.outline, cell, WHITE, 1), event.piece
                opacity = round(0.7 * strength * (1 - age / FLASH), 2)
                ops.append(flash.at(grid.x + piece.x * cell, grid.floor - piece.y * cell - flash.h, opacity))
            for x, start_y, dx, dy, size, life, code in sparks if age < SPARKS else ():
                if age < life and (height := start_y + (dy - SPARK_GRAVITY * age / 2) * age) > 0:
                    side = max(1, int(cell * size * (1 - (age / life) ** 3)))
                    place = grid.x + int((x + dx * age) * cell), grid.floor - int(height * cell)
                    ops.append(Rect(*place, side, side, colors.cells[code]))
        return ops


def _sparks(cells: list[tuple[int, int, int]], strength: float, width: int) -> list[Spark]:
    if not cells:
        return []
    chance = Random(len(cells) + sum(code for _, _, code in cells))
    return [
        Spark(
            x + chance.random(),
            y + chance.random(),
            (x + 0.5 - width / 2) / width * 3 + chance.uniform(-1.5, 1.5),
            chance.uniform(7, 17),
            chance.uniform(0.16, 0.34),
            chance.uniform(0.55, 1) * SPARKS,
            code,
        )
        for x, y, code in chance.choices(cells, k=round(min(MOST_SPARKS, 14 + len(cells)) * strength))
    ]
