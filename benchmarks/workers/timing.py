"""What the workers share. Each runs in its library's environment, so this needs only the standard library."""

import json
import random
import sys
import time

SECONDS = 0.6


def actions(kinds, count=5000):
    return random.Random(0).choices(range(kinds), k=count)


def piece_plans():
    """For each piece, 0 to 3 turns and a shift of -5 to 5. A hard drop follows."""
    chance = random.Random(0)
    return [(chance.randint(0, 3), chance.randint(-5, 5)) for _ in range(2000)]


def stepping(env, keys):
    """The one loop that every Gymnasium environment is timed with."""

    def run():
        for key in keys:
            if env.step(key)[2]:
                env.reset()
        return len(keys)

    return run


def serve(*works):
    """Print the rates of the works that the command line names.

    A work takes what the benchmark gave, gets ready, and returns a function that says how much it did.
    """
    given = json.load(sys.stdin)
    print(json.dumps({work.__name__: _rate(work(given)) for work in works if work.__name__ in sys.argv}))


def _rate(run):
    run()
    done, start = 0, time.process_time()
    while (spent := time.process_time() - start) < SECONDS:
        done += run()
    return done / spent
