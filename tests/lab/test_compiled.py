"""Compiled play against the same functions in plain Python, and against `Game`."""

import os
import random
import shutil
import subprocess
import sys
from dataclasses import dataclass, replace

import gymnasium
import numpy as np
import pytest
from helpers import ROOT

from fangkuai import Action, Game, Handling, Rules
from fangkuai.bot import features, weights
from fangkuai.engine.events import Held, Locked
from fangkuai.engine.kernel import randomizer
from fangkuai.engine.kernel.state import State
from fangkuai.engine.kernel.tables import Bits
from fangkuai.engine.routes import plain_routes
from fangkuai.lab import evaluation, keys, placements, player
from fangkuai.lab.compiler import compiled
from fangkuai.lab.games import STREAMS
from fangkuai.lab.layout import Layout
from fangkuai.lab.perft import perft

PLAYABLE = ["marathon", "nes", "symbian", "skyblue", "tetris5", "zengl", "arm", "dig"]


@dataclass
class Numbers:
    a: Bits
    b: Bits
    n: int


def mix(numbers: Numbers) -> None:
    a, b, n = numbers.a, numbers.b, numbers.n
    numbers.a = (a >> n << n ^ b & ~a | 5) + (a >> 1 & b) >> 1
    numbers.b = (a | b) - b >> n
    numbers.n = a.bit_count() + 2000 * b.bit_length() + int(b & 255) + (a == b) + 2 * (a != b) + 7 * (not a)


@pytest.mark.parametrize("words", [2, 16])
def test_wide_integers_act_as_pythons(words):
    layout, chance = Layout(words, 0, words, 0), random.Random(0)
    for _ in range(2000):
        a, b = (chance.getrandbits(chance.randrange(64 * words)) for _ in "ab")
        numbers = Numbers(a, chance.choice([a, b, b]), chance.randrange(128 * words))
        packed = layout.pack(numbers)
        compiled(mix, layout)(packed)
        mix(numbers)
        assert layout.unpack(Numbers, packed) == numbers


class Plain:
    """An environment's step, run by the interpreter on ordinary objects."""

    def __init__(self, task, seed):
        self.task = task
        level = task.rules.level
        self.state = State(*(randomizer.stream(seed, stream) for stream in STREAMS), level, level)
        self.observation = {name: np.zeros(part.shape, part.dtype) for name, part in task.parts.items()}
        self.step(0)

    def step(self, action):
        return type(self.task).step_one(self.state, self.task.setting, *self.observation.values(), action)


def assert_same(env, observation, plain, game):
    assert env.state == plain.state == replace(game.state, keys=0)
    for name, array in observation.items():
        np.testing.assert_array_equal(array, plain.observation[name])
    top = len(observation["board"]) - 1
    stack, piece = ({(x, top - y) for y, x in np.argwhere(observation["board"] == n)} for n in (1, 2))
    assert stack == {(x, y) for x, y, _ in game.board.cells() if y <= top}
    assert piece == {(x, y) for x, y in (game.piece.cells if game.piece else ()) if y <= top}
    kind, _, held, _, *queue = observation["pieces"]
    letters = [None, *game.tables.letters]
    assert (letters[kind], letters[held]) == (game.piece and game.piece.kind, game.held)
    assert tuple(letters[kind] for kind in queue) == game.next


def worth(game, landing):
    t = game.tables
    _, measured = features.measure(game.state.bits, t, t.orientations[landing[0]], *landing[1:3])
    return features.rate(DT10, measured)


DT10 = weights.load("dt10")


def sensible_key(game):
    """Random keys alone would hardly ever clear a row."""
    _, route = max(plain_routes(game.state, game.tables), key=lambda found: worth(game, found[0]))
    return route[0].action if route else Action.HARD_DROP if game.rules.hard_drop else Action.SOFT_DROP


def tap_and_wait(game, key, gravity):
    events = game.tap(key) if key else []
    if gravity and not any(isinstance(event, Locked | Held) for event in events):
        game.advance(game.next_due - game.time)
    while not (game.piece or game.over):
        game.advance(game.next_due - game.time)


