"""What several commands do: find a mode, open the player's data, and read and write files."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..engine.errors import FangkuaiError
from ..frontends.computer import open_database, settings_folder
from ..frontends.database import Database
from ..modes import Rules, find


def find_mode(name: str) -> Rules:
    return find(name, settings_folder() / "modes")


def chosen_mode(arguments: Namespace) -> Rules:
    options = dict(option.partition("=")[::2] for option in arguments.option)
    rules = find_mode(arguments.mode).choose(**options)
    if arguments.level is not None:
        rules.check_level(arguments.level)
    return rules


@contextmanager
def player_data() -> Iterator[Database]:
    """Any trouble with it that nobody has been told of is printed at the end."""
    store = open_database()
    try:
        yield store
    finally:
        store.close()
        if store.problems:
            from ..app.app import PROBLEMS

            for kind, detail in store.problems:
                print("fangkuai:", PROBLEMS[kind].format(detail=detail), file=sys.stderr)


@contextmanager
def about(path: Path) -> Iterator[None]:
    """Put a file's name before any complaint."""
    try:
        yield
    except FangkuaiError as error:
        raise FangkuaiError(f"{path}: {error}") from None
    except OSError as error:
        raise FangkuaiError(f"{path}: {error.strerror}") from None
