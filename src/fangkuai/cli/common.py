"""What several commands do: find a mode, open the player's data, and read and write files."""

import os
import re
import signal
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..app import texts, wording
from ..errors import FangkuaiError
from ..frontends.native import database_path, settings_folder
from ..modes import Rules
from ..modes.catalog import Catalog
from ..storage import recovery
from ..storage.own_files import name_for
from ..storage.sqlite import connections
from ..storage.sqlite.database import Database


def catalog() -> Catalog:
    return Catalog(settings_folder() / "modes")


def chosen_mode(arguments: Namespace) -> Rules:
    options = dict(option.partition("=")[::2] for option in arguments.option)
    rules = catalog().find(arguments.mode).choose(**options)
    if arguments.level is not None:
        rules.checked_level(arguments.level)
    return rules


def exit_on_sigterm() -> None:
    """So that the programs which a command has started are ended with it."""
    signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))


def complain(message: str) -> None:
    print("fangkuai:", texts.printable(message), file=sys.stderr)


@contextmanager
def database() -> Iterator[Database]:
    """Any trouble with it that nobody has been told of is printed at the end, unless an error is."""
    store = Database(database_path())
    try:
        yield store
    finally:
        store.close()
    for problem in store.problems:
        complain(wording.problem(problem))


@contextmanager
def player_data() -> Iterator[Database]:
    """For a command that is of no use without the player's own database."""
    if connections.is_newer(database_path()):
        raise FangkuaiError(f"{database_path()} is from a newer Fangkuai; update to use it")
    with database() as store:
        if store.read_failure and store.read_failure.kind == "cannot_read":
            store.require_whole()
        recovery.put_in_order(store)
        yield store


def check_output(path: Path, *inputs: Path) -> None:
    """Refuse to write over the player's data, or over what the command reads."""
    target, stored = Path(os.path.realpath(path)), Path(os.path.realpath(database_path()))
    own_folders = [Path(os.path.realpath(settings_folder() / kind)) for kind in ("modes", "skins")]
    is_database = target.parent == stored.parent and re.fullmatch(
        rf"{re.escape(stored.stem)}(-.*)?\.db(-wal|-shm)?|{re.escape(stored.name)}",
        target.name,
        re.IGNORECASE,
    )
    if is_database or (target.parent in own_folders and name_for(target)):
        raise FangkuaiError(f"{path}: the game keeps your data there; choose another name")
    if target in map(Path, map(os.path.realpath, inputs)):
        raise FangkuaiError(f"{path}: that is the file to be read; choose another name")


@contextmanager
def about(path: Path) -> Iterator[None]:
    """Put a file's name before any complaint."""
    try:
        yield
    except FangkuaiError as error:
        raise FangkuaiError(f"{path}: {error}") from None
    except BrokenPipeError:
        raise
    except OSError as error:
        raise FangkuaiError(f"{path}: {error.strerror}") from None
