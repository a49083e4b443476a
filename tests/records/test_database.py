"""No kill, second copy, damaged file or full disk loses a game."""

import multiprocessing
import os
import random
import signal
import sqlite3
import time
from contextlib import closing

import pytest
from player import Player

from fangkuai.frontends.database import Database
from fangkuai.records import journal
from fangkuai.records.history import History
from fangkuai.records.store import MemoryStore

needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "fangkuai.db"


def play_games(path, count, name=""):
    with closing(Database(path)) as store:
        player = Player(path.parent, store)
        player.app.settings.name = name
        for seed in range(count):
            player.start(seed=seed), player.lose()


def test_the_database_and_the_memory_store_agree(path):
    chance, memory = random.Random(1), MemoryStore()
    with closing(Database(path)) as database:
        for step in range(400):
            changes = {
                f"{chance.choice('ab块')}/{chance.randrange(20)}": chance.choice([None, str(step)])
                for _ in "12"
            }
            prefix, limit = chance.choice(["", "a/", "块/1"]), chance.choice([None, 1, 3])
            for store in (memory, database):
                store.write(changes)
            assert database.scan(prefix, limit) == memory.scan(prefix, limit)
            assert database.get("a/1") == memory.get("a/1")
            assert step % 10 or database.count(prefix, "2") == memory.count(prefix, "2")


def play_until_killed(path, shown):
    player = Player(path.parent, Database(path))
    press = player.press
    player.press = lambda *codes: (shown.send(None), press(*codes))
    while True:
        if "Continue" in player.labels:
            player.choose("Continue", "Resume")
        else:
            player.start()
        player.lose()
        shown.send(player.app.screen.record.id)
        player.app.go()


@needs_fork
@pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork")
def test_two_hundred_kills_lose_no_finished_game_and_leave_no_broken_save(path):
    chance, fork, finished, saves_seen = random.Random(1), multiprocessing.get_context("fork"), set(), 0
    Player(path.parent).start()  # So that each child starts with the modes loaded.
    for _ in range(200):
        reader, writer = fork.Pipe(duplex=False)
        child = fork.Process(target=play_until_killed, args=(path, writer))
        child.start()
        finished |= {reader.recv() for _ in range(chance.randint(1, 45))}
        time.sleep(chance.uniform(0, 0.002))  # The child does little but save, so many kills land in a write.
        child.kill(), child.join()
        assert child.exitcode == -9
        while reader.poll():
            finished.add(reader.recv())
        with closing(Database(path)) as store:
            assert all(store.get(f"game/{game}") for game in finished - {None})
            for head in journal.saved_games(store):
                saves_seen += bool(journal.assemble(head, journal.parts(store, head)))
            assert store.problems == []
    assert len(finished) > 20 and saves_seen > 20


@needs_fork
@pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork")
def test_two_copies_at_once_keep_both_players_records(path):
    fork = multiprocessing.get_context("fork")
    copies = [fork.Process(target=play_games, args=(path, 15, name)) for name in ("Ann", "小明")]
    for step in ("start", "join"):
        for copy in copies:
            getattr(copy, step)()
    with closing(Database(path)) as store:
        assert sorted(record.name for record in History(store).all()) == ["Ann"] * 15 + ["小明"] * 15
        assert History(store).totals().games == 30


def test_two_copies_that_continue_one_save_both_keep_their_game(tmp_path):
    first = Player(tmp_path)
    first.start(), first.press("Space")
    second = Player(tmp_path, first.app.store)
    second.choose("Continue", "Resume"), second.wait(1200)
    second.press("Space", "Space"), first.press("Space")
    store = first.app.store
    kept = [journal.assemble(head, journal.parts(store, head)) for head in journal.saved_games(store)]
    assert sorted(session.games[0].pieces for session in kept) == [2, 3]


