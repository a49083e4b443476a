"""Read and write fumen (version 1.15), the code in which players share boards.

A code is a row of base-64 numbers, lowest digit first. Each page holds the run-length coded difference
from the field before it, then a piece with flags, then perhaps a comment.
"""

import re
import string
from collections.abc import Iterator
from itertools import accumulate, groupby, islice
from typing import NamedTuple
from urllib.parse import unquote

from ..engine.board import Board
from ..errors import FangkuaiError
from ..schema import require
from .centres import cells_at

MAX_TEXT_LENGTH = 200_000
MAX_PAGES = 2_000
MAX_COMMENT_LENGTH = 4_095  # Counted after escaping, where a hanzi takes six characters.
WIDTH = 10
HEIGHT = 23

_DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
_COLOURS = ".ILOZTJSX"
_GREY = _COLOURS.index("X")
_VISIBLE = WIDTH * HEIGHT
_CELLS = _VISIBLE + WIDTH  # One more row waits below the floor, to rise as garbage.
_UNCHANGED = 8  # Differences of colour, -8 to 8, are stored with this added.
_RISE, _MIRROR, _COLOURED, _COMMENT, _NO_LOCK = 1, 2, 4, 8, 16
_PIECE_BASE = 8  # No piece, or one of the seven.
_COMMENT_BASE = 96  # Four printable ASCII characters make one five-digit number.

_CLOCKWISE_TURNS = (2, 1, 0, 3)
# For these pieces and turns, the stored position lies beside the centre.
_CENTRE_SHIFTS = {
    ("O", 0): (0, -1),
    ("O", 2): (1, 0),
    ("O", 3): (1, -1),
    ("I", 2): (1, 0),
    ("I", 3): (0, -1),
    ("S", 0): (0, -1),
    ("S", 1): (-1, 0),
    ("Z", 0): (0, -1),
    ("Z", 3): (1, 0),
}


class FumenPage(NamedTuple):
    """The board before the page's piece is placed, and the last comment written up to this page."""

    board: Board
    comment: str


def read_fumen(text: str) -> list[FumenPage]:
    """Read the pages, at least one, of the first code in a text, such as a link or a message.

    Raises FangkuaiError if there is no code, or it is damaged or past the limits above.
    """
    require("fumen", text, str, "a code or a link")
    words, stray = _find_code(text)
    reader, ends = _Reader("".join(words)), set(accumulate(map(len, words)))
    pages: list[FumenPage] = []
    whole = 0  # How many pages there were where a word last ended.
    try:
        for page in islice(_read_pages(reader), MAX_PAGES + 1):
            pages.append(page)
            whole = len(pages) if reader.position in ends else whole
    except FangkuaiError:
        if not whole:  # Or else other words follow the code.
            if stray:
                raise _damaged(f"{stray!r} does not belong in it") from None
            raise
    if len(pages) > MAX_PAGES:
        raise FangkuaiError(f"the fumen has more than {MAX_PAGES:,} pages")
    return pages[:whole]


def write_fumen(board: Board, comment: str = "") -> str:
    """Write a code of one page. Cells that are not of the seven pieces become grey.

    Raises FangkuaiError if the board or the comment does not fit the format.
    """
    require("board", board, Board, "a Board")
    require("comment", comment, str, "text")
    rows = str(board).split()
    if board.width != WIDTH:
        raise FangkuaiError(f"a fumen is {WIDTH} columns wide, and this board has {board.width}")
    if len(rows) > HEIGHT:
        raise FangkuaiError(f"a fumen holds {HEIGHT} rows, and this stack is {len(rows)} high")
    letters = "".join(rows).rjust(_VISIBLE, ".").ljust(_CELLS, ".")
    field = [_COLOURS.index(letter) if letter in _COLOURS else _GREY for letter in letters]
    code = "".join(
        _number((colour + _UNCHANGED) * _CELLS + len(list(run)) - 1, 2) for colour, run in groupby(field)
    )
    if not rows:
        code += _number(0, 1)  # No further page repeats the unchanged field.
    flags = _COLOURED | (_COMMENT if comment else 0)
    code += _number(flags * _CELLS * len(_CLOCKWISE_TURNS) * _PIECE_BASE, 3)
    return "v115@" + code + (_write_comment(comment) if comment else "")


def _damaged(cause: str) -> FangkuaiError:
    return FangkuaiError(f"the fumen code is damaged: {cause}")


def _find_code(text: str) -> tuple[list[str], str]:
    """The words that may be part of it, as a code may be wrapped, and any stray sign inside the last."""
    if len(text) > MAX_TEXT_LENGTH:
        raise FangkuaiError(f"the fumen is longer than {MAX_TEXT_LENGTH:,} characters")
    found = re.search(r"[vmdVMD]([0-9]{3})@([A-Za-z0-9+/?\s]*)(?:([^&#\s])[A-Za-z0-9+/])?", unquote(text))
    if not found:
        raise FangkuaiError("this is not a fumen: a code starts with v115@")
    if found[1] != "115":
        raise FangkuaiError(f"this fumen is of version {found[1]}, and only version 115 can be read")
    # Editors put in question marks to let a long code wrap.
    return found[2].replace("?", "").split(), found[3] or ""


