"""A room's screens, through the whole app."""

import subprocess
import sys
from pathlib import Path
from tempfile import mkdtemp

import pytest
from player import Player
from rooms.simulation import MS, QUICK, SECOND, SERVER, Route, give_up, tap

from fangkuai.app import texts
from fangkuai.app.screens.together import enter_room
from fangkuai.frontends.terminal.display import Display
from fangkuai.net.games import offer
from fangkuai.net.messages import Adjust, Wish
from fangkuai.render.pixels.ops import Rect
from fangkuai.server.hall import Hall


@pytest.fixture
def person(world, tmp_path):
    def join(link=None, **traits):
        player = Player(Path(mkdtemp(dir=tmp_path)), network=Route(world, 20), server=SERVER, **traits)
        world.players.append(player)
        player.choose("Play together", "Join a room" if link else "Open a room")
        if link:
            player.app.type(str(link)), player.press("Enter")
        world.run(300 * MS)
        return player

    yield join
    texts.use("en")


def playing(world, person, rules=QUICK, others=1, **traits):
    """The host is a bare client, and the last to join has screens."""
    host = world.join("Ann")
    for _ in range(others - 1):
        world.join()
    player = person(host.link, **traits)
    host.choose(offer(rules)), world.run(SECOND), player.press("Enter"), world.start(), world.run(SECOND)
    return host, player


def own_game(player):
    return player.app.stack[-1].match.own.game


def test_from_a_link_to_results_that_are_kept_and_a_rematch_with_one_key(world, person):
    host, player = playing(world, person)
    player.press("Space"), give_up(host), world.run(3 * SECOND)
    assert (player.view.page.title, player.view.page.badge[0]) == ("Winner: Player 2", "You: no. 1 of 2")
    assert [(item.label, item.value) for item in player.view.page.items[:2]] == [
        ("1.  Player 2 (you)", "1 round won"),
        ("2.  Ann", "0 rounds won"),
    ]
    world.run(SECOND), player.press("KeyR"), world.run(SECOND)
    assert player.words == "Waiting for Ann"
    host.send(Wish(ready=True)), world.run(SECOND)
    assert (player.screen, player.view.banner) == ("RoomPlay", "2")
    player.press("Escape"), player.choose("Leave", "Leave", "Records")
    (record,) = player.records
    assert (record.ranked, record.won, player.app.context.settings.server) == (False, True, SERVER)
    player.choose("Quick", "Review")
    assert player.app.screen.item.label == "Player 2"


def test_the_own_board_answers_at_once_with_the_link_down_and_then_says_that_it_waits(world, person):
    _host, player = playing(world, person)
    player.host.network.cut_until = world.now + 10 * SECOND
    player.press("Space")
    assert own_game(player).pieces == 1
    world.run(4 * SECOND), player.press("Space")
    assert (player.view.banner, own_game(player).pieces) == ("Reconnecting...", 1)
    world.run(8 * SECOND), player.press("Space")
    assert (player.view.banner, own_game(player).pieces) == ("", 2)


def test_neither_a_menu_nor_lost_focus_pauses_and_both_say_so(world, person):
    _host, player = playing(world, person)
    game = own_game(player)
    player.press("Escape"), world.run(SECOND)
    assert "nobody can pause" in player.words and game.time > 1.9 * SECOND
    player.press("Escape"), player.app.suspend("focus", True), world.run(SECOND)
    assert "nobody can pause" in player.view.note and game.time > 2.9 * SECOND and player.view.fields


