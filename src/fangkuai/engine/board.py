"""The stack as people read it, and pieces as values."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ..errors import FangkuaiError
from ..schema import require

Cell = tuple[int, int]

MOST_COLUMNS, MOST_ROWS = 40, 80
LETTERS = ".ABCDEFGHIJKLMNOPQRSTUVWXYZ?????"
"""A cell is one byte. Its low five bits pick a letter here, and its high three are a tint."""
TINT_SHIFT = 5
GARBAGE = LETTERS.index("X")

_TO_LETTERS = LETTERS.encode() * 8
_FROM_LETTERS = bytes.maketrans(LETTERS[:27].encode(), bytes(range(27)))
_TO_BITS = b"0" + b"1" * 255


class Piece(NamedTuple):
    """A shape at a place. `x` and `y` are those of its leftmost column and its lowest row."""

    kind: str
    turn: int
    x: int
    y: int
    outline: tuple[Cell, ...]
    tint: int = 0

    @property
    def cells(self) -> tuple[Cell, ...]:
        """Sorted (x, y) pairs: x from the left, y from the floor."""
        return tuple([(self.x + x, self.y + y) for x, y in self.outline])

    @property
    def code(self) -> int:
        """The byte that each of its cells leaves on a board."""
        return LETTERS.index(self.kind) | (self.tint << TINT_SHIFT)


@dataclass(frozen=True, slots=True)
class Board:
    """Locked cells. `height` is the visible rows, and the stack may reach above them.

    >>> Board.parse("..T.......  .TTT....XX")
    Board.parse('..T......./.TTT....XX')
    """

    width: int
    height: int = field(compare=False)
    colors: int = 0
    """A byte a cell from the bottom left, with one spare byte at the end of each row."""

    @classmethod
    def parse(cls, text: str) -> "Board":
        """Read rows, top first, split by white space or "/". A dot is empty and a letter is filled."""
        require("board", text, str, "its rows as text")
        rows = text.lstrip("\ufeff").upper().replace("/", " ").split()
        width = len(rows[0]) if rows else 10
        if width > MOST_COLUMNS or len(rows) > MOST_ROWS:
            raise FangkuaiError(f"a board has at most {MOST_COLUMNS} columns and {MOST_ROWS} rows")
        for number, row in enumerate(rows, 1):
            if len(row) != width:
                raise FangkuaiError(f"row {number} of the board has {len(row)} cells, but row 1 has {width}")
            if strange := set(row).difference(LETTERS[:27]):
                raise FangkuaiError(f"row {number} of the board has {min(strange)!r}; use '.' or a letter")
        cells = ".".join(reversed(rows)).encode().translate(_FROM_LETTERS)
        return cls(width, len(rows), int.from_bytes(cells, "little"))

    @property
    def rows(self) -> list[bytes]:
        """The cells' bytes, from the floor to the top of the stack."""
        stride = self.width + 1
        cells = self.colors.to_bytes(-(-self.colors.bit_length() // (8 * stride)) * stride, "little")
        return [cells[start : start + self.width] for start in range(0, len(cells), stride)]

    @property
    def grid(self) -> list[list[int]]:
        """`grid[y][x]` is 1 for a filled cell and 0 for an empty one. It has at least the visible rows."""
        filled = [[int(code > 0) for code in row] for row in self.rows]
        return filled + [[0] * self.width for _ in range(self.height - len(filled))]

    @property
    def heights(self) -> list[int]:
        """Of each column, to its highest cell."""
        rows = self.rows
        return [max((y for y, row in enumerate(rows, 1) if row[x]), default=0) for x in range(self.width)]

    @property
    def bits(self) -> int:
        """Occupancy, laid out as `field` describes."""
        return int(self.colors.to_bytes(self.colors.bit_length() // 8 + 1).translate(_TO_BITS), 2)

    def cells(self) -> Iterator[tuple[int, int, str]]:
        """The x, y and letter of each filled cell."""
        for y, row in enumerate(self.rows):
            yield from ((x, y, LETTERS[code % 32]) for x, code in enumerate(row) if code)

    def __str__(self) -> str:
        return b"\n".join(row.translate(_TO_LETTERS) for row in reversed(self.rows)).decode()

    def __repr__(self) -> str:
        return f"Board.parse({'/'.join(str(self).split())!r})"
