"""No kill, second copy, damaged file or full disk loses a game."""

import json
import multiprocessing
import os
import random
import signal
import sqlite3
import time
from contextlib import closing
from pathlib import Path, PureWindowsPath

import pytest
from player import Player

from fangkuai import FangkuaiError
from fangkuai.app.navigation import GoHome
from fangkuai.storage import autosave
from fangkuai.storage.history import History
from fangkuai.storage.sqlite import connections, database
from fangkuai.storage.sqlite.database import Database
from fangkuai.storage.store import Guard, MemoryStore

needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "fangkuai.db"


def play_games(path, count, name=""):
    with closing(Database(path)) as store:
        player = Player(path.parent, store)
        player.app.context.settings.name = name
        for seed in range(count):
            player.start(seed=seed), player.lose()


def test_the_database_and_the_memory_store_agree(path):
    chance, memory = random.Random(1), MemoryStore()
    with closing(Database(path)) as on_disk:
        for step in range(400):
            changes = {
                f"{chance.choice('ab块')}/{chance.randrange(20)}": chance.choice([None, str(step)])
                for _ in "12"
            }
            prefix, limit = chance.choice(["", "a/", "块/1"]), chance.choice([None, 1, 3])
            guard = chance.choice([None, None, Guard("a/1", memory.get("a/1") or ""), Guard("a/2", "")])
            for store in (memory, on_disk):
                store.write(changes, guard)
            assert on_disk.scan(prefix, limit) == memory.scan(prefix, limit)
            assert on_disk.scan(prefix, limit, "a/1") == memory.scan(prefix, limit, "a/1")
            assert on_disk.get("a/1") == memory.get("a/1")
            assert step % 10 or on_disk.count(prefix, "2") == memory.count(prefix, "2")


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
        shown.send(player.app.screen.record.id if player.app.screen.status == "saved" else None)
        player.app.follow(GoHome())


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
            for head in autosave.saved_games(store):
                saves_seen += bool(autosave.assemble(head, autosave.parts(store, head)))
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
        assert History(store).mend().games == 30


def overwrite(path, start, length):
    content = bytearray(path.read_bytes())
    content[start : start + length] = random.Random(1).randbytes(length)
    path.write_bytes(content)


