"""The commands that set bots against each other, or lend ours to another program."""

import json
import signal
import sys
from argparse import Namespace
from collections import Counter
from multiprocessing import get_context
from typing import Any

from tqdm import tqdm

from ..app.texts import printable
from ..arena import duel as duels
from ..arena import players, tbp_bot
from ..disk import write_whole
from ..game import fresh_seed
from ..schema import invalid
from .common import about, exit_on_sigterm

MOST_CPU_MS = 5_000


def duel(arguments: Namespace) -> None:
    pair, budgets = (arguments.first, arguments.second), _cpu_seconds(arguments.cpu_ms)
    exit_on_sigterm()
    for player in dict.fromkeys(player for player in pair if players.level_of(player) is None):
        with players.running(player, duels.RULES):  # What cannot even start is a mistake, and no forfeit.
            pass
    if arguments.save:
        with about(arguments.save):
            arguments.save.mkdir(parents=True, exist_ok=True)
    seed = fresh_seed() if arguments.seed is None else arguments.seed
    fixtures = [duels.Fixture(number, seed, pair, budgets) for number in range(arguments.games)]
    rounds = []
    with get_context("spawn").Pool(initializer=_as_a_worker) as pool:
        played = tqdm(
            pool.imap(duels.play, fixtures), total=len(fixtures), unit="game", disable=None, leave=False
        )
        for number, (showings, replay) in enumerate(played):
            rounds.append(showings)
            if arguments.save:
                with about(arguments.save):
                    write_whole(arguments.save / f"duel-{seed}-{number + 1:04}.json", replay.encode())
    result = duels.summary(rounds) | {"seed": seed}
    print(json.dumps(result) if arguments.json else "\n".join(map(printable, _in_words(pair, result))))


def tbp(_arguments: Namespace) -> None:
    for answer in tbp_bot.answers(sys.stdin):
        print(answer, flush=True)


def _as_a_worker() -> None:
    """Only the command hears Ctrl-C. It ends its workers, and they end their bots."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    exit_on_sigterm()


def _cpu_seconds(typed: str | None) -> tuple[float | None, float | None]:
    if typed is None:
        return None, None
    try:
        first, second = map(float, (typed if "," in typed else f"{typed},{typed}").split(","))
    except ValueError:
        first = second = 0
    if not (0 < first <= MOST_CPU_MS and 0 < second <= MOST_CPU_MS):
        raise invalid("--cpu-ms", f"two numbers up to {MOST_CPU_MS:,}, such as 100,10", typed)
    return first / 1000, second / 1000


def _in_words(pair: tuple[str, str], result: dict[str, Any]) -> list[str]:
    names, (low, high) = [*map(players.label_of, pair)], result["ci95"]
    lines = [f"{'':16}  Wins  Attack a piece  CPU ms a piece"]
    for name, wins, attack, cpu in zip(
        names, result["wins"], result["attack"], result["cpu_ms"], strict=True
    ):
        lines.append(f"{name:16}{wins:6}{attack:16.2f}{cpu:16.1f}")
    lines.append(f"Games: {result['games']}, from seed {result['seed']}. Drawn: {result['draws']}.")
    lines.append(f"The first wins {low:.0%} to {high:.0%} of games, with 95% confidence.")
    for name, reasons in zip(names, result["forfeits"], strict=True):
        lines += [f"{name} forfeited {count}: {reason}" for reason, count in Counter(reasons).most_common(5)]
    return lines
