"""The commands that list modes and scores."""

import csv
import io
import json
import sys
from argparse import Namespace

from wcwidth import ljust

from ..app import texts, wording
from ..errors import FangkuaiError
from ..schema import encode
from ..storage.history import History, Record
from .common import catalog, complain, player_data

CSV_HEADS = (
    *("rank", "mode", "options", "rules", "name", "date", "score", "seconds", "lines", "pieces"),
    *("pieces_per_second", "keys_per_piece", "finesse"),
)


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
    if arguments.csv and arguments.json:
        raise FangkuaiError("choose one of --csv and --json")
    known = catalog()
    with player_data() as store:
        history = History(store)
        history.mend()
        tables = history.tables(arguments.mode and arguments.mode.lower())
        if arguments.mode and not tables:
            tables = history.tables(known.find(arguments.mode).name)
        top = arguments.top or (10**9 if arguments.csv else 5)
        rankings = [best for table in tables if (best := history.best(table, top))]
    if arguments.csv:
        _print_csv(rankings)
        return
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
                wording.details(record, known.get(record.mode)),
            )
        print()
    if not rankings:
        print("No ranked games yet.")


def _print_csv(rankings: list[list[Record]]) -> None:
    """In UTF-8 with a byte-order mark, without which Excel would garble a name in Chinese."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    print(end="\ufeff")
    table = csv.writer(sys.stdout)
    table.writerow(CSV_HEADS)
    for place, record in (pair for best in rankings for pair in enumerate(best, 1)):
        figures, options = record.stats, " ".join(f"{name}={value}" for name, value in record.options.items())
        words = map(_as_text, (record.mode, options, record.rules, record.name))
        counts = (record.score, f"{record.time / 1e6:.3f}", figures.lines, figures.pieces)
        rates = (texts.rate(figures.pieces, record.time), f"{figures.keys / max(1, figures.pieces):.2f}")
        finesse = "" if figures.finesse is None else f"{figures.finesse:.3f}"
        table.writerow((place, *words, texts.date(record.date), *counts, *rates, finesse))


def _as_text(words: str) -> str:
    """After an apostrophe, a spreadsheet takes nothing for a formula, a number or a date."""
    words = texts.printable(words)
    is_plain = not words or (words[0].isalpha() and words.lower() not in ("true", "false"))
    return words if is_plain else f"'{words}"


def _say(*words: str) -> None:
    print(*map(texts.printable, words))