@pytest.mark.parametrize(
    ("harm", "least_kept"),
    [
        (lambda path: overwrite(path, 0, 200), 0),
        (lambda path: os.truncate(path, path.stat().st_size // 2), 3),
        (lambda path: overwrite(path, 8192, 4096), 20),
    ],
)
def test_a_damaged_file_is_set_aside_untouched_and_what_is_left_is_ranked(path, harm, least_kept):
    play_games(path, 20)
    harm(path)
    content = path.read_bytes()
    with closing(Database(path)) as store:
        player = Player(path.parent, store)
        assert "set aside" in player.view.toast
        player.start(), player.lose()
        assert (
            player.app.context.history.rank(player.app.screen.record)[1] == len(player.records) > least_kept
        )
    [aside] = path.parent.glob("fangkuai-damaged-*.db")
    assert aside.read_bytes() == content


def test_where_nothing_can_be_written_play_goes_on_and_the_player_is_told_once(tmp_path):
    (tmp_path / "file").touch()
    with closing(Database(tmp_path / "file" / "fangkuai.db")) as store:
        player = Player(tmp_path, store)
        player.start(), player.lose()
        assert [message[:13] for message in player.messages()] == ["Saving failed"]
        assert store.count("game/") == 1


def test_a_full_disk_is_told_once_and_all_is_saved_when_there_is_room_again(path):
    with closing(Database(path)) as store:
        store._file.writer.execute("PRAGMA max_page_count = 3")
        player = Player(path.parent, store)
        for _ in range(3):
            player.start(), player.lose()
        assert [message[:13] for message in player.messages()] == ["Saving failed"]
        store.flush(10)
        store._file.writer.execute("PRAGMA max_page_count = 100000")
        player.app.context.preferences.change("grid", False)
    with closing(Database(path)) as store:
        assert store.count("game/") == 3


@pytest.mark.parametrize("prefix", ["save/", "part/", "game/", "settings"])
def test_one_value_that_will_not_open_is_set_aside_and_the_rest_stay(tmp_path, prefix):
    player = Player(tmp_path)
    store = player.app.context.store
    player.app.context.preferences.change("das_ms", 80)
    player.start(), player.lose(), player.start(), player.press("Space")
    [(key, value)] = store.scan(prefix, 1)
    store.write({key: value[:-9]})
    later = Player(tmp_path, store)
    later.choose(later.labels[0]), later.app.follow(GoHome()), later.choose("Records")
    assert "set aside" in later.view.toast
    assert store.scan("aside/") and value[:-9] in dict(store.scan("")).values()
    assert (store.count("game/"), later.app.context.settings.das_ms) == {
        "game/": (0, 80),
        "settings": (1, 160),
    }.get(prefix, (1, 80))


def test_a_save_writes_no_more_late_in_a_game_than_early(tmp_path):
    player, sizes = Player(tmp_path), []
    player.start("zen")
    write = player.app.context.store.write
    player.app.context.store.write = lambda changes, guard: (
        sizes.append(sum(map(len, changes.values()))),
        write(changes, guard),
    )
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
        store.write({"later": store.get("earlier")}), store.flush(10)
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
        first.write({"a": "1"}), first.flush(10)
        second._file.start_afresh()
        first.write({"b": "2"})
    with closing(Database(path)) as store:
        assert (store.get("a"), store.get("b")) == ("1", "2")


def test_a_value_of_the_wrong_type_is_only_damage(path):
    with closing(Database(path)) as store:
        (
            store._file.writer.execute("INSERT INTO texts VALUES ('settings', x'ff00')"),
            store._file.writer.commit(),
        )
        assert "set aside" in Player(path.parent, store).view.toast


def test_while_another_copy_holds_the_file_a_game_ends_and_ranks_without_waiting(path):
    with closing(Database(path)) as store, closing(sqlite3.connect(path)) as other:
        player = Player(path.parent, store)
        other.execute("BEGIN IMMEDIATE")
        began = time.monotonic()
        player.start(), player.press("Space", "Escape")
        assert player.view.page.items[-1].value == "Saving..."
        player.press("Escape"), player.lose()
        assert time.monotonic() - began < 5
        assert (player.view.page.badge[0], player.words) == ("New best", "Saving...")
        other.rollback(), store.flush(10), player.wait(200)
        assert (player.words, store.problems) == ("", [])


def test_what_a_locked_file_would_not_take_is_there_at_the_next_start(path, monkeypatch):
    monkeypatch.setattr(database, "CLOSING_SECONDS", 0)
    play_games(path, 1)
    with closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN IMMEDIATE")
        play_games(path, 1), play_games(path, 1)
    for _ in range(2):
        with closing(Database(path)) as store:
            assert (History(store).mend().games, store.count("save/")) == (3, 0)
    assert not list(path.parent.glob("*unsaved*"))


def test_pause_says_that_the_game_is_saved_only_when_it_is(path):
    with closing(Database(path)) as store:
        player = Player(path.parent, store)
        player.start(countdown=False), player.press("Escape")
        assert player.view.page.items[-1].value == ""
        store.flush(10), store._file.writer.execute("PRAGMA query_only = ON")
        player.press("Escape"), player.wait(1300), player.press("Space", "Escape")
        assert player.view.page.items[-1].value == "Not saved"
        store._file.writer.execute("PRAGMA query_only = OFF")
        deadline = time.monotonic() + 10
        while player.view.page.items[-1].value != "The game is saved":
            assert time.monotonic() < deadline
            player.wait(100), time.sleep(0.02)


def set_version(path, version):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute(f"PRAGMA user_version = {version}")


def test_a_newer_file_stays_as_it_is_with_its_log_and_later_takes_in_what_was_played_meanwhile(path, run):
    play_games(path, 2)
    with closing(sqlite3.connect(path)) as newer:  # While it is open, its changes stay in the log.
        newer.execute("PRAGMA user_version = 2"), newer.execute("INSERT INTO texts VALUES ('new', '')")
        newer.commit()
        before = [Path(f"{path}{ending}").read_bytes() for ending in ("", "-wal")]
        for command in ("scores", "export all.json", "import all.json"):
            assert "newer Fangkuai; update" in run(command, status=1)
        with closing(Database(path)) as store:
            player = Player(path.parent, store)
            assert "newer Fangkuai" in player.view.toast
            player.start(), player.lose()
        assert [Path(f"{path}{ending}").read_bytes() for ending in ("", "-wal")] == before
    set_version(path, 1)
    assert len(json.loads(run("scores --json"))) == 3


def test_a_file_that_an_update_takes_over_is_written_no_more(path):
    with closing(Database(path)) as store:
        set_version(path, 2)
        store.write({"later": ""}), store.flush(10)
        assert [problem.kind for problem in store.problems] == ["newer"]
    with closing(sqlite3.connect(path)) as newer:
        assert newer.execute("SELECT * FROM texts").fetchall() == []


@pytest.mark.parametrize("by_first_release", [False, True])
def test_newer_values_work_again_after_an_update(tmp_path, by_first_release):
    player = Player(tmp_path)
    store = player.app.context.store
    player.app.context.preferences.change("das_ms", 80)
    player.start(), player.lose(), player.start(), player.press("Space")
    for number, (key, value) in enumerate(store.scan("game/") + store.scan("save/") + store.scan("settings")):
        store.write(
            {
                key: None,
                f"aside/{number}/{key}" if by_first_release else key: value.replace(
                    '"version":2', '"version":99'
                ),
            }
        )

    older = Player(tmp_path, store)
    older.app.context.preferences.change("grid", False), older.choose("Records")
    assert by_first_release or older.messages() == [
        "Some data is from a newer Fangkuai. It will be back when you update."
    ]
    assert (older.records, older.app.context.settings.das_ms) == ([], 160)

    store.write({key: value.replace('"version":99', '"version":2') for key, value in store.scan("")})
    updated = Player(tmp_path, store)
    assert (updated.labels[0], updated.app.context.settings.das_ms, store.scan("aside/")) == (
        "Continue",
        80,
        [],
    )
    assert (updated.app.context.history.rank(*updated.records), updated.app.context.history.mend().games) == (
        (1, 1),
        1,
    )


@pytest.mark.parametrize("prefix", ["rank/", "recent/", "totals"])
def test_indexes_are_made_again_from_the_records(path, run, prefix):
    play_games(path, 4)
    before = run("scores --json")
    with closing(Database(path)) as store:
        store.write(dict.fromkeys(dict(store.scan(prefix))) | {"rank/gone?/0/0/0000000000000000": ""})
    assert run("scores --json") == before
    with closing(Database(path)) as store:
        assert (store.count("rank/"), store.count("recent/"), History(store).mend().games) == (4, 4, 4)


def test_a_network_path_keeps_its_server_and_the_drive_is_flushed(path):
    assert connections.uri(PureWindowsPath(r"\\server\share\a b.db")) == "file:////server/share/a%20b.db"
    assert connections.uri(PureWindowsPath(r"C:\a?.db")) == "file:///C:/a%3F.db"
    with closing(connections.open_for_writing(path)) as writer:
        assert writer.execute("PRAGMA fullfsync").fetchone() == (1,)


def export_on_a_nearly_full_disk(path):
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))
    for _ in range(2):
        with closing(Database(path)) as store, pytest.raises(FangkuaiError, match="not been taken in"):
            Player(path.parent, store).export(path.with_name("all.json"))


@needs_fork
@pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork")
def test_a_salvage_that_has_no_room_stops_exports_and_is_finished_later(path):
    play_games(path, 20)
    overwrite(path, 8192, 4096)
    child = multiprocessing.get_context("fork").Process(target=export_on_a_nearly_full_disk, args=(path,))
    child.start(), child.join()
    with closing(Database(path)) as store:
        assert (child.exitcode, History(store).mend().games) == (0, 20)
