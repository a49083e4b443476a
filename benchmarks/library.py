"""Pieces, copies and move generation through `fangkuai.Game`, in plain Python, beside botris-interface."""

import random
import sys

from peers import race
from report import Row, show

from fangkuai import Game

PEER = "botris-interface"
WORKS = ["pieces", "copies", "paths"]


def positions(count: int = 140) -> list[tuple[str, str]]:
    """Boards and pieces from games of a careless player, so that many have holes and overhangs."""
    chance, found = random.Random(0), []
    while len(found) < count:
        game = Game("marathon", seed=len(found))
        while len(game.board.rows) <= 14 and len(found) < count:
            if game.pieces >= 5:
                found.append((str(game.board), game.piece.kind))
            lowest = sorted(game.placements(), key=lambda placement: sum(y for _, y in placement.cells))
            game.place(chance.choice(lowest[:3]))
    return found


if __name__ == "__main__":
    ours, theirs = race({"fangkuai": [*WORKS, "placements"], "botris": WORKS}, positions()).values()
    rows = [
        Row("Pieces a second", ours["pieces"], 2, PEER, theirs["pieces"]),
        Row("Copies a second", ours["copies"], 2, PEER, theirs["copies"]),
        Row("Every landing with its keys, boards a second", ours["paths"], 2, PEER, theirs["paths"]),
        Row("placements(), which finds no keys, a second", ours["placements"]),
    ]
    sys.exit(show(rows))
