"""Each command from start to exit, at a usual size and at ten times it."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from report import table
from storage import fill


def seconds(line: str, home: Path) -> str:
    start = time.perf_counter()
    environment = os.environ | {"FANGKUAI_HOME": str(home)}
    command = [sys.executable, "-m", "fangkuai", *line.split()]
    subprocess.run(command, env=environment, cwd=home.parent, check=True, stdout=subprocess.DEVNULL)
    return f"{time.perf_counter() - start:.2f}"


def measure(scale: int) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        home, elsewhere = Path(scratch, "home"), Path(scratch, "elsewhere")
        fill(home / "fangkuai.db", 1_000 * scale)
        return [
            seconds(line.format(pieces=100 * scale), elsewhere if "import" in line else home)
            for line in LINES
        ]


LINES = {
    "modes": "",
    "scores": "1,000 games",
    "export all.json": "1,000 games",
    "import all.json": "1,000 games",
    "bot zen --seed 9 --pieces {pieces} --save game.json": "100 pieces",
    "replay game.json --verify": "100 pieces",
    "replay game.json --review": "100 pieces",
    "replay game.json --gif game.gif": "100 pieces",
}

if __name__ == "__main__":
    rows = zip(LINES, LINES.values(), measure(1), measure(10), strict=True)
    table(("fangkuai ...", "Usual size", "Seconds", "At ten times"), rows)
