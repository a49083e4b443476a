"""The bot's strength and cost, the ladder of opponents, and how far the review can be trusted.

    python benchmarks/bot.py [attack] [modes] [slices] [pilot] [ladder] [review]

With no names it runs them all, which takes about ten minutes. Times are CPU time on one core.
"""

import argparse
import random
import statistics
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from time import thread_time

from report import Row, show

from fangkuai import Game, Locked, Match, Placement, Rules
from fangkuai.bot import Bot
from fangkuai.coach.review import review
from fangkuai.engine.events import Swept
from fangkuai.steps import finish

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from helpers import SECOND, bots_at, play_round

Turns = list[tuple[Game, Locked]]


def play(game: Game, pieces: int, choose: Callable[[Game], Placement]) -> Turns:
    """Stops early at the end of the game, or where a full well is swept."""
    turns = []
    while game.pieces < pieces and not game.over:
        before, events = game.copy(), game.place(choose(game))
        turns.append((before, next(event for event in events if isinstance(event, Locked))))
        if any(isinstance(event, Swept) for event in events):
            break
    return turns


def attack() -> Iterator[Row]:
    games, began = [Game("zen", seed=seed) for seed in range(3)], thread_time()
    for game in games:
        play(game, 1_000, Bot().choose)
        yield Row(f"Zen, seed {game.setup.seed}: attack a piece over 1,000", game.attack / 1_000, 0.6)
    pieces = sum(game.pieces for game in games)
    yield Row("Zen: pieces of 3,000 before a top-out", pieces, 3_000)
    yield Row("Zen: ms a piece", 1_000 * (thread_time() - began) / pieces, 150, at_most=True)


def modes() -> Iterator[Row]:
    for mode in ("sprint", "dig"):
        pieces = [len(play(Game(mode, seed=seed), 1_000, Bot().choose)) for seed in range(3)]
        yield Row(f"{mode}: pieces to the goal, mean of 3", statistics.mean(pieces))
    for mode in ("nes", "symbian", "skyblue", "tetris5", "zengl", "arm"):
        turns = play(Game(mode, seed=0), 1_000, Bot().choose)
        lines = [locked.lines for _, locked in turns]
        yield Row(f"{mode}: pieces survived of 1,000", len(turns))
        yield Row(f"{mode}: % of rows cleared in fours", 400 * lines.count(4) / sum(lines))


def slice_costs(work: Iterable[object]) -> Iterator[float]:
    began = thread_time()
    for _ in work:
        yield 1_000 * (thread_time() - began)
        began = thread_time()


def thinking(match: Match) -> Iterator[None]:
    while match.busy:
        yield match.think()


