"""The record of an evolution: a line of JSON for its start, and one for each generation."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from ..bot.features import NAMES
from ..errors import FangkuaiError
from ..schema import Between, decode, encode

Vector = Annotated[tuple[Annotated[float, Between(-1e6, 1e6)], ...], Between(len(NAMES), len(NAMES))]


@dataclass(frozen=True)
class Origin:
    """What cannot change once an evolution has begun."""

    seed: int
    population: int
    weights: tuple[int, ...] | None


@dataclass(frozen=True)
class Generation:
    size: str
    games: int
    candidates: tuple[Vector, ...]
    lines: tuple[Annotated[float, Between(0, 2**53)], ...]
    """The mean of each candidate."""


class Journal:
    def __init__(self, path: Path, start: Origin) -> None:
        """Read what an earlier run has left, or begin."""
        self.path = path
        self.generations: list[Generation] = []
        content = path.read_bytes() if path.exists() else b""
        whole = content[: content.rfind(b"\n") + 1]  # A kill may have cut the last line short.
        if not content:
            self._write(start)
            return
        try:
            first, *rest = map(json.loads, whole.splitlines() or [b""])
            begun = decode(Origin, first)
            self.generations = [decode(Generation, line) for line in rest]
            if any({len(g.candidates), len(g.lines)} != {begun.population} for g in self.generations):
                raise FangkuaiError("a generation is not complete")
        except (ValueError, RecursionError) as error:
            raise FangkuaiError(f"{path}: cannot resume from this: {error}") from None
        for option, value in vars(begun).items():
            if value != getattr(start, option):
                was = "other --weights" if option == "weights" else f"--{option} {value}"
                raise FangkuaiError(f"{path} was begun with {was}; give the same, or another --out")
        os.truncate(path, len(whole))

    def add(self, generation: Generation) -> None:
        self._write(generation)
        self.generations.append(generation)

    def _write(self, record: Origin | Generation) -> None:
        with self.path.open("a", encoding="utf-8") as file:
            file.write(json.dumps(encode(record), separators=(",", ":")) + "\n")
