from random import Random

import pytest
from helpers import MODES, MS, SECOND, bots_at, locks, play_round, start, with_all_options

from fangkuai import Action, FangkuaiError, Game, Handling, Replay, Rules
from fangkuai.bot import Bot
from fangkuai.bot.advisor import SearchAdvisor
from fangkuai.bot.levels import SKILLS
from fangkuai.bot.pilot import Pilot
from fangkuai.bot.search import Move
from fangkuai.bot.steering import Hands, Steering
from fangkuai.engine import routes
from fangkuai.engine.kernel import field
from fangkuai.steps import finish

SLOT = "XXXX...... XXX...XXXX XXXX.XXXXX"


def pilot_of(game, level, seed=0):
    chance = Random(seed)
    pilot = Pilot(SearchAdvisor(SKILLS[level].judgement, chance), SKILLS[level], chance)
    pilot.follow(game)
    return pilot


def fly(pilot, pieces):
    """Play on with all the thinking that it wants, and return the locks."""
    game, events = pilot._game, []
    while game.pieces < pieces and not game.over:
        while pilot.think():
            pass
        events += game.advance(min(due for due in (pilot.due, game.next_due) if due is not None) - game.time)
        events += pilot.act()
    return locks(events)


def height(game):
    return field.stack_height(game.state.bits, game.tables)


@pytest.mark.parametrize("mode", MODES)
def test_it_plays_each_mode_with_keys_that_replay(mode):
    game = Game(with_all_options(mode), seed=1)
    fly(pilot_of(game, 0), 25)
    assert game.won or (game.pieces == 25 and height(game) <= 12)
    assert "place" not in {name for _, name, _ in game.log}
    assert Replay.of(game).verify().board == game.board


@pytest.mark.parametrize("slices_a_frame", [0, 10])
@pytest.mark.parametrize(("mode", "level", "seconds"), [("marathon", 20, 25), ("nes", 19, 60)])
def test_it_copes_with_high_gravity(mode, level, seconds, slices_a_frame):
    game = Game(mode, seed=2, level=level)
    play_round(bots_at([game], 0), seconds * SECOND, slices_a_frame)
    assert not game.over
    assert game.lines >= 12


@pytest.mark.parametrize(
    "handling",
    [
        Handling(),
        Handling(das_ms=0, arr_ms=0, soft_drop_factor=0),
        Handling(das_ms=10_000, arr_ms=10_000, soft_drop_factor=1, das_cut_ms=10_000, drop_guard_ms=10_000),
    ],
)
def test_it_spins_promptly_with_any_handling(handling):
    game = start(SLOT, "TOOOOO", handling=handling)
    [locked] = fly(pilot_of(game, 0), 1)
    assert (locked.spin, locked.lines) == ("full", 2)
    assert game.time < 2 * SECOND


def test_it_lowers_a_piece_that_cannot_turn_at_the_ceiling():
    game = start("", "T", "skyblue")
    steering = Steering(game, Hands(50 * MS, 0, MS), 0)
    courses = [finish(steering.course(Move(each.landing, False))) for each in game.placements()]
    assert [course.game.ghost.cells for course in courses] == [each.cells for each in game.placements()]


def test_the_showcase_wastes_no_keys():
    game = Game("sprint", seed=3)
    counts = [
        (locked.keys, len(fewest))
        for locked in fly(pilot_of(game, 0), 40)
        if (fewest := routes.finesse(locked.stack, game.tables, *locked.landing[:3])) is not None
    ]
    assert len(counts) >= 30
    assert all(used == fewest for used, fewest in counts)


def test_it_takes_over_in_the_middle_of_a_move():
    game = start(SLOT, "OTOOOOO")
    game.tap(Action.HOLD)
    game.press(Action.RIGHT)
    game.advance(3 * SECOND)
    [locked] = fly(pilot_of(game, 0), 1)
    assert (locked.spin, locked.lines, game.clock.down) == ("full", 2, ())


def test_it_thinks_again_when_the_floor_rises():
    game = start(SLOT, "TOOOOO", Rules.load("marathon").replace(rise_seconds=1))
    game.advance(500 * MS)
    match = bots_at([game], 0)
    play_round(match, SECOND)
    assert game.pieces == 0
    while not game.pieces:
        play_round(match, game.time + 10 * MS)
    assert game.lines == 2


def test_it_copes_with_a_caller_that_moves_in_whole_frames():
    game = Game("sprint", seed=4)
    pilot = pilot_of(game, 0)
    while game.pieces < 30:
        all(pilot.think() for _ in range(30))
        game.advance(17 * MS)
        pilot.act()
    assert height(game) <= 5


def test_it_presses_nothing_until_it_has_thought():
    pilot = pilot_of(game := Game("marathon", seed=0), 5)
    game.advance(SECOND)
    assert (pilot.due, pilot.act(), list(game.log)) == (None, [], [])


def test_a_seed_decides_its_mistakes():
    boards = []
    for seed in (1, 1, 2):
        game = Game("versus", seed=0)
        fly(pilot_of(game, 1, seed), 30)
        boards.append(game.board)
    assert boards[0] == boards[1] != boards[2]


def test_each_level_is_quicker_than_the_one_below_and_none_is_inhuman():
    rates = []
    for level in range(1, 6):
        game = Game("versus", seed=5)
        fly(pilot_of(game, level), 25)
        rates.append(game.pieces * SECOND / game.time)
    assert 0.25 < rates[0] < rates[1] < rates[2] < rates[3] < rates[4] < 3.2


@pytest.mark.parametrize("level", [2, 3, 4, 5])
def test_a_level_beats_the_one_below(level):
    assert play_round(bots_at([Game("versus", seed=0) for _ in range(2)], level, level - 1)).winner == 0


def test_slow_hands_cannot_reach_the_wall_at_speed():
    game = start(".XXXXXXXXX " * 12, "I", "nes", level=19)
    [bar] = [each for each in game.placements() if (0, 0) in each.cells]
    move = Move(bar.landing, False)
    assert finish(Steering(game, Hands(20 * MS, 0, MS), 0).course(move))
    assert finish(Steering(game, Hands(125 * MS, 0, MS), 0).course(move)) is None


@pytest.mark.parametrize("level", [3, "3", "grandmaster", ""])
def test_an_unknown_level_is_refused(level):
    with pytest.raises(FangkuaiError, match="level"):
        Bot(level=level)
