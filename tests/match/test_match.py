"""Who attacks whom, who is out, who won, and what a recording of that proves."""

import json
import random

import pytest
from helpers import SECOND, apply, random_steps, start, taps

from fangkuai import Action, Board, FangkuaiError, Game, Match, Rules
from fangkuai.bot import Bot
from fangkuai.engine.start import Start
from fangkuai.game import setup_for
from fangkuai.match.figures import Figures, Tally
from fangkuai.match.participants import Participant
from fangkuai.match.recording import Recording
from fangkuai.match.rerun import Rerun
from fangkuai.match.round import Attacked, Ranked
from fangkuai.match.verify import verify

WELL = "X........./" + "/".join(["XXXXXXXXX."] * 12)
QUAD = "cw right*5 hard_drop"


def ready(players, mode="versus"):
    """Each player can make three quads."""
    rules = mode if isinstance(mode, Rules) else Rules.load(mode)
    setup = setup_for(rules, 1, start=Start(Board.parse(WELL), "III"))
    return Match.begin(rules, setup, [Participant()] * players)


def quad(match, number):
    reports = match.apply(number, lambda game: taps(game, QUAD))
    return [event for _player, event in reports if isinstance(event, Attacked)]


def go_out(match, number):
    game, reports = match.games[number], []
    match.advance(1000)
    while not game.over:
        reports += match.tap(number, Action.HARD_DROP)
    return [(player, event.place) for player, event in reports if isinstance(event, Ranked)]


def test_the_target_is_the_next_player_still_in_and_moves_on_after_each_attack():
    match = ready(4)
    assert [match.target(number) for number in range(4)] == [1, 2, 3, 0]
    go_out(match, 2)
    assert [attack.target for _ in range(3) for attack in quad(match, 0)] == [1, 3, 1]
    assert [value for _time, name, value in match.games[3].log if name == "garbage"] == [
        [match.games[3].incoming, 0]
    ]


@pytest.mark.parametrize("players", range(2, 9))
def test_the_last_one_in_wins_a_round_and_three_rounds_win_the_match(players):
    match = Match("versus", players, seed=1)
    for won in range(3):
        assert (match.over, match.winner, match.wins[0]) == (False, None, won)
        played = match.round
        places = [pair for number in reversed(range(1, players)) for pair in go_out(match, number)]
        assert dict(places) == {number: number + 1 for number in range(players)} and played.winner == 0
    assert (match.over, match.winner, match.is_playing(0), match.advance(SECOND)) == (True, 0, False, [])
    assert verify(Recording.loads(match.dumps())).wins == match.wins


def test_players_who_go_out_together_draw_the_round():
    match = Match("versus", seed=1)
    match.advance_round(3600 * SECOND)
    assert (match.rounds[0].places, match.wins, len(match.rounds)) == ([1, 1], (0, 0), 2)


def test_any_other_mode_is_a_race_with_no_attacks():
    match = ready(3, Rules.load("sprint").replace(goal_lines=8))
    assert (quad(match, 1), match.target(1), quad(match, 1), match.over) == ([], None, [], False)
    go_out(match, 0)
    assert match.round.places == [None] * 3 and match.is_playing(2)
    quad(match, 2), go_out(match, 2)
    assert (match.round.places, match.winner) == ([3, 1, 2], 1)


def test_a_race_for_points_is_won_by_the_score_and_not_by_staying_in():
    match = ready(2, "marathon")
    quad(match, 0), go_out(match, 0), match.advance(SECOND), go_out(match, 1)
    assert [each.place for each in verify(match.recording()).standings()] == [1, 2]


def test_sent_leaves_out_rows_that_only_cancelled():
    match = ready(2)
    quad(match, 0), quad(match, 1)
    assert [(each.figures.attack, each.figures.sent) for each in match.standings()] == [(4, 4), (4, 0)]


def test_undo_takes_figures_back_also_after_a_save():
    game = start(WELL, "III", "zen")
    tally = Tally(game)
    for _ in range(4):
        tally.note(taps(game, QUAD)), tally.note(game.undo())
    assert tally.figures == Figures()
    tally.note(game.redo())
    tally = Tally(game := Game.loads(game.dumps()), tally.figures)
    assert tally.figures.fours == 1
    tally.note(game.undo())
    assert tally.figures == Figures()


