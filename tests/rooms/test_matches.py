"""Matches in a room, through lag and cuts."""

import pytest
from rooms.simulation import MS, QUICK, SECOND, World, give_up, logs, play_at_random, tap

from fangkuai import FangkuaiError, Rules
from fangkuai.match.attacks import FLIGHT, LEAD
from fangkuai.match.recording import Recording
from fangkuai.match.verify import verify
from fangkuai.net.bot_client import BotClient
from fangkuai.net.games import offer
from fangkuai.net.messages import AddBot, Adjust, Remove, StopMatch, Wish


def garbage(game):
    return [(time, *value) for time, name, value in game.log if name == "garbage"]


def until_the_end(world, *clients):
    world.until(lambda: all(client.match.is_over for client in clients))
    recordings = [client.match.outcome().recording.dumps() for client in clients]
    assert len(set(recordings)) == 1
    return verify(Recording.loads(recordings[0]))


def at(world, client, time, names):
    """Keys at a time on the player's own clock."""
    world.until(lambda: client.match.own.game.time >= time)
    assert client.match.own.game.time == time
    tap(client, names)


@pytest.mark.parametrize("lags", [(0, 0), (125, 125), (10, 200), (200, 10)])
@pytest.mark.parametrize("gap", [0, 100, 450])
def test_attacks_that_cross_cancel_with_or_without_lag(lags, gap):
    world = World(step_ms=5)
    ann, bo = world.join(lag_ms=lags[0]), world.join(lag_ms=lags[1])
    world.start(QUICK)
    times = {ann: (SECOND, "hard_drop hard_drop"), bo: (SECOND + gap * MS, "hard_drop")}
    for client in sorted(times, key=lambda client: times[client][0] + client.match.starts_at):
        at(world, client, *times[client])
    world.run(2 * SECOND)
    assert [*map(garbage, world.room.contest.referee.games)] == [[], [(SECOND + FLIGHT, 2, 0)]]
    assert (ann.failure, bo.failure) == (None, None)


def test_a_replay_never_shows_garbage_before_its_clear_though_the_targets_clock_trails(world):
    ann, bo = world.join(), world.join()
    world.start(QUICK)
    bo.route.cut_until = world.now + 10 * SECOND
    at(world, ann, 8 * SECOND, "hard_drop")
    assert bo.match.own.is_held and bo.match.own.game.time == LEAD
    world.run(12 * SECOND), give_up(ann)
    match = until_the_end(world, ann, bo)
    assert garbage(match.games[1]) == [(8 * SECOND + FLIGHT, 2, 0)]


def test_a_recording_with_garbage_before_its_clear_does_not_verify(world):
    ann, bo = world.join(), world.join()
    world.start(QUICK)
    at(world, ann, SECOND, "hard_drop"), world.run(SECOND), give_up(ann)
    until_the_end(world, ann, bo)
    text = ann.match.outcome().recording.dumps()
    assert '[1500000,"garbage"' in text
    with pytest.raises(FangkuaiError, match="garbage came that nobody had sent"):
        verify(Recording.loads(text.replace('[1500000,"garbage"', '[1499999,"garbage"')))


def test_silence_gains_no_place(world):
    ann, bo = world.join(), world.join()
    world.start(QUICK)
    bo.route.cut_until = world.now + 15 * SECOND
    world.run(2 * SECOND), give_up(bo)
    world.run(5 * SECOND), give_up(ann)
    assert until_the_end(world, ann, bo).winner == 0


def test_one_who_stays_silent_loses_after_half_a_minute_and_not_before(world):
    ann, bo = world.join(), world.join()
    world.start(rounds=2)
    bo.route.cut_until = world.now + 99 * SECOND
    world.run(29 * SECOND)
    assert ann.match.results == []
    world.run(2 * SECOND)
    assert ann.match.results == [(1, 2)]
    world.run(6 * SECOND)
    assert bo.failure.reason == "lost"


def test_a_clock_may_trail_only_so_far_in_all(world):
    ann, bo = world.join(), world.join()
    world.start(gravity_ms=(60_000,))
    for _cut in range(4):
        assert ann.match.results == []
        bo.route.cut_until = world.now + 20 * SECOND
        world.run(25 * SECOND)
    assert ann.match.results[0] == (1, 2) and bo.failure is None


