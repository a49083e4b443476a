import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence

from fangkuai import Board, FangkuaiError, Game, Rules
from fangkuai.lab.environment import BatchEnv

KEYS, PLACEMENTS = "fangkuai/Keys-v0", "fangkuai/Placements-v0"
HARD_DROP = 4
both = pytest.mark.parametrize("name", [KEYS, PLACEMENTS])


@both
@pytest.mark.filterwarnings("error")
def test_gymnasiums_checker_has_no_complaint(name):
    check_env(gymnasium.make(name).unwrapped)


@both
def test_a_batch_plays_as_single_games_do_and_never_changes_what_it_returned(name):
    batch = gymnasium.make_vec(name, 5)
    singles = gymnasium.make_vec(name, 5, vectorization_mode="sync")
    assert isinstance(batch, BatchEnv)
    assert (batch.observation_space, batch.action_space) == (singles.observation_space, singles.action_space)
    assert data_equivalence(batch.reset(seed=3), singles.reset(seed=3))
    results, expected = [], []
    for actions in np.random.default_rng(0).integers(9, size=(250, 5), dtype=np.uint8):
        results.append(batch.step(actions))
        expected.append(singles.step(actions))
    assert data_equivalence(results, expected)
    assert all(observation in batch.observation_space for observation, *_ in results)
    assert sum(over.sum() for _, _, over, _, _ in results) >= 5
    assert batch.states == [env.state for env in singles.envs]
    assert data_equivalence(batch.reset(), singles.reset())
    assert data_equivalence(batch.reset(seed=[9, 1, 9, 2, 0]), singles.reset(seed=[9, 1, 9, 2, 0]))


@both
def test_a_later_step_never_changes_an_observation(name):
    env = gymnasium.make(name)
    first, _ = env.reset(seed=0)
    kept = copy.deepcopy(first)
    assert not data_equivalence(env.step(HARD_DROP)[0], first)
    env.reset()
    assert data_equivalence(first, kept)


@both
def test_writing_to_an_observation_does_not_change_the_game(name):
    env, other = gymnasium.make(name), gymnasium.make(name)
    other.reset(seed=0)
    for array in env.reset(seed=0)[0].values():
        array.fill(99)
    assert data_equivalence(env.step(HARD_DROP), other.step(HARD_DROP))


@both
def test_a_deep_copy_plays_on_by_itself(name):
    env = gymnasium.make(name)
    env.reset(seed=0)
    twin = copy.deepcopy(env)
    ahead = twin.step(HARD_DROP)
    assert (env.state.pieces, twin.state.pieces) == (0, 1)
    assert data_equivalence(env.step(HARD_DROP), ahead)


@both
def test_games_without_a_seed_differ_and_a_finished_game_stays_finished(name):
    env, other = gymnasium.make(name), gymnasium.make(name)
    env.reset()
    other.reset()
    assert env.state != other.state
    while not env.step(HARD_DROP)[2]:
        pass
    final = env.state
    assert env.step(HARD_DROP)[1:3] == (0, True)
    assert env.state == final


def test_the_mask_is_also_a_method():
    env = gymnasium.make(PLACEMENTS)
    observation, _ = env.reset(seed=1)
    assert env.action_masks().tolist() == observation["action_mask"].astype(bool).tolist()


def test_a_masked_action_does_nothing():
    env = gymnasium.make(PLACEMENTS)
    observation, _ = env.reset(seed=0)
    assert data_equivalence(
        env.step(observation["action_mask"].argmin()), (observation, 0.0, False, False, {})
    )


@both
def test_rendering(name):
    text, picture = (gymnasium.make(name, render_mode=mode) for mode in ("ansi", "rgb_array"))
    text.reset(seed=7)
    picture.reset(seed=7)
    game = Game("marathon", seed=7)
    *rows, status = text.render().splitlines()
    x, y = game.piece.cells[0]
    assert rows[-1 - y][x] == game.piece.kind
    assert status == f"hold -  next {''.join(game.next)}"
    assert picture.render().shape == (22 * 16, 10 * 16, 3)
    color = "#" + bytes(picture.render()[-16 * y - 8, 16 * x + 8]).hex().upper()
    assert color == game.rules.shapes[game.piece.kind].color
    batch = gymnasium.make_vec(name, 2, render_mode="ansi")
    batch.reset(seed=6)
    assert batch.render()[1] == text.render()


def test_a_mode_may_be_a_file_or_rules(tmp_path):
    (tmp_path / "mine.toml").write_text('extends = "marathon"\npreviews = 2\n')
    for mode in (tmp_path / "mine.toml", Rules.load("sprint").replace(previews=2)):
        assert len(gymnasium.make(KEYS, mode=mode).reset()[0]["pieces"]) == 4 + 2


@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
@both
@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"mode": "ultra"}, "ultra, which has a time limit"),
        ({"mode": "zen"}, "swept"),
        ({"mode": "versus"}, "an opponent"),
        ({"mode": Rules.load("tetris5", floor="on")}, "a rising floor"),
        ({"mode": Rules.load("marathon").replace(width=30)}, "too large"),
        ({"mode": "marathn"}, "did you mean 'marathon'"),
        ({"mode": 3}, "mode: expected"),
        ({"reward": "fun"}, "reward: expected"),
    ],
)
def test_what_cannot_be_played_is_refused(make, name, options, cause):
    with pytest.raises(FangkuaiError, match=cause):
        make(name, **options)


