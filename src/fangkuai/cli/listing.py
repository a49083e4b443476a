"""The commands that list modes and scores."""

import json
from argparse import Namespace

from wcwidth import ljust

from ..app import texts, wording
from ..schema import encode
from ..storage.history import History
from .common import catalog, complain, player_data


def version(arguments: Namespace) -> None:
    from importlib import metadata  # It is slow to load.

    print("fangkuai", metadata.version("fangkuai"))


def modes(arguments: Namespace) -> None:
    known = catalog()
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
        for mode in known.all()
    ]
    if arguments.json:
        print(json.dumps(listed, indent=2))
    else:
        for mode in known.all():
            size = f"{mode.width}x{mode.height}"
            _say(ljust(mode.name, 10), size.ljust(6), mode.origin or mode.about or mode.title)
            for name, default in mode.chosen.items():
                choices = (f"[{choice}]" if choice == default else choice for choice in mode.choices(name))
                _say(" " * 17, f"--option {name}=", *choices)
        print(f"\nRule files in {known.folder} join this list.")
    for fault in known.faults():
        complain(fault)


def scores(arguments: Namespace) -> None:
    known = catalog()
    with player_data() as store:
        history = History(store)
        history.mend()
        tables = history.tables(arguments.mode and arguments.mode.lower())
        if arguments.mode and not tables:
            tables = history.tables(known.find(arguments.mode).name)
        rankings = [best for table in tables if (best := history.best(table, arguments.top))]
    if arguments.json:
        ranked = [{"rank": place, **encode(r)} for best in rankings for place, r in enumerate(best, 1)]
        print(json.dumps(ranked, indent=2))
        return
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


def _say(*words: str) -> None:
    print(*map(texts.printable, words))
