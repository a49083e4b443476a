"""One game is one game: the latest copy to continue it owns it."""

import multiprocessing
import os
from contextlib import closing

import pytest
from player import Player

from fangkuai.storage import autosave
from fangkuai.storage.sqlite.database import Database


@pytest.fixture
def copies(tmp_path):
    """Two copies on one database. The first has begun a game, and lost the focus."""
    with (
        closing(Database(tmp_path / "fangkuai.db")) as one,
        closing(Database(tmp_path / "fangkuai.db")) as two,
    ):
        first = Player(tmp_path, one)
        first.start(), first.press("Space"), first.app.suspend("focus", True), one.flush(10)
        yield first, Player(tmp_path, two)


def kept(player):
    player.app.context.store.flush(10)
    saves = [head.players[0].figures.pieces for head in autosave.saved_games(player.app.context.store)]
    return saves, len(player.records)


def test_a_game_that_was_finished_in_another_copy_does_not_revive(copies):
    first, second = copies
    second.choose("Continue", "Resume"), second.lose()
    first.app.suspend("focus", False)
    assert (first.view.page.title, "finished" in first.words) == ("This game has moved", True)
    first.choose("Menu")
    assert first.labels[0] == "Play" and kept(first) == ([], 1)


def test_it_cannot_be_ended_twice(copies):
    first, second = copies
    first.app.suspend("focus", False), first.press("Escape")
    second.choose("Continue", "End the game", "End the game")
    first.choose("End the game")
    assert first.screen == "Moved" and kept(first) == ([], 1)


def test_a_pause_does_not_say_saved_of_a_game_that_has_moved_and_its_key_is_not_taken_for_the_next_page(
    copies,
):
    first, second = copies
    first.app.suspend("focus", False), first.press("Escape")
    second.choose("Continue"), kept(second)
    first.wait(1), first.press("Enter")
    assert first.screen == "Moved"


def test_a_copy_that_plays_on_unawares_gives_way_and_can_take_the_game_back(copies):
    first, second = copies
    first.app.suspend("focus", False), first.wait(1300)
    second.choose("Continue", "Resume"), second.wait(1300), second.press("Space", "Space"), kept(second)
    first.press("Space", "Space", "Space")
    assert first.screen == "Moved" and kept(first) == ([3], 0)
    first.choose("Continue it here"), second.press("Space")
    assert (first.game.pieces, second.screen, kept(second)) == (3, "Moved", ([3], 0))


def test_a_game_that_was_discarded_in_another_copy_stays_so(copies):
    first, second = copies
    second.choose("Marathon", "New game", "Discard it and start"), kept(second)
    first.app.suspend("focus", False)
    assert "discarded" in first.words and kept(first) == ([], 0)


def test_a_save_whose_parts_the_store_lost_is_whole_again_after_a_pause(copies):
    first, _ = copies
    store = first.app.context.store
    store.write(dict.fromkeys(dict(store.scan("part/"))))
    first.app.suspend("focus", False), first.press("Escape"), first.choose("Menu", "Continue")
    assert first.game.pieces == 1


def continue_and_play(path, together):
    with closing(Database(path)) as store:
        player = Player(path.parent, store)
        player.view, together.wait()
        player.choose("Continue"), player.press("Enter"), player.wait(1300)
        if player.screen == "Play":  # On the page that says it has moved, Space would take it back.
            player.press("Space", "Space")
        player.app.close()
        assert store.problems == [] and "Damaged" not in player.view.toast


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork")
def test_two_processes_that_continue_at_the_same_moment_leave_one_sound_game(tmp_path):
    fork, path = multiprocessing.get_context("fork"), tmp_path / "fangkuai.db"
    with closing(Database(path)) as store:
        player = Player(tmp_path, store)
        player.start("zen"), player.press(*["ArrowLeft", "Space"] * 50)
    pieces = 50
    for _ in range(20):
        together = fork.Barrier(2)
        copies = [fork.Process(target=continue_and_play, args=(path, together)) for _ in range(2)]
        [copy.start() for copy in copies], [copy.join() for copy in copies]
        with closing(Database(path)) as store:
            [head] = autosave.saved_games(store)
            played = (
                autosave.open_save(store, head.facts.id)[1]
                .match.recording()
                .rounds[0]
                .replays[0]
                .verify()
                .pieces
            )
        assert [copy.exitcode for copy in copies] == [0, 0] and played >= pieces + 2
        pieces = played


def test_a_menu_that_hears_of_a_record_before_its_save_has_gone_leaves_the_save_alone(tmp_path):
    first = Player(tmp_path)
    store = first.app.context.store
    first.start(), first.press("Space", "Escape")
    save = dict(store.scan("save/") + store.scan("part/"))
    first.choose("End the game")
    store.write(save)
    before = store.scan("")
    assert Player(tmp_path, store).labels[0] == "Play" and store.scan("") == before