def test_coming_garbage_shows_with_effects_off_and_in_the_terminal(world, person):
    host, player = playing(world, person)
    player.app.context.preferences.change("effects", 0)
    tap(host, "hard_drop")
    theme = player.app.theming.theme
    for wait, color, glyph in ((200, theme.highlight, "▒"), (600, theme.bad, "█")):
        world.run(wait * MS), player.stage.frame()
        well = player.stage.scene.boards.first_well
        meters = [op for op in player.stage.scene.ops if isinstance(op, Rect) and op.x < well.x < op.x + 30]
        assert [(op.color, op.h) for op in meters] == [(color, well.h // 4)]
        assert any(
            line.lstrip().startswith(glyph)
            for line in str(Display(player.app, 0).paint((80, 24))).split("\n")
        )


def test_a_phone_and_a_small_terminal_show_the_target_and_who_is_left(world, person):
    rules = QUICK.replace(width=10, height=20, rounds=2)
    host, player = playing(world, person, rules, others=7, size=(390, 844))
    player.app.screen.match._targets[7] = 6
    give_up(host), world.run(SECOND), player.stage.frame()
    words = {getattr(op, "text", "") for op in player.stage.scene.ops}
    assert {"Player 7", "7 of 8"} <= words and "Player 2" not in words
    screen = str(Display(player.app, 0).paint((80, 24)))
    assert "Player 7" in screen and "7 of 8" in screen and screen.count("╔") == 1


def test_one_who_comes_late_watches_keeps_the_match_and_has_a_seat_in_the_next(world, person):
    ann, bo = world.join(), world.join()
    world.start(QUICK), world.run(SECOND)
    player = person(ann.link)
    assert (player.screen, player.view.note, len(player.view.fields)) == (
        "RoomPlay",
        "You play the next match",
        2,
    )
    give_up(bo), world.run(4 * SECOND)
    assert (player.records[0].watched, player.app.context.history.mend().games) == (True, 0)
    player.choose("Rematch"), world.start()
    assert player.app.screen.match.seat == 2


def test_when_the_server_dies_the_player_is_told_and_keeps_the_match_once(world, person):
    _host, player = playing(world, person)
    player.press("Space"), player.app.suspend("focus", True)
    assert [record.stats.pieces for record in player.records] == [1]
    player.press("Space")
    world.hall = None
    world.run(36 * SECOND)
    assert (player.view.page.title, "in your records" in player.words) == ("The server was lost", True)
    assert [record.stats.pieces for record in player.records] == [2]
    assert player.app.context.history.mend(thorough=False).games == 1


def test_the_focus_stays_on_its_item_as_people_come(world, person):
    player = person()
    player.press("ArrowUp", "ArrowUp")
    (
        world.join(link=player.app.screen.visit.client.link),
        world.run(SECOND),
        player.press("ArrowRight", "ArrowRight"),
    )
    world.run(SECOND)
    assert (player.app.screen.item.label, world.room.game.rules.name) == ("Game", "sprint")


def test_the_host_can_offer_every_mode_with_an_end_and_their_own_files(world, person):
    player = person()
    (player.host.files.folder / "modes").mkdir()
    (player.host.files.folder / "modes" / "mine.toml").write_text('extends = "sprint"\nwidth = 6')
    player.app.context.reload()
    guest, seen = world.join(link=player.app.screen.visit.client.link), set()
    for _ in range(14):
        player.adjust("Game"), world.run(500 * MS), seen.add(guest.game.rules.name)
    assert seen == {mode.name for mode in player.app.context.modes.all()} - {"zen"} and "mine" in seen


def test_a_wrong_code_says_what_to_do_and_is_still_there_to_be_mended(world, person):
    player = person("K7QX 2M9D")
    assert (player.view.page.title, "Check the code" in player.words) == ("No such room", True)
    world.run(SECOND), player.press("Escape")
    assert player.view.page.entry.text == "K7QX 2M9D"


def test_playing_alone_loads_nothing_of_rooms():
    script = "import sys, fangkuai.cli.playing, fangkuai.frontends.terminal; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.split()
    assert "fangkuai.app.app" in loaded
    assert [
        name for name in loaded if name.startswith(("fangkuai.net", "fangkuai.server", "websockets"))
    ] == []


def test_a_frozen_app_does_not_pause_a_race(world, person):
    _host, player = playing(world, person, QUICK.replace(rounds=0, goal_lines=9))
    player.app.update(player.now + 20 * SECOND)
    assert own_game(player).time > 20 * SECOND


def test_results_outlive_a_roster_without_the_player(world, person):
    host, player = playing(world, person)
    give_up(host), world.run(3 * SECOND)
    world.wires[-1].post('[{"type": "Roster", "host": 1, "members": []}]'), world.run(100 * MS)
    assert "Rematch" in player.labels


def test_names_stay_as_people_leave_and_tell_twins_apart(world, person):
    ann, twin, _nameless = world.join("Ann"), world.join("Ann"), world.join()
    player = person(ann.link)
    assert player.labels[:4] == ["Ann 1", "Ann 2", "Player 3", "Player 4 (you)"]
    twin.leave(), world.run(SECOND)
    assert player.labels[:3] == ["Ann", "Player 3", "Player 4 (you)"]


def test_a_double_tap_leaves_one_ready_and_a_change_of_game_asks_anew(world, person):
    host = world.join()
    player = person(host.link)
    player.press("Enter"), world.run(150 * MS), player.press("Enter"), world.run(SECOND)
    assert host.roster.members[1].ready
    host.choose(offer(QUICK)), world.run(SECOND)
    assert not host.roster.members[1].ready


def test_a_press_too_many_on_add_a_bot_starts_nothing(world, person):
    player = person()
    player.choose("+ Add a bot")
    for _ in range(12):
        player.press("Enter"), world.run(200 * MS)
    assert (player.screen, len(world.room.members), player.app.screen.item.label) == (
        "Lobby",
        8,
        "+ Add a bot",
    )


def test_results_say_who_retired_and_what_a_handicap_made_of_a_result(world, person):
    host = world.join("Ann")
    player = person(host.link)
    host.send(Adjust(2, handicap=50)), host.choose(offer(QUICK.replace(rounds=0, goal_lines=1)))
    world.run(SECOND), player.press("Enter"), world.start(), world.run(SECOND)
    player.press("Space"), give_up(host)
    time = own_game(player).time
    world.run(3 * SECOND)
    asides = [item.aside for item in player.view.page.items[:2]]
    assert asides == [f"Handicap 50% · counts as {texts.clock(2 * time, 2)}", "Retired"]


def test_a_friends_laptop_is_remembered_for_joining_but_not_for_opening_a_room(world, person):
    world.hall = Hall(most_rooms=1)
    settings = person(world.join().link).app.context.settings
    assert (settings.server, settings.open_server) == (SERVER, "")


def test_a_tab_that_wakes_after_another_has_finished_the_match_leaves_its_record_whole(
    world, person, tmp_path
):
    host, frozen = playing(world, person)
    frozen.press("Space"), world.run(SECOND), world.players.remove(frozen)
    other = Player(tmp_path, frozen.host.store, network=Route(world))
    world.players.append(other)
    other.app.follow(enter_room(other.app.context, host.link, token=frozen.app.screen.visit.client.token))
    world.run(4 * SECOND), give_up(host), world.run(9 * SECOND)
    frozen.app.close()
    assert [(record.won, record.players[1].place) for record in other.records] == [(True, 1)]
