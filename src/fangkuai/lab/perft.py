"""Perft, by which move generators check each other: the number of ways to place a sequence of pieces."""

import numpy as np

from ..engine import field, moves, reach
from ..engine.schema import refuse
from ..engine.state import State
from ..engine.tables import Tables
from ..modes import Rules
from .compiler import compiled
from .layout import Layout


def perft(rules: Rules, queue: str) -> int:
    """From an empty board, with no hold. Landings that cover the same cells count once."""
    t = rules.tables
    if not queue or not set(queue.upper()) <= set(t.letters):
        raise refuse("queue", f"some of the letters {t.letters}", queue)
    layout = Layout.of(t)
    forms = np.array([t.first_form[t.letters.index(letter)] for letter in queue.upper()], np.int64)
    ways: int = compiled(count, layout)(layout.pack(State(0, 0, 0, 0)), layout.pack(t), forms)
    return ways


def count(s: State, t: Tables, forms: tuple[int, ...]) -> int:
    ways = 0
    waiting = [(s.bits, 0)]
    while waiting:
        bits, depth = waiting.pop()
        first = forms[depth]
        x = t.forms[first].spawn_x
        y = moves.entry_row(bits, t, first, x)
        if y < 0:
            continue
        for index, left, bottom, _ in reach.landings(bits, t, first, x, y):
            if depth + 1 == len(forms):
                ways += 1
            else:
                after = field.stamp(bits, t, t.forms[index], left, bottom)
                waiting.append((field.remove_rows(after, t, field.full_rows(after, t), 1), depth + 1))
    return ways
