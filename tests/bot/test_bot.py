import pytest
from helpers import MODES, everything, locks, start

from fangkuai import Action, FangkuaiError, Game, Rules
from fangkuai.bot import Bot, features, plans, weights
from fangkuai.bot.aims import Ambition, aims_for, ambition_of
from fangkuai.engine.kernel import reach
from fangkuai.engine.physics import Shape
from fangkuai.steps import finish

QUICK = Bot(nodes=400)
SLOT = "XXXX...... XXX...XXXX XXXX.XXXXX"


def play(game, pieces, bot=QUICK):
    events = []
    while game.pieces < pieces and not game.over:
        events += game.place(bot.choose(game))
    return locks(events)


@pytest.mark.parametrize("mode", MODES)
def test_it_survives_and_clears_rows_in_each_mode(mode):
    game = Game(mode, seed=1)
    play(game, 70)
    assert game.won or (game.pieces == 70 and game.lines >= 10)


@pytest.mark.parametrize(
    "changes",
    [
        {"width": 4, "height": 4},
        {"width": 40, "height": 60},
        {"previews": 0},
        {"previews": 1},
        {"hold": False, "previews": 0},
        {"shapes": {"A": Shape(("#",)), "B": Shape(("#####", "#/#/#/#/#")), "C": Shape(("#.#/###",))}},
        {"line_attack": (0,), "spin_attack": (0,)},
    ],
    ids=str,
)
def test_it_plays_custom_rules(changes):
    game = Game(Rules.load("marathon").replace(**changes), seed=2)
    play(game, 25)
    assert game.pieces == 25 or (game.board.height == 4 and game.lines)


@pytest.mark.parametrize(
    ("ambition", "modes"),
    [
        (Ambition.LINES, "sprint dig arm zengl"),
        (Ambition.FOURS, "nes symbian skyblue tetris5"),
        (Ambition.SPINS, "marathon ultra versus zen"),
    ],
)
def test_its_aims_follow_the_rules_and_not_their_name(ambition, modes):
    assert {ambition_of(Rules.load(mode).replace(name="other")) for mode in modes.split()} == {ambition}


def test_it_spins_a_t_into_a_slot():
    [locked] = play(start(SLOT, "TOOOOO", "zen"), 1, Bot())
    assert (locked.spin, locked.lines) == ("full", 2)


def test_it_attacks():
    game = Game("zen", seed=3)
    locked = play(game, 150, Bot(nodes=1_500))
    assert game.attack >= 0.6 * 150
    assert sum(each.spin == "full" for each in locked) >= 10


def test_it_digs_out_from_under_garbage():
    game = Game("versus", seed=4)
    for pieces in range(6, 126, 6):
        game.receive(3)
        play(game, pieces, Bot(nodes=1_000))
    assert game.pieces == 120


def test_it_builds_for_four_rows_where_they_score_more():
    fours = {mode: [each.lines for each in play(Game(mode, seed=5), 150)].count(4) for mode in ("nes", "arm")}
    assert fours["nes"] >= 6 > fours["arm"]


@pytest.mark.parametrize(("mode", "most"), [("sprint", 104), ("dig", 32)])
def test_it_wastes_few_pieces_in_a_race(mode, most):
    game = Game(mode, seed=6)
    play(game, most, Bot(nodes=1_000))
    assert game.won


@pytest.mark.parametrize("previews", [0, 1, 5])
def test_it_cannot_see_beyond_the_previews(previews):
    rules = Rules.load("zen").replace(previews=previews)
    seen = "SZLJOT"[: 1 + previews]
    games = [start(SLOT, seen + kind * 3, rules, seed=seed) for seed, kind in enumerate("IOTSZ")]
    assert len({QUICK.choose(game)[1:3] for game in games}) == 1


def test_thinking_leaves_the_game_alone_and_ignores_what_it_does_next():
    game = start(SLOT)
    before, chosen = everything(game.copy()), QUICK.choose(game)
    assert everything(game) == before
    thought = QUICK.think(game)
    game.tap(Action.HARD_DROP)
    assert finish(thought) == chosen


def test_it_plays_by_the_weights_that_it_is_given():
    towering = tuple(int(name == "landing_height") for name in features.NAMES)
    games = [Game("arm", seed=7), Game("arm", seed=7)]
    play(games[0], 60, Bot(100, weights.load()))
    play(games[1], 60, Bot(100, towering))
    assert [game.over for game in games] == [False, True]


@pytest.mark.parametrize("mode", ["zen", "arm", "zengl", "tetris5"])
def test_its_short_cut_finds_the_landings_that_the_engine_does(mode):
    game = Game(mode, seed=8)
    t = game.tables
    while game.pieces < 40:
        for index in t.first_orientation[:-1]:
            bits = game.state.bits
            flooded = reach.landings_on_entry(bits, t, index)
            found = plans.landings(bits, t, aims_for(game), index)
            assert {each[:3] for each in found} == {each[:3] for each in flooded}
        game.place(Bot(0).choose(game))


def test_bad_input_is_refused():
    game = Game("arm", seed=0)
    while not game.over:
        game.advance(10**9)
    with pytest.raises(FangkuaiError, match="no piece is in play"):
        Bot().think(game)
    with pytest.raises(FangkuaiError, match="nodes"):
        Bot(nodes=-1)
    with pytest.raises(FangkuaiError, match="weights"):
        Bot(weights=(1, 2))
