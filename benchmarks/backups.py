"""Export and import at 10,000 and 100,000 games, and start-up with many rule files. It needs 9 GB of disk."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import median

from report import Row, show
from storage import ENDLESS, one_piece, session_of

from fangkuai import Game
from fangkuai.formats import documents
from fangkuai.storage.history import History, Record
from fangkuai.storage.session import fresh_id
from fangkuai.storage.sqlite.database import Database

PIECES, RULE_FILES, STARTS = 380, 50, 15
MENU = """
from fangkuai.app.app import App
from fangkuai.frontends.desktop.window import Desktop
from fangkuai.frontends.stage import Stage
from fangkuai.storage.store import MemoryStore
Stage(App(Desktop(MemoryStore()))).frame()
"""


def run(home: Path, *words: object) -> tuple[float, float]:
    """Seconds, and the most memory in MB."""
    began, environment = time.perf_counter(), os.environ | {"FANGKUAI_HOME": str(home)}
    child = subprocess.Popen([sys.executable, *map(str, words)], env=environment, stdout=subprocess.DEVNULL)
    _pid, status, usage = os.wait4(child.pid, 0)
    assert status == 0, words
    return time.perf_counter() - began, usage.ru_maxrss / 1024


def fill(home: Path, games: int) -> None:
    session, chance = session_of(Game(ENDLESS, 1)), Random(1)
    while session.game.pieces < PIECES:
        one_piece(session.game, chance)
    first, packed = Record.of(session, "Ann"), documents.pack(session.match.recording().dumps())
    with closing(Database(home / "fangkuai.db")) as store:
        for start in range(0, games, 100):
            records = (replace(first, id=fresh_id(), date=first.date - n) for n in range(start, start + 100))
            store.write(History(store).additions((record, packed) for record in records))
            store.flush(60)


def backups(games: int) -> list[Row]:
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        home, elsewhere, file = Path(scratch, "home"), Path(scratch, "elsewhere"), Path(scratch, "all.json")
        fill(home, games)
        for command, folder in (("export", home), ("import", elsewhere)):
            seconds, memory = run(folder, "-m", "fangkuai", command, file)
            work = f"{command}, {games:,} games of {PIECES} pieces, {file.stat().st_size >> 20:,} MB: seconds"
            rows += [Row(work, seconds), Row("  the most memory, MB", memory, 100, at_most=True)]
    return rows


def starts(name: str, *words: str) -> Row:
    with tempfile.TemporaryDirectory() as plain, tempfile.TemporaryDirectory() as crowded:
        Path(crowded, "modes").mkdir()
        for number in range(RULE_FILES):
            text = f'extends = "marathon"\ntitle = "Mode {number}"\nwidth = {5 + number % 30}\n'
            Path(crowded, "modes", f"mode-{number}.toml").write_text(text)
        pairs = [[run(Path(home), *words)[0] * 1000 for home in (crowded, plain)] for _ in range(STARTS)]
    with_files, without = map(median, zip(*pairs, strict=True))
    return Row(
        f"{name} with {RULE_FILES} rule files, ms", with_files, 1.3, "with none", without, at_most=True
    )


if __name__ == "__main__":
    rows = [starts("scores", "-m", "fangkuai", "scores"), starts("The menu", "-c", MENU)]
    sys.exit(show([*rows, *backups(10_000), *backups(100_000)]))
