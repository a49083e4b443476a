"""Reading a JSON document that is too long to hold, one value at a time."""

import io
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from ..errors import FangkuaiError
from . import documents

CHUNK = 256 * 1024
LOOKAHEAD = 32
"""A number or a word that ends this near the end of what has been read may go on beyond it."""
_SPACE = re.compile(r"[ \t\r\n]*")
_parse = json.JSONDecoder().raw_decode


class Stream:
    def __init__(self, file: BinaryIO) -> None:
        if not file.seekable():
            raise FangkuaiError("it is read twice, so it must be a file and not a pipe")
        self._size = file.seek(0, io.SEEK_END)
        self._file = io.TextIOWrapper(file, "utf-8-sig", newline="")
        self.rewind()

    @classmethod
    def open(cls, path: Path) -> "Stream":
        with documents.reading():
            return cls(path.open("rb"))

    def rewind(self) -> None:
        self._file.seek(0)
        self._text, self._at, self._read = "", 0, 0

    def close(self) -> None:
        self._file.close()

    @property
    def share_read(self) -> float:
        return min(1, (self._read - len(self._text) + self._at) / max(1, self._size))

    def peek(self) -> str:
        """The next character that is not white space, or "" at the end."""
        while True:
            space = _SPACE.match(self._text, self._at)
            self._at = space.end() if space else self._at
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def value(self) -> Any:
        self.peek()
        while True:
            with documents.parsing():
                try:
                    value, end = _parse(self._text, self._at)
                except json.JSONDecodeError as error:
                    is_cut = error.msg.startswith("Unterminated") or self._is_near_the_end(error.pos)
                    if is_cut and self._read_more():
                        continue
                    raise ValueError("it is cut short" if is_cut else error.msg) from None
            if not (self._is_near_the_end(end) and self._read_more()):
                self._at = end
                return value

    def items(self) -> Iterator[Any]:
        """The values of the list that comes next."""
        return (self.value() for _ in self._entries("[", "]"))

    def members(self) -> Iterator[str]:
        """The keys of the table that comes next. The caller reads the value after each."""
        for _ in self._entries("{", "}"):
            self._expect('"')
            key = self.value()
            self._take(":")
            yield key

    def end(self) -> None:
        self._expect("")

    def _entries(self, opening: str, closing: str) -> Iterator[None]:
        self._take(opening)
        if self.peek() != closing:
            yield
            while self.peek() == ",":
                self._take(",")
                yield
        self._take(closing)

    def _take(self, character: str) -> None:
        self._expect(character)
        self._at += 1

    def _expect(self, character: str) -> None:
        if (found := self.peek()) != character:
            with documents.parsing():
                raise ValueError(f"{found!r} is out of place" if found else "it is cut short")

    def _is_near_the_end(self, place: int) -> bool:
        return place > len(self._text) - LOOKAHEAD

    def _read_more(self) -> bool:
        rest = self._text[self._at :]
        with documents.reading():
            more = self._file.read(min(max(CHUNK, len(rest)), documents.LARGEST + 1 - len(rest)))
        if more:
            self._text, self._at, self._read = rest + more, 0, self._read + len(more)
            if len(rest) > CHUNK:
                documents.check_size(self._text)
        return bool(more)
