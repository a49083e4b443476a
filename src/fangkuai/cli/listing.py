"""The commands that list and move the player's data."""

import json
import sys
from argparse import Namespace
from importlib import metadata
from pathlib import Path

from wcwidth import ljust

from ..app import texts, wording
from ..engine.schema import encode
from ..frontends.computer import settings_folder
from ..modes import catalog
from ..records import documents
from ..records.export import export_all, import_all
from ..records.history import History
from .common import about, find_mode, player_data


def version(arguments: Namespace) -> None:
    print("fangkuai", metadata.version("fangkuai"))


def modes(arguments: Namespace) -> None:
    found, problems = catalog(settings_folder() / "modes")
    listed = [
        {
            "name": mode.name,
            "title": mode.title,
            "about": mode.origin or mode.about,
            "width": mode.width,
            "height": mode.height,
            "options": {
                name: {"default": default, "choices": list(mode.choices(name))}
                for name, default in mode.chosen.items()
            },
        }
        for mode in found.values()
    ]
    if arguments.json:
        print(json.dumps(listed, indent=2))
    else:
        for mode in found.values():
            print(
                ljust(mode.name, 10),
                f"{mode.width}x{mode.height}".ljust(6),
                mode.origin or mode.about or mode.title,
            )
            for name, default in mode.chosen.items():
                choices = (f"[{choice}]" if choice == default else choice for choice in mode.choices(name))
                print(" " * 17, f"--option {name}=", *choices)
        print(f"\nRule files in {settings_folder() / 'modes'} join this list.")
    for problem in problems:
        print("fangkuai:", texts.printable(problem), file=sys.stderr)


def scores(arguments: Namespace) -> None:
    with player_data() as store:
        history = History(store)
        tables = history.tables(arguments.mode and arguments.mode.lower())
        if arguments.mode and not tables:
            tables = history.tables(find_mode(arguments.mode).name)
        rankings = [best for table in tables if (best := history.best(table, arguments.top))]
    if arguments.json:
        ranked = [{"rank": place, **encode(r)} for best in rankings for place, r in enumerate(best, 1)]
        print(json.dumps(ranked, indent=2))
        return
    known, _problems = catalog(settings_folder() / "modes")
    for best in rankings:
        print(wording.table(best[0], known.get(best[0].mode)))
        for place, record in enumerate(best, 1):
            print(
                f"{place:3}.",
                ljust(wording.player(record), 18),
                wording.result(record).rjust(11),
                "",
                wording.details(record),
            )
        print()
    if not rankings:
        print("No ranked games yet.")


def export(arguments: Namespace) -> None:
    path: Path = arguments.file
    with player_data() as store, about(path):
        path.write_text(export_all(store, settings_folder()), encoding="utf-8")
    print("Wrote", path)


def merge(arguments: Namespace) -> None:
    with player_data() as store, about(arguments.file):
        added = import_all(store, settings_folder(), documents.read_file(arguments.file))
        if any(problem.kind == "cannot_write" for problem in store.problems):
            raise SystemExit(1)
    print("Added. Games: {games}. Unfinished: {saves}. Files: {files}.".format(**added._asdict()))
