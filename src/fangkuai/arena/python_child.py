"""The program that a `PythonAdvisor` talks to. Its arguments are the user's file and a name in it."""

import json
import os
import runpy
import sys
import traceback
from pathlib import Path
from typing import Any, TextIO

from ..engine.position import Position
from ..engine.well import Placement
from ..formats.inputs import StoredSetup
from ..game import Game
from ..schema import decode


def load(path: Path, name: str) -> Any:
    sys.path.insert(0, str(path.parent))
    names = runpy.run_path(str(path))
    if name not in names:
        raise NameError(f"{path.name} has nothing called {name}")
    player = names[name]() if isinstance(names[name], type) else names[name]
    if not hasattr(player, "choose"):
        raise TypeError(f"{name} has no choose(game)")
    return player


def serve(player: Any, out: TextIO) -> None:
    print(json.dumps({"type": "ready"}), file=out, flush=True)
    for message in map(json.loads, sys.stdin):
        if message["type"] == "setup":
            setup = decode(StoredSetup, message["setup"])
        elif message["type"] == "position":
            placement = player.choose(Game.restore(setup, decode(Position, message["position"]), []))
            move = [*placement.landing, placement.hold] if isinstance(placement, Placement) else None
            print(json.dumps({"type": "move", "move": move}), file=out, flush=True)


def main(path: str, name: str) -> None:
    # What the bot prints must not be taken for a message.
    out = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    try:
        serve(load(Path(path).absolute(), name), out)
    except Exception as error:
        own = [
            frame for frame in traceback.extract_tb(error.__traceback__) if Path(path).name in frame.filename
        ]
        place = f" at line {own[-1].lineno}" if own else ""
        print(
            json.dumps({"type": "error", "reason": f"{type(error).__name__}{place}: {error}"}),
            file=out,
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
