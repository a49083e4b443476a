"""The lab's speed on one core, beside tetris-c and tetris-gymnasium."""

import sys

from peers import race
from report import Row, show

GAMES = 1024

if __name__ == "__main__":
    works = {
        "lab": ["steps", "batched", "landings", "evaluate"],
        "tetris_c": ["steps"],
        "gymnasium": ["steps", "batched"],
    }
    ours, tetris_c, gym = race(works, GAMES).values()
    status = show(
        [
            Row("Keys-v0 steps a second, for each board", ours["steps"], 2, "tetris-c", tetris_c["steps"]),
            Row("Keys-v0 steps a second", ours["steps"], 110, "tetris-gymnasium", gym["steps"]),
            Row(f"The same, {GAMES:,} games", ours["batched"], 4, "tetris-gymnasium, JAX", gym["batched"]),
            Row("Placements-v0 steps a second", ours["landings"]),
            Row("lab evaluate, DT-20, pieces a second", ours["evaluate"], 400_000),
        ]
    )
    print("The last target is twice an earlier figure of mdptetris. It is not on PyPI, so not side by side.")
    sys.exit(status)