@pytest.mark.parametrize(("mode", "gravity"), [(mode, True) for mode in PLAYABLE] + [("marathon", False)])
def test_keys_play_as_in_plain_python_and_in_game(mode, gravity):
    env, chance, lines = (
        gymnasium.make("fangkuai/Keys-v0", mode=mode, gravity=gravity, reward="score"),
        random.Random(0),
        0,
    )
    for seed, care in enumerate([0.9, 0, 0, 0.3]):
        observation, _ = env.reset(seed=seed)
        plain = Plain(keys.Keys(mode, "score", gravity), seed)
        game = Game(mode, seed, handling=Handling(drop_guard_ms=0))
        for _ in range(600):
            assert_same(env, observation, plain, game)
            if game.over:
                break
            key, score = (
                sensible_key(game) if chance.random() < care else chance.choice(keys.KEYS),
                game.score,
            )
            observation, reward, over, _, _ = env.step(keys.KEYS.index(key))
            tap_and_wait(game, key, gravity)
            assert (reward, over) == plain.step(keys.KEYS.index(key)) == (game.score - score, game.over)
        lines += game.lines
    assert lines > 0


@pytest.mark.parametrize("mode", ["marathon", "symbian", "zengl"])
def test_placements_play_as_in_plain_python_and_in_game(mode):
    env, chance, endings = gymnasium.make("fangkuai/Placements-v0", mode=mode), random.Random(0), set()
    for seed, care in enumerate([1, 0.8, 0.7, 0.5, 0, 0]):
        observation, _ = env.reset(seed=seed)
        plain, game = Plain(placements.Placements(mode, "lines"), seed), Game(mode, seed)
        while not game.over and game.pieces < 400:
            offered = {(p.hold, p.piece.turn, *p.landing[1:]): p for p in game.placements(hold=True)}
            listed = [tuple(row[:5]) for row in observation["landings"][observation["action_mask"] == 1]]
            assert sorted(listed) == sorted(offered)
            best = np.argmax(observation["features"][: len(listed)].astype(int) @ DT10)
            action = best if chance.random() < care else chance.randrange(len(listed))
            chosen, before, lines = offered[listed[action]], observation, game.lines
            assert before["features"][action].astype(int) @ DT10 == worth(game, chosen.landing)
            observation, reward, over, _, _ = env.step(action)
            game.place(chosen)
            assert (reward, over) == plain.step(action) == (game.lines - lines, game.over)
            assert reward == before["landings"][action, placements.LINES]
            assert_same(env, observation, plain, game)
        endings.add((game.over, game.won))
    assert (True, False) in endings
    assert ((True, True) in endings) == (mode == "marathon")


@pytest.mark.parametrize(
    ("height", "name", "lookahead", "pieces"),
    [(6, "dt20", False, 2000), (6, "fangkuai", True, 150), (20, "fangkuai", False, 1000)],
)
def test_the_papers_player_plays_as_in_plain_python(height, name, lookahead, pieces):
    t = evaluation.tables(10, height)
    layout = Layout.of(t)
    states = [State(stream, 0, 1, 1) for stream in evaluation.streams(0, 50)]
    packed = np.array([layout.pack(state) for state in states])
    given = weights.load(name)[: player.PUBLISHED if name == "dt20" else None]
    assert compiled(player.play, layout)(packed, layout.pack(t), np.array(given), lookahead, pieces) == pieces
    assert player.play(states, t, given, lookahead, pieces) == pieces
    assert [layout.unpack(State, words) for words in packed] == states
    assert states[0].lines > 0


def test_perft_counts_what_game_offers():
    def ways(game, depth):
        if depth == 1:
            return len(game.placements())
        twins = [(game.copy(), placement) for placement in game.placements()]
        return sum(ways(twin, depth - 1) for twin, placement in twins if twin.place(placement))

    rules = Rules.load("marathon").replace(half_turn=False)
    assert perft(rules, "IOL") == ways(Game(rules, queue="IOL"), 3) == 5266


def test_the_cache_follows_the_engine_and_needs_no_writable_package(tmp_path):
    package = tmp_path / "fangkuai"
    shutil.copytree(
        ROOT / "src" / "fangkuai", package, ignore=shutil.ignore_patterns("__pycache__", "assets")
    )
    (package / "lab" / "__pycache__").touch()  # Even root cannot write into this.
    code = (
        "import gymnasium, fangkuai.lab; env = gymnasium.make('fangkuai/Keys-v0', reward='score');"
        "env.reset(seed=0); print(env.step(4)[1])"
    )

    def reward():
        variables = os.environ | {"PYTHONPATH": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path / "cache")}
        variables.pop("NUMBA_CACHE_DIR", None)
        return float(subprocess.check_output([sys.executable, "-B", "-c", code], env=variables))

    before = reward()
    source = package / "engine" / "kernel" / "moves.py"
    source.write_text(source.read_text().replace("rows * points_a_row", "3 * rows * points_a_row"))
    assert reward() == 3 * before > 0