def test_gravity_stays_on_where_no_key_locks():
    with pytest.raises(FangkuaiError, match="no key locks"):
        gymnasium.make(KEYS, mode="arm", gravity=False)


def test_bad_actions_are_refused():
    env, batch = gymnasium.make(KEYS), gymnasium.make_vec(KEYS, 2)
    for either, action in ((env, 0), (batch, [0, 0])):
        with pytest.raises(ResetNeeded):
            either.step(action)
        either.reset()
    assert env.step(np.array(HARD_DROP))[0]["board"][-1].any()
    for action in (-1, 9, 1.5, "left", None):
        with pytest.raises(FangkuaiError, match="from 0 to 8"):
            env.step(action)
        with pytest.raises(FangkuaiError, match="from 0 to 8"):
            batch.step([0, action])
    with pytest.raises(FangkuaiError, match="2 whole numbers"):
        batch.step([0])
    with pytest.raises(FangkuaiError, match="num_envs"):
        gymnasium.make_vec(KEYS, 0)


@both
def test_environments_pickle_and_play_on(name):
    for env, action in ((gymnasium.make(name), HARD_DROP), (gymnasium.make_vec(name, 2), [HARD_DROP] * 2)):
        env.reset(seed=1), env.step(action)
        twin = pickle.loads(pickle.dumps(env))
        assert all(data_equivalence(twin.step(action), env.step(action)) for _ in range(30))


@both
def test_a_reset_takes_a_start(name):
    start = {"board": "XXXX..XXXX", "queue": "OT" * 20, "held": "I"}
    env, batch, game = (
        gymnasium.make(name),
        gymnasium.make_vec(name, 2),
        Game(seed=4, **start | {"board": Board.parse("XXXX..XXXX")}),
    )
    env.reset(seed=4, options=start), batch.reset(seed=4, options=start | {"board": game.board})
    assert env.state == batch.states[0] == game.state
    env.reset(seed=4)
    assert env.state == Game(seed=4).state


@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"bord": ""}, "did you mean 'board'"),
        ({"board": "XX"}, "2 wide"),
        ({"queue": "T" * 99}, "at most"),
        ({"held": "Q"}, "'Q'"),
        ({"reset_mask": [1]}, "reset_mask"),
    ],
)
def test_a_reset_refuses_what_it_does_not_know(make, options, cause):
    with pytest.raises(FangkuaiError, match=cause):
        make(KEYS).reset(options=options)


@both
def test_a_batch_truncates_and_resets_in_part_as_gymnasiums_own_does(name):
    batch = gymnasium.make_vec(name, 3, max_episode_steps=7)
    singles = gymnasium.make_vec(name, 3, vectorization_mode="sync", max_episode_steps=7)
    assert data_equivalence(batch.reset(seed=1), singles.reset(seed=1))
    cuts = 0
    for step, actions in enumerate(np.random.default_rng(0).integers(9, size=(60, 3))):
        result = batch.step(actions)
        assert data_equivalence(result, singles.step(actions))
        cuts += result[3].sum()
        if step % 11 == 0:
            resets = (
                each.reset(seed=[None, 5, step], options={"reset_mask": np.array([True, False, True])})
                for each in (batch, singles)
            )
            assert data_equivalence(*resets)
    assert cuts > 9 and batch.states == [env.unwrapped.state for env in singles.envs]


def test_a_policy_that_ignores_the_mask_is_cut_off():
    env, batch = gymnasium.make(PLACEMENTS), gymnasium.make_vec(PLACEMENTS, 2)
    env.reset(seed=0), batch.reset(seed=0)
    assert batch.action_masks()[0].tolist() == env.action_masks().tolist()
    assert [env.step(159)[3] for _ in range(100)] == [False] * 99 + [True]
    cuts = [batch.step([159, 159 * (step != 50)])[3].tolist() for step in range(102)]
    assert cuts == [[False, False]] * 99 + [[True, False]] + [[False, False]] * 2


def test_landings_that_the_list_has_no_room_for_are_counted():
    ledges = "/".join(["X...XX...X", "..........", "..........", ".........."] * 4)
    game, start = Game(board=Board.parse(ledges), queue="LJ"), {"board": ledges, "queue": "LJ"}
    extra = len(game.placements(hold=True)) - 160
    assert extra > 0 and gymnasium.make(PLACEMENTS).reset(options=start)[1] == {"landings_left_out": extra}
    assert gymnasium.make_vec(PLACEMENTS, 1).reset(options=start)[1]["landings_left_out"].tolist() == [extra]


def test_attack_can_be_the_reward():
    env = gymnasium.make(PLACEMENTS, reward="attack")
    observation, _ = env.reset(options={"board": "X........./" + "XXXXXXXXX./" * 4, "queue": "I"})
    assert env.step(observation["landings"][:, 5].argmax())[1] == 4


@both
def test_a_batch_that_is_shared_among_cores_plays_as_on_one(name, monkeypatch):
    batches = []
    for cores in (1, 3):
        monkeypatch.setattr("os.cpu_count", lambda count=cores: count)
        batches.append(gymnasium.make_vec(name, 7_001 if name == KEYS else 25))
    assert data_equivalence(*(batch.reset(seed=2) for batch in batches))
    for actions in np.random.default_rng(0).integers(9, size=(20, batches[0].num_envs)):
        assert data_equivalence(*(batch.step(actions) for batch in batches))
