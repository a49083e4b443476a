"""Saving, starting, Records, replays and memory, at the usual size and far beyond it."""

import gc
import os
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import median

import psutil
from report import Row, show

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from helpers import session_of
from player import Player

from fangkuai import Action, Game, Replay, Rules
from fangkuai.app import starting
from fangkuai.storage.autosave import Autosave, saved_games
from fangkuai.storage.session import fresh_id
from fangkuai.storage.sqlite.database import Database

HOUR = 3_600_000_000
ENDLESS = Rules.load("sprint").replace(goal_lines=0, top_out="sweep")


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000


def one_piece(game: Game, chance: Random) -> None:
    """A fast player's keys: three pieces a second."""
    for action in (Action.CW, chance.choice([Action.LEFT, Action.RIGHT])):
        game.press(action), game.advance(chance.randrange(30_000, 260_000)), game.release(action)
    game.advance(43_000), game.tap(Action.HARD_DROP)


def saving(folder: Path) -> list[Row]:
    session, chance, rows = session_of(Game(ENDLESS, 1)), Random(1), []
    with closing(Database(folder / "saving.db")) as store:
        autosave, game = Autosave(store, session), session.game
        for pieces in (10, 100_000):
            while game.pieces < pieces:
                one_piece(game, chance)
            autosave.save(), store.flush(10)
            costs = [
                (one_piece(game, chance), time.sleep(0.005), milliseconds(autosave.save))[2]
                for _ in range(300)
            ]
            rows += [
                Row(f"A save from piece {pieces:,} on, median ms", median(costs)),
                Row("  the worst of 300", max(costs), 16.7, at_most=True),
            ]
        [head] = saved_games(store)
        rows.append(
            Row("Continuing that game, ms", milliseconds(lambda: Autosave.resume(store, head.facts.id)))
        )
    return rows


def fill(path: Path, games: int) -> None:
    with closing(Database(path)) as store:
        player = Player(path.parent, store)
        player.start(), player.lose()
        first = player.app.screen.record
        replay = store.get(f"replay/{first.id}")
        for number in range(1, games):
            record = replace(first, id=fresh_id(), score=number * 7919 % 100_003, date=first.date - number)
            store.write(player.app.context.history.additions([(record, replay)]))
            if number % 100 == 0:
                store.flush(10)
        store.flush(10)
        player.app.context.history.mend()


def records(folder: Path, games: int) -> list[Row]:
    path = folder / f"{games}.db"
    fill(path, games)
    starts, screens = [], []
    for _ in range(9):
        begin = time.perf_counter()
        with closing(Database(path)) as store:
            player = Player(folder, store)
            player.stage.frame()
            starts.append((time.perf_counter() - begin) * 1000)
            screens.append(
                milliseconds(lambda player=player: (player.choose("Records"), player.stage.frame()))
            )
    return [
        Row(f"Opening the store and the menu with {games:,} games, ms", median(starts)),
        Row(f"Records with {games:,} games, ms", median(screens)),
    ]


def replays(hours: int) -> list[Row]:
    game, chance = Game(ENDLESS, 1), Random(1)
    while game.time < hours * HOUR:
        one_piece(game, chance)
    text = Replay.of(game).dumps()
    start = time.perf_counter()
    replay = Replay.loads(text)
    replay.verify()
    speed = game.time / 1e6 / (time.perf_counter() - start)
    seeks = [milliseconds(lambda: replay.game_at(chance.randrange(replay.duration))) for _ in range(200)]
    return [
        Row(f"Loading and verifying {hours} h ({game.pieces:,} pieces), x real time", speed, 1_000),
        Row("  then the worst of 200 seeks, ms", max(seeks), 50, at_most=True),
    ]


def memory(folder: Path) -> list[Row]:
    """An hour of the bot's keys through the app, the scene and the painter, on a clock that does not wait."""
    from fangkuai.frontends.desktop.film import Camera

    player, sizes = Player(folder), []
    camera = Camera(player.app, (640, 480))
    player.app.follow(starting.bots_game(player.app.context, Rules.load("zen")))
    for minute in range(61):
        for _ in range(240):
            player.wait(250), camera.paint()
        if minute in (10, 60):
            gc.collect()
            sizes.append(psutil.Process().memory_info().rss / 2**20)
    return [
        Row(
            f"Growth from minute 10 to 60 of bot play ({player.game.pieces:,} pieces), MB",
            sizes[1] - sizes[0],
        )
    ]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["FANGKUAI_HOME"] = scratch
        home = Path(scratch)
        sys.exit(
            show(
                [
                    *memory(home),
                    *saving(home),
                    *records(home, 10),
                    *records(home, 100),
                    *records(home, 10_000),
                    *replays(1),
                    *replays(10),
                ]
            )
        )