class _Reader:
    """Takes numbers off the front of a code."""

    def __init__(self, code: str) -> None:
        self._code = code
        self.position = 0

    @property
    def finished(self) -> bool:
        return self.position == len(self._code)

    def take(self, length: int) -> int:
        digits = self._code[self.position : self.position + length]
        if len(digits) < length:
            raise _damaged("it ends too soon")
        self.position += length
        return sum(_DIGITS.index(digit) << (6 * place) for place, digit in enumerate(digits))


def _number(value: int, length: int) -> str:
    return "".join(_DIGITS[(value >> (6 * place)) & 63] for place in range(length))


def _read_pages(reader: _Reader) -> Iterator[FumenPage]:
    field = [0] * _CELLS
    comment = ""
    repeats = 0
    while True:
        if repeats:
            repeats -= 1
        else:
            field, repeats = _read_field(reader, field)
        rest, colour = divmod(reader.take(3), _PIECE_BASE)
        rest, facing = divmod(rest, len(_CLOCKWISE_TURNS))
        flags, position = divmod(rest, _CELLS)
        if flags & _COMMENT:
            comment = _read_comment(reader)
        rows = ("".join(_COLOURS[cell] for cell in row) for row in _rows(field))
        yield FumenPage(Board.parse("\n".join(rows)), comment)
        if reader.finished:
            return
        if not flags & _NO_LOCK:
            if colour:
                _place(field, colour, _CLOCKWISE_TURNS[facing], position)
            field = _settle(field, flags)


def _read_field(reader: _Reader, before: list[int]) -> tuple[list[int], int]:
    """The page's field, and how many of the pages after it store no field."""
    changes: list[int] = []
    while len(changes) < _CELLS:
        change, extra = divmod(reader.take(2), _CELLS)
        if change == _UNCHANGED and extra == _CELLS - 1 and not changes:
            return before, reader.take(1)
        changes += [change - _UNCHANGED] * (extra + 1)
    if len(changes) > _CELLS:
        raise _damaged("a board has too many cells")
    field = [cell + change for cell, change in zip(before, changes, strict=True)]
    if min(field) < 0 or max(field) > _GREY:
        raise _damaged("a cell has an unknown colour")
    return field, 0


def _rows(field: list[int]) -> list[list[int]]:
    return [field[start : start + WIDTH] for start in range(0, _VISIBLE, WIDTH)]


def _place(field: list[int], colour: int, turns: int, position: int) -> None:
    piece = _COLOURS[colour]
    centre_row, centre_column = divmod(position, WIDTH)
    shift_x, shift_y = _CENTRE_SHIFTS.get((piece, turns), (0, 0))
    for x, y in cells_at(piece, turns, shift_x, shift_y):
        row, column = centre_row - y, centre_column + x
        if not (0 <= row < HEIGHT and 0 <= column < WIDTH):
            raise _damaged("a piece lies outside the board")
        field[row * WIDTH + column] = colour


def _settle(field: list[int], flags: int) -> list[int]:
    """The field that the next page starts from: full rows go, then garbage rises, then all is mirrored."""
    empty = [0] * WIDTH
    rows, garbage = [row for row in _rows(field) if not all(row)], field[_VISIBLE:]
    if flags & _RISE:
        rows, garbage = [*rows, garbage], empty
    if flags & _MIRROR:
        rows = [row[::-1] for row in rows]
    rows = ([empty] * HEIGHT + rows)[-HEIGHT:]
    return [cell for row in (*rows, garbage) for cell in row]


def _read_comment(reader: _Reader) -> str:
    """Comments are stored as JavaScript's escape() gives them, so an emoji is two UTF-16 halves."""
    length = reader.take(2)
    groups = [reader.take(5) for _ in range(0, length, 4)]
    codes = [group // _COMMENT_BASE**place % _COMMENT_BASE for group in groups for place in range(4)]
    escaped = "".join(chr(ord(" ") + code) for code in codes[:length])
    halves = re.sub(
        r"%u([0-9A-Fa-f]{4})|%([0-9A-Fa-f]{2})", lambda found: chr(int(found[1] or found[2], 16)), escaped
    )
    return halves.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def _write_comment(comment: str) -> str:
    escaped = re.sub(r"[^A-Za-z0-9@*_+./-]", lambda found: _escape(found[0]), comment)
    if len(escaped) > MAX_COMMENT_LENGTH:
        raise FangkuaiError(
            f"the comment is too long: it takes {len(escaped):,} of a fumen's {MAX_COMMENT_LENGTH:,} places"
        )
    codes = [ord(character) - ord(" ") for character in escaped]
    groups = (
        sum(code * _COMMENT_BASE**place for place, code in enumerate(codes[start : start + 4]))
        for start in range(0, len(codes), 4)
    )
    return _number(len(codes), 2) + "".join(_number(group, 5) for group in groups)


def _escape(character: str) -> str:
    if ord(character) < 256:
        return f"%{ord(character):02X}"
    halves = character.encode("utf-16-be", "surrogatepass").hex(" ", 2).upper().split()
    return "".join(f"%u{half}" for half in halves)