@pytest.mark.parametrize("first", range(0, 200, 50))
def test_seeded_matches_with_lag_jitter_and_cuts_end_with_the_servers_replays(first):
    landed = cuts = 0
    for seed in range(first, first + 50):
        world = World(seed, step_ms=100)
        chance = world.chance
        clients = [world.join(lag_ms=100, jitter_ms=50) for _ in range(chance.choice([2, 2, 3, 4]))]
        world.start(QUICK)
        spared = list(clients)
        while world.room.contest.winner is None and not world.room.contest.is_over:
            for client in clients:
                if chance.random() < 0.4:
                    play_at_random(client, chance)
            if spared and chance.random() < 0.05:
                spared.pop().route.cut_until, cuts = world.now + chance.randrange(20 * SECOND), cuts + 1
            world.run(world.step)
        match, server = until_the_end(world, *clients), world.room.contest
        assert logs(match.games) == logs(server.referee.games) and match.winner == server.winner
        assert not any(name == "resign" for game in match.games for _, name, _ in game.log)
        landed += sum(map(len, map(garbage, match.games)))
    assert landed > 100 and cuts > 30


def test_a_reloaded_page_comes_back_every_time_to_its_game_and_its_garbage(world):
    ann, bo = world.join(), world.join(lag_ms=50)
    world.start(QUICK.replace(height=20))
    for count in range(1, 5):
        tap(bo, "left"), world.run(SECOND)
        world.clients.remove(old := bo)
        world.run(SECOND), tap(ann, "hard_drop"), world.run(3 * SECOND)
        bo = world.join(lag_ms=50, token=old.token)
        assert bo.match.own.game.incoming + sum(attack.rows for attack in bo.match.own.flying) == 2 * count
        world.until(lambda again=bo: again.match.is_running)
    world.run(SECOND), give_up(ann)
    assert until_the_end(world, ann, bo).winner == 1


def test_a_second_tab_takes_the_seat_and_the_first_is_told(world):
    ann, bo = world.join(), world.join()
    world.start()
    again = world.join(token=bo.token)
    world.run(3 * SECOND)
    assert (bo.failure.reason, again.match.is_running, len(ann.roster.members)) == ("moved", True, 2)


def test_a_change_of_network_is_no_loss(world):
    ann, bo = world.join(), world.join()
    world.start()
    wire = world.wires[-1]
    wire.send = wire.post = lambda _text: None
    tap(bo, "hard_drop"), world.run(7 * SECOND)
    assert bo.match.is_running and world.room.contest.referee.games[1].pieces == 1 and not ann.match.results


@pytest.mark.parametrize("moment", [0, 1_000, 2_400, 4_000, 6_000])
def test_changing_between_player_and_spectator_at_any_moment_leaves_the_next_round_sound(world, moment):
    ann, bo, cy = world.join(), world.join(lag_ms=80), world.join()
    ann.choose(offer(QUICK.replace(rounds=2))), world.run(SECOND)
    for client in world.clients:
        client.send(Wish(ready=True))
    world.run(200 * MS + moment * MS), cy.send(Wish(watching=True)), cy.send(Wish(watching=False))
    while not ann.match.is_over:
        world.run(100 * MS)
        if bo.match.is_running:
            give_up(bo)
    assert until_the_end(world, ann, bo, cy).winner == 0
    world.start()
    assert cy.match.is_running and cy.match.seat == 2


def test_a_late_spectators_boards_catch_up_keep_up_and_never_vanish(world):
    ann, _bo = world.join(), world.join()
    ann.send(AddBot(3)), world.start(gravity_ms=(60_000,)), world.run(12 * SECOND)
    late = world.join(lag_ms=100, jitter_ms=50)
    while late.match.busy:
        late.think()
    for step in range(60):
        late.route.is_congested = 10 < step < 20
        world.run(100 * MS), late.think()
        server, shown = world.room.contest.referee.games, late.match.games
        assert len(shown) == 3
        # A batch, a flush, the way, the buffer and a frame of the small boards.
        most = (250 + 125 + 150 + 450 + 100) * MS + world.step
        if not (step < 2 or 10 < step < 30):
            assert max(a.time - b.time for a, b in zip(server, shown, strict=True)) <= most
    assert shown[2].pieces > 10 and late.match.seat is None
    ann.send(StopMatch()), world.run(SECOND), world.start()
    assert late.match.seat == 3


def test_the_target_moves_on_and_a_handicap_weakens_attacks(world):
    ann, *others = [world.join() for _ in range(3)]
    ann.send(Adjust(ann.member, handicap=30)), world.start(QUICK.replace(height=20))
    for _ in range(5):
        tap(ann, "hard_drop"), world.run(100 * MS)
    world.run(SECOND)
    assert [[rows for _, rows, _ in garbage(each.match.own.game)] for each in others] == [[1, 2, 2], [1, 1]]
    assert ann.match.target(0) == 2


