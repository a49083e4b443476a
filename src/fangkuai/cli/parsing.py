"""What all the commands' argument parsers share."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from typing import Any, NoReturn

from ..errors import FangkuaiError


class Parser(ArgumentParser):
    def print_help(self, file: Any = None) -> None:
        print(self.format_help(), end="", file=file, flush=True)  # The base class hides a failure to write.

    def error(self, message: str) -> NoReturn:
        raise FangkuaiError(f"{message} (see {self.prog} --help)")


def whole_number(low: int, high: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and len(text) < 30 and low <= int(text) <= high):
            raise ArgumentTypeError(f"expected a whole number from {low} to {high:,}, found {text[:40]!r}")
        return int(text)

    return parse