@pytest.mark.parametrize("players", [1, 9, "2", None])
def test_a_wrong_number_of_players_is_refused(players):
    with pytest.raises(FangkuaiError, match="players"):
        Match(players=players)


def scrap(seed, players, **rules):
    """Bots' placements, random keys and time, to the end."""
    match, chance, bot = (
        Match(Rules.load("versus").replace(rounds=2, **rules), players, seed),
        random.Random(seed),
        Bot(0),
    )
    steps = (step for step in random_steps(seed, 10**6) if step[0] in ("press", "release", "tap"))
    while not match.over:
        number = chance.choice(match.round.playing)
        if match.games[number].piece and chance.random() < 0.8 - number / 10:
            match.place(number, bot.choose(match.games[number]))
        else:
            match.apply(number, lambda game: apply(game, *next(steps)))
        match.advance(chance.randrange(200_000))
    return match


@pytest.mark.parametrize(("seed", "players", "delay"), [(1, 2, 0), (2, 3, 0), (3, 5, 0), (30, 4, 300)])
def test_any_match_verifies_with_the_same_figures_and_each_row_sent_arrives(seed, players, delay):
    match = scrap(seed, players, entry_ms=(delay,))
    again = verify(Recording.loads(match.dumps()))
    assert (again.standings(), again.winner) == (match.standings(), match.winner)
    logs = [game.log for played in match.rounds for game in played.games]
    arrived = sum(value[0] for log in logs for _time, name, value in log if name == "garbage")
    assert arrived == sum(each.figures.sent for each in match.standings()) > 0


def test_garbage_that_nobody_sent_and_places_that_nobody_won_are_refused():
    match = ready(2)
    match.games[1].receive(4, 0)
    with pytest.raises(FangkuaiError, match="round 1, player 2: garbage came that nobody had sent"):
        verify(Recording.loads(match.dumps()))
    go_out(match := ready(2), 0)
    with pytest.raises(FangkuaiError, match="places"):
        verify(Recording.loads(json.dumps(json.loads(match.dumps()) | {"places": [[1, 2]]})))


def won_once():
    go_out(match := Match(seed=1), 1)
    return json.loads(match.dumps())


def drawn():
    (match := Match(seed=1)).advance_round(3600 * SECOND)
    return json.loads(match.dumps())


def raced():
    match = ready(2, "ultra")
    quad(match, 0), match.advance(3600 * SECOND)
    return json.loads(match.dumps())


def with_a_stopped_clock():
    data = won_once()
    data["rounds"][0][0]["duration"] = 0
    return data


@pytest.mark.parametrize(
    ("forged", "cause"),
    [
        (lambda: won_once() | {key: won_once()[key] * 3 for key in ("rounds", "places")}, "do not follow"),
        (lambda: won_once() | {"places": [[1, 8]]}, "places"),
        (lambda: drawn() | {"places": [[1, 2]]}, "places"),
        (lambda: raced() | {"places": [raced()["places"][0][::-1]]}, "places"),
        (with_a_stopped_clock, "clocks"),
    ],
)
def test_a_forged_result_is_refused(forged, cause):
    with pytest.raises(FangkuaiError, match=cause):
        verify(Recording.loads(json.dumps(forged())))


def test_a_game_that_was_played_out_directly_still_ends_its_round():
    match = Match(seed=1)
    taps(match.games[0], "hard_drop*30"), match.advance(SECOND)
    assert match.wins == (0, 1)


def test_a_time_limit_draws_a_round_as_it_always_did_and_decides_a_race():
    for rounds, places in ((1, [1, 1]), (0, [1, 2])):
        match = ready(2, Rules.load("versus").replace(goal_seconds=1, rank_by="score", rounds=rounds))
        match.tap(0, Action.SOFT_DROP), match.advance_round(SECOND)
        assert match.rounds[0].places == places


def test_stepping_goes_across_rounds_both_ways_and_the_score_follows():
    match = Match("versus", seed=1)
    for number in (1, 0, 1, 1):
        go_out(match, number)
    rerun, seen = Rerun(match.recording()), []
    for _ in range(80):
        rerun.step(1), seen.append(tuple(rerun.wins))
    assert list(dict.fromkeys(seen)) == [(0, 0), (1, 0), (1, 1), (2, 1), (3, 1)] and rerun.is_at_end
    for _ in range(80):
        rerun.step(-1)
    assert (rerun.round, rerun.locks, rerun.wins) == (0, 0, (0, 0))