def make_newer(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA user_version = 2")


def overwrite(path, start, length):
    content = bytearray(path.read_bytes())
    content[start : start + length] = random.Random(1).randbytes(length)
    path.write_bytes(content)


@pytest.mark.parametrize(
    ("harm", "word", "least_kept"),
    [
        (lambda path: overwrite(path, 0, 200), "damaged", 0),
        (lambda path: os.truncate(path, path.stat().st_size // 2), "damaged", 3),
        (lambda path: overwrite(path, 8192, 4096), "damaged", 20),
        (make_newer, "newer", 0),
    ],
)
def test_a_damaged_or_newer_file_is_set_aside_untouched_and_the_game_starts(path, harm, word, least_kept):
    play_games(path, 20)
    harm(path)
    content = path.read_bytes()
    with closing(Database(path)) as store:
        player = Player(path.parent, store)
        assert "set aside" in player.view.toast
        player.start(), player.lose()
        assert len(History(store).all()) > least_kept
    [aside] = path.parent.glob(f"fangkuai-{word}-*.db")
    assert aside.read_bytes() == content


def messages(player):
    seen = []
    while toast := player.view.toast:
        seen.append(toast)
        player.wait(10_000)
    return seen


def test_where_nothing_can_be_written_play_goes_on_and_the_player_is_told_once(tmp_path):
    (tmp_path / "file").touch()
    with closing(Database(tmp_path / "file" / "fangkuai.db")) as store:
        player = Player(tmp_path, store)
        player.start(), player.lose()
        assert [message[:13] for message in messages(player)] == ["Saving failed"]
        assert len(History(store).all()) == 1


def test_a_full_disk_is_told_once_and_all_is_saved_when_there_is_room_again(path):
    with closing(Database(path)) as store:
        store._writer.execute("PRAGMA max_page_count = 3")
        player = Player(path.parent, store)
        for _ in range(3):
            player.start(), player.lose()
        assert [message[:13] for message in messages(player)] == ["Saving failed"]
        store.flush()
        store._writer.execute("PRAGMA max_page_count = 100000")
        player.app.change("grid", False)
    with closing(Database(path)) as store:
        assert len(History(store).all()) == 3


@pytest.mark.parametrize("prefix", ["save/", "part/", "game/", "settings"])
def test_one_value_that_will_not_open_is_set_aside_and_the_rest_stay(tmp_path, prefix):
    player = Player(tmp_path)
    store = player.app.store
    player.app.change("das_ms", 80)
    player.start(), player.lose(), player.start(), player.press("Space")
    [(key, value)] = store.scan(prefix, 1)
    store.write({key: value[:-9]})
    later = Player(tmp_path, store)
    later.choose(later.labels[0]), later.app.go(), later.choose("Records")
    assert "set aside" in later.view.toast
    assert value[:-9] in dict(store.scan("aside/")).values()
    assert (len(History(store).all()), later.app.settings.das_ms) == {
        "game/": (0, 80),
        "settings": (1, 160),
    }.get(prefix, (1, 80))


def test_a_save_writes_no_more_late_in_a_game_than_early(tmp_path):
    player, sizes = Player(tmp_path), []
    player.start("zen")
    write = player.app.store.write
    player.app.store.write = lambda changes: (sizes.append(sum(map(len, changes.values()))), write(changes))
    for _ in range(1500):
        player.press("ArrowLeft", "Space")
    assert max(sizes[-200:]) < 1.2 * max(sizes[:200])


def test_salvage_reads_on_past_each_bad_page(path):
    with closing(Database(path)) as store:
        store.write({f"key/{number:04}": "x" * 400 for number in range(2000)})
    for page in (60, 160):
        overwrite(path, page * 4096, 4096)
    with closing(Database(path)) as store:
        assert len(store.scan("key/")) > 1950 and store.problems[0].kind == "damaged"


def start_on_a_full_disk(path):
    import resource

    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    with closing(Database(path)) as store:
        store.write({"later": store.get("earlier")}), store.flush()
        assert [problem.kind for problem in store.problems] == ["cannot_write"]
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@needs_fork
@pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork")
def test_a_disk_that_is_full_at_the_start_hides_nothing_and_catches_up(path):
    with closing(Database(path)) as store:
        store.write({"earlier": "kept"})
    child = multiprocessing.get_context("fork").Process(target=start_on_a_full_disk, args=(path,))
    child.start(), child.join()
    with closing(Database(path)) as store:
        assert (child.exitcode, store.get("later")) == (0, "kept")


def test_a_copy_follows_when_another_sets_the_file_aside(path):
    with closing(Database(path)) as first, closing(Database(path)) as second:
        first.write({"a": "1"}), first.flush()
        second._start_afresh("damaged"), second.flush()
        first.write({"b": "2"})
    with closing(Database(path)) as store:
        assert store.scan("") == [("a", "1"), ("b", "2")]


def test_a_value_of_the_wrong_type_is_only_damage(path):
    with closing(Database(path)) as store:
        store._writer.execute("INSERT INTO texts VALUES ('settings', x'ff00')"), store._writer.commit()
        assert "set aside" in Player(path.parent, store).view.toast


def test_while_another_copy_holds_the_file_a_game_ends_and_ranks_without_waiting(path):
    with closing(Database(path)) as store, closing(sqlite3.connect(path)) as other:
        player = Player(path.parent, store)
        other.execute("BEGIN IMMEDIATE")
        player.start()
        while not player.game.over:
            player.press("Space")
        [record] = History(store).all()
        assert (History(store).rank(record), History(store).totals().games, store.problems) == ((1, 1), 1, [])
        other.rollback()
