"""The table that each benchmark prints."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Row(NamedTuple):
    """A figure. Its target is a ratio to the peer's figure or, with no peer, a figure itself."""

    work: str
    figure: float
    target: float | None = None
    peer: str = ""
    peer_figure: float | None = None
    at_most: bool = False
    """Whether less is better."""

    @property
    def met(self) -> bool:
        value = self.figure / self.peer_figure if self.peer_figure else self.figure
        return self.target is None or (value <= self.target if self.at_most else value >= self.target)


def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def show(rows: Sequence[Row]) -> int:
    """Print the rows, and return an exit status: 1 if a target was missed."""
    table(("Work", "Fangkuai", "Peer", "Its figure", "Ratio", "Target", ""), map(_cells, rows))
    return int(not all(row.met for row in rows))


def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Print any cells in columns, the first flush left and the rest flush right."""
    lines = [heads, *rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for first, *rest in lines:
        print("  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]).rstrip())


def _cells(row: Row) -> tuple[str, ...]:
    peer = ("", "")
    if row.peer_figure:
        peer = (number(row.peer_figure), f"{number(row.figure / row.peer_figure)}x")
    goal = ("", "")
    if row.target is not None:
        sign, unit = "<=" if row.at_most else ">=", "x" if row.peer_figure else ""
        goal = (f"{sign} {number(row.target)}{unit}", verdict(row.met))
    return (row.work, number(row.figure), row.peer, *peer, *goal)