def test_a_race_has_the_same_pieces_no_attacks_and_goes_by_the_result_less_the_handicap(world):
    parent, child = world.join(), world.join()
    parent.send(Adjust(parent.member, handicap=50)), world.start(QUICK, rounds=0, goal_lines=2)
    at(world, parent, 2 * SECOND, "hard_drop hard_drop"), at(world, child, 3 * SECOND, "hard_drop hard_drop")
    match = until_the_end(world, parent, child)
    assert (match.winner, [game.time for game in match.games]) == (1, [2 * SECOND, 3 * SECOND])
    assert [*map(garbage, match.games)] == [[], []] and [m.wins for m in parent.roster.members] == [0, 1]


def test_a_bot_that_is_ahead_keeps_nobody_waiting_in_a_race(world):
    ann = world.join()
    ann.send(AddBot(5)), world.start(Rules.load("nes"))
    while not ann.match.own.over:
        tap(ann, "soft_drop"), world.run(25 * MS)
    assert until_the_end(world, ann).winner == 1


def test_a_round_that_drags_on_gets_rising_rows():
    world = World(step_ms=250)
    ann, _bo = world.join(), world.join()
    world.start(QUICK)
    world.until(lambda: ann.match.own.game.state.rises, 200 * SECOND)
    assert ann.match.own.game.time // SECOND == 180
    world.until(lambda: ann.match.results)


def test_the_last_player_left_wins_the_match_at_once(world):
    ann, bo = world.join(), world.join()
    world.start(), tap(ann, "hard_drop"), world.run(SECOND)
    ann.send(Remove(bo.member)), world.run(3 * SECOND)
    assert ann.match.is_over and until_the_end(world, ann).wins == (3, 0) and bo.failure.reason == "removed"


def test_when_the_server_dies_each_is_told_and_has_the_match_so_far(world):
    ann, bo = world.join(), world.join()
    world.start(), world.run(SECOND), give_up(bo), world.until(lambda: len(ann.match.rounds) == 2)
    world.run(3 * SECOND)
    world.hall = None
    tap(ann, "hard_drop"), world.until(lambda: ann.failure and bo.failure)
    kept = [verify(Recording.loads(each.match.outcome().recording.dumps())) for each in (ann, bo)]
    assert [(match.wins, match.games[0].pieces) for match in kept] == [((1, 0), 1), ((1, 0), 0)]
    assert ann.failure.reason == bo.failure.reason == "lost"


def test_against_the_clock_neither_a_frozen_program_nor_a_reload_stops_it(world):
    ann, bo = world.join(), world.join()
    world.start(Rules.load("sprint"))
    world.clients.remove(bo), world.run(12 * SECOND), world.clients.append(bo), world.run(SECOND)
    assert bo.match.own.game.time == ann.match.own.game.time
    world.clients.remove(bo), world.run(8 * SECOND)
    bo = world.join(token=bo.token)
    world.run(SECOND)
    assert abs(bo.match.own.game.time - ann.match.own.game.time) < 100 * MS and bo.failure is None


def test_in_a_race_for_points_a_cut_and_a_reload_undo_at_most_the_lead(world):
    _ann, bo = world.join(), world.join()
    world.start(Rules.load("marathon"))
    bo.route.cut_until = world.now + 20 * SECOND
    world.run(10 * SECOND)
    assert (bo.match.is_running, bo.match.own.game.time) == (False, LEAD)


def test_attacks_fly_for_their_whole_time_to_and_from_a_clock_that_trails(world):
    ann, bo = world.join(), world.join()
    world.start(QUICK.replace(height=20))
    bo.route.cut_until = world.now + 15 * SECOND
    world.run(18 * SECOND), tap(bo, "hard_drop"), world.run(100 * MS)
    assert (ann.match.own.coming, ann.match.own.game.incoming) == (2, 0)
    tap(ann, "hard_drop hard_drop"), world.run(SECOND)
    assert (len(bo.match.own.flying), bo.match.own.coming) == (1, 0)
    assert bo.match.games[0].time <= bo.match.own.game.time


def test_one_who_is_reloaded_or_back_too_late_still_has_the_match_as_their_own(world):
    ann, bo, cy = world.join(), world.join(), world.join()
    world.start(QUICK), world.clients.remove(bo)
    cy.route.cut_until = world.now + 31 * SECOND
    world.hall.drop(world.wires[-1], world.now), world.run(SECOND), give_up(ann), world.run(33 * SECOND)
    assert (cy.match.seat, cy.member, cy.match.is_over) == (2, 4, True)
    world.clients.remove(ann)
    assert world.join(link=cy.link, token=ann.token).match.is_over


def test_a_bot_that_comes_in_mid_match_is_ready_for_the_next(world):
    ann, _bo = world.join(), world.join()
    world.start()
    bot = BotClient(world.join(), level=1)
    for order in (Wish(), StopMatch(), Wish()):
        ann.send(order), world.run(SECOND), bot.update(world.now)
    assert bot.client.me.ready
