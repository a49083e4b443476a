"""Perft, by which move generators check each other: the number of ways to place a sequence of pieces."""

import numpy as np

from ..engine.kernel import field, reach
from ..engine.kernel.state import State
from ..engine.kernel.tables import Tables
from ..modes import Rules
from ..schema import invalid
from .compiler import compiled
from .layout import Layout


def perft(rules: Rules, queue: str) -> int:
    """From an empty board, with no hold. Landings that cover the same cells count once."""
    t = rules.tables
    if not queue or not set(queue.upper()) <= set(t.letters):
        raise invalid("queue", f"some of the letters {t.letters}", queue)
    layout = Layout.of(t)
    orientations = np.array(
        [t.first_orientation[t.letters.index(letter)] for letter in queue.upper()], np.int64
    )
    ways: int = compiled(count, layout)(layout.pack(State(0, 0, 0, 0)), layout.pack(t), orientations)
    return ways


def count(s: State, t: Tables, orientations: tuple[int, ...]) -> int:
    ways = 0
    waiting = [(s.bits, 0)]
    while waiting:
        bits, depth = waiting.pop()
        for index, left, bottom, _ in reach.landings_on_entry(bits, t, orientations[depth]):
            if depth + 1 == len(orientations):
                ways += 1
            else:
                after = field.stamp(bits, t, t.orientations[index], left, bottom)
                waiting.append((field.remove_rows(after, t, field.full_rows(after, t), 1), depth + 1))
    return ways
