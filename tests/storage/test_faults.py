"""A kill, a full disk or a damaged page at any step of play, export and import, and then a restore."""

import io
import json
import multiprocessing
import os
import random
import signal
import sys
import threading
from contextlib import closing, suppress
from itertools import count

import pytest
from helpers import DATA
from player import Player

from fangkuai import FangkuaiError
from fangkuai.cli import main
from fangkuai.storage import autosave
from fangkuai.storage.sqlite.database import Database

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork"),
    pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork"),
]
STEPS = {"executemany", "__exit__", "write", "fsync", "replace", "rename", "unlink", "close"}
"""The calls that touch the disk."""
OTHER_EXPORT = DATA / "version-1" / "export.json"
PAGE = 4096


def kill(home, chance):
    os.kill(os.getpid(), signal.SIGKILL)


def fill_the_disk(home, chance):
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (chance.choice([0, 3000, 40_000]),) * 2)


def damage_a_page(home, chance):
    """From another process, since closing the file in this one would drop SQLite's locks on it."""
    path = home / "fangkuai.db"
    page = chance.randrange(max(1, path.stat().st_size // PAGE) if path.exists() else 1)
    content = chance.choice([bytes(PAGE), chance.randbytes(PAGE)])
    if not (child := os.fork()):
        with suppress(OSError), path.open("r+b") as file:
            file.seek(page * PAGE), file.write(content)
        os._exit(0)
    os.waitpid(child, 0)


def an_evening(home, seed, fault, step, confirmed):
    """It sends each thing that the player is told is safe, and at last how many steps there were."""
    chance, steps = random.Random(seed), count()

    def watch(frame, event, function):
        is_ours = "storage/sqlite" in frame.f_code.co_filename or frame.f_code.co_filename.endswith(
            ("disk.py", "exporting.py", "pathlib.py")
        )
        if event == "c_call" and is_ours and function.__name__ in STEPS and next(steps) == step:
            fault(home, chance)

    sys.stdout = sys.stderr = io.StringIO()  # A full disk would stop pytest's own.
    threading.setprofile(watch), sys.setprofile(watch)
    with closing(Database(home / "fangkuai.db")) as store:
        player = Player(home, store, reduced_motion=True)
        player.start(seed=seed), player.lose()
        if player.screen == "Results" and player.app.screen.status == "saved":
            confirmed.send(("game", player.app.screen.record.id))
        session = player.start("zen", seed=seed)
        player.press("Space", "Space", "Escape")
        if player.view.page.items[-1].value == "The game is saved":
            confirmed.send(("save", session.facts.id))
        with suppress(FangkuaiError):
            player.import_(OTHER_EXPORT)
            confirmed.send(("game", json.loads(OTHER_EXPORT.read_bytes())["games"][0]["record"]["id"]))
    if main(["export", str(home / "backup.json")]) == 0:
        confirmed.send(("backup", None))
    confirmed.send(("steps", next(steps)))


def live_through(home, seed, fault, step):
    fork = multiprocessing.get_context("fork")
    reader, writer = fork.Pipe(duplex=False)
    child = fork.Process(target=an_evening, args=(home, seed, fault, step, writer))
    child.start(), child.join(60)
    status, _ = child.exitcode, child.kill()
    assert status == (-signal.SIGKILL if fault is kill and status else 0)
    return [reader.recv() for _ in iter(reader.poll, False)]


def in_backup(home):
    data = json.loads((home / "backup.json").read_bytes())
    games = {("game", game["record"]["id"]) for game in data["games"] if game["replay"]}
    return games | {("save", save["head"]["facts"]["id"]) for save in data["saves"]}


def stored(home):
    """What opens and plays. It checks that each game is listed and ranked once."""
    with closing(Database(home / "fangkuai.db")) as store:
        player = Player(home, store)
        history, records = player.app.context.history, player.records
        listed = [record.id for table in history.tables() for record in history.recent(table, 999)]
        ranked = [record.id for table in history.tables() for record in history.best(table, 999)]
        assert sorted(listed) == [record.id for record in records]
        assert sorted(ranked) == [record.id for record in records if record.ranked]
        assert history.mend().games == len(records)
        found, starts = set(), []
        for record in records:
            with suppress(FangkuaiError):
                [replay, *_] = history.recording(record).rounds[0].replays
                found.add(("game", record.id)), starts.append((record.mode, replay.verify().setup.seed))
        for head in autosave.saved_games(store):
            if opened := autosave.open_save(store, head.facts.id):
                (
                    found.add(("save", head.facts.id)),
                    starts.append((head.mode, opened[1].game.setup.seed)),
                )
        assert len(starts) == len(set(starts))
        return found


@pytest.mark.parametrize(
    "faults", [[kill], [fill_the_disk], [damage_a_page], [kill, fill_the_disk, damage_a_page]]
)
def test_nothing_that_was_confirmed_is_missing_and_nothing_is_there_twice(tmp_path, monkeypatch, faults):
    chance = random.Random(len(faults) + len(faults[0].__name__))
    for trial in range(int(os.environ.get("FAULT_TRIALS", "6"))):
        (home := tmp_path / str(trial)).mkdir()
        monkeypatch.setenv("FANGKUAI_HOME", str(home))
        *_, (_, steps) = live_through(home, 100, None, -1)
        safe = in_backup(home)
        for seed in range(101, 104):
            fault = chance.choice(faults)
            told = live_through(home, seed, fault, chance.randrange(steps))
            assert safe & in_backup(home) == safe or damage_a_page not in faults
            # A damaged page takes with it what no backup has.
            safe |= (
                in_backup(home)
                if damage_a_page in faults
                else {item for item in told if item[0] in ("game", "save")}
            )
        if damage_a_page not in faults:
            assert safe <= stored(home)
        assert main(["import", str(home / "backup.json")]) == 0
        assert safe <= stored(home)