def slices() -> Iterator[Row]:
    huge = Rules.load("marathon").replace(width=40, height=60)
    for rules, pieces, most in ((Rules.load("marathon"), 60, 0.4), (huge, 20, 2)):
        turns = play(Game(rules, seed=0), pieces, lambda game: Bot(200).choose(game))
        matches = [bots_at([game.copy()], 5) for game, _ in turns]
        works = {
            "think": [Bot().think(game) for game, _ in turns],
            "pilot": list(map(thinking, matches)),
            "review": [review(turns, len(turns))],
        }
        for name, parts in works.items():
            costs = sorted(cost for part in parts for cost in slice_costs(part))
            label = f"{name}, {rules.width}x{rules.height}: ms a slice"
            yield Row(f"{label}, 99.9th percentile", costs[len(costs) * 999 // 1_000], most, at_most=True)
            yield Row(f"{label}, longest", costs[-1])


def pilot() -> Iterator[Row]:
    """A slow device is given 10 slices a frame, about what a browser does in 1 ms."""
    for mode, level in (("marathon", 20), ("nes", 19)):
        for device, slices_a_frame in (("fast", 0), ("slow", 10)):
            games = [Game(mode, seed=seed, level=level) for seed in range(3)]
            for game in games:
                play_round(bots_at([game], 0), slices_a_frame=slices_a_frame, until=600 * SECOND)
            yield Row(f"{mode} {level}, {device} device: rows, mean of 3", sum(g.lines for g in games) / 3)
    for level in range(6):
        game, began = Game("versus", seed=0), thread_time()
        play_round(bots_at([game], level), until=120 * SECOND)
        yield Row(f"Level {level}: pieces a second", game.pieces * SECOND / game.time)
        yield Row(f"Level {level}: attack a minute", game.attack * 60 * SECOND / game.time)
        yield Row(
            f"Level {level}: ms a piece", 1_000 * (thread_time() - began) / game.pieces, 25, at_most=True
        )


def ladder() -> Iterator[Row]:
    for level in range(2, 6):
        wins = 0
        for seed in range(50):
            match = bots_at([Game("versus", seed=seed) for _ in range(2)], level, level - 1)
            wins += play_round(match, until=900 * SECOND).winner == 0
        yield Row(f"Level {level} beats level {level - 1}: games of 50", wins, 40)


def cells_roofed(game: Game, placement: Placement) -> int:
    """The open cells that a landing covers, or none if it clears a row."""
    filled, own = {(x, y) for x, y, _ in game.board.cells()}, set(placement.cells)
    if any(all((x, y) in filled | own for x in range(game.board.width)) for _, y in own):
        return 0
    tops = {x: max((y for column, y in filled if column == x), default=-1) for x, _ in own}
    return sum(max(0, min(y for column, y in own if column == x) - top - 1) for x, top in tops.items())


def with_blunders(mode: str, seed: int, least: int) -> tuple[Turns, set[int]]:
    """A bot's game in which one piece in 25 is any landing that covers at least `least` open cells."""
    chance, bot, planted = random.Random(seed), Bot(1_000), set()
    due = {chance.randrange(start + 3, start + 22) for start in range(0, 100, 25)}

    def choose(game: Game) -> Placement:
        best = bot.choose(game)
        if game.pieces in due:
            worse = cells_roofed(game, best) + least
            if blunders := [each for each in game.placements() if cells_roofed(game, each) >= worse]:
                planted.add(game.pieces)
                return chance.choice(blunders)
        return best

    return play(Game(mode, seed=seed), 100, choose), planted


def mistakes(turns: Turns) -> set[int]:
    return {mark.index for mark in finish(review(turns, len(turns))) if mark.verdict == "mistake"}


def reviews() -> Iterator[Row]:
    found = count = 0
    longest = 0.0
    for seed, mode in enumerate(("marathon", "sprint", "nes", "zen", "arm") * 4):
        turns, planted = with_blunders(mode, seed, least=1 + seed % 2)
        began = thread_time()
        found, count = found + len(planted & mistakes(turns)), count + len(planted)
        longest = max(longest, thread_time() - began)
    yield Row(f"Review: % marked of {count} planted blunders", 100 * found / count, 90)
    yield Row("Review: seconds for 100 pieces, longest of 20", longest, 5, at_most=True)
    # The review spares whatever the default bot would choose, so a bot that chooses otherwise is the test.
    for name, bot in (("default bot", Bot()), ("bot of 3,000 nodes", Bot(3_000))):
        games = [play(Game(mode, seed=7), 100, bot.choose) for mode in ("marathon", "zen", "sprint", "nes")]
        share = 100 * sum(len(mistakes(turns)) for turns in games) / sum(map(len, games))
        yield Row(f"Review: % of the pieces of the {name} marked as mistakes", share, 2, at_most=True)
    turns, began = play(Game("zen", seed=0), 3_000, Bot(0).choose), thread_time()
    mistakes(turns)
    yield Row(f"Review: seconds for {len(turns):,} pieces", thread_time() - began)


PARTS = {part.__name__: part for part in (attack, modes, slices, pilot, ladder)} | {"review": reviews}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=", ".join(PARTS))
    names = parser.parse_args().parts or PARTS
    if unknown := set(names).difference(PARTS):
        parser.error(f"no part is called {min(unknown)!r}")
    sys.exit(show([row for name in names for row in PARTS[name]()]))
