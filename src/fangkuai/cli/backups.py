"""The commands that move the player's data."""

from argparse import Namespace
from contextlib import closing
from pathlib import Path

from ..app import backup, texts
from ..errors import FangkuaiError
from ..formats.stream import Stream
from ..frontends.native import settings_folder
from ..steps import finish
from ..storage.own_files import OwnFiles
from .common import about, check_output, player_data


def export(arguments: Namespace) -> None:
    path: Path = arguments.file
    check_output(path)
    with player_data() as store, about(path):
        try:
            store.require_whole()
            lines = finish(backup.export_to(store, OwnFiles(settings_folder()), path))
        except FangkuaiError as error:
            raise FangkuaiError(f"not written: {error}") from None
    print("Wrote", texts.printable(str(path)))
    print(*lines, sep="\n")


def merge(arguments: Namespace) -> None:
    path: Path = arguments.file
    with player_data() as store, about(path), closing(Stream.open(path)) as stream:
        lines = finish(backup.import_from(store, OwnFiles(settings_folder()), stream))
    print(*lines, sep="\n")
